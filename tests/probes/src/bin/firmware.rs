//! A program for targets with no operating system. It links the single calls of the algorithm that
//! `PROBE` names at compile time, or else every probe.
#![cfg_attr(not(any(unix, windows)), no_std, no_main)]

#[cfg(not(any(unix, windows)))]
mod bare_metal {
    use core::hint::black_box;
    use probes::{ASCON_BASELINE, Collector, Probe, Sink};

    const IS_BASELINE: bool =
        matches!(Runner::NAME_FILTER, Some(name) if name.eq_ignore_ascii_case("ascon-baseline"));

    struct Runner;

    impl Sink for Runner {
        const NAME_FILTER: Option<&str> = option_env!("PROBE");

        #[inline(always)]
        fn accept(&mut self, probe: Probe) {
            (probe.run)(black_box(&[0; 32]), black_box(&mut [0; 64]));
        }
    }

    #[cfg_attr(target_os = "uefi", unsafe(export_name = "efi_main"))]
    #[cfg_attr(not(target_os = "uefi"), unsafe(no_mangle))]
    extern "C" fn _start() -> ! {
        loop {
            if IS_BASELINE {
                ASCON_BASELINE(black_box(&[0; 32]), black_box(&mut [0; 64]));
            } else if const { Runner::NAME_FILTER.is_some() } {
                registry::visit(&mut Collector(Runner));
            } else {
                probes::for_each_probe(&mut |probe| Runner.accept(probe));
            }
        }
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        loop {
            core::hint::spin_loop();
        }
    }
}

#[cfg(any(unix, windows))]
fn main() -> Result<(), &'static str> {
    Err("build this for a bare-metal target; see docs/testing.md")
}
