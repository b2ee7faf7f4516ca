//! The only place that selects a backend's code at run time.

/// Evaluates an expression with a token, in a function that is compiled with the token's features.
///
/// `dispatch!(|simd| body)` compiles `body` for every backend. It is a closure that is generic over
/// the token, which Rust can express only as a macro, and it captures by move. Use it once around a
/// whole message or batch, in a function that is not generic.
///
/// The `match` form compiles only the backends that it lists, and ignores those of other
/// architectures. It takes the first one that the backend in use includes, or else
/// [`Soft`](crate::Soft).
///
/// ```
/// use crypto_lanes::{Simd, Vector, dispatch};
///
/// fn register_size<S: Simd>(_: S) -> usize {
///     S::Widest::BYTES
/// }
/// // `avx512` and `vaes256` run the code for `Avx2`, and `aesni` runs the last arm.
/// let size = dispatch!(|simd| match {
///     Avx2 | Neon => register_size(simd),
///     _ => 8,
/// });
/// assert!([8, 16, 32].contains(&size));
/// ```
#[macro_export]
macro_rules! dispatch {
    (|$simd:ident| match { $($($backend:ident)|+ => $body:expr,)* _ => $soft:expr $(,)? }) => {
        'dispatch: {
            let _cpu = $crate::Cpu::current();
            $($($crate::__if_target_has! { $backend,
                if let Some($simd) = $crate::$backend::new(_cpu) {
                    break 'dispatch $crate::Simd::call_with_features(
                        $simd,
                        $crate::inlined!(move || $body),
                    );
                }
            })+)*
            let $simd = $crate::Soft;
            break 'dispatch $crate::Simd::call_with_features($simd, $crate::inlined!(move || $soft));
        }
    };
    (|$simd:ident| $body:expr) => {
        $crate::dispatch!(|$simd| match {
            Avx512 | Vaes256 | Avx2 | AesNi | NeonSha3 | NeonAes | Neon => $body,
            _ => $body,
        })
    };
}

// A `cfg` in an exported macro is evaluated in the caller's crate, so these are the predicates for
// which the build script sets `arm_vectors` and `x86_vectors`.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_target_has {
    (NeonSha3, $code:expr) => {
        $crate::__if_target_has!(Neon, $code)
    };
    (NeonAes, $code:expr) => {
        $crate::__if_target_has!(Neon, $code)
    };
    (Neon, $code:expr) => {
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        $code
    };
    ($x86_backend:ident, $code:expr) => {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        $code
    };
}
