//! How bytes map to the state: the rate, the byte order and the padding.
//!
//! A block is a little-endian `u128` in every format. Its words get the format's byte order only
//! where they meet the state.

use aead::array::{Array, ArraySize, typenum::Unsigned};
use aead::consts::{U8, U16};
use crypto_lanes::{FOR_SIZE, partial};

/// The bytes of one block in the format `F`.
pub(crate) type Block<F> = Array<u8, <F as Format>::Rate>;

/// The parameters of a duplex.
pub(crate) trait Format {
    /// The rate in bytes: 8 or 16.
    type Rate: ArraySize<ArrayType<u8>: Copy>;
    const RATE: usize = Self::Rate::USIZE;
    /// The rounds between blocks.
    const ROUND_COUNT: usize;
    /// Whether this is v1.2, which has big-endian words, rather than the standard.
    const IS_LEGACY: bool;
    /// Whether this is the format of the hash and the XOFs.
    const IS_HASH: bool = Self::ROUND_COUNT == 12;
    /// The byte that follows the data.
    const PADDING_BYTE: u8 = if Self::IS_LEGACY { 0x80 } else { 0x01 };

    /// Converts eight little-endian bytes to a word of the state, or back.
    #[inline(always)]
    fn convert_byte_order(word: u64) -> u64 {
        if Self::IS_LEGACY { word.swap_bytes() } else { word }
    }

    /// Zero-extends `block`.
    #[inline(always)]
    fn load_block(block: Block<Self>) -> u128 {
        let mut bytes = [0; 16];
        bytes[..Self::RATE].copy_from_slice(&block);
        u128::from_le_bytes(bytes)
    }

    /// Truncates `value` to the rate.
    #[inline(always)]
    fn make_block(value: u128) -> Block<Self> {
        let mut block = Block::<Self>::default();
        block.copy_from_slice(&value.to_le_bytes()[..Self::RATE]);
        block
    }
}

pub(crate) struct FormatOf<Rate, const ROUNDS: usize, const LEGACY: bool>(Rate);

pub(crate) type Aead128Format = FormatOf<U16, 8, false>;
pub(crate) type HashFormat = FormatOf<U8, 12, false>;
/// Ascon-128 and Ascon-80pq.
pub(crate) type V128Format = FormatOf<U8, 6, true>;
pub(crate) type V128aFormat = FormatOf<U16, 8, true>;

impl<Rate: ArraySize<ArrayType<u8>: Copy>, const ROUNDS: usize, const LEGACY: bool> Format
    for FormatOf<Rate, ROUNDS, LEGACY>
{
    type Rate = Rate;
    const ROUND_COUNT: usize = ROUNDS;
    const IS_LEGACY: bool = LEGACY;
}

#[inline(always)]
pub(crate) fn split_words(block: u128) -> [u64; 2] {
    [block as u64, (block >> 64) as u64]
}

#[inline(always)]
pub(crate) fn join_words([low, high]: [u64; 2]) -> u128 {
    u128::from(low) | u128::from(high) << 64
}

/// A block of zeros with `bytes` at `offset`. They must fit.
#[inline(always)]
pub(crate) fn load_at(bytes: &[u8], offset: usize) -> u128 {
    join_words(partial::load(bytes)) << (8 * offset)
}

/// The inverse of [`load_at`].
#[inline(always)]
pub(crate) fn store_from(block: u128, offset: usize, bytes: &mut [u8]) {
    if FOR_SIZE {
        for (target, source) in bytes.iter_mut().zip(block.to_le_bytes().iter().skip(offset)) {
            *target = *source;
        }
    } else {
        partial::store(split_words(block >> (8 * offset)), bytes);
    }
}

/// The padding of a block that holds `len` bytes, fewer than the rate.
#[inline(always)]
pub(crate) fn make_padding<F: Format>(len: usize) -> u128 {
    if FOR_SIZE {
        let mut block = [0; 16];
        block[len % 16] = F::PADDING_BYTE;
        return u128::from_le_bytes(block);
    }
    // A load costs less than a 128-bit shift.
    let table = const { &[[0; 16], (F::PADDING_BYTE as u128).to_le_bytes()] };
    load_at(&table.as_flattened()[16 - len % 16..][..16], 0)
}

// A batch accesses a message's partial block as the end of its last 16 bytes. That takes no branch
// on the block's length, which random lengths would mispredict.

/// The last `len` bytes of `message`, fewer than 16, as a block.
#[inline(always)]
pub(crate) fn load_tail(message: &[u8], len: usize) -> u128 {
    match message.last_chunk() {
        _ if len == 0 => 0,
        Some(suffix) => u128::from_le_bytes(*suffix) >> (8 * (16 - len)),
        None => load_at(&message[message.len() - len..], 0),
    }
}

/// XORs `keystream` into the last `len` bytes of `message`, fewer than 16.
#[inline(always)]
pub(crate) fn xor_tail(message: &mut [u8], len: usize, keystream: u128) {
    let start = message.len() - len;
    match message.last_chunk_mut() {
        _ if len == 0 => {}
        Some(suffix) => {
            *suffix = (u128::from_le_bytes(*suffix) ^ keystream << (8 * (16 - len))).to_le_bytes();
        }
        None => store_from(load_at(&message[start..], 0) ^ keystream, 0, &mut message[start..]),
    }
}

/// A block whose first `len` bytes, at most 16, are `0xff`.
#[inline(always)]
pub(crate) fn make_prefix_mask(len: usize) -> u128 {
    load_at(&[[0xff; 16], [0; 16]].as_flattened()[16 - len..][..16], 0)
}
