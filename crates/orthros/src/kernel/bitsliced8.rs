//! The AVX-512 kernel for packets: bitsliced over only eight blocks, which fit four registers.
//!
//! Each register has one bit of every nibble, top bit first, in the unpacked layout. The eight bits
//! of a byte belong to the eight blocks, so one byte shuffle permutes them all.

use super::nibble_avx512::{V512, get_source_index, get_unpacked_index, load_table, splat_u8};
use super::nibbles::{StoredNibbles, get_source_bit};
use super::{job::Job, round_keys::RoundKeys};
use crate::Block;
use crate::spec::{BIT_PERMUTATION, BIT_ROUNDS, NIBBLE_PERMUTATION, ROUNDS, apply_sbox_circuit};
use crypto_lanes::{Avx512, BlockVector, ByteShuffle, GroupKernel, Simd, U64Vector, Vector};
use crypto_lanes::{array_of, for_each_group, inlined, unroll};

#[inline(always)]
pub(super) fn process_job(simd: Avx512, job: Job<'_>) {
    simd.call_with_features(inlined!(move || {
        let state_count = job.blocks.len().div_ceil(8);
        for_each_group(&mut Bitsliced8Kernel { simd, job }, state_count);
    }));
}

/// Its items are states of eight blocks, of which the last may be partly filled.
struct Bitsliced8Kernel<'a> {
    simd: Avx512,
    job: Job<'a>,
}

impl GroupKernel for Bitsliced8Kernel<'_> {
    const LANE_COUNT: usize = 1;
    const GROUP_SIZE: usize = 3;
    // A single state is bound by latency. With three sizes, four states are split into two and two.
    const REMAINDER_SIZES: &'static [usize] = &[1, 2, 3];

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, _: usize) {
        let (simd, block_count) = (self.simd, self.job.blocks.len() - 8 * start);
        let mut job = self.job.slice(8 * start, block_count);
        let inputs: [Bitsliced8; G] = array_of!(|state| {
            Bitsliced8::splat(array_of!(|i| match job.get_counter(8 * state + 4 * i) {
                None => read_row(simd, job.blocks.get_in(), 2 * state + i),
                Some(first) => make_counter_row(simd, first),
            }))
        });
        let outputs = apply_rounds(job.keys, inputs);
        unroll!(G, |state| {
            for (i, mut row) in (2 * state..).zip(outputs[state].xor_branches()) {
                if job.counter.is_some() {
                    row = row ^ read_row(simd, job.blocks.get_in(), i);
                }
                let output = job.blocks.get_out().get_mut(4 * i..).unwrap_or_default();
                row.store_partial(Block::slice_as_flattened_mut(output));
            }
        });
    }
}

/// Blocks `4 * i` to `4 * i + 3`, or zeros where they are missing.
#[inline(always)]
fn read_row(simd: Avx512, blocks: &[Block], i: usize) -> V512 {
    V512::load_partial(simd, Block::slice_as_flattened(blocks.get(4 * i..).unwrap_or_default()))
}

#[inline(always)]
fn make_counter_row(simd: Avx512, first: u128) -> V512 {
    V512::from_blocks(inlined!(|i| {
        Vector::load(simd, &first.wrapping_add(i as u128).to_be_bytes())
    }))
}

#[inline(always)]
fn apply_rounds<const G: usize>(keys: &RoundKeys, mut states: [Bitsliced8; G]) -> [Bitsliced8; G] {
    let simd = states[0].0[0].simd();
    let key = Bitsliced8::load(simd, &keys.0[0]);
    states = array_of!(|i| states[i].xor(key).substitute());
    for key in &keys.0[1..=BIT_ROUNDS] {
        let key = Bitsliced8::load(simd, key);
        states = array_of!(|i| states[i].permute_bits().mix_columns(key).substitute());
    }
    for key in &keys.0[BIT_ROUNDS + 1..ROUNDS] {
        let key = Bitsliced8::load(simd, key);
        states = array_of!(|i| states[i].permute_nibbles().mix_columns(key).substitute());
    }
    let key = Bitsliced8::load(simd, &keys.0[ROUNDS]);
    array_of!(|i| states[i].xor(key))
}

/// Both branches of eight blocks. The methods correspond to those of `Nibbles`.
#[derive(Clone, Copy)]
struct Bitsliced8([V512; 4]);

