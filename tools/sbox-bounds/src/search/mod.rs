//! The search for new candidates. Each index determines its candidate, so that a search can be
//! split and resumed freely.

mod log;
mod space;

pub use log::{Log, LogError};
pub use space::{Space, SpaceError};

use crate::model::{Design, End, Model, Precision, RangeError};
use crate::{Candidate, MAX_ROUNDS, Prover, Timeout};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const MAX_THRESHOLD: usize = 64;

/// Everything that determines the outcome for an index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The set of candidates.
    #[serde(flatten)]
    pub space: Space,
    /// The seed for sampling, or `None` to enumerate the space.
    pub seed: Option<u64>,
    /// The model of the filter.
    pub model: Precision,
    /// The end condition of the filter.
    pub end: End,
    /// The least number of active S-boxes that passes.
    pub threshold: usize,
    /// The round counts to test, in ascending order.
    pub rounds: Vec<usize>,
}

/// The result for one candidate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The candidate's position in the search.
    pub index: u64,
    /// The candidate, in the text format.
    pub candidate: String,
    /// Its XOR count.
    pub xor_count: usize,
    /// The result of the security filter.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The result of the security filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    /// No pattern is below the threshold, at any of the round counts.
    Passed,
    /// A pattern is below the threshold.
    Rejected {
        /// The pattern's round count.
        rounds: usize,
        /// The pattern's count, which need not be the minimum.
        active_sboxes: usize,
    },
    /// The solver did not decide in time.
    Timeout {
        /// The round count that the solver was working on.
        rounds: usize,
    },
}

/// A numbered sequence of candidates, and the filter for them.
#[derive(Debug)]
pub struct Search {
    settings: Settings,
    /// Empty if the search samples.
    enumerated: Vec<Candidate>,
}

impl Search {
    /// Sorts the round counts, and enumerates the space if there is no seed.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the space appears to be empty.
    pub fn new(mut settings: Settings) -> Result<Self, SpaceError> {
        settings.space.check()?;
        settings.rounds.sort_unstable();
        settings.rounds.dedup();
        RangeError::check("the threshold", settings.threshold, 1, MAX_THRESHOLD)?;
        for round_count in [settings.rounds.first(), settings.rounds.last()] {
            RangeError::check("a round count", round_count.copied().unwrap_or(0), 1, MAX_ROUNDS)?;
        }
        let enumerated = match settings.seed {
            Some(seed) => settings.space.sample(seed, 0).map(|_| Vec::new())?,
            None => settings.space.enumerate()?,
        };
        Ok(Self { settings, enumerated })
    }

    /// The settings, with sorted round counts.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of candidates, or `None` if the search samples without end.
    pub fn candidate_count(&self) -> Option<u64> {
        self.settings.seed.is_none().then_some(self.enumerated.len() as u64)
    }

    /// The candidate at `index`.
    ///
    /// # Errors
    ///
    /// If sampling finds no candidate within the limits.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Self::candidate_count`].
    pub fn generate_candidate(&self, index: u64) -> Result<Candidate, SpaceError> {
        match self.settings.seed {
            Some(seed) => self.settings.space.sample(seed, index),
            None => Ok(self.enumerated[index as usize].clone()),
        }
    }

    /// Applies the security filter to the candidate at `index`, for at most `timeout`.
    ///
    /// # Errors
    ///
    /// Like [`Self::generate_candidate`], which also describes the panics.
    pub fn evaluate(&self, index: u64, timeout: Option<Duration>) -> Result<Record, SpaceError> {
        let Settings { model, end, threshold, ref rounds, .. } = self.settings;
        let candidate = self.generate_candidate(index)?;
        let (text, xor_count) = (candidate.to_string(), candidate.xor_count());
        let model = Model::new(&Design::Hash(candidate, model, end), rounds[rounds.len() - 1])?;
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        // Most candidates have a pattern far below the threshold, which costs much less to find
        // than the proof that a smaller round count has none below the threshold itself.
        let bounds = [2, 3, 4].map(|quarters| (threshold * quarters).div_ceil(4));
        let failure =
            bounds.into_iter().find_map(|bound| find_failure(&model, rounds, bound, deadline));
        Ok(Record {
            index,
            candidate: text,
            xor_count,
            outcome: failure.unwrap_or(Outcome::Passed),
        })
    }
}

fn find_failure(
    model: &Model,
    round_counts: &[usize],
    bound: usize,
    deadline: Option<Instant>,
) -> Option<Outcome> {
    let mut prover = Prover::new(model, bound, deadline);
    round_counts.iter().find_map(|&rounds| match prover.find_pattern(rounds, bound) {
        Ok(None) => None,
        Ok(Some(pattern)) => {
            Some(Outcome::Rejected { rounds, active_sboxes: pattern.count_active_sboxes() })
        }
        Err(Timeout) => Some(Outcome::Timeout { rounds }),
    })
}
