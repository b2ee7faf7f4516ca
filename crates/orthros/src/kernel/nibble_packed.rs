//! The layout without byte shuffles: each branch stays packed, in two big-endian words.

use super::benes::BenesNetwork;
use super::nibbles::{Nibbles, StoredNibbles};
use super::planes::{IntegerPlanes, swap_bits};
use crate::spec::{BIT_SOURCES, apply_sbox_circuit};
use crypto_lanes::{Block, Soft, array_of, unroll};

#[derive(Clone, Copy)]
pub(crate) struct NibblesPacked([u64; 4]);

impl Nibbles for NibblesPacked {
    type Simd = Soft;
    type Bitslicing = IntegerPlanes;

    #[inline]
    fn splat(_: Soft, block: &Block) -> Self {
        Self(array_of(|i| read_word(block, i % 2)))
    }

    #[inline]
    fn xor_branches(self, other: &Block) -> Block {
        to_block(array_of(|i| self.0[i] ^ self.0[i + 2] ^ read_word(other, i)))
    }

    #[inline]
    fn xor_stored(self, stored: &StoredNibbles) -> Self {
        Self(array_of(|i| self.0[i] ^ read_word(stored.blocks.as_flattened(), i)))
    }

    #[inline]
    fn store(self) -> StoredNibbles {
        let [a, b, c, d] = self.0;
        StoredNibbles::new([to_block([a, b]), to_block([c, d])])
    }

    #[inline]
    fn substitute<const INVERSE: bool>(self) -> Self {
        Self(transpose(apply_sbox_circuit::<INVERSE, _>(transpose(self.0))))
    }

    #[inline(always)]
    fn permute<const PERMUTATION: usize>(mut self) -> Self {
        let networks = &const {
            let [first, second] = &BIT_SOURCES[PERMUTATION];
            [BenesNetwork::new(first), BenesNetwork::new(second)]
        };
        unroll!(2, |branch| networks[branch].apply(&mut self.0.as_chunks_mut().0[branch]));
        self
    }

    #[inline]
    fn mix_columns(self, key: &StoredNibbles) -> Self {
        let mix = |x: u64| {
            let pairs = x ^ x >> 8;
            let sums = (pairs ^ pairs >> 4) & 0x000f_000f_000f_000f;
            let sums = sums ^ sums << 4;
            x ^ sums ^ sums << 8
        };
        Self(array_of(|i| mix(self.0[i]))).xor_stored(key)
    }
}

/// Gathers each of the four bits of all 64 nibbles in a word of its own, and is its own inverse.
#[inline]
fn transpose([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    let (ones, pairs) = (0x5555_5555_5555_5555, 0x3333_3333_3333_3333);
    let ((a, b), (c, d)) = (swap_bits(a, b, 1, ones), swap_bits(c, d, 1, ones));
    let ((a, c), (b, d)) = (swap_bits(a, c, 2, pairs), swap_bits(b, d, 2, pairs));
    [a, b, c, d]
}

#[inline]
fn read_word(bytes: &[u8], index: usize) -> u64 {
    u64::from_be_bytes(bytes.as_chunks().0[index])
}

#[inline]
fn to_block([high, low]: [u64; 2]) -> Block {
    (u128::from(high) << 64 | u128::from(low)).to_be_bytes()
}
