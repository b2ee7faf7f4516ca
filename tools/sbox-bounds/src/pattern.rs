//! Activity patterns, and their check against a model. It shares no code with the SAT encoding.

use crate::model::{Cell, Constraint, Model, Round, Word, ZERO};

/// The active cells of a trail. It satisfies its model, but no real trail need follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The rounds, in order.
    pub rounds: Vec<PatternRound>,
}

/// One round of a [`Pattern`]. Each word has a label and a mask, in which bit `i` is cell `i`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternRound {
    /// The message words that the round reads.
    pub message: Vec<(String, u16)>,
    /// The inputs of the round's S-box layers.
    pub sbox_inputs: Vec<(String, u16)>,
}

impl PatternRound {
    /// The number of active S-boxes.
    pub fn count_active_sboxes(&self) -> usize {
        self.sbox_inputs.iter().map(|(_, mask)| mask.count_ones() as usize).sum()
    }
}

impl Pattern {
    /// The number of active S-boxes.
    pub fn count_active_sboxes(&self) -> usize {
        self.rounds.iter().map(PatternRound::count_active_sboxes).sum()
    }

    /// Checks one mask per word against `round_count` rounds of `model`, or describes a violation.
    pub(crate) fn from_masks(
        model: &Model,
        round_count: usize,
        masks: &[u16],
    ) -> Result<Self, String> {
        let rounds = &model.rounds[..round_count];
        if model.inputs.iter().all(|&word| masks[word] == 0) {
            return Err("the input is inactive".into());
        }
        let mut inactive_words = rounds[round_count - 1].inactive_at_end.iter().chain(&[ZERO]);
        if let Some(word) = inactive_words.find(|&&word| masks[word] != 0) {
            return Err(format!("word {word} is active"));
        }
        let mut constraints = rounds.iter().flat_map(|round| &round.constraints);
        if let Some(constraint) = constraints.find(|constraint| !is_satisfied(constraint, masks)) {
            return Err(format!("{constraint:?} is violated"));
        }
        let read_words = |words: &[(String, Word)]| {
            words.iter().map(|(label, word)| (label.clone(), masks[*word])).collect()
        };
        let read_round = |round: &Round| PatternRound {
            message: read_words(&round.message),
            sbox_inputs: read_words(&round.sbox_inputs),
        };
        Ok(Self { rounds: rounds.iter().map(read_round).collect() })
    }
}

fn is_satisfied(constraint: &Constraint, masks: &[u16]) -> bool {
    let is_active = |&(word, index): &Cell| masks[word] >> index & 1 == 1;
    match *constraint {
        Constraint::Xor(words) => {
            let [a, b, c] = words.map(|word| masks[word]);
            a | b | c == a & b | a & c | b & c
        }
        Constraint::Mds(input, output) => [0x000f, 0x00f0, 0x0f00, 0xf000].iter().all(|column| {
            let count_active = |mask: u16| (mask & column).count_ones();
            matches!(count_active(shift_rows(masks[input])) + count_active(masks[output]), 0 | 5..)
        }),
        Constraint::ShiftRows(input, output) => shift_rows(masks[input]) == masks[output],
        Constraint::BranchNumber(ref cells, branch_number) => {
            !(1..branch_number).contains(&cells.iter().filter(|cell| is_active(cell)).count())
        }
        Constraint::Invertible([a, b]) => a.iter().any(is_active) == b.iter().any(is_active),
    }
}

fn shift_rows(mask: u16) -> u16 {
    (0..4).fold(0, |shifted, row| shifted | (mask & 0x1111 << row).rotate_right(4 * row))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Design, End, Precision};

    #[test]
    fn constraints_accept_and_reject_the_expected_masks() {
        let branch_number = Constraint::BranchNumber(vec![(0, 0), (0, 9), (1, 3), (1, 4)], 3);
        let cases: [(Constraint, &[u16], &[u16]); 7] = [
            (Constraint::Xor([0, 1, 2]), &[0b111, 0b011, 0b101], &[0b111, 0b011, 0b001]),
            (Constraint::Xor([0, 0, 1]), &[0b11, 0b01], &[0b01, 0b11]),
            (Constraint::Mds(0, 1), &[0x0021, 0x0007], &[0x0021, 0x0003]),
            (Constraint::Mds(0, 1), &[0x0002, 0xf000], &[0x0002, 0x000f]),
            (Constraint::ShiftRows(0, 1), &[0x8421, 0x000f], &[0x8421, 0x8421]),
            (Constraint::Invertible([[(0, 0); 4], [(1, 1); 4]]), &[1, 2], &[1, 1]),
            (branch_number, &[0x0201, 0x0008], &[0x0201, 0x0001]),
        ];
        for (constraint, valid, invalid) in cases {
            assert!(is_satisfied(&constraint, valid), "{constraint:?}");
            assert!(!is_satisfied(&constraint, invalid), "{constraint:?}");
        }
    }

    #[test]
    fn check_covers_the_input_the_end_and_the_constraints() {
        let check = |end, masks: [u16; 5]| {
            let design = Design::Hash("aes=1; y=x0; v=m0".parse().unwrap(), Precision::Basic, end);
            let model = Model::new(&design, 2).unwrap();
            Pattern::from_masks(&model, 2, &masks).map(|pattern| pattern.count_active_sboxes())
        };
        // The words are zero, both blocks, the first block after an AES round, and the state.
        assert_eq!(check(End::Closed, [0, 1, 15, 15, 0]), Ok(1));
        assert_eq!(check(End::Open, [0, 1, 0, 15, 15]), Ok(1));
        assert_eq!(check(End::Closed, [0, 1, 0, 15, 15]), Err("word 4 is active".into()));
        assert_eq!(check(End::Open, [0; 5]), Err("the input is inactive".into()));
        assert_eq!(check(End::Open, [0, 1, 7, 7, 0]), Err("Mds(1, 3) is violated".into()));
    }
}
