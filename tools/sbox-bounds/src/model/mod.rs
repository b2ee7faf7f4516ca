//! Truncated trails: which cells (bytes or nibbles) of a design can be active together.
//!
//! A [`Model`] is a list of constraints for each round. It is independent of the solver.

mod builder;
mod family;
mod feistel;
mod orthros;

pub use family::{End, Precision};
pub use feistel::{Counting, MAX_SIMPIRA_WIDTH};
pub use orthros::{Branches, MixModel};

use crate::Candidate;

/// The maximum number of rounds of a model.
pub const MAX_ROUNDS: usize = 64;

/// A function whose active S-boxes can be bounded, with the choices of its model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Design {
    /// Differential trails of a member of the LeMac family, between messages of equal length.
    Hash(Candidate, Precision, End),
    /// Areion-256.
    Areion256(Trail, Counting),
    /// Areion-512.
    Areion512(Trail, Counting),
    /// Simpira v2 on this many words.
    Simpira(Trail, usize),
    /// The rounds of Orthros that permute nibbles, which start at its fifth.
    Orthros(Trail, Branches, MixModel),
}

/// What propagates along a trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Trail {
    /// Differences.
    Differential,
    /// Linear masks.
    Linear,
}

/// A parameter of a model is out of range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, expected {min} to {max}")]
pub struct RangeError {
    name: &'static str,
    value: usize,
    min: usize,
    max: usize,
}

impl RangeError {
    pub(crate) fn check(
        name: &'static str,
        value: usize,
        min: usize,
        max: usize,
    ) -> Result<(), Self> {
        if (min..=max).contains(&value) { Ok(()) } else { Err(Self { name, value, min, max }) }
    }
}

/// The constraints on the activity patterns of a design, round by round.
#[derive(Clone, Debug)]
pub struct Model {
    /// A trail has an active cell in one of these words.
    pub(crate) inputs: Vec<Word>,
    pub(crate) symmetry: Symmetry,
    pub(crate) rounds: Vec<Round>,
    pub(crate) structure: Structure,
}

/// How the trails of different lengths are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Structure {
    /// Any consecutive rounds of a trail are a trail, up to a renaming of words.
    Iterated,
    /// Every prefix of a trail is a trail.
    PrefixClosed,
    /// Every trail extends by a round without an active S-box.
    Extensible,
    /// None of the above.
    Unrelated,
}

impl Model {
    /// Builds the first `round_count` rounds of `design`.
    ///
    /// # Errors
    ///
    /// If `round_count` is 0 or above [`MAX_ROUNDS`], or Simpira's width is 0 or above
    /// [`MAX_SIMPIRA_WIDTH`].
    pub fn new(design: &Design, round_count: usize) -> Result<Self, RangeError> {
        RangeError::check("the round count", round_count, 1, MAX_ROUNDS)?;
        Ok(match *design {
            Design::Hash(ref candidate, precision, end) => {
                family::build_model(candidate, precision, end, round_count)
            }
            Design::Areion256(trail, counting) => {
                feistel::build_areion256(trail, counting, round_count)
            }
            Design::Areion512(trail, counting) => {
                feistel::build_areion512(trail, counting, round_count)
            }
            Design::Simpira(trail, width) => {
                RangeError::check("Simpira's width", width, 1, MAX_SIMPIRA_WIDTH)?;
                feistel::build_simpira(trail, width, round_count)
            }
            Design::Orthros(trail, branches, mix) => {
                orthros::build_model(trail, branches, mix, round_count)
            }
        })
    }
}

/// What one round adds to a model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Round {
    /// The number of words in this round and all earlier ones.
    pub word_count: usize,
    pub constraints: Vec<Constraint>,
    /// The inputs of S-box layers, with a label for drawings.
    pub sbox_inputs: Vec<(String, Word)>,
    /// The message block, with labels likewise.
    pub message: Vec<(String, Word)>,
    /// The words that are inactive if this is the last round.
    pub inactive_at_end: Vec<Word>,
    pub pairing: Option<Pairing>,
}

/// A partition of the S-boxes of a round and its predecessor, into groups that a linear layer
/// connects. Sums over such groups reflect the branch number, which shortens refutations.
#[derive(Clone, Debug)]
pub(crate) enum Pairing {
    Words(Vec<[Word; 2]>),
    Cells(Vec<Vec<Cell>>),
}

/// The permutations that map trails to trails when applied to all column and diagonal indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    /// All 24.
    Permutations,
    /// The 8 affine ones modulo 4, which also commute with a bare ShiftRows.
    Affine,
    /// None, as the words are not AES states.
    NotAes,
}

/// The index of a group of 16 cells. In an AES state, cell `4c + r` is row `r` of column `c`.
pub(crate) type Word = usize;

/// The word that has no active cell.
pub(crate) const ZERO: Word = 0;

/// A word, and an index within it.
pub(crate) type Cell = (Word, usize);

#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    /// The XOR of the words is zero: at no index is exactly one of them active.
    Xor([Word; 3]),
    /// The second word is ShiftRows and MixColumns of the first. Each diagonal of the first and
    /// its column in the second have no active cell, or at least five.
    Mds(Word, Word),
    /// The second word is ShiftRows of the first.
    ShiftRows(Word, Word),
    /// None of the cells is active, or at least this many.
    BranchNumber(Vec<Cell>, usize),
    /// Either both groups have an active cell, or neither.
    Invertible([[Cell; 4]; 2]),
}
