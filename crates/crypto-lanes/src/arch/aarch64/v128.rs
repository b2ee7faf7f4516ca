//! A NEON register. NEON is part of the target, so every token proves it.

use super::{extensions, vpaes};
use crate::arch::register::{binary_methods, impl_operator, impl_register};
use crate::{AesRound, Backend, Block, BlockVector, ByteShuffle, NibbleShuffle, Pair, Simd};
use crate::{U64Vector, Vector, inlined, partial};
use core::arch::aarch64::{vreinterpretq_u8_u32 as from_u32, vreinterpretq_u32_u8 as to_u32};
use core::arch::aarch64::{vreinterpretq_u8_u64 as from_u64, vreinterpretq_u64_u8 as to_u64, *};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use core::{convert::identity, mem::transmute};

type Lane = uint8x16_t;

impl_register! {
    V128(uint8x16_t), lanes: [0: identity],
    xor: veorq_u8, and: vandq_u8, or: vorrq_u8,
    unpack_u8: [vzip1q_u8, vzip2q_u8],
    unpack_u64: [
        |a, b| from_u64(vzip1q_u64(to_u64(a), to_u64(b))),
        |a, b| from_u64(vzip2q_u64(to_u64(a), to_u64(b)))
    ],
    shuffle: vqtbl1q_u8, broadcast: identity, join: identity,
    splat_u32: |value| from_u32(vdupq_n_u32(value)),
    splat_u64: |word| from_u64(vdupq_n_u64(word)),
    shl: |x, bits| from_u64(vshlq_u64(to_u64(x), vdupq_n_s64(bits.into()))),
    shr: |x, bits| from_u64(vshlq_u64(to_u64(x), vdupq_n_s64(-i64::from(bits)))),
    test_bit_u32: |x, bit| from_u32(vtstq_u32(to_u32(x), to_u32(bit))),
    xor3: extensions::xor3, xor_and_not: extensions::xor_and_not,
}

/// Calls a step of the AES round in the implementation that token `S` proves.
macro_rules! call_step {
    ($step:ident($($argument:expr),+)) => {
        // SAFETY: NEON is part of the target, and `KeyFirst` means that the token proves AES.
        unsafe {
            if const { S::AES_KIND.is_key_first() } {
                extensions::$step($($argument),+)
            } else {
                vpaes::$step($($argument),+)
            }
        }
    };
}

impl<S: Simd> AesRound for V128<S> {
    type Simd = S;

    #[inline(always)]
    fn splat(simd: S, block: &Block) -> Self {
        Self::load(simd, block)
    }

    #[inline(always)]
    fn substitute(self) -> Self {
        Self(call_step!(substitute(self.0, vdupq_n_u8(0))), self.1)
    }

    #[inline(always)]
    fn inv_substitute(self) -> Self {
        Self(call_step!(inv_substitute(self.0)), self.1)
    }

    #[inline(always)]
    fn mix(self, key: Self) -> Self {
        Self(call_step!(mix(self.0)), self.1) ^ key
    }

    #[inline(always)]
    fn inv_mix(self) -> Self {
        Self(call_step!(inv_mix(self.0)), self.1)
    }

    #[inline(always)]
    fn round_after(self, simd: S, key: Self) -> Self {
        Self(call_step!(substitute(self.0, key.0)), simd).mix(Vector::zero(simd))
    }

    #[inline(always)]
    fn optimization_barrier(mut self) -> Self {
        // SAFETY: the assembly is empty.
        unsafe {
            core::arch::asm!(
                "/* {:v} */",
                inout(vreg) self.0,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        self
    }
}

impl<S: Simd> NibbleShuffle for V128<S> {
    #[inline(always)]
    fn shuffle_pair(self, high: Self, indices: Self) -> Self {
        // SAFETY: NEON is part of the target.
        Self(unsafe { vqtbl2q_u8(uint8x16x2_t(self.0, high.0), indices.0) }, self.1)
    }

    #[inline(always)]
    fn collect_bits(sources: [Self; 4], masks: [Self; 4]) -> Self {
        // SAFETY: NEON is part of the target.
        unsafe {
            // A negative count shifts right, which moves the selected bit to bit 0.
            let [a, b, c, d] = crate::array_of!(|i| {
                let count = vsubq_u8(vclzq_u8(masks[i].0), vdupq_n_u8(7));
                vshlq_u8(sources[i].0, vreinterpretq_s8_u8(count))
            });
            // Each insertion overwrites the stray bits above the previous one.
            let bits = vsliq_n_u8::<3>(vsliq_n_u8::<2>(vsliq_n_u8::<1>(a, b), c), d);
            Self(vandq_u8(bits, vdupq_n_u8(15)), masks[0].1)
        }
    }

    #[inline(always)]
    fn pack_nibbles(self, other: Self) -> Self {
        // SAFETY: NEON is part of the target.
        unsafe {
            let (high, low) = (vuzp1q_u8(self.0, other.0), vuzp2q_u8(self.0, other.0));
            Self(vsliq_n_u8::<4>(low, high), self.1)
        }
    }
}
