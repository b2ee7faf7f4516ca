//! The x86_64 tokens with their features, and the registers of 128, 256 and 512 bits.

use super::register::{binary_methods, impl_operator, impl_register};
use super::token::impl_simd;
use crate::{AesRound, Backend, Block, BlockVector, ByteShuffle, NibbleShuffle, Pair, Simd};
use crate::{U64Vector, Vector, inlined, partial};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use core::{arch::x86_64::*, convert::identity, mem::transmute};

impl_simd! {
    /// Proves AES-NI and SSSE3.
    AesNi in aesni, "aes,ssse3",
    V256 = Pair<V128<Self>>, V512 = Pair<Self::V256>, AesNative = V128<Self>, Widest = V128<Self>
}
impl_simd! {
    /// Also proves AVX2, BMI1 and BMI2.
    Avx2 in avx2, "aes,avx2,bmi1,bmi2",
    V256 = Pair<V128<Self>>, V512 = Pair<Self::V256>, AesNative = V128<Self>, Widest = V256<Self>
}
impl_simd! {
    /// Also proves VAES.
    Vaes256 in vaes256, "aes,avx2,bmi1,bmi2,vaes",
    V256 = V256<Self>, V512 = Pair<Self::V256>, AesNative = V256<Self>, Widest = V256<Self>
}
impl_simd! {
    /// Also proves AVX-512 F, VL, BW and VBMI, and GFNI.
    Avx512 in avx512, "aes,avx2,bmi1,bmi2,vaes,avx512f,avx512vl,avx512bw,avx512vbmi,gfni",
    V256 = V256<Self>, V512 = V512<Self>, AesNative = V512<Self>, Widest = V512<Self>
}

type Lane = __m128i;

impl_register! {
    V128(__m128i), lanes: [0: identity],
    xor: _mm_xor_si128, and: _mm_and_si128, or: _mm_or_si128,
    unpack_u8: [_mm_unpacklo_epi8, _mm_unpackhi_epi8],
    unpack_u64: [_mm_unpacklo_epi64, _mm_unpackhi_epi64],
    shuffle: _mm_shuffle_epi8, broadcast: identity, join: identity,
    splat_u32: |value| _mm_set1_epi32(value as i32),
    splat_u64: |word| _mm_set1_epi64x(word as i64),
    shl: |x, bits| _mm_sll_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    shr: |x, bits| _mm_srl_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    test_bit_u32: |x, bit| _mm_cmpeq_epi32(_mm_and_si128(x, bit), bit),
    load_masked: _mm_maskz_loadu_epi8, store_masked: _mm_mask_storeu_epi8,
}

impl_register! {
    V256(__m256i), lanes: [0: _mm256_castsi256_si128, 1: _mm256_extracti128_si256::<1>],
    xor: _mm256_xor_si256, and: _mm256_and_si256, or: _mm256_or_si256,
    unpack_u8: [_mm256_unpacklo_epi8, _mm256_unpackhi_epi8],
    unpack_u64: [_mm256_unpacklo_epi64, _mm256_unpackhi_epi64],
    shuffle: _mm256_shuffle_epi8, broadcast: _mm256_broadcastsi128_si256, join: _mm256_setr_m128i,
    splat_u32: |value| _mm256_set1_epi32(value as i32),
    splat_u64: |word| _mm256_set1_epi64x(word as i64),
    shl: |x, bits| _mm256_sll_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    shr: |x, bits| _mm256_srl_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    test_bit_u32: |x, bit| _mm256_cmpeq_epi32(_mm256_and_si256(x, bit), bit),
    load_masked: _mm256_maskz_loadu_epi8, store_masked: _mm256_mask_storeu_epi8,
}

