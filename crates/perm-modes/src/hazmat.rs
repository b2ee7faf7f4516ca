//! Interfaces that are easy to misuse.

use crate::kwf::{Kwf, KwfKernel};
use crate::permutation::Permutation;
use core::{fmt, ops::Range};

/// Any run of a permutation's rounds, for cryptanalysis. **Reduced rounds are not secure.**
///
/// Rounds count from 0. Running `0..k` and then `k..ROUNDS` is the whole permutation.
pub trait RoundRange: Permutation {
    /// The number of rounds in the whole permutation.
    const ROUNDS: usize;

    /// Applies `rounds` to each state.
    ///
    /// # Errors
    /// If the range runs backwards or ends past [`Self::ROUNDS`]. The states are then untouched.
    fn permute_rounds(
        rounds: Range<usize>,
        states: &mut [Self::State],
    ) -> Result<(), InvalidRounds>;

    /// Inverts [`Self::permute_rounds`] of the same range.
    ///
    /// # Errors
    /// As for [`Self::permute_rounds`].
    fn invert_rounds(rounds: Range<usize>, states: &mut [Self::State])
    -> Result<(), InvalidRounds>;
}

/// A range of rounds runs backwards, or past the last round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidRounds;

impl fmt::Display for InvalidRounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the range of rounds runs backwards or past the last round")
    }
}

impl core::error::Error for InvalidRounds {}

/// Wrapping of messages shorter than 16 bytes.
///
/// **The ciphertext does not bind the length.** A short message wraps to the same bytes as the
/// 16-byte message that is its padded form. Where lengths vary under one key, put the length in
/// the associated data.
pub trait WrapShort {
    /// Wraps up to 16 bytes.
    ///
    /// # Errors
    /// If the message is longer.
    fn wrap_short(&self, ad: &[u8], message: &[u8]) -> aead::Result<[u8; 64]>;

    /// Unwraps a message of exactly `message.len()` bytes.
    ///
    /// # Errors
    /// If `message` is longer than 16 bytes, which leaves it untouched, or if the check fails,
    /// which zeroes it.
    fn unwrap_short(&self, ad: &[u8], wrapped: &[u8; 64], message: &mut [u8]) -> aead::Result<()>;
}

impl<P: KwfKernel> WrapShort for Kwf<P> {
    fn wrap_short(&self, ad: &[u8], message: &[u8]) -> aead::Result<[u8; 64]> {
        let mut padded = make_padding(message.len())?;
        padded[..message.len()].copy_from_slice(message);
        Ok(self.wrap(ad, &padded))
    }

    fn unwrap_short(&self, ad: &[u8], wrapped: &[u8; 64], message: &mut [u8]) -> aead::Result<()> {
        let len = message.len();
        let padded = self.unwrap_padded(ad, wrapped, &make_padding(len)?[len..]);
        message.copy_from_slice(&padded.unwrap_or_default()[..len]);
        padded.map(drop)
    }
}

fn make_padding(len: usize) -> aead::Result<[u8; 16]> {
    if len > 16 {
        return Err(aead::Error);
    }
    Ok(core::array::from_fn(|i| u8::from(i == len)))
}
