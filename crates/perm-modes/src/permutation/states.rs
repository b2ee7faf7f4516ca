//! Moving states between memory and vectors. In a `[V; W]`, vector `i` has word `i` of every state.

use core::ops::BitXor;
use crypto_lanes::{
    BlockVector, Simd, Vector, array_of, deinterleave, inlined, interleave, unroll,
};

/// Reads one state for each lane from consecutive bytes.
#[inline(always)]
pub fn load_states<V: BlockVector, const W: usize>(simd: V::Simd, bytes: &[u8]) -> [V; W] {
    simd.call_with_inline_hint(inlined!(move || {
        let bytes = &bytes[..W * V::BYTES];
        deinterleave(array_of!(|i| V::load(simd, &bytes[i * V::BYTES..])))
    }))
}

/// Inverts [`load_states`].
#[inline(always)]
pub fn store_states<V: BlockVector, const W: usize>(
    simd: V::Simd,
    states: [V; W],
    bytes: &mut [u8],
) {
    simd.call_with_inline_hint(inlined!(move || {
        let (rows, bytes) = (interleave(states), &mut bytes[..W * V::BYTES]);
        unroll!(W, |i| rows[i].store(&mut bytes[i * V::BYTES..]));
    }));
}

/// Reads each lane's state from `source(lane)`, a word at a time. Unlike [`load_states`], this
/// causes no store-forwarding stall on states that were just written in narrower stores.
#[inline(always)]
pub fn gather_states<'a, V: BlockVector, const W: usize>(
    simd: V::Simd,
    source: impl Fn(usize) -> &'a [u8],
) -> [V; W] {
    let sources: [&[u8]; 4] =
        array_of!(|lane| if lane < V::BLOCKS { &source(lane)[..16 * W] } else { &[] });
    simd.call_with_inline_hint(inlined!(move || {
        array_of!(|word| V::gather(simd, inlined!(|lane| &sources[lane][16 * word..][..16])))
    }))
}

/// Writes each lane's state to `bytes` at `offset(lane)`.
#[inline(always)]
pub fn scatter_states<V: BlockVector, const W: usize>(
    states: [V; W],
    bytes: &mut [u8],
    offset: impl Fn(usize) -> usize,
) {
    for lane in 0..V::BLOCKS {
        let bytes = &mut bytes[offset(lane)..][..16 * W];
        unroll!(W, |word| states[word].block(lane).store(&mut bytes[16 * word..]));
    }
}

/// Reads a group from consecutive states. If there are too few, the last ones are read twice. Only
/// a group of one vector may get fewer states than a vector has lanes.
#[inline(always)]
pub fn load_group<V: BlockVector, const W: usize, const G: usize>(
    simd: V::Simd,
    bytes: &[u8],
) -> [[V; W]; G] {
    array_of!(|index| {
        if const { G == 1 && V::BLOCKS > 1 } {
            let last = bytes.len() - 16 * W;
            gather_states(simd, inlined!(|lane| &bytes[last.min(16 * W * lane)..]))
        } else if const { G <= 3 && V::BLOCKS > W } {
            // A small group usually comes straight from a queue, which stores one state at a time.
            let bytes = &bytes[locate_vector::<V, W>(index, bytes.len())..];
            gather_states(simd, inlined!(|lane| &bytes[16 * W * lane..]))
        } else {
            load_states(simd, &bytes[locate_vector::<V, W>(index, bytes.len())..])
        }
    })
}

/// Inverts [`load_group`].
#[inline(always)]
pub fn store_group<V: BlockVector, const W: usize, const G: usize>(
    simd: V::Simd,
    group: [[V; W]; G],
    bytes: &mut [u8],
) {
    let len = bytes.len();
    if const { G == 1 && V::BLOCKS > 1 } && len < W * V::BYTES {
        return scatter_states(group[0], bytes, inlined!(|lane| (len - 16 * W).min(16 * W * lane)));
    }
    unroll!(G, |i| store_states(simd, group[i], &mut bytes[locate_vector::<V, W>(i, len)..]));
}

/// The offset of vector `index` in `len` bytes of states. One that would not fit moves back.
#[inline(always)]
fn locate_vector<V: BlockVector, const W: usize>(index: usize, len: usize) -> usize {
    (index * W * V::BYTES).min(len - W * V::BYTES)
}

/// XORs two states word by word.
#[inline(always)]
pub fn xor_states<T: Copy + BitXor<Output = T>, const W: usize>(a: [T; W], b: [T; W]) -> [T; W] {
    array_of!(|i| a[i] ^ b[i])
}
