//! The Davies–Meyer hash.
//!
//! ```text
//! y = P(x) ^ x
//! 32-byte x:  return y
//! 64-byte x:  return y[8..16] || y[24..40] || y[48..56]
//! ```

use crate::permutation::Permutation;
use crate::permutation::rounds::{AesPermutation, Rounds, group_size};
use crate::permutation::states::{load_group, load_states, store_group, store_states, xor_states};
use crate::tuning::remainder_sizes;
use core::marker::PhantomData;
use crypto_lanes::{BlockVector, GroupKernel, Simd, array_of, for_each_group};

/// A hash of one fixed-size input: the permutation's output XORed with its input, cut to 32 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Dm<P>(PhantomData<P>);

impl<P: DmKernel> Dm<P> {
    /// Hashes one input.
    #[inline]
    #[must_use]
    pub fn hash(input: &P::State) -> [u8; 32] {
        P::hash_one(input)
    }

    /// Hashes each input, several at a time.
    ///
    /// # Panics
    /// If the slices differ in length.
    #[inline]
    #[track_caller]
    pub fn hash_many(inputs: &[P::State], outputs: &mut [[u8; 32]]) {
        assert_eq!(inputs.len(), outputs.len(), "hash_many needs one output for each input");
        match (inputs, outputs) {
            ([input], [output]) => *output = P::hash_one(input),
            (inputs, outputs) => P::hash_many(inputs, outputs),
        }
    }
}

/// A permutation for which `compile_kernels!` has compiled the functions below.
pub trait DmKernel: Permutation {
    /// Dispatches to `hash_one`.
    fn hash_one(input: &Self::State) -> [u8; 32];
    /// Dispatches to `hash_many`.
    fn hash_many(inputs: &[Self::State], outputs: &mut [[u8; 32]]);
}

/// Hashes `G` vectors of states.
#[inline(always)]
pub(crate) fn compress_group<
    P: AesPermutation<W>,
    V: BlockVector,
    const W: usize,
    const G: usize,
>(
    simd: V::Simd,
    inputs: [[V; W]; G],
) -> [[V; 2]; G] {
    let permuted = Rounds::<P, W, false>::permute_group(simd, inputs);
    array_of!(|index| match xor_states(permuted[index], inputs[index]) {
        y if W == 2 => [y[0], y[1]],
        y => [y[0].unpack_high_u64(y[1]), y[W - 2].unpack_low_u64(y[W - 1])],
    })
}

/// Hashes one state.
#[inline(always)]
pub fn hash_one<P: AesPermutation<W>, S: Simd, const W: usize>(simd: S, input: &[u8]) -> [u8; 32] {
    let [digest] = compress_group::<P, S::V128, W, 1>(simd, [load_states(simd, input)]);
    let mut output = [0; 32];
    store_states(simd, digest, &mut output);
    output
}

/// Hashes consecutive states.
#[inline(always)]
pub fn hash_many<P: AesPermutation<W>, S: Simd, const W: usize>(
    simd: S,
    inputs: &[u8],
    outputs: &mut [[u8; 32]],
) {
    let count = outputs.len();
    for_each_group(&mut HashKernel::<P, S, W>(simd, inputs, outputs, PhantomData), count);
}

struct HashKernel<'a, P, S, const W: usize>(S, &'a [u8], &'a mut [[u8; 32]], PhantomData<P>);

impl<P: AesPermutation<W>, S: Simd, const W: usize> GroupKernel for HashKernel<'_, P, S, W> {
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    const GROUP_SIZE: usize = group_size::<P, S, W>(false);
    const REMAINDER_SIZES: &'static [usize] = remainder_sizes(Self::GROUP_SIZE);

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, count: usize) {
        let Self(simd, inputs, outputs, _) = self;
        let inputs = load_group(*simd, &inputs[16 * W * start..][..16 * W * count]);
        let digests = compress_group::<P, S::AesNative, W, G>(*simd, inputs);
        store_group(*simd, digests, outputs[start..][..count].as_flattened_mut());
    }
}
