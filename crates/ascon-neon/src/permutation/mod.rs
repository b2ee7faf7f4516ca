//! The permutation, and the backends that run it.

#[cfg(armv7_neon)]
#[allow(unsafe_code)]
pub(crate) mod armv7;
pub(crate) mod backend;
mod barrier;
#[cfg(interleaved)]
pub(crate) mod bit_interleaved;
pub(crate) mod round;
#[cfg(not(interleaved))]
pub(crate) mod u64;
