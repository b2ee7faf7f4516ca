//! What the tokens of x86_64 and aarch64 have in common.

/// Defines a token and implements `Simd`. Attributes cannot be generic, so this has to be a macro.
macro_rules! impl_simd {
    (
        $(#[$doc:meta])*
        $name:ident in $module:ident, $features:literal, $($vector:ident = $type:ty),*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        // rustc compiles a module on one thread, so each backend has its own.
        mod $module {
            #[target_feature(enable = $features)]
            #[inline(never)]
            pub(super) fn with_features<R>(f: impl FnOnce() -> R) -> R {
                f()
            }

            #[target_feature(enable = $features)]
            #[inline]
            pub(super) fn with_inline_hint<R>(f: impl FnOnce() -> R) -> R {
                f()
            }
        }

        impl $name {
            /// Returns the token if the backend in use includes this one.
            #[inline(always)]
            pub fn new(cpu: $crate::Cpu) -> Option<Self> {
                if cpu.0 as u8 >= $crate::Backend::$name as u8 { Some(Self(())) } else { None }
            }
        }

        /// Lets integers share a [`Pair`](crate::Pair) with a register.
        impl From<$name> for $crate::Soft {
            #[inline(always)]
            fn from(_: $name) -> Self {
                Self
            }
        }

        impl $crate::vector::sealed::Sealed for $name {}

        impl $crate::Simd for $name {
            const BACKEND: $crate::Backend = $crate::Backend::$name;
            type V128 = V128<Self>;
            $(type $vector = $type;)*

            #[inline(always)]
            fn call_with_features<R>(self, f: impl FnOnce() -> R) -> R {
                // SAFETY: `new` returns this token only if these features were detected.
                unsafe { $module::with_features(f) }
            }

            #[inline(always)]
            fn call_with_inline_hint<R>(self, f: impl FnOnce() -> R) -> R {
                // SAFETY: as in `call_with_features`.
                unsafe { $module::with_inline_hint(f) }
            }
        }
    };
}

pub(super) use impl_simd;
