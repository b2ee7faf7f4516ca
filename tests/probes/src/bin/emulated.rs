//! Runs every probe on a secret from standard input, for an emulator that hashes the control flow.
//! Two secrets must give the same hash. After the 32 secret bytes, `L` selects the leaky control.
//!
//! On Cortex-M and RISC-V it makes its two Linux system calls directly, so that the emulator runs
//! only the code that a microcontroller would.
#![cfg_attr(target_os = "none", no_std, no_main)]

use core::hint::black_box;

fn run_probes([key @ .., selector]: &[u8; 33]) {
    if *selector == b'L' {
        return probes::LEAKY(key, &mut []);
    }
    // Enough for a bitsliced batch of Orthros, with a partial block in every mode.
    let mut data = [0; 207];
    probes::for_each_probe(&mut |probe| {
        data.chunks_mut(32).for_each(|chunk| chunk.copy_from_slice(&key[..chunk.len()]));
        (probe.run)(black_box(key), black_box(&mut data));
    });
}

#[cfg(not(target_os = "none"))]
fn main() -> std::io::Result<()> {
    let mut input = [0; 33];
    std::io::Read::read_exact(&mut std::io::stdin(), &mut input).map(|()| run_probes(&input))
}

#[cfg(target_os = "none")]
mod bare_metal {
    const READ: usize = if cfg!(target_arch = "arm") { 3 } else { 63 };
    const EXIT: usize = if cfg!(target_arch = "arm") { 1 } else { 93 };

    /// # Safety
    /// As for that system call.
    unsafe fn syscall(number: usize, mut first: usize, second: *mut u8, third: usize) -> usize {
        // SAFETY: r7, which is reserved for the frame pointer, is restored.
        #[cfg(target_arch = "arm")]
        unsafe {
            core::arch::asm!(
                "mov r4, r7", "mov r7, r3", "svc 0", "mov r7, r4",
                inout("r0") first, in("r1") second, in("r2") third, in("r3") number, out("r4") _,
            );
        }
        // SAFETY: only a0 changes.
        #[cfg(target_arch = "riscv32")]
        unsafe {
            core::arch::asm!(
                "ecall",
                inout("a0") first, in("a1") second, in("a2") third, in("a7") number,
            );
        }
        first
    }

    fn exit(failed: bool) -> ! {
        loop {
            // SAFETY: this touches no memory.
            unsafe { syscall(EXIT, failed.into(), core::ptr::null_mut(), 0) };
        }
    }

    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        let mut input = [0; 33];
        // SAFETY: the buffer has that many bytes.
        let len = unsafe { syscall(READ, 0, input.as_mut_ptr(), input.len()) };
        super::run_probes(&input);
        exit(len != input.len())
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(true)
    }
}
