//! Times small records through `rustls`, in memory, so that no socket call hides the cipher.

use crate::{in_memory::ConnectionPair, suites::Suite};
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

const CONTENT_LENS: [usize; 4] = [16, 64, 256, 1400];
/// Few enough to stay in the cache.
const RECORDS_PER_SAMPLE: usize = 128;
const SAMPLE_COUNT: usize = 200;

/// The time to seal, and to open, the records of one sample.
type Times = [Duration; 2];

/// Prints a row for each length and suite, with its speed relative to the first suite.
pub(crate) fn print_report(suites: &[Suite]) -> Result<()> {
    println!("bytes  {:28}  seal MB/s  ratio  open MB/s  ratio", "suite");
    for len in CONTENT_LENS {
        let best = measure_interleaved(suites, len)?;
        for (suite, times) in suites.iter().zip(&best) {
            print!("{len:5}  {:28}", suite.name);
            for (time, baseline) in times.iter().zip(best[0]) {
                let speed = (RECORDS_PER_SAMPLE * len) as f64 / time.as_secs_f64() / 1e6;
                print!("{speed:11.0}{:6.2}×", baseline.div_duration_f64(*time));
            }
            println!();
        }
    }
    Ok(())
}

/// The best times of each suite. Samples are interleaved, so that noise affects all suites equally.
fn measure_interleaved(suites: &[Suite], len: usize) -> Result<Vec<Times>> {
    let pairs = suites.iter().map(|suite| ConnectionPair::new(&[suite.rustls], &[suite.rustls]));
    let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
    let mut best = vec![[Duration::MAX; 2]; suites.len()];
    let data: Vec<u8> = (0..=u8::MAX).cycle().take(RECORDS_PER_SAMPLE * len).collect();
    let (mut wire, mut received) = (Vec::new(), Vec::new());

    for _ in 0..SAMPLE_COUNT {
        for (pair, [seal, open]) in pairs.iter_mut().zip(&mut best) {
            wire.clear();
            received.clear();
            let start = Instant::now();
            data.chunks(len).try_for_each(|part| pair.seal(part, &mut wire))?;
            let middle = Instant::now();
            pair.open(&wire, &mut received)?;
            (*seal, *open) = ((middle - start).min(*seal), middle.elapsed().min(*open));
            ensure!(received == data, "the received bytes differ from those sent");
        }
    }
    Ok(best)
}
