//! Runs every probe on every backend with a stack of 128 KiB. An overflow aborts, naming the probe.

use crypto_lanes::{Backend, testing::with_backend};
use std::{thread, time::Instant};

fn main() {
    for backend in Backend::available() {
        let (start, name) = (Instant::now(), backend.name());
        // Stack frames do not grow with the input, so only the best backend gets the long one.
        let max_len = if backend == Backend::current() { 1 << 18 } else { 1 << 14 };
        probes::for_each_probe(&mut |probe| {
            let run = move || {
                [100, max_len + 1].map(|len| (probe.run)(&[0xff; 32], &mut vec![0xff; len]))
            };
            let builder = thread::Builder::new().name(format!("{probe} on {name}"));
            let handle = builder.stack_size(128 << 10).spawn(move || with_backend(backend, run));
            handle.expect("the thread starts").join().expect("the probe does not panic");
        });
        println!("{name}: {max_len} bytes through every probe in {:.1?}", start.elapsed());
    }
}
