//! The backend that holds each word as the standard writes it, in a 64-bit integer.

use super::round::{CONSTANTS, apply_round, for_each_round};
use super::{backend::PermutationBackend, barrier::optimization_barrier};
use crypto_lanes::{FOR_SPEED, Simd, inlined, unroll};

/// One state in integer registers. The token `S` enables BMI1 and BMI2 on x86_64.
#[derive(Clone, Copy)]
pub(crate) struct U64Backend<S, const INLINE: bool>(pub(crate) S);

impl<S: Simd, const INLINE: bool> PermutationBackend for U64Backend<S, INLINE> {
    type Word = u64;
    const IS_INLINE: bool = INLINE && FOR_SPEED;

    /// Without the barrier, LLVM updates the state in memory by vectors or by single bytes. Store
    /// forwarding between those and the permutation's words fails, which costs a short message 8%.
    #[inline(always)]
    fn xor_word(word: &mut u64, value: u64) {
        *word ^= value;
        if !Self::IS_INLINE {
            *word = optimization_barrier(*word);
        }
    }

    #[inline(always)]
    fn permute(self, state: &mut [u64; 5], round_count: usize) {
        self.call_outlined(inlined!(move || run_rounds(state, round_count)));
    }

    #[inline(always)]
    fn permute_inline(self, state: &mut [u64; 5], round_count: usize) {
        if FOR_SPEED { run_rounds(state, round_count) } else { self.permute(state, round_count) }
    }

    #[inline(always)]
    fn call_outlined<R>(self, f: impl FnOnce() -> R) -> R {
        if Self::IS_INLINE { f() } else { self.0.call_with_features(f) }
    }
}

/// Unrolled, since integer rounds are bound by their instruction count.
#[inline(always)]
fn run_rounds(state: &mut [u64; 5], round_count: usize) {
    let mut words = *state;
    words[2] = !words[2];
    let constants = const { CONSTANTS.last_chunk().unwrap() };
    for_each_round(constants, round_count, inlined!(|constant| run_round(&mut words, constant)));
    words[2] = !words[2];
    *state = words;
}

/// Only a hint, so that LLVM optimizes the round once and then copies it.
#[inline]
fn run_round(words: &mut [u64; 5], constant: u64) {
    *words = apply_round(*words, constant);
    // Without barriers, LLVM's SLP vectorizer takes a fifth of the crate's build time. They follow
    // the linear layer's order: in index order, the round is 15% slower.
    const ORDER: [usize; 5] = [2, 4, 3, 1, 0];
    unroll!(5, |i| words[ORDER[i]] = optimization_barrier(words[ORDER[i]]));
}
