//! The unpacked layout in two or four registers, whose shuffles stay within 16-byte lanes.

use super::nibbles::{Nibbles, StoredNibbles, get_source_bit};
use super::planes::ShufflePlanes;
use crate::spec::{INVERSE_NIBBLE_PERMUTATION, NIBBLE_PERMUTATION, SBOX_AND_INVERSE};
use crypto_lanes::{Block, ByteShuffle, NibbleShuffle, Simd, Vector, array_of, unroll};

/// The 64 bytes of the unpacked layout, in `N` registers.
#[derive(Clone, Copy)]
pub(crate) struct NibblesShuffle<S: Simd, const N: usize>([S::Widest; N]);

impl<S: Simd<Widest: NibbleShuffle>, const N: usize> NibblesShuffle<S, N> {
    /// Register `i` of a table in the unpacked layout.
    #[inline(always)]
    fn load_register(self, table: &[u8], i: usize) -> S::Widest {
        const { assert!(N * S::Widest::BYTES == 64) };
        Vector::load(self.0[0].simd(), &table[i * S::Widest::BYTES..])
    }

    #[inline(always)]
    fn to_blocks(self) -> [Block; 2] {
        let mut blocks = [[0; 16]; 2];
        for i in 0..N / 2 {
            self.0[i].pack_nibbles(self.0[i + N / 2]).store(blocks[i..].as_flattened_mut());
        }
        blocks
    }
}

impl<S: Simd<Widest: NibbleShuffle>, const N: usize> Nibbles for NibblesShuffle<S, N> {
    type Simd = S;
    type Bitslicing = ShufflePlanes<S>;

    #[inline(always)]
    fn splat(simd: S, block: &Block) -> Self {
        let packed = S::Widest::broadcast(simd, block);
        let mask = S::Widest::splat_u32(simd, 0x0f0f_0f0f);
        let (high, low) = (packed >> 4 & mask, packed & mask);
        let halves = [high.unpack_low_u8(low), high.unpack_high_u8(low)];
        Self(array_of!(|i| halves[i / (N / 2)]))
    }

    #[inline(always)]
    fn xor_branches(self, other: &Block) -> Block {
        let (simd, blocks) = (self.0[0].simd(), self.to_blocks());
        let sum = S::Widest::broadcast(simd, &blocks[0]) ^ S::Widest::broadcast(simd, other);
        let mut sums = [[0; 16]; 2];
        (sum ^ S::Widest::broadcast(simd, &blocks[1])).store(sums.as_flattened_mut());
        sums[0]
    }

    #[inline(always)]
    fn xor_stored(self, stored: &StoredNibbles) -> Self {
        Self(array_of!(|i| self.0[i] ^ self.load_register(&stored.unpacked, i)))
    }

    #[inline(always)]
    fn store(self) -> StoredNibbles {
        let mut stored = StoredNibbles { blocks: self.to_blocks(), ..StoredNibbles::ZERO };
        unroll!(N, |i| self.0[i].store(&mut stored.unpacked[i * S::Widest::BYTES..]));
        stored
    }

    #[inline(always)]
    fn substitute<const INVERSE: bool>(self) -> Self {
        let table = S::Widest::broadcast(self.0[0].simd(), &SBOX_AND_INVERSE[usize::from(INVERSE)]);
        Self(array_of!(|i| table.shuffle(self.0[i])))
    }

    #[inline(always)]
    fn permute<const PERMUTATION: usize>(self) -> Self {
        let nibbles = &const { make_table!(64, |i| (get_source_bit(PERMUTATION, i, 0) / 4) as u8) };
        let (indices, masks) = &const { make_bit_tables(PERMUTATION) };
        Self(array_of!(|i| {
            // Both halves of the branches that register `i` has a part of.
            let (first, second) = (self.0[i % (N / 2)], self.0[i % (N / 2) + N / 2]);
            if const { matches!(PERMUTATION, NIBBLE_PERMUTATION | INVERSE_NIBBLE_PERMUTATION) } {
                return first.shuffle_pair(second, self.load_register(nibbles, i));
            }
            let merged = first | second << 4;
            NibbleShuffle::collect_bits(
                array_of!(|b| merged.shuffle(self.load_register(&indices[b], i))),
                array_of!(|b| self.load_register(&masks[b], i)),
            )
        }))
    }

    #[inline(always)]
    fn mix_columns(self, key: &StoredNibbles) -> Self {
        const NEIGHBOR: Block = [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14];
        const OTHER_PAIR: Block = [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12];
        Self(array_of!(|i| {
            let (x, simd) = (self.0[i], self.0[i].simd());
            let neighbor = x.shuffle(ByteShuffle::broadcast(simd, &NEIGHBOR));
            (neighbor ^ self.load_register(&key.unpacked, i))
                ^ (x ^ neighbor).shuffle(ByteShuffle::broadcast(simd, &OTHER_PAIR))
        }))
    }
}

/// The index and the mask of the source of bit `b` of each unpacked byte, once the second half of
/// each branch is merged into the high nibbles of the first.
const fn make_bit_tables(permutation: usize) -> ([[u8; 64]; 4], [[u8; 64]; 4]) {
    let bits = make_table!(4, |b| make_table!(64, |i| get_source_bit(permutation, i, 3 - b) as u8));
    (
        make_table!(4, |b| make_table!(64, |i| bits[b][i] / 4 % 16)),
        make_table!(4, |b| make_table!(64, |i| 1 << (bits[b][i] / 64 * 4 + 3 - bits[b][i] % 4))),
    )
}
