//! Access to a short buffer with no branch on its length, and none outside it.
//!
//! Lengths are public, but on real traffic they are random, and each mispredicted branch costs as
//! much as the AES rounds of two or three blocks.

use crate::{Block, BlockVector, FOR_SPEED, Simd, Vector, array_of, inlined, unroll};
use core::hint::{cold_path, select_unpredictable};

/// `items.get(index).unwrap_or(fallback)`, as a conditional move.
#[inline(always)]
pub fn get_or<'a, T>(items: &'a [T], index: usize, fallback: &'a T) -> &'a T {
    let item = items.as_ptr().wrapping_add(index);
    // SAFETY: `item` is selected only if it is within `items`.
    unsafe { &*select_unpredictable(index < items.len(), item, fallback) }
}

/// Reads the last `tail_len` bytes of `buffer`, at most `V::BYTES`, and fills the rest with zeros.
#[inline(always)]
pub fn load_tail<V: BlockVector>(simd: V::Simd, buffer: &[u8], tail_len: usize) -> V {
    if !uses_windows::<V::Simd>(buffer) {
        let tail = &buffer[buffer.len() - tail_len..];
        return simd.call_with_features(inlined!(move || V::load_partial(simd, tail)));
    }
    V::from_blocks(inlined!(|lane| {
        let (offset, shift) = locate_window(buffer.len(), tail_len, lane);
        <V::Simd as Simd>::V128::load(simd, &buffer[offset..])
            .shuffle_bytes(shift_indices(64 + shift))
    }))
}

/// XORs the first `tail_len` bytes of `keystream` into the last `tail_len` bytes of `buffer`, and
/// returns what [`load_tail`] read before.
#[inline(always)]
pub fn xor_tail<V: BlockVector>(
    simd: V::Simd,
    buffer: &mut [u8],
    tail_len: usize,
    keystream: V,
) -> V {
    if !uses_windows::<V::Simd>(buffer) {
        let start = buffer.len() - tail_len;
        return simd.call_with_features(inlined!(move || {
            let input = V::load_partial(simd, &buffer[start..]);
            (input ^ keystream).store_partial(&mut buffer[start..]);
            input
        }));
    }
    let input = load_tail(simd, buffer, tail_len);
    // The windows overlap, so all are read first, and the lowest is written last.
    let windows: [_; 4] = array_of!(|index| {
        let lane = index.min(V::BLOCKS - 1);
        let (offset, shift) = locate_window(buffer.len(), tail_len, lane);
        let shifted = keystream.block(lane).shuffle_bytes(shift_indices(64 - shift));
        (offset, shifted ^ <V::Simd as Simd>::V128::load(simd, &buffer[offset..]))
    });
    unroll!(4, |index| {
        if index < V::BLOCKS {
            let (offset, window) = windows[V::BLOCKS - 1 - index];
            window.store(&mut buffer[offset..]);
        }
    });
    input
}

#[inline(always)]
fn uses_windows<S: Simd>(buffer: &[u8]) -> bool {
    if buffer.len() < 16 {
        cold_path();
        return false;
    }
    const { FOR_SPEED && !S::AES_KIND.is_software() }
}

/// Returns the offset of the 16 bytes of a buffer that are nearest to `lane` of its tail, and how far
/// before the lane they start.
#[inline(always)]
fn locate_window(buffer_len: usize, tail_len: usize, lane: usize) -> (usize, usize) {
    let end = tail_len.max(16 * lane + 16);
    (buffer_len - (end - 16 * lane), end - tail_len)
}

/// Shuffle indices that move bytes down by `position - 64`, or up if that is negative.
#[inline(always)]
fn shift_indices(position: usize) -> &'static Block {
    const INDICES: [Block; 17] = {
        let mut indices = [[0xff; 16]; 17];
        indices[4] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        indices
    };
    // The cast replaces a bounds check.
    let indices = const { &INDICES }.as_flattened();
    indices[usize::from(position as u8)..].first_chunk().expect("16 bytes remain")
}
