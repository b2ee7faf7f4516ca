//! The product of two polynomials over GF(2), of which one is secret and the other public.

use crate::dispatch;

/// Bit `i` of these little-endian words is the coefficient of `x^i`. The time depends on `public`.
pub fn carryless_product(secret: &[u64; 4], public: &[u64; 4]) -> [u64; 8] {
    dispatch!(|simd| match {
        AesNi => {
            // No backend includes PCLMULQDQ, since some virtual machines hide it but not AES-NI.
            cpufeatures::new!(pclmulqdq, "pclmulqdq");
            if !pclmulqdq::get() {
                return multiply_with_shifts(secret, public);
            }
            // SAFETY: the CPU has the feature.
            unsafe { multiply_with_pclmulqdq(secret, public) }
        },
        NeonAes => multiply(secret, public, crate::inlined!(|a, b| {
            // SAFETY: the token proves AES, which includes `PMULL`.
            unsafe { core::arch::aarch64::vmull_p64(a, b) }
        })),
        _ => multiply_with_shifts(secret, public),
    })
}

#[cfg(x86_vectors)]
#[target_feature(enable = "pclmulqdq")]
fn multiply_with_pclmulqdq(secret: &[u64; 4], public: &[u64; 4]) -> [u64; 8] {
    use core::arch::x86_64::{__m128i, _mm_clmulepi64_si128, _mm_cvtsi64_si128};
    multiply(secret, public, |a, b| {
        let [a, b] = [_mm_cvtsi64_si128(a as i64), _mm_cvtsi64_si128(b as i64)];
        // SAFETY: both types are 16 plain bytes.
        unsafe { core::mem::transmute::<__m128i, u128>(_mm_clmulepi64_si128::<0>(a, b)) }
    })
}

fn multiply_with_shifts(secret: &[u64; 4], public: &[u64; 4]) -> [u64; 8] {
    multiply(secret, public, |secret, mut public| {
        let mut product = 0;
        while public != 0 {
            product ^= u128::from(secret) << public.trailing_zeros();
            public &= public - 1;
        }
        product
    })
}

/// Schoolbook multiplication, where `clmul` is the carryless product of two words.
#[inline(always)]
fn multiply(secret: &[u64; 4], public: &[u64; 4], clmul: impl Fn(u64, u64) -> u128) -> [u64; 8] {
    let mut product = [0; 8];
    for (i, &public) in public.iter().enumerate() {
        for (j, &secret) in secret.iter().enumerate() {
            let term = clmul(secret, public);
            product[i + j] ^= term as u64;
            product[i + j + 1] ^= (term >> 64) as u64;
        }
    }
    product
}
