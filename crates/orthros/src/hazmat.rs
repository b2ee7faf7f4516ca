//! Any range of rounds, on both branches, for cryptanalysis and for checking a circuit.
//!
//! **Nothing here is secure.** The designers claim nothing for fewer rounds, or for one branch.
//!
//! Rounds count from 0 to 11. Round 0 starts by adding the first key, each round ends by adding
//! its key and constant, and round 11 has no linear layer. Orthros is all twelve on two copies of
//! the input, followed by the XOR of the branches. Only that XOR has no inverse.
//!
//! The tables have an entry for each branch, except [`SBOX`]. A table of *targets* moves element
//! `i` to the index in entry `i`, where bit 0 and nibble 0 are at the top of byte 0.
//!
//! ```
//! use orthros::{Block, BlockCipherEncrypt, KeyInit, Orthros, hazmat};
//!
//! let prf = Orthros::new(&[7; 16].into());
//! let mut states = [[[1; 16]; 2]];
//! hazmat::permute_rounds(&prf, 0..7, &mut states)?;
//! hazmat::permute_rounds(&prf, 7..hazmat::ROUNDS, &mut states)?;
//!
//! let mut block = Block::from([1; 16]);
//! prf.encrypt_block(&mut block);
//! let [[first, second]] = states;
//! assert_eq!(block, Block::from_fn(|i| first[i] ^ second[i]));
//! # Ok::<(), hazmat::InvalidRounds>(())
//! ```

use crate::{Orthros, dispatch};
use core::{fmt, ops::Range};

pub use crate::spec::{BIT_ROUNDS, ROUND_CONSTANTS, ROUNDS, SBOX};
pub use crate::spec::{BIT_TARGETS, KEY_TARGETS, NIBBLE_TARGETS};

/// The first branch and the second.
pub type State = [[u8; 16]; 2];

/// A range of rounds runs backwards, or past [`ROUNDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidRounds;

impl fmt::Display for InvalidRounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rounds must be a range within 0..{ROUNDS}")
    }
}

impl core::error::Error for InvalidRounds {}

/// Applies `rounds` to each state, under the key of `prf`.
///
/// # Errors
/// If `rounds` is not a range within `0..ROUNDS`. The states are then unchanged.
pub fn permute_rounds(
    prf: &Orthros,
    rounds: Range<usize>,
    states: &mut [State],
) -> Result<(), InvalidRounds> {
    dispatch::apply_round_range(&prf.0, check_range(rounds)?, false, states);
    Ok(())
}

/// Undoes [`permute_rounds`] with the same range.
///
/// # Errors
/// If `rounds` is not a range within `0..ROUNDS`. The states are then unchanged.
pub fn invert_rounds(
    prf: &Orthros,
    rounds: Range<usize>,
    states: &mut [State],
) -> Result<(), InvalidRounds> {
    dispatch::apply_round_range(&prf.0, check_range(rounds)?, true, states);
    Ok(())
}

fn check_range(rounds: Range<usize>) -> Result<Range<usize>, InvalidRounds> {
    if rounds.start <= rounds.end && rounds.end <= ROUNDS { Ok(rounds) } else { Err(InvalidRounds) }
}
