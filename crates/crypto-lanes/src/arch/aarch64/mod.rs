//! The aarch64 tokens, with their features and registers. The build script selects this module only
//! for little-endian targets.

mod extensions;
mod v128;
mod vpaes;

use super::token::impl_simd;
use crate::pair::Pair;
use v128::V128;

impl_simd! {
    /// Proves NEON. This backend computes AES with byte shuffles.
    Neon in neon, "neon",
    V256 = Pair<V128<Self>>, V512 = Pair<Self::V256>, AesNative = V128<Self>, Widest = V128<Self>
}
impl_simd! {
    /// Also proves AES.
    NeonAes in neon_aes, "neon,aes",
    V256 = Pair<V128<Self>>, V512 = Pair<Self::V256>, AesNative = V128<Self>, Widest = V128<Self>
}
impl_simd! {
    /// Also proves SHA3.
    NeonSha3 in neon_sha3, "neon,aes,sha3",
    V256 = Pair<V128<Self>>, V512 = Pair<Self::V256>, AesNative = V128<Self>, Widest = V128<Self>
}
