//! Decides whether a model has a pattern with at most a given number of active S-boxes.
//!
//! For AES words the sum is bounded in the relaxation. The exact encoding then tries to realize the
//! counts of a relaxed solution. If it fails, its unsatisfiable core becomes a clause of the relaxation.

use super::Timeout;
use super::cells::CellEncoding;
use super::counts::CountEncoding;
use super::formula::{Formula, Literal};
use super::totalizer::Sum;
use crate::model::{Model, Pairing, Round, Symmetry, Word, ZERO};
use std::collections::BTreeMap;
use std::time::Instant;

pub(super) struct Encoding {
    exact: CellEncoding,
    relaxed: Option<CountEncoding>,
    /// The exact encoding's count of each S-box input, if there is a relaxation.
    exact_counts: BTreeMap<Word, Sum>,
    /// The sum of those counts.
    exact_total: Sum,
    /// Element `k` is the number of active S-boxes in the first `k` rounds.
    prefix_sums: Vec<Sum>,
    /// The literals that select the end condition of the last round.
    exact_end: Literal,
    relaxed_end: Literal,
}

impl Encoding {
    pub(super) fn new(model: &Model, cap: usize, deadline: Option<Instant>) -> Self {
        let mut exact = CellEncoding::new(Formula::new(deadline));
        let is_aes = model.symmetry != Symmetry::NotAes;
        let mut encoding = Self {
            exact_end: exact.formula.true_literal,
            relaxed_end: exact.formula.true_literal,
            exact_total: exact.formula.add_sum(&[]),
            exact,
            relaxed: is_aes.then(|| CountEncoding::new(Formula::new(deadline), cap)),
            exact_counts: BTreeMap::new(),
            prefix_sums: Vec::new(),
        };
        encoding.prefix_sums = vec![encoding.get_sum_formula().add_sum(&[])];
        encoding
    }

    pub(super) fn round_count(&self) -> usize {
        self.prefix_sums.len() - 1
    }

    /// The formula that holds the prefix sums.
    fn get_sum_formula(&mut self) -> &mut Formula {
        self.relaxed.as_mut().map_or(&mut self.exact.formula, |relaxed| &mut relaxed.formula)
    }

    /// Adds the next round of `model`, and replaces the end condition.
    pub(super) fn add_round(&mut self, model: &Model) {
        let index = self.round_count();
        let round = &model.rounds[index];
        self.exact.add_round(round);
        if index == 0 {
            self.exact.constrain_input(model);
        }
        self.exact_end = self.exact.encode_inactive(&round.inactive_at_end);
        if let Some(relaxed) = &mut self.relaxed {
            relaxed.add_round(round);
            if index == 0 {
                relaxed.constrain_input(model);
            }
            self.relaxed_end = relaxed.encode_inactive(&round.inactive_at_end);
            for &(_, word) in round.sbox_inputs.iter().filter(|&&(_, word)| word != ZERO) {
                let count =
                    *self.exact_counts.entry(word).or_insert_with(|| self.exact.count_word(word));
                self.exact_total = self.exact.formula.add_sum(&[self.exact_total, count]);
            }
        }
        self.add_prefix_sum(round);
    }

    fn add_prefix_sum(&mut self, round: &Round) {
        let terms: Vec<_> = match &round.pairing {
            None => round.sbox_inputs.iter().map(|&(_, word)| self.count_words(&[word])).collect(),
            Some(Pairing::Words(pairs)) => {
                pairs.iter().map(|pair| self.count_words(pair)).collect()
            }
            Some(Pairing::Cells(groups)) => {
                groups.iter().map(|cells| self.exact.count_cells(cells)).collect()
            }
        };
        let earlier_round_count = self.round_count().saturating_sub(round.pairing.is_some().into());
        let earlier = self.prefix_sums[earlier_round_count];
        let formula = self.get_sum_formula();
        let latest = formula.add_sum(&terms);
        let total = formula.add_sum(&[earlier, latest]);
        self.prefix_sums.push(total);
    }

    fn count_words(&mut self, words: &[Word]) -> Sum {
        let terms = words.iter().map(|&word| match &mut self.relaxed {
            Some(relaxed) => relaxed.count_word(word),
            None => self.exact.count_word(word),
        });
        let terms: Vec<_> = terms.collect();
        self.get_sum_formula().add_sum(&terms)
    }

    /// Records that every pattern has at least `bound` active S-boxes in the rounds so far.
    pub(super) fn require_at_least(&mut self, bound: usize) {
        let sum = self.prefix_sums[self.round_count()];
        let formula = self.get_sum_formula();
        let literal = formula.encode_at_least(sum, bound);
        // A sum of saturated counts may have no literal for `bound`.
        if literal != !formula.true_literal {
            formula.add_clause([literal]);
        }
    }

    /// Whether any pattern satisfies the end condition.
    pub(super) fn is_feasible(&mut self) -> Result<bool, Timeout> {
        self.exact.formula.is_satisfiable(&[self.exact_end])
    }

    /// Finds the masks of a pattern with fewer than `bound` active S-boxes. For each `(k, limit)` of
    /// `prefix_bounds`, such patterns must have fewer than `limit` in their first `k` rounds.
    pub(super) fn find_masks(
        &mut self,
        bound: usize,
        prefix_bounds: &[(usize, usize)],
    ) -> Result<Option<Vec<u16>>, Timeout> {
        let end = if self.relaxed.is_some() { self.relaxed_end } else { self.exact_end };
        let query = self.get_sum_formula().allocate_literal();
        let mut assumptions = vec![end, query];
        for &(round_count, limit) in [(self.round_count(), bound)].iter().chain(prefix_bounds) {
            let sum = self.prefix_sums[round_count];
            assumptions.push(!self.get_sum_formula().encode_at_least(sum, limit));
        }
        while self.get_sum_formula().is_satisfiable(&assumptions)? {
            if self.realize_or_block(bound, query)? {
                return Ok(Some(self.exact.read_masks()));
            }
        }
        Ok(None)
    }

    /// Returns whether the exact encoding has a solution within the counts of the relaxed one.
    /// A clause that depends on `bound` applies only while `query` is assumed.
    fn realize_or_block(&mut self, bound: usize, query: Literal) -> Result<bool, Timeout> {
        let Self { exact, relaxed: Some(relaxed), .. } = self else { return Ok(true) };
        let read_count = |(&word, &sum)| (relaxed.read_cell_count(word), word, sum);
        let mut counts: Vec<_> = self.exact_counts.iter().map(read_count).collect();
        // The tightest limits propagate most.
        counts.sort_unstable();

        let mut assumptions = vec![self.exact_end];
        let mut negations = vec![!self.relaxed_end];
        for (count, word, sum) in counts {
            if count < relaxed.max_cells {
                assumptions.push(!exact.formula.encode_at_least(sum, count + 1));
                negations.push(relaxed.get_at_least(word, count + 1));
            } else if count < 16 {
                // A saturated count is no limit, so the total needs one.
                assumptions.push(!exact.formula.encode_at_least(self.exact_total, bound));
                negations.push(!query);
            }
        }
        if exact.formula.is_satisfiable(&assumptions)? {
            return Ok(true);
        }
        let core = (0..assumptions.len()).filter(|&i| exact.formula.is_in_core(assumptions[i]));
        relaxed.formula.add_clause(core.map(|i| negations[i]));
        Ok(false)
    }
}
