//! The instructions beyond NEON.

use core::arch::aarch64::*;

/// These intrinsics inline only into a direct caller that has the feature, so each gets one.
macro_rules! define_wrappers {
    ($feature:literal, $($name:ident($($argument:ident),+) = $body:expr),* $(,)?) => {$(
        #[inline]
        #[target_feature(enable = $feature)]
        pub(super) fn $name($($argument: uint8x16_t),+) -> uint8x16_t {
            $body
        }
    )*};
}

define_wrappers! {
    "aes",
    substitute(x, key) = vaeseq_u8(x, key),
    inv_substitute(x) = vaesdq_u8(x, vdupq_n_u8(0)),
    mix(x) = vaesmcq_u8(x),
    inv_mix(x) = vaesimcq_u8(x),
}
define_wrappers! {
    "sha3",
    xor3(a, b, c) = veor3q_u8(a, b, c),
    xor_and_not(a, b, c) = vbcaxq_u8(a, b, c),
}
