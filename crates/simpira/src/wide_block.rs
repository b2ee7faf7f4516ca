//! The tweakable cipher whose one block is the whole input.
//!
//! ```text
//! mask = key * tweak in GF(2^256), followed by zeros
//! C = P(M ^ mask) ^ mask
//! ```

use crate::gf2_256::{Element, double_element, load_element, multiply_elements};
use crate::permutation::any_width::{MAX_WIDTH, count_blocks, permute_states};
use cipher::{Key, KeyInit, KeySizeUser, consts::U32};
use core::fmt;
use crypto_lanes::{BlockVector, Simd, declassify, dispatch, zeroize_slice};
use ctutils::CtEq;
use perm_modes::kernel::{
    SHORT_STACK_BYTES, load_states, store_states, xor_states, zeroize_kernel_stack,
};
use zeroize::ZeroizeOnDrop;

/// Encrypts a whole sector as one block, so that every byte of it depends on every other.
///
/// It keeps the length and has no tag: equal inputs under one tweak show, and changes go unnoticed.
/// The key has 32 bytes, for 128-bit security. The tweak is public; timing may reveal it.
///
/// The formula is the Simpira paper's. The field, the byte order and the sector tweaks are
/// **this project's own and unreviewed**.
#[derive(Clone)]
pub struct SimpiraWide {
    key: Element,
}

/// Why [`SimpiraWide`] rejected a call. The buffer is untouched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WideError {
    /// The input or sector size is not a multiple of 16 from 32 to [`MAX_WIDTH`] bytes, or the
    /// buffer is not a whole number of sectors.
    InvalidLength,
    /// The tweak is all zeros, which would remove the key.
    ZeroTweak,
    /// The last sector's number would pass `u64::MAX`.
    SectorOverflow,
    /// The key is all zeros, which would remove the tweak. Only encryption rejects it.
    ZeroKey,
}

impl SimpiraWide {
    /// Encrypts `data` in place. If there is no natural tweak, use `01` and 31 zeros.
    ///
    /// # Errors
    /// [`WideError::InvalidLength`], [`WideError::ZeroTweak`] or [`WideError::ZeroKey`].
    pub fn encrypt(&self, tweak: &[u8; 32], data: &mut [u8]) -> Result<(), WideError> {
        self.reject_zero_key()?;
        self.process_sectors(load_element(tweak), data.len(), data, false)
    }

    /// Inverts [`Self::encrypt`].
    ///
    /// # Errors
    /// [`WideError::InvalidLength`] or [`WideError::ZeroTweak`].
    pub fn decrypt(&self, tweak: &[u8; 32], data: &mut [u8]) -> Result<(), WideError> {
        self.process_sectors(load_element(tweak), data.len(), data, true)
    }

    /// Encrypts consecutive sectors, numbered from `first`, several at a time.
    ///
    /// The tweak of sector `n` is `n` in 8 little-endian bytes, 23 zeros, and `80`.
    ///
    /// # Errors
    /// [`WideError::InvalidLength`], [`WideError::SectorOverflow`] or [`WideError::ZeroKey`].
    pub fn encrypt_sectors(
        &self,
        first: u64,
        sector_size: usize,
        data: &mut [u8],
    ) -> Result<(), WideError> {
        self.reject_zero_key()?;
        self.process_sectors(make_sector_tweak(first), sector_size, data, false)
    }

    /// Inverts [`Self::encrypt_sectors`], on any run of whole sectors.
    ///
    /// # Errors
    /// [`WideError::InvalidLength`] or [`WideError::SectorOverflow`].
    pub fn decrypt_sectors(
        &self,
        first: u64,
        sector_size: usize,
        data: &mut [u8],
    ) -> Result<(), WideError> {
        self.process_sectors(make_sector_tweak(first), sector_size, data, true)
    }

    /// Whether the key is zero is public, since the error shows it.
    pub(crate) fn reject_zero_key(&self) -> Result<(), WideError> {
        let [a, b, c, d] = self.key;
        if declassify((a | b | c | d).ct_eq(&0)) { Err(WideError::ZeroKey) } else { Ok(()) }
    }

    /// The first word of the tweak counts up from one sector to the next.
    pub(crate) fn process_sectors(
        &self,
        tweak: Element,
        sector_size: usize,
        data: &mut [u8],
        inverse: bool,
    ) -> Result<(), WideError> {
        let block_count = count_blocks(sector_size, data).ok().filter(|&count| count >= 2);
        let block_count = block_count.ok_or(WideError::InvalidLength)?;
        if tweak == [0; 4] {
            return Err(WideError::ZeroTweak);
        }
        let is_batch = data.len() > sector_size;
        if is_batch && tweak[0].checked_add((data.len() / sector_size - 1) as u64).is_none() {
            return Err(WideError::SectorOverflow);
        }
        self.encipher(&tweak, block_count, data, inverse);
        // One sector stays in registers and in `data`, whatever its size.
        zeroize_kernel_stack::<SHORT_STACK_BYTES>(if is_batch { usize::MAX } else { 0 });
        Ok(())
    }

    /// Out of line, so that the caller can zeroize its frame.
    #[inline(never)]
    fn encipher(&self, tweak: &Element, block_count: usize, data: &mut [u8], inverse: bool) {
        let mask = multiply_elements(&self.key, tweak);
        self.xor_masks(&mask, tweak[0], 16 * block_count, data);
        permute_states(block_count, data, inverse);
        self.xor_masks(&mask, tweak[0], 16 * block_count, data);
    }

    fn xor_masks(&self, mask: &Element, first: u64, sector_size: usize, data: &mut [u8]) {
        dispatch!(|simd| xor_masks(simd, &self.key, *mask, first, sector_size, data));
    }
}

/// Writes whole vectors, as the permutation would stall on narrower stores.
#[inline(always)]
fn xor_masks<S: Simd>(
    simd: S,
    key: &Element,
    mut mask: Element,
    mut number: u64,
    sector_size: usize,
    mut data: &mut [u8],
) {
    while let Some(sector) = data.split_off_mut(..sector_size) {
        let words = [S::V128::from_words(simd, &mask), S::V128::from_words(simd, &mask[2..])];
        store_states(simd, xor_states(load_states(simd, sector), words), sector);
        if data.is_empty() {
            return;
        }
        // The product is linear, and the next number differs in its lowest bits.
        number += 1;
        let mut term = *key;
        for _ in 0..=number.trailing_zeros() {
            (mask, term) = (xor_states(mask, term), double_element(term));
        }
    }
}

fn make_sector_tweak(number: u64) -> Element {
    [number, 0, 0, 1 << 63]
}

impl KeySizeUser for SimpiraWide {
    type KeySize = U32;
}

impl KeyInit for SimpiraWide {
    fn new(key: &Key<Self>) -> Self {
        Self { key: load_element(&key.0) }
    }
}

impl Drop for SimpiraWide {
    fn drop(&mut self) {
        zeroize_slice(&mut self.key);
    }
}

impl ZeroizeOnDrop for SimpiraWide {}

impl fmt::Debug for SimpiraWide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimpiraWide").finish_non_exhaustive()
    }
}

impl fmt::Display for WideError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidLength => write!(
                f,
                "the size must be a multiple of 16 from 32 to {MAX_WIDTH} bytes, and divide the buffer"
            ),
            Self::ZeroTweak => f.write_str("the tweak is all zeros, which would remove the key"),
            Self::ZeroKey => f.write_str("the key is all zeros, which would remove the tweak"),
            Self::SectorOverflow => f.write_str("a sector's number would pass 2^64 - 1"),
        }
    }
}

impl core::error::Error for WideError {}
