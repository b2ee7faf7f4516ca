//! Code that the fuzz targets share.
//!
//! A target's input selects an algorithm of the registry and its arguments. Built without
//! `cargo fuzz`, a target replays the files named on its command line, on any architecture.

mod source;

pub use source::Source;

use crypto_lanes::{Backend, testing::with_backend};

/// Runs `check` on `soft`, which therefore computes the values that every backend must match.
pub fn run_case(check: fn(&mut Source), input: &[u8]) {
    with_backend(Backend::Soft, || check(&mut Source::new(input)));
}

/// Defines the entry point of a target, given a `fn(&mut Source)` that panics on a failure.
#[macro_export]
macro_rules! define_target {
    ($check:expr) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|input: &[u8]| $crate::run_case($check, input));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                println!("{}", path.display());
                $crate::run_case($check, &std::fs::read(path)?);
            }
            Ok(())
        }
    };
}
