//! Traces the instructions of every probe.
//!
//! - `count-emulated` prints each probe's instruction counts, under qemu with `.ci/trace-plugin.c`.
//! - `count-native` does so by single-stepping, for the backends above `avx2`, which qemu lacks.
//! - `paths` single-steps those backends, and fails if the control flow depends on the secret.

#[cfg(target_os = "linux")]
mod linux {
    use crypto_lanes::{Backend, testing::with_backend};
    use probes::{Interface, Probe, ProbeFn};
    use std::io::Write;

    /// Calls `toggle` before and after the probe.
    #[inline(never)]
    fn run_between(toggle: fn(), backend: Backend, run: ProbeFn, secret: u8, len: usize) {
        /// Aligned, because some code paths depend on the address.
        #[repr(align(64))]
        struct Buffer([u8; 4096]);

        let mut data = Buffer(std::array::from_fn(|i| secret.wrapping_mul(i as u8 | 1)));
        let key = *data.0.first_chunk().expect("the buffer is longer than a key");
        with_backend(backend, || {
            // Keeps CPU detection out of the trace.
            run(&key, &mut [0; 64]);
            toggle();
            run(&key, &mut data.0[..len]);
            toggle();
        });
    }

    /// Prints the row of a probe. `print_count` appends a space and the count for one length.
    fn print_row(backend: Backend, probe: Probe, print_count: impl Fn(usize)) {
        print!("{} {probe}", backend.name());
        std::io::stdout().flush().expect("standard output is writable");
        // The short batch has 21 items of 64 bytes.
        let lens = if probe.interface == Interface::Batch { [1344, 4096] } else { [64, 1500] };
        lens.into_iter().for_each(print_count);
        println!();
    }

    pub(crate) fn count_emulated() {
        // SAFETY: the descriptor is invalid, so the call only signals the plugin.
        let toggle = || _ = unsafe { libc::close(-0x7ace) };
        for backend in Backend::available() {
            probes::for_each_probe(&mut |probe| {
                print_row(backend, probe, |len| run_between(toggle, backend, probe.run, 1, len))
            });
        }
    }

    /// A step takes about 5 µs, so this module omits the size variants.
    #[cfg(target_arch = "x86_64")]
    pub(crate) mod native {
        use super::*;
        use probes::for_each_main_probe;
        use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

        static INSTRUCTION_COUNT: AtomicU64 = AtomicU64::new(0);
        static ADDRESS_HASH: AtomicU64 = AtomicU64::new(0);

        /// Only the traced thread runs this, so it needs no atomic read-modify-write.
        extern "C" fn on_trap(_: libc::c_int, _: *mut libc::siginfo_t, context: &libc::ucontext_t) {
            let address = context.uc_mcontext.gregs[libc::REG_RIP as usize] as u64;
            let mixed = (ADDRESS_HASH.load(Relaxed) ^ address).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ADDRESS_HASH.store(mixed.rotate_left(29), Relaxed);
            INSTRUCTION_COUNT.store(INSTRUCTION_COUNT.load(Relaxed) + 1, Relaxed);
        }

        /// Returns the number of instructions and a hash of their addresses.
        fn single_step(backend: Backend, run: ProbeFn, secret: u8, len: usize) -> [u64; 2] {
            // SAFETY: zeros are a valid action, and the handler touches only atomics.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                (action.sa_sigaction, action.sa_flags) =
                    (on_trap as *const () as _, libc::SA_SIGINFO);
                assert_eq!(libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut()), 0);
            }
            // SAFETY: only the trap flag changes, which raises `SIGTRAP` after every instruction.
            let toggle =
                || unsafe { std::arch::asm!("pushfq", "xor qword ptr [rsp], 0x100", "popfq") };
            run_between(toggle, backend, run, secret, len);
            [&INSTRUCTION_COUNT, &ADDRESS_HASH].map(|value| value.swap(0, Relaxed))
        }

        fn list_backends() -> impl Iterator<Item = Backend> {
            Backend::available().filter(|&backend| backend > Backend::Avx2)
        }

        pub(crate) fn count_instructions() {
            for backend in list_backends() {
                let print_count = |run, len| print!(" {}", single_step(backend, run, 1, len)[0]);
                for_each_main_probe(&mut |probe| {
                    print_row(backend, probe, |len| print_count(probe.run, len))
                });
            }
        }

        pub(crate) fn compare_paths() {
            for backend in list_backends() {
                let has_leak = |run| {
                    let trace =
                        |secret| [37, 1500].map(|len| single_step(backend, run, secret, len));
                    trace(0) != trace(0xa7)
                };
                let name = backend.name();
                assert!(has_leak(probes::LEAKY), "the control was not detected on {name}");
                for_each_main_probe(&mut |probe| {
                    assert!(!has_leak(probe.run), "{probe} branches on a secret on {name}")
                });
                println!("{name}");
            }
        }
    }
}

fn main() -> Result<(), String> {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        #[cfg(target_os = "linux")]
        "count-emulated" => linux::count_emulated(),
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        "count-native" => linux::native::count_instructions(),
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        "paths" => linux::native::compare_paths(),
        "--help" => println!("usage: trace count-emulated | count-native | paths"),
        other => return Err(format!("the command `{other}` is unknown on this target")),
    }
    Ok(())
}
