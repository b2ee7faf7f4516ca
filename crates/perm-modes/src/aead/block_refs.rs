//! Enciphering the whole blocks of many short packets, with no branch on any packet's length.
//!
//! A table gets the same number of masks for every packet. A list then refers to each block and its
//! mask, and one loop runs over that list.

use super::lfsr::MaskLfsr;
use super::queue::{Block, BlockWidth, State, load_block, to_state};
use crate::permutation::rounds::{AesPermutation, Rounds, group_size};
use crate::permutation::states::load_states;
use core::marker::PhantomData;
use crypto_lanes::{
    BlockVector, GroupKernel, StackVec, Vector, array_of, deinterleave, for_each_group, inlined,
    interleave, unroll,
};

/// A block in the caller's buffer, and its mask.
pub(crate) type BlockRef<'a, const W: usize> = (&'a mut State<W>, &'a State<W>);

/// The states in a row of the table that has `mask_count` masks.
pub(crate) const fn count_row_states<const W: usize>(mask_count: usize) -> usize {
    1 + (mask_count - 1).div_ceil(2 * W)
}

/// Appends to `table` a row of `row_len` states for each packet: the LFSR words from its `gamma(L)`
/// on. Masks are overlapping windows on the words. This runs one LFSR in each 64-bit lane of `V`,
/// so `bases` must fill pairs of vectors.
#[inline(always)]
pub(crate) fn generate_mask_table<V: BlockVector<Simd: BlockWidth<W>>, const W: usize>(
    simd: V::Simd,
    mut bases: &[State<W>],
    row_len: usize,
    table: &mut StackVec<State<W>>,
) {
    let lane_count = V::BLOCKS;
    while let Some(masks) = bases.split_off(..2 * lane_count) {
        let bytes = masks.as_flattened().as_flattened();
        let [low, high]: [[V; W]; 2] =
            array_of!(|half| load_states(simd, &bytes[half * bytes.len() / 2..]));
        table.extend_by_columns(
            (2 * lane_count, row_len),
            &mut MaskLfsr::<_, W>(array_of!(|i| transpose_words([low[i], high[i]]))).gamma(),
            inlined!(|lfsr| unroll!(W, |_| *lfsr = lfsr.phi().phi())),
            inlined!(|lfsr, lane| to_state(Block::<V::Simd, W>::from_blocks(inlined!(|i| {
                transpose_words(lfsr.0[i])[lane / lane_count].block(lane % lane_count)
            })))),
        );
    }
}

/// In each lane, exchanges the second word of `a` and the first word of `b`.
#[inline(always)]
fn transpose_words<V: BlockVector>([a, b]: [V; 2]) -> [V; 2] {
    [a.unpack_low_u64(b), a.unpack_high_u64(b)]
}

/// The first `N` masks in `words`.
#[inline(always)]
pub(crate) fn load_masks<V: Vector, const N: usize>(simd: V::Simd, words: &[u8]) -> [V; N] {
    let words = &words[..8 * (N - 1) + V::BYTES];
    array_of!(|i| V::load(simd, &words[8 * i..]))
}

/// Fills `sums` with the prefix sums of the blocks: item `i` is the XOR of the first `i`.
#[inline(always)]
pub(super) fn sum_refs<V: Vector, const W: usize>(
    simd: V::Simd,
    refs: &[BlockRef<W>],
    sums: &mut StackVec<V>,
) {
    let mut sum = V::zero(simd);
    sums.push(sum);
    let add_block = inlined!(|index: usize| {
        sum = sum ^ V::load(simd, refs[index].0.as_flattened());
        sum
    });
    sums.extend_with(refs.len(), add_block);
}

/// Replaces each block by `P(block ^ mask) ^ mask`, or the inverse.
#[inline(always)]
pub(super) fn encipher_refs<P, S, const W: usize, const INVERSE: bool>(
    simd: S,
    refs: &mut [BlockRef<W>],
) where
    P: AesPermutation<W>,
    S: BlockWidth<W>,
{
    simd.call_with_features(inlined!(move || {
        let count = refs.len();
        for_each_group(&mut RefKernel::<P, S, W, INVERSE>(simd, refs, PhantomData), count);
    }));
}

struct RefKernel<'r, 'a, P, S, const W: usize, const INVERSE: bool>(
    S,
    &'r mut [BlockRef<'a, W>],
    PhantomData<P>,
);

impl<P: AesPermutation<W>, S: BlockWidth<W>, const W: usize, const INVERSE: bool> GroupKernel
    for RefKernel<'_, '_, P, S, W, INVERSE>
{
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    const GROUP_SIZE: usize = group_size::<P, S, W>(INVERSE);
    const REMAINDER_SIZES: &'static [usize] = &[Self::GROUP_SIZE.div_ceil(2)];

    /// Spare lanes repeat the last block. `blocks` has room for the widest vector, of four lanes.
    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, count: usize) {
        let simd = self.0;
        Rounds::<P, W, INVERSE>::permute_pipelined::<S::AesNative, _, G>(
            simd,
            &mut &mut self.1[start..][..count],
            inlined!(|refs, vector| {
                let refs = &**refs;
                simd.call_with_inline_hint(inlined!(move || {
                    let blocks: [S::Block; 4] = array_of!(|lane| {
                        let index = vector * Self::LANE_COUNT + lane % Self::LANE_COUNT;
                        let (input, mask) = &refs[index.min(refs.len() - 1)];
                        load_block(simd, input) ^ load_block(simd, mask)
                    });
                    deinterleave(array_of!(|i| regroup_lanes(&blocks, i)))
                }))
            }),
            inlined!(|_| {}),
            inlined!(|refs, vector, states| {
                let refs = &mut **refs;
                simd.call_with_inline_hint(inlined!(move || {
                    let rows = interleave(states);
                    for lane in 0..Self::LANE_COUNT {
                        let (output, mask) =
                            &mut refs[(vector * Self::LANE_COUNT + lane).min(refs.len() - 1)];
                        **output = to_state(load_block(simd, mask) ^ regroup_lanes(&rows, lane));
                    }
                }));
            }),
        );
    }
}

/// Vector number `index` of the bytes of `vectors`, seen as vectors of another width.
#[inline(always)]
fn regroup_lanes<T: BlockVector, U: BlockVector<Simd = T::Simd>>(vectors: &[T], index: usize) -> U {
    U::from_blocks(inlined!(|lane| {
        let position = index * U::BLOCKS + lane;
        vectors[position / T::BLOCKS].block(position % T::BLOCKS)
    }))
}