impl Bitsliced8 {
    /// `rows` has the eight blocks in memory order.
    #[inline(always)]
    fn splat(rows: [V512; 2]) -> Self {
        let simd = rows[0].simd();
        // Each 64-bit word collects one byte of all blocks. Transposed, byte `i` has bit `i` of all.
        let bits = [
            transpose_bits(gather_bytes(rows, load_table!(simd, |i| i % 8 * 16 + i / 8))),
            transpose_bits(gather_bytes(rows, load_table!(simd, |i| i % 8 * 16 + i / 8 + 8))),
        ];
        let top_bits = load_table!(simd, |i| 4 * (i / 32 * 16 + i % 16));
        Self(array_of!(|bit| gather_bytes(bits, top_bits | splat_u8(simd, bit as u8))))
    }

    #[inline(always)]
    fn xor_branches(self) -> [V512; 2] {
        let [a, b, c, d] = self.0;
        let simd = a.simd();
        // For each nibble of one branch, its bytes in two registers.
        let first = load_table!(simd, |i| i % 2 * 64 + get_unpacked_index(0, i / 2));
        let second = load_table!(simd, |i| i % 2 * 64 + get_unpacked_index(1, i / 2));
        let sums = [
            gather_bytes([a, b], first) ^ gather_bytes([a, b], second),
            gather_bytes([c, d], first) ^ gather_bytes([c, d], second),
        ];
        let low = load_table!(simd, |i| i % 4 / 2 * 64 + i / 4 * 2 + i % 2);
        let high = load_table!(simd, |i| i % 4 / 2 * 64 + i / 4 * 2 + i % 2 + 32);
        let bytes =
            [transpose_bits(gather_bytes(sums, low)), transpose_bits(gather_bytes(sums, high))];
        [
            gather_bytes(bytes, load_table!(simd, |i| i % 16 * 8 + i / 16)),
            gather_bytes(bytes, load_table!(simd, |i| i % 16 * 8 + i / 16 + 4)),
        ]
    }

    /// `stored` for each of the eight blocks.
    #[inline(always)]
    fn load(simd: Avx512, stored: &StoredNibbles) -> Self {
        // Lane `bit` maps a nibble to all ones if it has that bit, counted from the top.
        let tables = load_table!(simd, |i| ((i % 16) >> (3 - i / 16) & 1) * 0xff);
        let nibbles = V512::load(simd, &stored.unpacked);
        Self(array_of!(|bit| V512::splat(tables.block(bit)).shuffle(nibbles)))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(array_of!(|i| self.0[i] ^ other.0[i]))
    }

    #[inline(always)]
    fn substitute(self) -> Self {
        Self(apply_sbox_circuit::<false, _>(self.0))
    }

    #[inline(always)]
    fn permute_bits(self) -> Self {
        let [a, b, c, d] = self.0;
        // For each byte: its source among the 256 modulo 128, and all ones if that is in `c` or `d`.
        let indices = load_table!(a.simd(), |bit, i| {
            get_source_bit(BIT_PERMUTATION, i, bit) % 2 * 64
                + get_source_index(BIT_PERMUTATION, i, bit)
        });
        let masks =
            load_table!(a.simd(), |bit, i| get_source_bit(BIT_PERMUTATION, i, bit) % 4 / 2 * 0xff);
        Self(array_of!(|i| {
            gather_bytes([a, b], indices[i]).select_bits(gather_bytes([c, d], indices[i]), masks[i])
        }))
    }

    #[inline(always)]
    fn permute_nibbles(self) -> Self {
        let indices = load_table!(self.0[0].simd(), |i| get_source_index(NIBBLE_PERMUTATION, i, 0));
        Self(array_of!(|i| self.0[i].permute_bytes(indices)))
    }

    #[inline(always)]
    fn mix_columns(self, key: Self) -> Self {
        Self(array_of!(|i| {
            let opposite = self.0[i].rotate_left_u32::<16>();
            (self.0[i] ^ opposite).rotate_left_u32::<8>().xor3(opposite, key.0[i])
        }))
    }
}

/// Byte `i` is byte `indices[i]` of the 128 in two registers.
#[inline(always)]
fn gather_bytes([low, high]: [V512; 2], indices: V512) -> V512 {
    low.permute_byte_pair(high, indices)
}

/// Transposes the 8 × 8 bits of each 64-bit word, counting bits from the top of a byte.
#[inline(always)]
fn transpose_bits(x: V512) -> V512 {
    load_table!(x.simd(), |i| 0x80 >> (i % 8)).multiply_bit_matrix(x)
}
