//! Blocks in arrays of integers.

use super::{aes_bitsliced::Bitsliced, token::Soft};
use crate::{Block, BlockVector, Vector, array_of, partial, unroll};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// `N` blocks as little-endian words. `N` is at most the number of blocks in a [`Bitsliced`].
#[derive(Clone, Copy)]
pub struct Portable<const N: usize>([[u64; 2]; N]);

impl<const N: usize> Portable<N> {
    #[inline]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        Self(array_of(|i| array_of(|half| word(2 * i + half))))
    }
}

/// Implements an operator from an expression for word `i`.
macro_rules! impl_operator {
    ($operator:path, $method:ident($this:ident $(, $operand:ident: $type:ty)?), |$i:ident| $word:expr) => {
        impl<const N: usize> $operator for Portable<N> {
            type Output = Self;
            #[inline]
            fn $method($this $(, $operand: $type)?) -> Self {
                Self::from_fn(|$i| $word)
            }
        }
    };
}
impl_operator!(BitXor, bitxor(self, other: Self), |i| self.word(i) ^ other.word(i));
impl_operator!(BitAnd, bitand(self, other: Self), |i| self.word(i) & other.word(i));
impl_operator!(BitOr, bitor(self, other: Self), |i| self.word(i) | other.word(i));
impl_operator!(Not, not(self), |i| !self.word(i));
impl_operator!(Shl<u32>, shl(self, bits: u32), |i| self.word(i) << bits);
impl_operator!(Shr<u32>, shr(self, bits: u32), |i| self.word(i) >> bits);

impl<const N: usize> Vector for Portable<N> {
    type Simd = Soft;

    #[inline]
    fn load(_: Soft, bytes: &[u8]) -> Self {
        let (words, _) = bytes[..16 * N].as_chunks();
        Self::from_fn(|i| u64::from_le_bytes(words[i]))
    }

    #[inline]
    fn store(self, bytes: &mut [u8]) {
        let words = bytes.as_chunks_mut().0;
        unroll!(N, |i| [words[2 * i], words[2 * i + 1]] = self.0[i].map(u64::to_le_bytes));
    }

    #[inline]
    fn splat_u32(_: Soft, value: u32) -> Self {
        Self::from_fn(|_| u64::from(value) << 32 | u64::from(value))
    }
}

impl<const N: usize> BlockVector for Portable<N> {
    type AesRound = Bitsliced;

    #[inline(never)]
    fn load_partial(_: Soft, bytes: &[u8]) -> Self {
        let mut chunks = bytes.chunks(16);
        Self(array_of(|_| partial::load(chunks.next().unwrap_or_default())))
    }

    #[inline(never)]
    fn store_partial(self, bytes: &mut [u8]) {
        for (block, bytes) in self.0.iter().zip(bytes.chunks_mut(16)) {
            partial::store(*block, bytes);
        }
    }

    #[inline]
    fn from_blocks(block: impl FnMut(usize) -> Portable<1>) -> Self {
        let blocks: [_; N] = array_of(block);
        Self(array_of(|i| blocks[i].0[0]))
    }

    #[inline]
    fn block(self, i: usize) -> Portable<1> {
        Portable([self.0[i]])
    }

    #[inline]
    fn from_words(_: Soft, words: &[u64]) -> Self {
        Self::from_fn(|i| words[i])
    }

    #[inline(always)]
    fn word(self, i: usize) -> u64 {
        self.0.as_flattened()[i]
    }

    #[inline(always)]
    fn shuffle_bytes(self, indices: &Block) -> Self {
        Self(self.0.map(|block| {
            let bytes = block.map(u64::to_le_bytes);
            let shuffled = indices.map(|i| *bytes.as_flattened().get(usize::from(i)).unwrap_or(&0));
            array_of(|half| u64::from_le_bytes(shuffled.as_chunks().0[half]))
        }))
    }

    #[inline]
    fn unpack_low_u64(self, other: Self) -> Self {
        Self(array_of(|i| [self.0[i][0], other.0[i][0]]))
    }

    #[inline]
    fn unpack_high_u64(self, other: Self) -> Self {
        Self(array_of(|i| [self.0[i][1], other.0[i][1]]))
    }

    #[inline]
    fn to_aes(self) -> Bitsliced {
        Bitsliced::new(&array_of(|i| self.0[i % N]))
    }

    #[inline]
    fn from_aes(planes: Bitsliced) -> Self {
        let blocks = planes.into_blocks();
        Self(array_of(|i| blocks[i]))
    }
}
