//! The inlining policy, and loops that follow it.
//!
//! Code has a backend's CPU features only where it is inlined into the function that enables them.
//! So every function below `dispatch!` is `#[inline(always)]`, and every closure that uses a vector
//! goes through a macro here, which attaches that attribute. Code is shared only through
//! [`Simd::call_with_features`](crate::Simd::call_with_features) and its two variants.
//!
//! At opt-level 0 the loops are ordinary calls. There every inlined temporary keeps a stack slot of
//! its own, and a kernel in one frame would overflow a small thread.

use core::mem::MaybeUninit;

/// Whether this crate is built at opt-level 1, 2 or 3.
///
/// Unrolling at opt-level 0 costs a stack slot for every temporary, and at `s` or `z` costs flash.
pub const FOR_SPEED: bool = cfg!(for_speed);

/// Whether this crate is built at opt-level `s` or `z`.
pub const FOR_SIZE: bool = cfg!(for_size);

/// Attaches `#[inline(always)]` to a closure.
#[macro_export]
macro_rules! inlined {
    ($($closure:tt)*) => {{
        #[inline(always)]
        $($closure)*
    }};
}

/// `unroll!(N, |index| body)` runs `body` for each `index` in `0..N`, where `N` is at most 24.
///
/// Under [`FOR_SPEED`] the loop is unrolled, so that indices are constants and arrays of vectors
/// stay in registers.
#[macro_export]
macro_rules! unroll {
    ($count:expr, $($closure:tt)*) => {
        $crate::unroll::<{ $count }>($crate::inlined!($($closure)*))
    };
}

/// `array_of!(|index| item)` is `core::array::from_fn`, unrolled as by [`unroll!`].
#[macro_export]
macro_rules! array_of {
    ($($closure:tt)*) => {
        $crate::array_of($crate::inlined!($($closure)*))
    };
}

/// `N > INDEX`. This is evaluated once per `N`, and an inline `const` once per closure type.
struct Exceeds<const N: usize, const INDEX: usize>;

impl<const N: usize, const INDEX: usize> Exceeds<N, INDEX> {
    const VALUE: bool = {
        assert!(N <= 24, "an unrolled loop has at most 24 iterations");
        N > INDEX
    };
}

#[doc(hidden)]
#[cfg_attr(any(for_speed, for_size), inline(always))]
pub fn unroll<const N: usize>(mut f: impl FnMut(usize)) {
    macro_rules! call_each {
        ($($index:literal)*) => { $(if Exceeds::<N, $index>::VALUE { f($index) })* };
    }
    if !FOR_SPEED {
        for index in 0..N {
            f(index);
        }
        return;
    }
    // A false condition still emits a basic block, so short loops skip the later ones in bulk.
    call_each!(0 1);
    if Exceeds::<N, 2>::VALUE {
        call_each!(2 3 4 5 6 7);
        if Exceeds::<N, 8>::VALUE {
            call_each!(8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
        }
    }
}

#[doc(hidden)]
#[cfg_attr(any(for_speed, for_size), inline(always))]
pub fn array_of<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    // An array literal takes a fraction of the unoptimized IR of the general case.
    macro_rules! return_literal {
        ($len:literal: $($index:literal)*) => {
            if const { FOR_SPEED && N == $len } {
                let array = [$(f($index)),*];
                // SAFETY: `array` has `N` items.
                return unsafe { *(&raw const array as *const [T; N]) };
            }
        };
    }
    return_literal!(1: 0);
    return_literal!(2: 0 1);
    return_literal!(4: 0 1 2 3);
    let mut array = [MaybeUninit::uninit(); N];
    unroll!(N, |index| array[index] = MaybeUninit::new(f(index)));
    // SAFETY: all `N` items were written, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { *(&raw const array as *const [T; N]) }
}
