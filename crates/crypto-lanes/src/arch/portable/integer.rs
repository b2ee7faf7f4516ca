//! A general-purpose register as a vector.

use super::token::Soft;
use crate::{U64Vector, Vector};

macro_rules! impl_vector {
    ($($integer:ty),*) => {$(
        impl Vector for $integer {
            type Simd = Soft;

            #[inline(always)]
            fn load(_: Soft, bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[0])
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                bytes.as_chunks_mut().0[0] = self.to_le_bytes();
            }

            #[inline(always)]
            fn splat_u32(_: Soft, value: u32) -> Self {
                (u64::from(value) << 32 | u64::from(value)) as Self
            }
        }
    )*};
}
impl_vector!(u32, u64);

impl U64Vector for u64 {
    #[inline(always)]
    fn splat_u64(_: Soft, word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn load_words(_: Soft, words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn gather_halves(_: Soft, block: impl Fn(usize) -> u128) -> [Self; 2] {
        let block = block(0);
        [block as u64, (block >> 64) as u64]
    }

    #[inline(always)]
    fn scatter_halves([low, high]: [Self; 2], mut block: impl FnMut(usize, u128)) {
        block(0, u128::from(low) | u128::from(high) << 64);
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        u64::swap_bytes(self)
    }

    /// Without the barrier, LLVM XORs the two rotations first. That puts both on the critical path
    /// on x86_64, which has few rotation units, and costs an instruction on aarch64, where `EOR` can
    /// rotate only one operand.
    #[cfg(all(any(x86_vectors, arm_vectors), not(miri)))]
    #[inline(always)]
    fn xor_rotations<const M: i32, const N: i32>(self) -> Self {
        let mut first = self ^ self.rotate_right(M as u32);
        // SAFETY: the assembly is empty.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) first, options(pure, nomem, nostack, preserves_flags));
        }
        first ^ self.rotate_right(N as u32)
    }
}
