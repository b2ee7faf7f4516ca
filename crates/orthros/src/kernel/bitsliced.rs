//! The kernel for many blocks: bitsliced, with as many blocks in a batch as a register has bits.
//!
//! The 128 planes stay in memory. A *pass* takes one column of sixteen planes at a time through the
//! linear layer of one round and the S-boxes of the next, so a permutation only selects what to load.
//!
//! A full batch computes one branch after the other. A *half batch* computes both at once, the
//! first in the even 32-bit words of each plane and the second in the odd ones.

use super::planes::{Batch, Bitslicing, Mask, blend_words};
use super::{job::Job, round_keys::RoundKeys};
use crate::spec::{BIT_ROUNDS, BIT_TARGETS, NIBBLE_TARGETS, ROUNDS};
use crate::spec::{apply_sbox_circuit, invert_both};
use crate::{Block, tuning};
use crypto_lanes::{Offset, Simd, Vector, array_of, inlined, unroll, zeroize_stack};

/// `job` must fill whole rows. A last batch that is not full takes as long as a full one, or as a
/// half batch.
#[inline(always)]
pub(super) fn process_job<B: Bitslicing>(simd: B::Simd, mut job: Job<'_>) {
    let zero = B::Plane::zero(simd);
    let (zeros, masks) = ([zero; 128], [[0; 4]; 256]);
    let batch = &mut Batch::<B> { simd, state: zeros, spare: zeros, first_branch: zeros, masks };
    simd.call_with_features(inlined!(|| {
        for start in (0..job.blocks.len()).step_by(B::BATCH_BLOCKS) {
            batch.process_job(job.slice(start, B::BATCH_BLOCKS.min(job.blocks.len() - start)));
        }
    }));
    batch.state.fill(zero);
    batch.spare.fill(zero);
    batch.first_branch.fill(zero);
    batch.masks.fill([0; 4]);
    zeroize::optimization_barrier(batch);
    zeroize_stack::<{ tuning::BITSLICED_STACK_BYTES }>();
}

impl<B: Bitslicing> Batch<B> {
    const HAS_HALF_BATCHES: bool = tuning::has_half_batches(B::Simd::BACKEND);

    #[inline(always)]
    fn process_job(&mut self, job: Job<'_>) {
        let simd = self.simd;
        let is_half = Self::HAS_HALF_BATCHES && job.blocks.len() <= B::BATCH_BLOCKS / 2;
        simd.outline_if_unoptimized(inlined!(|| match job.counter {
            None => self.load_blocks(job.blocks.get_in(), is_half),
            Some(first) => self.load_counters(first, is_half),
        }));
        if Self::HAS_HALF_BATCHES && is_half {
            self.apply_rounds::<2>(job.keys, 0);
        } else {
            for branch in 0..2 {
                simd.outline_if_unoptimized(inlined!(|| self.apply_rounds::<1>(job.keys, branch)));
            }
            for i in 0..128 {
                self.state[i] = self.state[i] ^ self.first_branch[i];
            }
        }
        simd.outline_if_unoptimized(inlined!(|| self.transpose_to_rows()));
        if is_half {
            for i in 0..64 {
                self.spare[i] = self.spare[i / 4 * 8 + i % 4] ^ self.spare[i / 4 * 8 + i % 4 + 4];
            }
        }
        self.write_output(job);
    }

    #[inline(always)]
    fn load_blocks(&mut self, blocks: &[Block], is_half: bool) {
        let rows = Block::slice_as_flattened(blocks).chunks_exact(B::Plane::BYTES);
        for (row, bytes) in self.spare.iter_mut().zip(rows) {
            *row = Vector::load(self.simd, bytes);
        }
        if is_half {
            // Repeats each four rows. Transposition moves the copies into the odd 32-bit words.
            for i in (0..128).rev() {
                self.spare[i] = self.spare[i / 8 * 4 + i % 4];
            }
        }
        self.transpose_to_planes();
    }

    /// Adds each block's index to `first` with a bitsliced adder, which saves a transposition.
    #[inline(always)]
    fn load_counters(&mut self, first: u128, is_half: bool) {
        expand_blocks::<B, 1>(self.simd, &[first.to_be_bytes()], &mut self.masks);
        let index_bits = B::BATCH_BLOCKS.ilog2() as usize - usize::from(is_half);
        // The bit of the index that selects the branch in a half batch.
        let branch_bit = (B::Plane::BYTES / 4).ilog2() as usize;
        let mut carry = B::Plane::zero(self.simd);
        for bit in 0..index_bits {
            let a = B::broadcast_masks(self.simd, [self.masks[127 - bit]]);
            let b = self.load_index_plane(bit + usize::from(is_half && bit >= branch_bit));
            (self.state[127 - bit], carry) = (a ^ b ^ carry, (a & b) | ((a ^ b) & carry));
        }
        for bit in index_bits..128 {
            let a = B::broadcast_masks(self.simd, [self.masks[127 - bit]]);
            (self.state[127 - bit], carry) = (a ^ carry, a & carry);
        }
    }

