//! A statistical test of constant time, for the backends that Valgrind cannot run.
//!
//! Each probe runs on secrets of two classes, all zeros and random, in random order. Welch's t-test
//! then asks whether their times differ. The method is that of Reparaz, Balasch and Verbauwhede,
//! "Dude, is my code constant time?".

use anyhow::{Result, ensure};
use clap::Parser;
use probes::ProbeFn;
use speed::{Selection, format_markdown_table};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Looks for a difference in time between fixed and random secrets.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    selection: Selection,

    /// How long to time each probe
    #[arg(long, default_value_t = 1000)]
    milliseconds: u64,
}

/// Chance does not reach this value of t.
const THRESHOLD: f64 = 10.0;
/// A key, and data that is long enough for the wide paths and ends in a partial block.
type Secrets = ([u8; 32], [u8; 1005]);

fn main() -> Result<()> {
    let options = Options::parse();
    options.selection.run_with_backend(|| run(&options))
}

fn run(options: &Options) -> Result<()> {
    let mut probes = Vec::new();
    probes::for_each_probe(&mut |probe| probes.push((&*probe.to_string().leak(), probe.run)));
    let probes = options.selection.filter_items(&probes, |(name, _)| name.to_string())?;
    let duration = Duration::from_millis(options.milliseconds);
    let mut results = Vec::new();
    for &(name, probe) in indicatif::ProgressBar::new(probes.len() as u64 + 1)
        .wrap_iter([&("a control that leaks", probes::LEAKY)].into_iter().chain(probes))
    {
        let times = sample(probe, duration);
        results.push((name, times[0].len() + times[1].len(), largest_t(&times)));
    }

    let rows = results
        .iter()
        .map(|(name, calls, t)| [name.to_string(), calls.to_string(), format!("{t:.1}")]);
    let table = format_markdown_table(["Probe", "Calls", "t"], &[0], rows);
    println!("{}, backend {}.\n\n{table}", speed::get_cpu_name(), crypto_lanes::backend());

    ensure!(results[0].2 > THRESHOLD, "the control was missed, so this machine is too noisy");
    let leaks: Vec<_> = results[1..].iter().filter(|r| r.2 > THRESHOLD).map(|r| r.0).collect();
    ensure!(leaks.is_empty(), "t is above {THRESHOLD} for {}", leaks.join(", "));
    Ok(())
}

/// The nanoseconds of each call, by class.
fn sample(probe: ProbeFn, duration: Duration) -> [Vec<f64>; 2] {
    let (mut random, mut times, start) = (fastrand::Rng::new(), [vec![], vec![]], Instant::now());
    let mut inputs: Vec<(bool, Secrets)> = vec![(false, ([0; 32], [0; 1005])); 16];
    while start.elapsed() < duration {
        // Both classes are made by the same steps, and well before they are used.
        for (class, (key, data)) in &mut inputs {
            *class = random.bool();
            let mask = black_box(u8::from(*class).wrapping_neg());
            random.fill(key);
            random.fill(data);
            key.iter_mut().chain(data).for_each(|byte| *byte &= mask);
        }
        let elapsed: [_; 16] = std::array::from_fn(|i| {
            let ((key, data), start) = (&mut inputs[i].1, Instant::now());
            black_box(probe)(key, data);
            start.elapsed()
        });
        for ((class, _), elapsed) in inputs.iter().zip(elapsed) {
            times[usize::from(*class)].push(elapsed.as_secs_f64() * 1e9);
        }
    }
    times
}

/// Interruptions hide a small difference, so the test is repeated without the slowest calls.
fn largest_t(times: &[Vec<f64>; 2]) -> f64 {
    let mut all = times.concat();
    all.sort_by(f64::total_cmp);
    let t_below = |percent: usize| {
        let limit = all[(all.len() - 1) * percent / 100];
        let [(mean_0, error_0), (mean_1, error_1)] = times.each_ref().map(|class| {
            let kept: Vec<_> = class.iter().filter(|&&time| time <= limit).collect();
            let count = kept.len() as f64;
            let mean = kept.iter().copied().sum::<f64>() / count;
            let variance =
                kept.iter().map(|&time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
            (mean, variance / count)
        });
        (mean_0 - mean_1).abs() / (error_0 + error_1).sqrt()
    };
    [50, 90, 99, 100].map(t_below).into_iter().fold(0.0, f64::max)
}

#[test]
fn a_shift_counts_and_a_reordering_does_not() {
    let times = |shift: f64| Vec::from_iter((0..10_000).map(|i| f64::from(i % 10) + shift));
    assert!(largest_t(&[times(0.0), times(0.0).into_iter().rev().collect()]) < 0.01);
    assert!(largest_t(&[times(0.0), times(1.0)]) > THRESHOLD);
}
