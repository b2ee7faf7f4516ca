//! Zeroizing the dead frames of a kernel, where registers were spilled.

use crate::tuning::{
    BULK_STACK_BYTES, MAX_STACK_BYTES, SHORT_STACK_BYTES, UNMEASURED_STACK_BYTES, WIDE_STACK_BYTES,
    min_bulk_len,
};
use crypto_lanes::{Backend, FOR_SPEED, zeroize_stack};

/// Zeroizes the stack below the caller, after a kernel whose longest input had `max_len` bytes.
///
/// Only the bulk loops and software AES have large frames. `SHORT_BYTES` covers the kernel's others
/// on the backends where they were measured.
#[inline(always)]
pub fn zeroize_kernel_stack<const SHORT_BYTES: usize>(max_len: usize) {
    match Backend::current() {
        _ if !FOR_SPEED => zeroize_stack::<MAX_STACK_BYTES>(),
        Backend::Soft | Backend::Neon => zeroize_stack::<MAX_STACK_BYTES>(),
        backend if max_len >= min_bulk_len(backend) => zeroize_stack::<BULK_STACK_BYTES>(),
        Backend::AesNi | Backend::Avx2 | Backend::Vaes256 => zeroize_stack::<SHORT_BYTES>(),
        _ => zeroize_stack::<UNMEASURED_STACK_BYTES>(),
    }
}

/// [`zeroize_kernel_stack`] for OPP or OTR on units of `unit_len` bytes.
#[inline(always)]
pub(crate) fn zeroize_mode_stack(unit_len: usize, max_len: usize) {
    match unit_len {
        ..=32 => zeroize_kernel_stack::<SHORT_STACK_BYTES>(max_len),
        _ => zeroize_kernel_stack::<WIDE_STACK_BYTES>(max_len),
    }
}
