//! An optimization barrier for integers.

/// The integer of which the target's backend makes its words.
type Register = cfg_select! { interleaved => u32, _ => u64 };

/// Returns `value`, which the compiler must compute here, in a general-purpose register.
#[inline(always)]
#[allow(unsafe_code, unused_mut)]
pub(super) fn optimization_barrier(mut value: Register) -> Register {
    #[cfg(all(
        any(target_arch = "arm", target_arch = "aarch64", target_arch = "x86_64"),
        not(miri)
    ))]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!(
            "/* {} */",
            inout(reg) value,
            options(nomem, nostack, preserves_flags),
            // On 32-bit Arm the barriers also keep their order, which limits register pressure.
            #[cfg(not(target_arch = "arm"))]
            options(pure),
        );
    }
    value
}
