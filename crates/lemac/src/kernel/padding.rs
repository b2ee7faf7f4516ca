//! The end of a message: the byte 1, zeros up to a block boundary, and the zero blocks.

use crate::{array::Array, spec::UhfSpec, word::Word};
use crypto_lanes::{AesRound, BlockVector, Simd, Vector, array_of, inlined, unroll};

/// Loads the vector at `offset` in `tail || 01 || zeros`.
#[inline(always)]
pub(super) fn load_padded<V: BlockVector>(simd: V::Simd, tail: &[u8], offset: usize) -> V {
    match tail.get(offset..) {
        Some(bytes) => V::load_padded::<1>(simd, bytes),
        None => V::zero(simd),
    }
}

/// Loads the word at `offset` in `message || 01 || zeros`, a byte at a time, for small builds.
#[inline(always)]
pub(super) fn load_padded_word<S: Simd>(simd: S, message: &[u8], offset: usize) -> S::V128 {
    let get_byte = |i| message.get(i).map_or(u8::from(i == message.len()), |byte| *byte);
    Vector::load(simd, &array_of::<_, 16>(|i| get_byte(offset + i)))
}

/// Absorbs the zero blocks, which flush the message memory into the state.
#[inline(always)]
pub(super) fn absorb_zero_blocks<U: UhfSpec, W: Word>(simd: W::Simd, state: &mut U::State<W>) {
    for _ in 0..U::ZERO_BLOCKS {
        U::absorb_block(simd, state, Array::repeat(W::new(simd, Vector::zero(simd))));
    }
}

/// LeMac's four zero blocks for one message, in 20 AES instructions at 512 bits, or 32 at 128.
/// With no message words to XOR, half of the state takes all four steps in one vector.
#[inline(always)]
pub(super) fn absorb_lemac_zero_blocks<S: Simd>(simd: S, state: [S::V128; 13]) -> [S::V128; 13] {
    #[inline(always)]
    fn apply_rounds<V: BlockVector, const N: usize>(x: V, keys: [V; N]) -> V {
        let mut x = x.to_aes();
        unroll!(N, |i| x = x.round(keys[i].to_aes()));
        V::from_aes(x)
    }
    let [x0, _, _, _, x4, x5, x6, x7, x8, q, r0, r1, r2] = state;
    let zero = S::V128::zero(simd);

    // The upper words wrap around into `x0`, which takes these four values in turn.
    let first = x0 ^ x8;
    let second = apply_rounds(x7, [first]);
    let third = apply_rounds(x6, [zero, second]);
    let y0 = apply_rounds(x5, [zero, zero, third]);
    let y3 = apply_rounds(first, [zero, zero, q]);
    let y2 = apply_rounds(second, [zero, zero]);
    let y1 = apply_rounds(third, [zero]);
    let y8 = apply_rounds(x4, [zero; 4]);

    // The lower words move up four positions. Each absorbs the memory as it becomes `x3`.
    let memory = [r1 ^ r2, r0 ^ r1, q ^ r0];
    let mut lower = S::V512::from_blocks(inlined!(|i| state[i]));
    unroll!(4, |step| {
        let get_key = inlined!(|i| if i + step == 2 { memory[step] } else { zero });
        lower = apply_rounds(lower, [S::V512::from_blocks(get_key)]);
    });
    let [y4, y5, y6, y7] = [lower.block(0), lower.block(1), lower.block(2), lower.block(3)];
    [y0, y1, y2, y3, y4, y5, y6, y7, y8, zero, zero, zero, zero]
}
