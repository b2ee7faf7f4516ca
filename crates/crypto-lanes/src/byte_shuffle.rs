//! Registers with byte shuffles. Every operation applies to each 16-byte lane separately.

use crate::vector::{Block, Vector};

/// Whether any backend of the target has a [`ByteShuffle`] register.
pub const HAS_BYTE_SHUFFLE: bool = cfg!(any(x86_vectors, arm_vectors));

/// A register with a byte shuffle (`pshufb`, `tbl`), whose time does not depend on the indices.
pub trait ByteShuffle: Vector {
    /// The token that this register was made from.
    fn simd(self) -> Self::Simd;

    /// `block` in every lane.
    fn broadcast(simd: Self::Simd, block: &Block) -> Self;

    /// Byte `i` becomes byte `indices[i]`. The indices are below 16.
    fn shuffle(self, indices: Self) -> Self;

    /// Interleaves the first 8 bytes of `self` and `other`.
    fn unpack_low_u8(self, other: Self) -> Self;

    /// Interleaves the last 8 bytes of `self` and `other`.
    fn unpack_high_u8(self, other: Self) -> Self;

    /// All ones in each 32-bit word that has the one bit set in that word of `bit`, else zero.
    fn test_bit_u32(self, bit: Self) -> Self;
}

/// A register of 16 or 32 bytes, with operations for one nibble in each byte.
pub trait NibbleShuffle: ByteShuffle {
    /// [`ByteShuffle::shuffle`] for indices below 32, which select from `self` and then `high`.
    fn shuffle_pair(self, high: Self, indices: Self) -> Self;

    /// In each byte, bit `b` is the bit of `sources[b]` that `masks[b]` selects, and the high nibble
    /// is zero. Each byte of `masks` has one bit set, and should be a constant.
    fn collect_bits(sources: [Self; 4], masks: [Self; 4]) -> Self;

    /// Packs each two nibbles of `self` and then of `other` into a byte, high nibble first.
    fn pack_nibbles(self, other: Self) -> Self;
}
