//! The steps of a round, on both branches of one block.

use super::planes::Bitslicing;
use crate::spec::{BIT_SOURCES, NIBBLE_PERMUTATION};
use crypto_lanes::{Block, HAS_BYTE_SHUFFLE, Simd};

/// The states of both branches, in a backend's registers.
pub(crate) trait Nibbles: Copy {
    type Simd: Simd;
    /// The same backend's layout for many blocks.
    type Bitslicing: Bitslicing<Simd = Self::Simd>;

    /// `block` in both branches.
    fn splat(simd: Self::Simd, block: &Block) -> Self;

    /// The XOR of both branches and `other`.
    fn xor_branches(self, other: &Block) -> Block;

    /// XORs what [`Self::store`] wrote, on this backend or any other.
    fn xor_stored(self, stored: &StoredNibbles) -> Self;

    fn store(self) -> StoredNibbles;

    /// Applies the S-box to every nibble.
    fn substitute<const INVERSE: bool>(self) -> Self;

    /// Applies entry `PERMUTATION` of [`BIT_SOURCES`].
    fn permute<const PERMUTATION: usize>(self) -> Self;

    /// Replaces each nibble by the XOR of the other three in its column, and then XORs `key`.
    fn mix_columns(self, key: &StoredNibbles) -> Self;

    #[inline(always)]
    fn permute_nibbles_and_mix_columns(self, key: &StoredNibbles) -> Self {
        self.permute::<NIBBLE_PERMUTATION>().mix_columns(key)
    }

    /// Returns `simd` if it is the token of AVX-512.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[inline(always)]
    fn get_avx512_token(_: Self::Simd) -> Option<crypto_lanes::Avx512> {
        None
    }
}

/// The index within its branch of the bit that `permutation` moves to unpacked byte `index`, at
/// position `bit` from the top of the nibble.
pub(super) const fn get_source_bit(permutation: usize, index: usize, bit: usize) -> usize {
    let (branch, nibble) = (index / 16 % 2, index / 32 * 16 + index % 16);
    BIT_SOURCES[permutation][branch][4 * nibble + bit] as usize
}

const UNPACKED_LEN: usize = if HAS_BYTE_SHUFFLE { 64 } else { 0 };

/// A round key or constant in both layouts, so that every backend loads it without conversion.
///
/// The *unpacked* layout has one nibble in each of 64 bytes. The first halves of both branches come
/// before the second halves. A 32-byte register then has one branch in each 16-byte lane, and no
/// shuffle crosses lanes.
#[derive(Clone, Copy)]
pub(crate) struct StoredNibbles {
    pub(super) unpacked: [u8; UNPACKED_LEN],
    pub(super) blocks: [Block; 2],
}

impl StoredNibbles {
    pub(super) const ZERO: Self = Self { unpacked: [0; UNPACKED_LEN], blocks: [[0; 16]; 2] };

    #[inline]
    pub(super) const fn new(blocks: [Block; 2]) -> Self {
        let lanes = make_table!(4, |lane| {
            make_table!(8, |i| {
                let byte = blocks[lane % 2][lane / 2 * 8 + i];
                [byte >> 4, byte & 15]
            })
        });
        let unpacked = *lanes.as_flattened().as_flattened().first_chunk().unwrap();
        Self { unpacked, blocks }
    }
}
