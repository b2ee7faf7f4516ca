//! The number of rounds of an Orthros circuit, and the rounds that a register follows.

use anyhow::{Result, bail, ensure};
use std::{collections::BTreeSet, fmt};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pipeline {
    round_count: usize,
    register_rounds: BTreeSet<usize>,
}

impl Pipeline {
    /// Spaces the registers evenly, which minimizes the depth. The first stage gets the fewest
    /// rounds, as it also has the key whitening. `register_count` is below `round_count`.
    pub(crate) fn balanced(round_count: usize, register_count: usize) -> Self {
        let rounds = (1..=register_count).map(|index| index * round_count / (register_count + 1));
        Self { round_count, register_rounds: rounds.collect() }
    }

    /// `list` is `none`, `all`, or rounds separated by commas or white space, in any order.
    pub(crate) fn parse(round_count: usize, list: &str) -> Result<Self> {
        if list.trim().eq_ignore_ascii_case("none") {
            return Ok(Self::balanced(round_count, 0));
        }
        ensure!(round_count > 1, "a circuit of one round cannot have a register");
        let last_round = round_count - 1;
        if list.trim().eq_ignore_ascii_case("all") {
            return Ok(Self::balanced(round_count, last_round));
        }
        let mut register_rounds = BTreeSet::new();
        for item in list.replace(',', " ").split_whitespace() {
            let Some(round) = item.parse().ok().filter(|round| (1..=last_round).contains(round))
            else {
                bail!("'{item}' is not a round from 1 to {last_round}");
            };
            ensure!(register_rounds.insert(round), "round {round} is listed twice");
        }
        ensure!(!register_rounds.is_empty(), "the list has no round");
        Ok(Self { round_count, register_rounds })
    }

    pub(crate) fn round_count(&self) -> usize {
        self.round_count
    }

    /// Also the latency in cycles.
    pub(crate) fn register_count(&self) -> usize {
        self.register_rounds.len()
    }

    pub(crate) fn has_register_after(&self, round: usize) -> bool {
        self.register_rounds.contains(&round)
    }

    pub(crate) fn format_register_rounds(&self) -> String {
        if self.register_rounds.is_empty() {
            return "none".to_owned();
        }
        self.register_rounds.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Rounds: {}. Registers after rounds: {}. ",
            self.round_count,
            self.format_register_rounds()
        )?;
        write!(f, "Latency in cycles: {}.", self.register_count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equivalent_lists_parse_alike() {
        for list in ["3,6,9", "3, 6, 9", " 9 6\t3\r\n", "03,6,9,"] {
            assert_eq!(Pipeline::parse(12, list).unwrap(), Pipeline::balanced(12, 3), "{list}");
        }
        assert_eq!(Pipeline::parse(4, " ALL").unwrap().format_register_rounds(), "1,2,3");
        assert_eq!(Pipeline::parse(1, "None").unwrap().format_register_rounds(), "none");
    }

    #[test]
    fn invalid_lists_name_the_value() {
        for (round_count, list, expected) in [
            (12, "0", "'0' is not a round from 1 to 11"),
            (12, "6,12", "'12' is not a round from 1 to 11"),
            (5, "5", "'5' is not a round from 1 to 4"),
            (12, "3;6", "'3;6' is not a round from 1 to 11"),
            (12, "99999999999999999999", "'99999999999999999999' is not a round from 1 to 11"),
            (12, "6,3,6", "round 6 is listed twice"),
            (12, " , ", "the list has no round"),
            (1, "all", "a circuit of one round cannot have a register"),
        ] {
            assert_eq!(Pipeline::parse(round_count, list).unwrap_err().to_string(), expected);
        }
    }
}
