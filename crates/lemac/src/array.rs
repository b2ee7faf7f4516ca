//! Arrays whose length depends on the algorithm, and loops that depend on the backend.

use core::ops::IndexMut;
use crypto_lanes::{Simd, array_of, unroll};

/// `[T; N]`, for code that cannot name `N`.
pub trait Array<T>: Copy + AsRef<[T]> + AsMut<[T]> + IndexMut<usize, Output = T> {
    fn repeat(value: T) -> Self;

    fn from_fn(f: impl FnMut(usize) -> T) -> Self;
}

impl<T: Copy, const N: usize> Array<T> for [T; N] {
    #[inline(always)]
    fn repeat(value: T) -> Self {
        [value; N]
    }

    #[inline(always)]
    fn from_fn(f: impl FnMut(usize) -> T) -> Self {
        array_of(f)
    }
}

/// Calls `f` with each index in `0..N`. The loop is unrolled only where a round is one instruction.
#[inline(always)]
pub(crate) fn unroll_if_hardware<S: Simd, const N: usize>(mut f: impl FnMut(usize)) {
    if const { S::AES_KIND.is_software() } {
        for index in 0..N {
            f(index);
        }
    } else {
        unroll::<N>(f);
    }
}