    /// Applies the `N` branches from index `branch` to `state`, except for their last keys. The
    /// first branch alone writes to `first_branch` instead.
    #[inline(always)]
    fn apply_rounds<const N: usize>(&mut self, keys: &RoundKeys, branch: usize) {
        let Self { simd, state, spare, first_branch, masks } = self;
        let key = expand_blocks::<B, N>(*simd, &keys.0[0].blocks[branch..], masks);
        for (nibble, to) in spare.as_chunks_mut().0.iter_mut().enumerate() {
            *to = apply_sbox_circuit::<false, _>(array_of!(|bit| {
                state[4 * nibble + bit] ^ B::broadcast_masks(*simd, key[4 * nibble + bit])
            }));
        }
        // The number of passes is odd, so the last one writes to the initial `to`.
        let (mut from, mut to) = (spare, if branch + N == 1 { first_branch } else { state });
        for round in 0..ROUNDS - 1 {
            let key = expand_blocks::<B, N>(*simd, &keys.0[round + 1].blocks[branch..], masks);
            if round < BIT_ROUNDS {
                apply_pass::<B, N, true>(*simd, branch, key, from, to);
            } else {
                apply_pass::<B, N, false>(*simd, branch, key, from, to);
            }
            (from, to) = (to, from);
        }
    }

    /// XORs the last keys of both branches into the rows in `spare`, and writes the output of `job`.
    #[inline(always)]
    fn write_output(&self, mut job: Job<'_>) {
        let [first, second] = &job.keys.0[ROUNDS].blocks;
        let key: [[u8; 16]; 4] = [array_of(|i| first[i] ^ second[i]); 4];
        for (i, &row) in self.spare[..16 * job.blocks.len() / B::Plane::BYTES].iter().enumerate() {
            let range = i * B::Plane::BYTES..(i + 1) * B::Plane::BYTES;
            let mut row = row ^ Vector::load(self.simd, &key.as_flattened()[range.start % 16..]);
            if job.counter.is_some() {
                let input = Block::slice_as_flattened(job.blocks.get_in());
                row = row ^ Vector::load(self.simd, &input[range.clone()]);
            }
            row.store(&mut Block::slice_as_flattened_mut(job.blocks.get_out())[range]);
        }
    }
}

/// Writes a mask for each bit of the first `N` of `blocks` to `buffer`, and returns those masks.
#[inline(always)]
fn expand_blocks<'a, B: Bitslicing, const N: usize>(
    simd: B::Simd,
    blocks: &[[u8; 16]],
    buffer: &'a mut [Mask; 256],
) -> &'a [[Mask; N]] {
    let masks = &mut buffer.as_chunks_mut().0[..128];
    for (i, masks) in masks.as_chunks_mut().0.iter_mut().enumerate() {
        let words = array_of!(|block| u32::from_be_bytes(blocks[block].as_chunks().0[i]));
        B::expand_bits(simd, words, masks);
    }
    masks
}

/// For the `N` branches from index `branch`: permutes bits or nibbles, applies MixColumns, XORs the
/// key in `masks`, and applies the S-boxes of the next round.
#[inline(always)]
fn apply_pass<B: Bitslicing, const N: usize, const IS_BIT_ROUND: bool>(
    simd: B::Simd,
    branch: usize,
    masks: &[[Mask; N]],
    from: &[B::Plane; 128],
    to: &mut [B::Plane; 128],
) {
    let bit_sources = const { &make_source_offsets(&BIT_TARGETS) };
    let nibble_sources = const { &make_source_offsets(&NIBBLE_TARGETS) };
    let nibbles = from.as_chunks::<4>().0.as_array().expect("128 planes are 32 nibbles");
    // With 32 registers a column fits. With fewer, a second load of half of it is cheaper than a
    // spill, unless that needs a blend.
    let is_cached = N == 2 || B::Plane::BYTES == 64 || cfg!(target_arch = "aarch64");
    for column in 0..8 {
        simd.outline_if_unoptimized(inlined!(|| {
            let load = inlined!(|i: usize| {
                let planes: [_; N] = array_of!(|n| match IS_BIT_ROUND {
                    true => *bit_sources[branch + n][16 * column + i].get(from),
                    false => nibble_sources[branch + n][4 * column + i / 4].get(nibbles)[i % 4],
                });
                if N == 1 { planes[0] } else { blend_words(simd, planes[0], planes[N - 1]) }
            });
            let cached: [_; 16] = array_of!(|i| load(i));
            let plane = inlined!(|i: usize| if is_cached || i < 8 { cached[i] } else { load(i) });
            // A nibble becomes its neighbor plus the sum of the other pair.
            unroll!(2, |pair| {
                let others: [_; 4] =
                    array_of!(|bit| cached[8 - 8 * pair + bit] ^ cached[12 - 8 * pair + bit]);
                unroll!(2, |i| {
                    let (nibble, neighbor) = (4 * column + 2 * pair + i, 2 * pair + 1 - i);
                    let mixed = array_of!(|bit| {
                        let key = B::broadcast_masks(simd, masks[4 * nibble + bit]);
                        plane(4 * neighbor + bit) ^ others[bit] ^ key
                    });
                    to.as_chunks_mut().0[nibble] = apply_sbox_circuit::<false, _>(mixed);
                });
            });
        }));
    }
}

const fn make_source_offsets<T, const N: usize>(targets: &[[u8; N]; 2]) -> [[Offset<T, N>; N]; 2] {
    let [first, second] = invert_both(targets);
    [Offset::from_indices(&first), Offset::from_indices(&second)]
}
