//! The portable backend: vectors of integers, and a bitsliced AES round.

mod aes_bitsliced;
mod integer;
mod sbox;
mod token;
mod vector;

pub use token::Soft;

use crate::backend::Backend;
use crate::vector::{Simd, sealed::Sealed};
use vector::Portable;

impl Sealed for Soft {}

impl Simd for Soft {
    const BACKEND: Backend = Backend::Soft;
    type V128 = Portable<1>;
    type V256 = Portable<2>;
    #[cfg(target_pointer_width = "64")]
    type V512 = Portable<4>;
    #[cfg(not(target_pointer_width = "64"))]
    type V512 = crate::pair::Pair<Portable<2>>;
    type AesNative = Portable<{ aes_bitsliced::BLOCKS }>;
    type Widest = u64;

    #[inline(never)]
    fn call_with_features<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    // Beside software rounds a call costs 1%, and copies of wide integer arrays compile slowly.
    #[cfg_attr(for_speed, inline(never))]
    fn call_with_inline_hint<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }
}
