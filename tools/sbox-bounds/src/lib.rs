#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod bench;
mod candidate;
mod drawing;
mod hash;
mod model;
mod pattern;
pub mod search;
mod solver;

pub use candidate::{Candidate, MAX_PERIOD, MAX_WORDS, NAMED_CANDIDATES, ParseError};
pub use drawing::draw_pattern;
pub use model::{Branches, Counting, Design, End, MixModel, Model, Precision, RangeError, Trail};
pub use model::{MAX_ROUNDS, MAX_SIMPIRA_WIDTH};
pub use pattern::{Pattern, PatternRound};
pub use solver::{Bound, Prover, Timeout};
