//! AES on bit planes: no table, and no branch on data.
//!
//! Plane `p` holds bit `p` of every byte. Within a plane, a bit's position is its row, then its
//! column, then its lane, from the most significant digit down. So MixColumns rotates whole planes
//! and ShiftRows rotates each quarter.

use super::sbox::{self, Plane, Planes};
use super::token::Soft;
use crate::{AesRound, Block, array_of, unroll};
use core::ops::BitXor;

/// The number of lanes.
pub(super) const BLOCKS: usize = Plane::BITS as usize / 16;
const COLUMN: u32 = BLOCKS as u32;
const ROW: u32 = 4 * COLUMN;

#[derive(Clone, Copy)]
pub struct Bitsliced(Planes);

/// Each entry swaps a binary digit of the word number with one of the bit position. On 64 bits, the
/// first three move the column digits below the row digits.
#[cfg(target_pointer_width = "64")]
const SWAPS: [(usize, u32); 6] = [(4, 8), (4, 16), (4, 32), (1, 1), (2, 2), (4, 4)];
#[cfg(not(target_pointer_width = "64"))]
const SWAPS: [(usize, u32); 3] = [(1, 1), (2, 2), (4, 4)];

#[inline]
fn swap_digits(x: &mut Planes, (word_digit, bit_digit): (usize, u32)) {
    let low_bits = Plane::MAX / ((1 << bit_digit) + 1);
    unroll::<8>(|i| {
        if i & word_digit == 0 {
            let t = (x[i] >> bit_digit ^ x[i | word_digit]) & low_bits;
            x[i] ^= t << bit_digit;
            x[i | word_digit] ^= t;
        }
    });
}

// On 32 bits, words 2, 3, 6 and 7 are the high halves of the `u64`s.
impl Bitsliced {
    pub(super) fn new(blocks: &[[u64; 2]; BLOCKS]) -> Self {
        let mut x = array_of(|i| {
            let bytes = blocks[i % BLOCKS][i / 4].to_le_bytes();
            Plane::from_le_bytes(bytes.as_chunks().0[i % 4 / BLOCKS])
        });
        unroll!(SWAPS.len(), |i| swap_digits(&mut x, SWAPS[i]));
        Self(x)
    }

    #[allow(clippy::useless_conversion, reason = "a plane may have 32 bits")]
    pub(super) fn into_blocks(mut self) -> [[u64; 2]; BLOCKS] {
        unroll!(SWAPS.len(), |i| swap_digits(&mut self.0, SWAPS[SWAPS.len() - 1 - i]));
        let get_high = |i: usize| if BLOCKS == 2 { u64::from(self.0[i + 2]) << 32 } else { 0 };
        array_of(|i| array_of(|half| u64::from(self.0[i + 4 * half]) | get_high(i + 4 * half)))
    }
}

/// Rotates rows 2 and 3 by two columns, and then rows 1 and 3 left by `columns`. That is ShiftRows
/// if `columns` is 1, and its inverse if it is 3.
#[inline(always)]
fn shift_rows(x: Plane, columns: u32) -> Plane {
    let make_mask = |row: u32, bits: u32| ((1 << bits) - 1) * (1 << (row * ROW) | 1 << (3 * ROW));
    let difference: Plane = (x ^ x >> (2 * COLUMN)) & make_mask(2, 2 * COLUMN);
    let x = x ^ difference ^ difference << (2 * COLUMN);
    let bits = columns * COLUMN;
    let (moving, wrapping) = (make_mask(1, ROW), make_mask(1, bits));
    x & !moving | (x & moving & !wrapping) >> bits | (x & wrapping) << (ROW - bits)
}

/// Multiplies each byte by 2 in the AES field.
#[inline(always)]
fn double(x: Planes) -> Planes {
    [x[7], x[0] ^ x[7], x[1], x[2] ^ x[7], x[3] ^ x[7], x[4], x[5], x[6]]
}

impl BitXor for Bitsliced {
    type Output = Self;
    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(array_of(|i| self.0[i] ^ other.0[i]))
    }
}

impl AesRound for Bitsliced {
    type Simd = Soft;

    #[inline]
    fn zero(_: Soft) -> Self {
        Self([0; 8])
    }

    #[inline]
    fn splat(_: Soft, block: &Block) -> Self {
        let block = u128::from_le_bytes(*block);
        Self::new(&[[block as u64, (block >> 64) as u64]; BLOCKS])
    }

    fn substitute(self) -> Self {
        let substituted = sbox::substitute(&self.0);
        Self(array_of(|i| shift_rows(substituted[i], 1)))
    }

    fn inv_substitute(self) -> Self {
        let substituted = sbox::inv_substitute(&self.0);
        Self(array_of(|i| shift_rows(substituted[i], 3)))
    }

    /// With `r` the step to the next row, MixColumns is `2(1 + r) + r + r²(1 + r)`.
    fn mix(self, key: Self) -> Self {
        let next: Planes = array_of(|i| self.0[i].rotate_right(ROW));
        let sum = array_of(|i| self.0[i] ^ next[i]);
        let doubled = double(sum);
        Self(array_of(|i| doubled[i] ^ next[i] ^ sum[i].rotate_right(2 * ROW) ^ key.0[i]))
    }

    /// MixColumns has order four, and its square is `1 + 4(1 + r²)`.
    fn inv_mix(self) -> Self {
        let sum = array_of(|i| self.0[i] ^ self.0[i].rotate_right(2 * ROW));
        (self ^ Self(double(double(sum)))).mix(Self([0; 8]))
    }
}
