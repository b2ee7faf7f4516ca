//! The permutation on states in memory.

use super::rounds::{AesPermutation, Rounds, from_aes, group_size, to_aes};
use super::states::{load_group, load_states, store_group, store_states};
use crate::tuning::remainder_sizes;
use core::{marker::PhantomData, ops::Range};
use crypto_lanes::{AesRound, BlockVector, GroupKernel, Simd, Vector, for_each_group, inlined};

/// Permutes one state, or inverts that if `INVERSE`.
#[inline(always)]
pub fn permute_one<P: AesPermutation<W>, S: Simd, const W: usize, const INVERSE: bool>(
    simd: S,
    state: &mut [u8],
) {
    let permuted =
        Rounds::<P, W, INVERSE>::permute_state::<S::V128>(simd, load_states(simd, state));
    store_states(simd, permuted, state);
}

/// Permutes consecutive states. `call_with_features` keeps the loop out of line, so that the modes
/// share one copy for each backend and direction.
#[inline(always)]
pub fn permute_many<P: AesPermutation<W>, S: Simd, const W: usize, const INVERSE: bool>(
    simd: S,
    states: &mut [u8],
) {
    simd.call_with_features(inlined!(move || {
        let count = states.len() / (16 * W);
        for_each_group(&mut InPlace::<P, S, W, INVERSE>(simd, states, PhantomData), count);
    }));
}

struct InPlace<'a, P, S, const W: usize, const INVERSE: bool>(S, &'a mut [u8], PhantomData<P>);

impl<P: AesPermutation<W>, S: Simd, const W: usize, const INVERSE: bool> GroupKernel
    for InPlace<'_, P, S, W, INVERSE>
{
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    const GROUP_SIZE: usize = group_size::<P, S, W>(INVERSE);
    // The queues of OPP and OTR come here, in every length.
    const REMAINDER_SIZES: &'static [usize] = match (W, Self::GROUP_SIZE) {
        (2, 9..) => &[1, 2, 3, 4, 6],
        (2, _) => &[1, 2, 3, 4],
        (_, size) => remainder_sizes(size),
    };

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, count: usize) {
        let (simd, bytes) = (self.0, &mut self.1[16 * W * start..][..16 * W * count]);
        let group = load_group::<S::AesNative, W, G>(simd, bytes);
        store_group(simd, Rounds::<P, W, INVERSE>::permute_group(simd, group), bytes);
    }
}

/// Applies a range of rounds to consecutive states.
#[inline(always)]
pub fn permute_round_range<P: AesPermutation<W>, S: Simd, const W: usize, const INVERSE: bool>(
    simd: S,
    states: &mut [u8],
    rounds: Range<usize>,
) {
    // The rolled loop keeps its states in memory, so four vectors hide that latency on any backend.
    let vector_len = W * S::AesNative::BYTES;
    for bytes in states.chunks_mut(4 * vector_len) {
        let (mut group, count) = ([[AesRound::zero(simd); W]; 4], bytes.len().div_ceil(vector_len));
        for (vector, bytes) in group.iter_mut().zip(bytes.chunks(vector_len)) {
            *vector = to_aes(simd, &load_group::<S::AesNative, W, 1>(simd, bytes)[0]);
        }
        Rounds::<P, W, INVERSE>::apply_round_range(simd, &mut group[..count], rounds.clone());
        for (vector, bytes) in group.iter().zip(bytes.chunks_mut(vector_len)) {
            store_group(simd, [from_aes::<S::AesNative, W>(simd, vector)], bytes);
        }
    }
}
