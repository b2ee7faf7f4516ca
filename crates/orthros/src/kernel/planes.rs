//! Bit planes: registers that hold one bit of each of many blocks.

use core::marker::PhantomData;
use crypto_lanes::{ByteShuffle, Simd, Soft, Vector, array_of, unroll};

/// The buffers of a batch of blocks. When one is bitsliced, its plane `i` has bit `i` of each block,
/// top bit of byte 0 first. Otherwise it has the blocks in memory order, and its items are *rows*.
pub(super) struct Batch<B: Bitslicing> {
    pub(super) simd: B::Simd,
    pub(super) state: [B::Plane; 128],
    pub(super) spare: [B::Plane; 128],
    /// The output of the first branch, in a full batch.
    pub(super) first_branch: [B::Plane; 128],
    /// The bits of a counter, or of the round keys of one or two branches.
    pub(super) masks: [Mask; 2 * 128],
}

/// A bit as a 32-bit word of all zeros or all ones, which a load can broadcast to a whole plane.
pub(super) type Mask = [u8; 4];

/// The operations on planes that differ between integers and vector registers.
pub(crate) trait Bitslicing {
    type Simd: Simd;
    type Plane: Vector<Simd = Self::Simd>;

    /// The number of blocks in a full [`Batch`].
    const BATCH_BLOCKS: usize = 8 * Self::Plane::BYTES;

    /// The number of blocks in a row, rounded up.
    const ROW_BLOCKS: usize = Self::Plane::BYTES.div_ceil(16);

    /// Repeats one or two `masks` over a plane.
    fn broadcast_masks<const N: usize>(simd: Self::Simd, masks: [Mask; N]) -> Self::Plane;

    /// Writes a mask for each bit of one or two `words`, top bit first, alternating between them.
    fn expand_bits<const N: usize>(simd: Self::Simd, words: [u32; N], masks: &mut [[Mask; N]; 32]);

    /// Transposes squares of bytes whose side is 16, or the size of a plane if that is less.
    fn transpose_bytes(rows: [Self::Plane; 16]) -> [Self::Plane; 16];
}

/// Swaps the bits of `a` under `mask` with the bits of `b` that are `distance` higher.
#[inline(always)]
pub(super) fn swap_bits<V: Vector>(a: V, b: V, distance: u32, mask: V) -> (V, V) {
    let difference = (a ^ b >> distance) & mask;
    (a ^ difference, b ^ difference << distance)
}

/// The even 32-bit words of `even`, and the odd ones of `odd`. This compiles to one `vpblendd`.
#[inline(always)]
pub(super) fn blend_words<V: Vector>(simd: V::Simd, even: V, odd: V) -> V {
    let mask = V::load(simd, [u64::from(u32::MAX).to_le_bytes(); 8].as_flattened());
    even & mask | odd & !mask
}

/// Planes in general-purpose registers.
pub(crate) struct IntegerPlanes;

#[cfg(any(target_pointer_width = "64", target_family = "wasm"))]
type Integer = u64;
#[cfg(not(any(target_pointer_width = "64", target_family = "wasm")))]
type Integer = u32;

impl Bitslicing for IntegerPlanes {
    type Simd = Soft;
    type Plane = Integer;

    #[inline(always)]
    fn broadcast_masks<const N: usize>(_: Soft, masks: [Mask; N]) -> Integer {
        debug_assert!(N == 1, "integer planes have no half batches");
        i32::from_ne_bytes(masks[0]) as Integer
    }

    #[inline(always)]
    fn expand_bits<const N: usize>(_: Soft, words: [u32; N], masks: &mut [[Mask; N]; 32]) {
        for (i, mask) in masks.as_flattened_mut().iter_mut().enumerate() {
            *mask = (words[i % N].cast_signed() << (i / N) >> 31).to_ne_bytes();
        }
    }

    #[inline(always)]
    fn transpose_bytes(mut rows: [Integer; 16]) -> [Integer; 16] {
        unroll!(Integer::BYTES.ilog2() as usize, |stage| {
            let (step, distance) = (1 << stage, 8 << stage);
            let mask = Integer::MAX / ((1 << distance) + 1);
            unroll!(16, |i| {
                if i & step != 0 {
                    (rows[i], rows[i ^ step]) = swap_bits(rows[i], rows[i ^ step], distance, mask);
                }
            });
        });
        rows
    }
}

/// Planes in the widest vector registers of `S`.
#[allow(dead_code, reason = "some targets have no byte shuffle")]
pub(crate) struct ShufflePlanes<S>(PhantomData<S>);

impl<S: Simd<Widest: ByteShuffle>> Bitslicing for ShufflePlanes<S> {
    type Simd = S;
    type Plane = S::Widest;

    #[inline(always)]
    fn broadcast_masks<const N: usize>(simd: S, masks: [Mask; N]) -> S::Widest {
        match N {
            1 => Vector::splat_u32(simd, u32::from_ne_bytes(masks[0])),
            _ => Vector::load(simd, [masks; 8].as_flattened().as_flattened()),
        }
    }

    #[inline(always)]
    fn expand_bits<const N: usize>(simd: S, words: [u32; N], masks: &mut [[Mask; N]; 32]) {
        let single_bits = &const { make_table!(32, |i| [(1_u32 << (31 - i)).to_le_bytes(); N]) };
        let mut repeated = S::Widest::splat_u32(simd, words[0]);
        if N == 2 {
            repeated = blend_words(simd, repeated, Vector::splat_u32(simd, words[N - 1]));
        }
        let (bits, masks) = (single_bits.as_flattened(), masks.as_flattened_mut());
        for i in (0..32 * N).step_by(S::Widest::BYTES / 4) {
            let bits = Vector::load(simd, bits[i..].as_flattened());
            repeated.test_bit_u32(bits).store(masks[i..].as_flattened_mut());
        }
    }

    /// Four perfect shuffles.
    #[inline(always)]
    fn transpose_bytes(mut rows: [S::Widest; 16]) -> [S::Widest; 16] {
        unroll!(4, |_| {
            rows = array_of!(|i| {
                let (a, b) = (rows[i / 2], rows[i / 2 + 8]);
                if i % 2 == 0 { a.unpack_low_u8(b) } else { a.unpack_high_u8(b) }
            });
        });
        rows
    }
}
