//! Minimizes the active S-boxes of a model with a SAT solver.

mod cells;
mod counts;
mod encoding;
mod formula;
#[cfg(test)]
mod tests;
mod totalizer;

use crate::model::{Model, Structure};
use crate::pattern::Pattern;
use encoding::Encoding;
use std::time::Instant;

/// The deadline passed before the solver had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver timed out")]
pub struct Timeout;

/// The least number of active S-boxes in a number of rounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The minimum, or the cap if no pattern is below it.
    pub active_sboxes: usize,
    /// A pattern that attains the minimum, if that is below the cap.
    pub pattern: Option<Pattern>,
}

/// Proves bounds for increasing round counts, and reuses what it has learned.
pub struct Prover<'m> {
    model: &'m Model,
    encoding: Encoding,
    cap: usize,
    /// Element `k` is a proved lower bound for `k` rounds.
    lower_bounds: Vec<usize>,
    /// The best known pattern for the current round count.
    best_pattern: Option<Pattern>,
}

impl<'m> Prover<'m> {
    /// A prover that ignores patterns with `cap` or more active S-boxes, and stops at `deadline`.
    pub fn new(model: &'m Model, cap: usize, deadline: Option<Instant>) -> Self {
        let encoding = Encoding::new(model, cap, deadline);
        Self { model, encoding, cap, lower_bounds: vec![0], best_pattern: None }
    }

    /// The bound proved so far for the round count of the last call, also after a [`Timeout`].
    pub fn lower_bound(&self) -> usize {
        self.lower_bounds[self.encoding.round_count()]
    }

    /// Finds the minimum for `round_count` rounds.
    ///
    /// # Errors
    ///
    /// If the deadline passes.
    ///
    /// # Panics
    ///
    /// Like [`Self::find_pattern`].
    pub fn minimize(&mut self, round_count: usize) -> Result<Bound, Timeout> {
        loop {
            if let Some(bound) = self.narrow_bounds(round_count)? {
                return Ok(bound);
            }
        }
    }

    /// One query of [`Self::minimize`]. Returns the minimum once it is known.
    ///
    /// # Errors
    ///
    /// If the deadline passes.
    ///
    /// # Panics
    ///
    /// Like [`Self::find_pattern`].
    pub fn narrow_bounds(&mut self, round_count: usize) -> Result<Option<Bound>, Timeout> {
        self.extend_to(round_count);
        let lower = self.lower_bound();
        let upper = self.best_pattern.as_ref().map_or(self.cap, Pattern::count_active_sboxes);
        if lower >= upper {
            return Ok(Some(Bound { active_sboxes: upper, pattern: self.best_pattern.clone() }));
        }
        // Refutations cost exponentially more as the bound rises. Without a good lower bound from
        // fewer rounds, prove only the cheap ones, for the sake of a timeout, and then descend.
        let bound = match self.model.structure {
            Structure::Iterated | Structure::PrefixClosed => lower + 1,
            _ if upper - lower > 8 => lower + 4,
            _ => upper,
        };
        if let Some(pattern) = self.find_pattern(round_count, bound)? {
            self.best_pattern = Some(pattern);
        }
        Ok(None)
    }

    /// Finds a pattern of `round_count` rounds with fewer than `bound` active S-boxes.
    ///
    /// # Errors
    ///
    /// If the deadline passes.
    ///
    /// # Panics
    ///
    /// If `round_count` is 0, exceeds the model's, or is below that of an earlier call. Also if the
    /// solver returns a pattern that violates the model, which would be a bug.
    pub fn find_pattern(
        &mut self,
        round_count: usize,
        bound: usize,
    ) -> Result<Option<Pattern>, Timeout> {
        self.extend_to(round_count);
        let mut prefix_bounds = Vec::new();
        if self.model.structure == Structure::Iterated {
            // Matsui's condition: the remaining rounds contribute at least their own bound.
            let subtract_rest = |k| (k, bound.saturating_sub(self.lower_bounds[round_count - k]));
            prefix_bounds.extend((1..round_count).map(subtract_rest));
        }
        let is_feasible = self.encoding.is_feasible()?;
        let masks =
            if is_feasible { self.encoding.find_masks(bound, &prefix_bounds)? } else { None };
        let Some(masks) = masks else {
            let proved = if is_feasible { bound } else { self.cap };
            self.lower_bounds[round_count] = self.lower_bound().max(proved);
            return Ok(None);
        };
        let pattern = Pattern::from_masks(self.model, round_count, &masks)
            .unwrap_or_else(|violation| panic!("the solver's pattern is invalid: {violation}"));
        let count = pattern.count_active_sboxes();
        assert!(
            (self.lower_bound()..bound).contains(&count),
            "the solver's pattern has {count} S-boxes"
        );
        Ok(Some(pattern))
    }

    fn extend_to(&mut self, round_count: usize) {
        let valid_range = self.encoding.round_count().max(1)..=self.model.rounds.len();
        assert!(
            valid_range.contains(&round_count),
            "round_count {round_count} is not in {valid_range:?}"
        );
        while self.encoding.round_count() < round_count {
            let bounds = &self.lower_bounds;
            let inherited = match self.model.structure {
                Structure::Iterated => {
                    let splits = bounds[1..].iter().zip(bounds[1..].iter().rev());
                    splits.map(|(first, second)| first + second).max().unwrap_or(0)
                }
                Structure::PrefixClosed => self.lower_bound(),
                Structure::Extensible | Structure::Unrelated => 0,
            };
            if matches!(self.model.structure, Structure::Iterated | Structure::PrefixClosed) {
                self.encoding.require_at_least(self.lower_bound());
            }
            self.encoding.add_round(self.model);
            self.lower_bounds.push(inherited.min(self.cap));
            // A collision stays one when an inactive round is appended.
            if self.model.structure != Structure::Extensible {
                self.best_pattern = None;
            }
        }
    }
}

impl std::fmt::Debug for Prover<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prover").field("lower_bounds", &self.lower_bounds).finish_non_exhaustive()
    }
}
