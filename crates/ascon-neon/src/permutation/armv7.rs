//! The backend for NEON on 32-bit Arm, in assembly because stable Rust has no intrinsics there.
//!
//! Both kernels follow `apply_two_input_sbox`, and rotate with a shift and a shift-and-insert. The
//! order suits the Cortex-A8, which issues in order and stalls if a result is used too soon.
//!
//! They are whole functions, and use only registers that a call may overwrite. An `asm!` block would
//! have to name those, which the compiler refuses on targets whose declared features lack them.

use super::{backend::PermutationBackend, round::last_constants};
use core::arch::naked_asm;
use crypto_lanes::{Backend, Soft, U64Vector};

/// Proves NEON. There are too few registers for more than two states.
#[derive(Clone, Copy)]
pub(crate) struct NeonBackend(());

impl NeonBackend {
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        (Backend::current() == Backend::Neon).then_some(Self(()))
    }
}

impl PermutationBackend for NeonBackend {
    type Word = u64;

    #[inline(always)]
    fn permute(self, state: &mut [u64; 5], round_count: usize) {
        self.permute_lanes(Soft, state, round_count);
    }

    #[inline(always)]
    fn permute_lanes<W: U64Vector>(self, _: W::Simd, state: &mut [W; 5], round_count: usize) {
        const { assert!(matches!((W::LANES, size_of::<W>()), (1, 8) | (2, 16))) };
        let kernel: Kernel = if W::LANES == 1 { permute_one_state } else { permute_two_states };
        let constants = last_constants(round_count);
        assert!(!constants.is_empty());
        // SAFETY: `self` proves NEON, `W` is `W::LANES` integers, and `constants` is not empty.
        unsafe { kernel(state.as_mut_ptr().cast(), constants.as_ptr(), constants.len()) };
    }
}

/// Runs one round for each of `count` constants.
///
/// # Safety
/// The CPU must have NEON. `state` must point to five words for each of the kernel's states,
/// `constants` must point to `count` words, and `count` must not be zero.
type Kernel = unsafe extern "C" fn(state: *mut u64, constants: *const u64, count: usize);

/// Assembly that rotates each `from` right by `bits` into `to`. All the shifts come first, so that
/// no insertion waits for its own.
macro_rules! rotations {
    ($($to:ident = $from:ident >> $bits:literal),* $(,)?) => {
        concat!(
            $("vshl.i64 ", stringify!($to, $from), ", #(64 - ", $bits, ")\n",)*
            $("vsri.64 ", stringify!($to, $from), ", #", $bits, "\n",)*
        )
    };
}

/// Words are adjacent where one 128-bit instruction can then do the work of two: `q0` is
/// `(d, b)`, `q1` is `(e, c)`, and `q2` is `a` beside a temporary.
#[unsafe(naked)]
unsafe extern "C" fn permute_one_state(state: *mut u64, constants: *const u64, count: usize) {
    naked_asm!(
        ".fpu neon",
        "vldr d3, [r0, #16]",
        "vldr d4, [r0]",
        "vldr d1, [r0, #8]",
        "vldr d0, [r0, #24]",
        "vldr d2, [r0, #32]",
        "vmvn d3, d3",
        "2:",
        "vld1.64 {{d7}}, [r1]!",
        "subs r2, r2, #1",
        "veor d3, d3, d7",
        "veor d6, d4, d2",  // ae
        "veor d5, d0, d1",  // bd
        "veor q8, q1, q0",  // de, bc
        "vbic d18, d1, d6", // b & !ae
        "vbic d19, d2, d0", // e & !d
        "vbic d22, d3, d1", // c & !b
        "vorr q10, q8, q2", // de | a, bc | bd
        "veor q1, q8, q9",  // the new e and c
        "veor d22, d22, d6",
        "veor d0, d17, d20", // the new d
        "veor d1, d6, d21",  // the new b
        "veor d4, d22, d2",  // the new a, through the new e
        rotations!(
            d26 = d2 >> 7,
            d27 = d3 >> 1,
            d24 = d0 >> 10,
            d25 = d1 >> 61,
            d28 = d4 >> 19,
            d18 = d2 >> 41,
            d19 = d3 >> 6,
            d29 = d4 >> 28,
            d16 = d0 >> 17,
            d17 = d1 >> 39,
        ),
        "veor q1, q1, q13",
        "veor d4, d4, d28",
        "veor q0, q0, q12",
        "veor q1, q1, q9",
        "veor d4, d4, d29",
        "veor q0, q0, q8",
        "bne 2b",
        "vmvn d3, d3",
        "vstr d2, [r0, #32]",
        "vstr d4, [r0]",
        "vstr d1, [r0, #8]",
        "vstr d0, [r0, #24]",
        "vstr d3, [r0, #16]",
        "bx lr",
    );
}

/// `q8` to `q12` are `a` to `e`, with one state in each half.
#[unsafe(naked)]
unsafe extern "C" fn permute_two_states(state: *mut u64, constants: *const u64, count: usize) {
    naked_asm!(
        ".fpu neon",
        "vldmia r0, {{d16-d25}}",
        "vmvn q10, q10",
        "2:",
        "vld1.64 {{d30}}, [r1]!",
        "subs r2, r2, #1",
        "veor q0, q8, q12", // ae
        "veor d20, d20, d30",
        "veor d21, d21, d30",
        "veor q1, q11, q12",  // de
        "veor q2, q9, q11",   // bd
        "veor q3, q9, q10",   // bc
        "vbic q13, q9, q0",   // b & !ae
        "vbic q14, q10, q9",  // c & !b
        "vbic q10, q12, q11", // e & !d
        "vorr q11, q8, q1",   // a | de
        "vorr q9, q3, q2",    // bc | bd
        "veor q12, q1, q13",  // the new e
        "veor q14, q14, q0",
        "veor q10, q10, q3", // the new c
        "veor q11, q11, q3", // the new d
        "veor q9, q9, q0",   // the new b
        "veor q8, q14, q12", // the new a, through the new e
        // Seven registers are free, so the words rotate in two groups.
        rotations!(
            q0 = q12 >> 7,
            q1 = q10 >> 1,
            q2 = q8 >> 19,
            q3 = q12 >> 41,
            q13 = q10 >> 6,
            q14 = q8 >> 28,
        ),
        "veor q12, q12, q0",
        "veor q10, q10, q1",
        "veor q8, q8, q2",
        "veor q12, q12, q3",
        rotations!(q0 = q11 >> 10, q1 = q9 >> 61, q2 = q11 >> 17, q3 = q9 >> 39),
        "veor q8, q8, q14",
        "veor q11, q11, q0",
        "veor q9, q9, q1",
        "veor q10, q10, q13",
        "veor q11, q11, q2",
        "veor q9, q9, q3",
        "bne 2b",
        "vmvn q10, q10",
        "vstmia r0, {{d16-d25}}",
        "bx lr",
    );
}