impl_register! {
    V512(__m512i), lanes: [
        0: _mm512_castsi512_si128, 1: _mm512_extracti32x4_epi32::<1>,
        2: _mm512_extracti32x4_epi32::<2>, 3: _mm512_extracti32x4_epi32::<3>,
    ],
    xor: _mm512_xor_si512, and: _mm512_and_si512, or: _mm512_or_si512,
    unpack_u8: [_mm512_unpacklo_epi8, _mm512_unpackhi_epi8],
    unpack_u64: [_mm512_unpacklo_epi64, _mm512_unpackhi_epi64],
    shuffle: _mm512_shuffle_epi8, broadcast: _mm512_broadcast_i32x4, join: join_four_lanes,
    splat_u32: |value| _mm512_set1_epi32(value as i32),
    splat_u64: |word| _mm512_set1_epi64(word as i64),
    shl: |x, bits| _mm512_sll_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    shr: |x, bits| _mm512_srl_epi64(x, _mm_cvtsi32_si128(bits as i32)),
    test_bit_u32: |x, bit|
        _mm512_maskz_set1_epi32(_mm512_cmpeq_epi32_mask(_mm512_and_si512(x, bit), bit), -1),
    load_masked: _mm512_maskz_loadu_epi8, store_masked: _mm512_mask_storeu_epi8,
    xor3: _mm512_ternarylogic_epi64::<{ A ^ B ^ C }>,
    xor_and_not: _mm512_ternarylogic_epi64::<{ A ^ (B & !C) }>,
    permute_words: _mm512_permutex2var_epi64,
}

#[inline]
#[target_feature(enable = "avx512f")]
fn join_four_lanes(a: Lane, b: Lane, c: Lane, d: Lane) -> __m512i {
    let low = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(a), b);
    _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(low, c), d)
}

/// A mask of the first `len` bytes, at most 64.
#[inline(always)]
fn make_byte_mask(len: usize) -> u64 {
    if len >= 64 { !0 } else { (1 << len) - 1 }
}

/// Defines the methods of `AesRound`.
macro_rules! aes_methods {
    ($register:ident in $class:ident $feature:literal, $($rounds:tt)*) => {
        type Simd = S;

        binary_methods!($($rounds)*);

        #[inline(always)]
        fn splat(simd: S, block: &Block) -> Self {
            Self::broadcast(simd, block)
        }

        #[inline(always)]
        fn scheduling_barrier(self) -> Self {
            #[inline]
            #[target_feature(enable = $feature)]
            fn emit_barrier(mut x: $register) -> $register {
                // SAFETY: the assembly is empty.
                unsafe {
                    core::arch::asm!("/* {} */", inout($class) x, options(nomem, nostack, preserves_flags));
                }
                x
            }
            // SAFETY: the token proves the feature.
            Self(unsafe { emit_barrier(self.0) }, self.1)
        }

        #[inline(always)]
        fn substitute(self) -> Self {
            self.last_round(AesRound::zero(self.1))
        }

        #[inline(always)]
        fn inv_substitute(self) -> Self {
            self.inv_last_round(AesRound::zero(self.1))
        }

        // x86 has no separate MixColumns, so `S` and its inverse cancel around it.
        #[inline(always)]
        fn mix(self, key: Self) -> Self {
            self.inv_substitute().round(key)
        }

        #[inline(always)]
        fn inv_mix(self) -> Self {
            self.substitute().inv_round(AesRound::zero(self.1))
        }
    };
}

impl<S: Simd> AesRound for V128<S> {
    aes_methods! {
        __m128i in xmm_reg "sse2",
        round: _mm_aesenc_si128, last_round: _mm_aesenclast_si128,
        inv_round: _mm_aesdec_si128, inv_last_round: _mm_aesdeclast_si128,
    }
}

/// This register is a token's `V256` only if the token proves VAES.
impl<S: Simd<V256 = Self>> AesRound for V256<S> {
    aes_methods! {
        __m256i in ymm_reg "avx",
        round: _mm256_aesenc_epi128, last_round: _mm256_aesenclast_epi128,
        inv_round: _mm256_aesdec_epi128, inv_last_round: _mm256_aesdeclast_epi128,
    }
}

impl<S: Simd> AesRound for V512<S> {
    aes_methods! {
        __m512i in zmm_reg "avx512f",
        round: _mm512_aesenc_epi128, last_round: _mm512_aesenclast_epi128,
        inv_round: _mm512_aesdec_epi128, inv_last_round: _mm512_aesdeclast_epi128,
    }
}

