//! What the modes require of a backend.

use super::round::{apply_rounds, last_constants};
use core::ops::BitXor;
use crypto_lanes::{Simd, Soft, U64Vector};

/// A representation of one state, and its permutation.
pub(crate) trait PermutationBackend: Copy {
    /// One of the state's five words.
    type Word: Copy + Default + BitXor<Output = Self::Word> + From<u64> + Into<u64>;

    /// Whether a kernel calls nothing, so that its state is in registers from start to end.
    const IS_INLINE: bool = false;

    /// XORs `value` into `word`.
    #[inline(always)]
    fn xor_word(word: &mut Self::Word, value: u64) {
        *word = *word ^ value.into();
    }

    /// Runs the last 6, 8 or 12 rounds, in one function that every mode shares.
    fn permute(self, state: &mut [Self::Word; 5], round_count: usize);

    /// [`Self::permute`] for a loop over blocks, which keeps the state in registers.
    #[inline(always)]
    fn permute_inline(self, state: &mut [Self::Word; 5], round_count: usize) {
        self.permute(state, round_count);
    }

    /// [`Self::permute`] on one state in each lane of `W`.
    #[inline(always)]
    fn permute_lanes<W: U64Vector>(self, simd: W::Simd, state: &mut [W; 5], round_count: usize) {
        apply_rounds(simd, state, last_constants(round_count));
    }

    /// Calls `f` in a function of its own that is compiled with this backend's CPU features.
    #[inline(always)]
    fn call_outlined<R>(self, f: impl FnOnce() -> R) -> R {
        Soft.call_with_features(f)
    }
}

/// The backend of a batch: `W` is the vector with the highest throughput, and `B` takes single states.
#[derive(Clone, Copy)]
pub(crate) struct VectorBackend<W: U64Vector, B> {
    pub(crate) simd: W::Simd,
    pub(crate) scalar: B,
}
