//! The non-generic functions through which the public types reach the kernels.

/// `compile_kernels!(Type, words: Permutation, Dm, …)` implements the named interfaces for a type
/// that has [`AesPermutation`](crate::kernel::AesPermutation). Each method dispatches to one kernel.
///
/// This is a macro because generic impls would be compiled again in every user's crate.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_kernels {
    ($p:ident, $w:literal: $($interface:ident),+) => {
        const _: () = {
            use $crate::kernel::*;
            $($crate::compile_kernels!(@$interface $p, $w);)+
        };
    };
    (@Permutation $p:ident, $w:literal) => {
        impl $crate::Permutation for $p {
            type State = [u8; 16 * $w];
            const NAME: &'static str = stringify!($p);
            $crate::compile_kernels!(@permute permute, permute_many, $p, $w, false);
            $crate::compile_kernels!(@permute invert, invert_many, $p, $w, true);
        }
    };
    (@permute $one:ident, $many:ident, $p:ident, $w:literal, $inverse:literal) => {
        fn $one(state: &mut Self::State) {
            dispatch!(|simd| permute_one::<$p, _, $w, $inverse>(simd, state))
        }
        fn $many(states: &mut [Self::State]) {
            match states {
                [state] => Self::$one(state),
                _ if FOR_SIZE => states.iter_mut().for_each(Self::$one),
                _ => dispatch!(|simd| permute_many::<$p, _, $w, $inverse>(simd, states.as_flattened_mut())),
            }
        }
    };
    (@RoundRange $p:ident, $w:literal) => {
        impl $crate::hazmat::RoundRange for $p {
            const ROUNDS: usize = <$p as AesPermutation<$w>>::ROUND_COUNT;
            $crate::compile_kernels!(@rounds permute_rounds, $p, $w, false);
            $crate::compile_kernels!(@rounds invert_rounds, $p, $w, true);
        }
    };
    (@rounds $name:ident, $p:ident, $w:literal, $inverse:literal) => {
        fn $name(
            rounds: core::ops::Range<usize>,
            states: &mut [Self::State],
        ) -> Result<(), $crate::hazmat::InvalidRounds> {
            if rounds.start > rounds.end || rounds.end > Self::ROUNDS {
                return Err($crate::hazmat::InvalidRounds);
            }
            let states = states.as_flattened_mut();
            dispatch!(|simd| permute_round_range::<$p, _, $w, $inverse>(simd, states, rounds));
            Ok(())
        }
    };
    (@Dm $p:ident, $w:literal) => {
        impl DmKernel for $p {
            fn hash_one(input: &Self::State) -> [u8; 32] {
                dispatch!(|simd| hash_one::<$p, _, $w>(simd, input))
            }
            fn hash_many(inputs: &[Self::State], outputs: &mut [[u8; 32]]) {
                dispatch!(|simd| hash_many::<$p, _, $w>(simd, inputs.as_flattened(), outputs))
            }
        }
    };
    (@Md $p:ident, $w:literal) => {
        impl MdKernel for $p {
            fn absorb(state: &mut MdState, input: &[u8]) {
                dispatch!(|simd| absorb::<$p, _>(simd, state, input))
            }
            fn finalize(state: &MdState, field_len: usize, digest: &mut [u8; 32]) {
                dispatch!(|simd| finalize::<$p, _>(simd, state, field_len, digest))
            }
            fn finalize_many(prefix: &MdState, field_len: usize, messages: &[&[u8]], digests: &mut [[u8; 32]]) {
                dispatch!(|simd| finalize_many::<$p, _>(simd, prefix, field_len, messages, digests))
            }
        }
    };
    (@Kwf $p:ident, $w:literal) => {
        impl KwfKernel for $p {
            fn wrap(key: &[u8; 16], ad: &[u8], secret: &[u8; 16]) -> [u8; 64] {
                dispatch!(|simd| wrap_secret::<$p, _>(simd, key, ad, secret))
            }
            // The caller zeroizes the stack below its own frame.
            #[inline(never)]
            fn unwrap(key: &[u8; 16], ad: &[u8], wrapped: &[u8; 64], padding: &[u8], secret: &mut [u8; 16]) -> bool {
                dispatch!(|simd| unwrap_secret::<$p, _>(simd, key, ad, wrapped, padding, secret))
            }
        }
    };
    (@Opp $p:ident, $w:literal) => {
        $crate::compile_kernels!(@aead $p, OppMode "Opp", unit_len: 16 * $w,
            serial: serial::process_opp::<$p, $w, _>, one: opp::process_one::<$p, _, $w>,
            many: opp::process_many::<$p, _, $w>);
    };
    (@Otr $p:ident, $w:literal) => {
        $crate::compile_kernels!(@aead $p, OtrMode "Otr", unit_len: 64, serial: serial::process_otr::<$p, $w, _>,
            one: inlined!(|simd, job, decrypt, arena| otr::process_jobs::<$p, _, false>(simd, core::slice::from_mut(job), decrypt, arena)),
            many: otr::process_jobs::<$p, _, true>);
    };
    (@aead $p:ident, $mode:ident $name:literal, unit_len: $unit_len:expr, serial: $serial:expr, one: $one:expr, many: $many:expr) => {
        impl ModeKernel<$crate::$mode> for $p {
            const MODE: &'static str = $name;
            #[inline(never)]
            fn process_one(job: &mut Job, call: &mut SingleCall) {
                if FOR_SIZE {
                    $serial(job, call.decrypt)
                } else {
                    dispatch!(|simd| $one(simd, job, call.decrypt, call.storage.as_arena()))
                }
            }
            #[inline(never)]
            fn interleave_packets(jobs: &mut [Job], decrypt: bool) {
                process_sub_batches(jobs, $unit_len, |jobs, storage| {
                    dispatch!(|simd| $many(simd, jobs, decrypt, storage.as_arena()))
                });
            }
        }
    };
}