/// Defines the methods of `NibbleShuffle`.
macro_rules! nibble_methods {
    (
        splat_u8: $splat:ident, add: $add:ident, greater: $greater:ident, sign: $sign:ident,
        multiply_add: $multiply_add:ident, pack: $pack:ident $(,)?
    ) => {
        #[inline(always)]
        fn shuffle_pair(self, high: Self, indices: Self) -> Self {
            let (for_low, for_high) =
                // SAFETY: the token proves the feature.
                unsafe { ($add(indices.0, $splat(0x70)), $add(indices.0, $splat(-16))) };
            // An index with its top bit set selects zero.
            self.shuffle(Self(for_low, self.1)) ^ high.shuffle(Self(for_high, self.1))
        }

        #[inline(always)]
        fn collect_bits(sources: [Self; 4], masks: [Self; 4]) -> Self {
            let zero = Self::splat_u32(masks[0].1, 0);
            let mut nibbles = zero;
            crate::unroll!(4, |b| {
                // SAFETY: the token proves the feature.
                let bit = unsafe {
                    // `psignb` negates where the mask is 0x80, so the weight is negative there.
                    let negation = Self($greater(zero.0, masks[b].0), zero.1);
                    let weight = Self($add($splat(1 << b), negation.0), zero.1) ^ negation;
                    $sign(weight.0, (sources[b] & masks[b]).0)
                };
                nibbles = nibbles | Self(bit, zero.1);
            });
            nibbles
        }

        #[inline(always)]
        fn pack_nibbles(self, other: Self) -> Self {
            let weights = Self::splat_u32(self.1, 0x0110_0110).0;
            // SAFETY: the token proves the feature.
            unsafe {
                Self($pack($multiply_add(self.0, weights), $multiply_add(other.0, weights)), self.1)
            }
        }
    };
}

impl<S: Simd> NibbleShuffle for V128<S> {
    nibble_methods! {
        splat_u8: _mm_set1_epi8, add: _mm_add_epi8, greater: _mm_cmpgt_epi8,
        sign: _mm_sign_epi8, multiply_add: _mm_maddubs_epi16, pack: _mm_packus_epi16,
    }
}

impl<S: Simd> NibbleShuffle for V256<S> {
    nibble_methods! {
        splat_u8: _mm256_set1_epi8, add: _mm256_add_epi8, greater: _mm256_cmpgt_epi8,
        sign: _mm256_sign_epi8, multiply_add: _mm256_maddubs_epi16, pack: _mm256_packus_epi16,
    }
}

/// The truth tables of the three operands of `vpternlogq`.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

/// Defines methods that are each one intrinsic, which the token proves.
macro_rules! intrinsic_methods {
    ($(
        $(#[$doc:meta])*
        $visibility:vis fn $name:ident$(<const $constant:ident>)?($this:ident $(, $operand:ident)*) = $body:expr;
    )*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name$(<const $constant: i32>)?($this $(, $operand: Self)*) -> Self {
            // SAFETY: the token proves AVX-512 F, BW and VBMI, and GFNI.
            Self(unsafe { $body }, $this.1)
        }
    )*};
}

impl<S: Simd> V512<S> {
    intrinsic_methods! {
        /// Byte `i` becomes byte `indices[i]`, from any lane.
        pub fn permute_bytes(self, indices) = _mm512_permutexvar_epi8(indices.0, self.0);
        /// Byte `i` becomes byte `indices[i]` of the 128 in `self` and then `high`.
        pub fn permute_byte_pair(self, high, indices) =
            _mm512_permutex2var_epi8(self.0, indices.0, high.0);
        /// Byte `i` becomes the eight bits of its 64-bit word that start at bit `offsets[i]`.
        pub fn multishift(self, offsets) = _mm512_multishift_epi64_epi8(offsets.0, self.0);
        /// Multiplies each byte by the 8 × 8 bit matrix in its 64-bit word of `matrices`.
        pub fn multiply_bit_matrix(self, matrices) =
            _mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0);
        /// In each 16-bit word, the sum of its two bytes times the signed bytes of `weights`.
        pub fn multiply_add_u8(self, weights) = _mm512_maddubs_epi16(self.0, weights.0);
        /// Rotates each 32-bit word left.
        pub fn rotate_left_u32<const BITS>(self) = _mm512_rol_epi32::<BITS>(self.0);
        /// The bits under `mask` from `other`, and the rest from `self`.
        pub fn select_bits(self, other, mask) =
            _mm512_ternarylogic_epi32::<{ (A & !C) | (B & C) }>(self.0, other.0, mask.0);
    }
}
