//! The kernel for a few blocks, each with both branches in one [`Nibbles`].

use super::{job::Job, nibbles::Nibbles, round_keys::RoundKeys};
use crate::spec::{BIT_PERMUTATION, BIT_ROUNDS, ROUNDS};
use crate::{Block, tuning::get_interleave_factor};
use cipher::InOut;
use core::{hint::black_box, ops::Range};
use crypto_lanes::{Backend, GroupKernel, Simd, array_of, unroll};

#[inline(always)]
pub(crate) fn evaluate_block<N: Nibbles>(simd: N::Simd, keys: &RoundKeys, block: InOut<Block>) {
    let [state] = apply_rounds(keys, 0..ROUNDS, [N::splat(simd, &block.get_in().0)]);
    block.into_out().0 = state.xor_branches(&[0; 16]);
}

pub(super) struct NibbleKernel<'a, N: Nibbles> {
    pub(super) simd: N::Simd,
    pub(super) job: Job<'a>,
}

impl<N: Nibbles> GroupKernel for NibbleKernel<'_, N> {
    const LANE_COUNT: usize = 1;
    const GROUP_SIZE: usize = get_interleave_factor(N::Simd::BACKEND);
    const REMAINDER_SIZES: &'static [usize] = &[1, 2, 3];

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, _: usize) {
        let mut job = self.job.slice(start, G);
        let inputs: [N; G] = array_of!(|i| match job.get_counter(i) {
            None => N::splat(self.simd, &job.blocks.get_in()[i].0),
            Some(counter) => N::splat(self.simd, &counter.to_be_bytes()),
        });
        let outputs = apply_rounds(job.keys, 0..ROUNDS, inputs);
        unroll!(G, |i| {
            let data = if job.counter.is_some() { &job.blocks.get_in()[i].0 } else { &[0; 16] };
            job.blocks.get_out()[i].0 = outputs[i].xor_branches(data);
        });
    }
}

/// The first key is a part of round 0.
#[inline(always)]
pub(super) fn apply_rounds<N: Nibbles, const G: usize>(
    keys: &RoundKeys,
    rounds: Range<usize>,
    mut states: [N; G],
) -> [N; G] {
    // If the states shared a loaded key, LLVM would spill it to the stack. So each state loads it
    // through a pointer of its own, which is opaque on the backends that are short of registers.
    let is_opaque = G > 1 && matches!(N::Simd::BACKEND, Backend::AesNi | Backend::Avx2);
    let keys: [_; G] = array_of!(|_| if is_opaque { black_box(&keys.0) } else { &keys.0 });
    if rounds.contains(&0) {
        states = array_of!(|i| states[i].xor_stored(&keys[i][0]));
    }
    for round in rounds.start..rounds.end.min(BIT_ROUNDS) {
        states = array_of!(|i| {
            let permuted = states[i].substitute::<false>().permute::<BIT_PERMUTATION>();
            permuted.mix_columns(&keys[i][round + 1])
        });
    }
    for round in rounds.start.max(BIT_ROUNDS)..rounds.end.min(ROUNDS - 1) {
        states = array_of!(|i| {
            states[i].substitute::<false>().permute_nibbles_and_mix_columns(&keys[i][round + 1])
        });
    }
    if rounds.contains(&(ROUNDS - 1)) {
        states = array_of!(|i| states[i].substitute::<false>().xor_stored(&keys[i][ROUNDS]));
    }
    states
}
