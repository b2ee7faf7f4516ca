//! Merkle–Damgård on one message. The chaining value stays in registers between blocks.
//!
//! ```text
//! h = SHA-256's initial value
//! for each 32-byte block m of (message || 80 || zeros || length in bits):  h = DM(m || h)
//! ```

use crate::dm::compress_group;
use crate::permutation::rounds::AesPermutation;
use crate::permutation::states::{load_states, store_states};
use crypto_lanes::{Block, BlockVector, Simd, Vector, inlined};

/// An incremental hash.
#[derive(Clone, Copy, Default)]
// With an alignment of 8, firmware links another copy of `memcpy`.
#[repr(C, packed(4))]
pub struct MdState {
    pub(crate) chaining_value: [u8; 32],
    /// The input since the last whole block, then zeros.
    pub(crate) buffer: [u8; 32],
    /// The bytes absorbed, the buffered ones included.
    pub(crate) len: u64,
}

impl MdState {
    pub(crate) const INITIAL: Self = Self {
        chaining_value: *b"\x6a\x09\xe6\x67\xbb\x67\xae\x85\x3c\x6e\xf3\x72\xa5\x4f\xf5\x3a\
                           \x51\x0e\x52\x7f\x9b\x05\x68\x8c\x1f\x83\xd9\xab\x5b\xe0\xcd\x19",
        buffer: [0; 32],
        len: 0,
    };

    #[inline(always)]
    pub(crate) fn buffered_len(&self) -> usize {
        (self.len % 32) as usize
    }
}

type ChainingValue<S> = [<S as Simd>::V128; 2];

#[inline(always)]
fn compress_block<P: AesPermutation<4>, S: Simd>(
    simd: S,
    [h0, h1]: ChainingValue<S>,
    block: S::V256,
) -> ChainingValue<S> {
    compress_group::<P, S::V128, 4, 1>(simd, [[block.block(0), block.block(1), h0, h1]])[0]
}

/// Reads a block in halves. A caller that moved it wrote halves, and a wider load would stall.
#[inline(always)]
fn load_block<S: Simd>(simd: S, block: &[u8; 32]) -> S::V256 {
    S::V256::gather(simd, inlined!(|half| &block[16 * half..]))
}

/// Appends `bytes` to the first `buffered_len` of `buffer`, in 16-byte stores. After a `memcpy`, the
/// load of the block would stall on store forwarding.
#[inline(always)]
fn append_bytes<S: Simd>(simd: S, buffer: &mut [u8; 32], buffered_len: usize, bytes: &[u8]) {
    /// Sixteen of these, from `16 - n` on, move a word up by `n` bytes.
    static SHIFT_UP: [Block; 2] =
        [[0xff; 16], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]];
    if const { S::AES_KIND.is_software() } {
        return buffer[buffered_len..][..bytes.len()].copy_from_slice(bytes);
    }
    let (words, free_len) = (buffer.as_chunks_mut::<16>().0, 16 - buffered_len % 16);
    let indices = SHIFT_UP.as_flattened()[free_len..].first_chunk().expect("16 indices remain");
    let word = &mut words[buffered_len / 16];
    (S::V128::load(simd, word) ^ S::V128::load_partial(simd, bytes).shuffle_bytes(indices))
        .store(word);
    if bytes.len() > free_len {
        S::V128::load_partial(simd, &bytes[free_len..]).store(&mut words[1]);
    }
}

/// Compresses the whole blocks of `input`, and buffers the rest.
#[inline(always)]
pub fn absorb<P: AesPermutation<4>, S: Simd>(simd: S, state: &mut MdState, mut input: &[u8]) {
    let buffered_len = state.buffered_len();
    state.len += input.len() as u64;
    let mut buffered_block = None;
    if buffered_len > 0 {
        let (head, rest) = input.split_at(input.len().min(32 - buffered_len));
        append_bytes(simd, &mut state.buffer, buffered_len, head);
        if buffered_len + head.len() < 32 {
            return;
        }
        (buffered_block, input) = (Some(&state.buffer), rest);
    }
    let (blocks, tail) = input.as_chunks();
    let mut blocks = blocks.iter();
    let mut value = load_states(simd, &state.chaining_value);
    while let Some(block) = buffered_block.take().or_else(|| blocks.next()) {
        value = compress_block::<P, S>(simd, value, load_block(simd, block));
    }
    store_states(simd, value, &mut state.chaining_value);
    S::V256::load_partial(simd, tail).store(&mut state.buffer);
}

/// Pads the last bytes of a message of `len` bytes, with a length field of `field_len` bytes that
/// wraps around. Returns two blocks, and how many of them count.
#[inline(always)]
pub(super) fn pad_tail<V: BlockVector>(
    simd: V::Simd,
    tail: V,
    len: u64,
    field_len: usize,
) -> ([V; 2], usize) {
    let tail_len = (len % 32) as usize;
    let marked = tail ^ V::make_padding_vector::<0x80>(simd, tail_len);
    let bit_len = if field_len == 4 { u64::from((8 * len) as u32) } else { 8 * len };
    let words = [0, bit_len.swap_bytes()];
    let length = V::from_blocks(inlined!(|i| BlockVector::from_words(simd, &[0, words[i]])));
    if tail_len < 32 - field_len { ([marked ^ length, length], 1) } else { ([marked, length], 2) }
}

/// Pads and compresses the buffered bytes.
#[inline(always)]
pub fn finalize<P: AesPermutation<4>, S: Simd>(
    simd: S,
    state: &MdState,
    field_len: usize,
    digest: &mut [u8; 32],
) {
    let (mut value, tail) =
        (load_states(simd, &state.chaining_value), load_block(simd, &state.buffer));
    let ([mut block, length], count) = pad_tail(simd, tail, state.len, field_len);
    for _ in 0..count {
        (value, block) = (compress_block::<P, S>(simd, value, block), length);
    }
    store_states(simd, value, digest);
}

/// The digest of a whole message, in registers.
#[inline(always)]
pub(crate) fn digest_message<P: AesPermutation<4>, S: Simd>(
    simd: S,
    message: &[u8],
) -> ChainingValue<S> {
    let (blocks, tail) = message.as_chunks();
    let (tail, len) = (S::V256::load_partial(simd, tail), message.len() as u64);
    let ([mut padded, length], count) = pad_tail(simd, tail, len, 8);
    let mut value = load_states(simd, &MdState::INITIAL.chaining_value);
    for index in 0..blocks.len() + count {
        let block = match blocks.get(index) {
            Some(block) => load_block(simd, block),
            None => core::mem::replace(&mut padded, length),
        };
        value = compress_block::<P, S>(simd, value, block);
    }
    value
}
