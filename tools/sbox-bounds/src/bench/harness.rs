//! The `main.rs` of the generated package. It is not a module of this crate.
//!
//! It prints JSON: the backend, the bytes per second of LeMac, and those of each kernel with its output.

mod kernels;

use lemac::KeyInit;
use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLE_COUNT: usize = 500;

fn time_call(function: impl FnOnce()) -> Duration {
    let start = Instant::now();
    function();
    start.elapsed()
}

fn main() -> std::io::Result<()> {
    let input = std::fs::read("input")?;
    // The buffer is aligned, so that no load crosses a cache line.
    let mut buffer = vec![0; input.len() + 64];
    let offset = buffer.as_ptr().align_offset(64);
    let message = &mut buffer[offset..][..input.len()];
    message.copy_from_slice(&input);
    let key = lemac::LeMacKey::new(&[0; 16].into());

    // Samples are interleaved, so that a change of clock frequency affects all functions.
    let mut lemac_time = Duration::MAX;
    let mut results = kernels::KERNELS.map(|_| (Duration::MAX, Vec::new()));
    for _ in 0..SAMPLE_COUNT {
        lemac_time =
            lemac_time.min(time_call(|| _ = black_box(key.mac(&[0; 16], black_box(message)))));
        for ((absorb, state_len, memory_len), (time, words)) in
            kernels::KERNELS.iter().zip(&mut results)
        {
            *words = [&input[..16 * state_len], &vec![0; 16 * memory_len]].concat();
            *time = time_call(|| absorb(black_box(words), black_box(message))).min(*time);
        }
    }

    let get_speed = |time: Duration| input.len() as f64 / time.as_secs_f64();
    let kernels =
        results.map(|(time, words)| format!("[{}, {words:?}]", get_speed(time))).join(", ");
    let (backend, lemac) = (crypto_lanes::backend(), get_speed(lemac_time));
    println!(r#"{{"backend": "{backend}", "lemac": {lemac}, "kernels": [{kernels}]}}"#);
    Ok(())
}
