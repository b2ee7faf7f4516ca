//! Timing on a noisy machine: all benchmarks take short samples in turn, and each keeps its best.

use crate::{Case, Pattern, RANDOM_PACKET_COUNT, Section, Subject, Workload, calibration};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{collections::HashMap, rc::Rc};

/// Each segment of the traffic keeps its own best, so an interruption does not spoil a whole pass.
const SEGMENT_COUNT: usize = 8;

pub struct Schedule {
    pub duration_per_row: Duration,
    pub min_sample_duration: Duration,
    /// How often keys, buffers and the stack get new addresses, which can change a time.
    pub layout_count: u32,
    /// Counts seconds.
    pub progress: ProgressBar,
}

/// The result for one case and workload. Times are per message.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub workload: String,
    pub size: usize,
    pub section: Section,
    pub ns: f64,
    pub cycles: f64,
    pub cycles_per_byte: Option<f64>,
    /// Our rate of AES rounds, as a fraction of the peak AES throughput.
    pub fraction_of_peak: Option<f64>,
    /// Over an earlier run.
    pub speedup: Option<f64>,
    pub baselines: Vec<BaselineTime>,
}

#[derive(Serialize, Deserialize)]
pub struct BaselineTime {
    pub name: String,
    pub kind: String,
    pub ns: f64,
    /// Its time divided by ours.
    pub ratio: f64,
}

impl BaselineTime {
    /// The name without the implementation in parentheses.
    pub fn algorithm(&self) -> &str {
        self.name.split_once(" (").map_or(&self.name, |(algorithm, _)| algorithm)
    }
}

/// Returns a row for each pair, or `None` where the call does not accept the workload.
pub fn measure_interleaved(pairs: &[(&Case, Workload)], schedule: &Schedule) -> Vec<Option<Row>> {
    // Long messages are measured one row at a time, to bound the memory.
    let is_short = |&(_, Workload { pattern, size, batch_len, .. }): &(_, _)| {
        size * batch_len <= if pattern == Pattern::Random { 1 << 16 } else { 1 << 19 }
    };
    let groups = pairs.chunk_by(|a, b| is_short(a) && is_short(b));
    groups.flat_map(|group| measure_group(group, schedule)).collect()
}

fn measure_group(pairs: &[(&Case, Workload)], schedule: &Schedule) -> Vec<Option<Row>> {
    let (multiplications, cycle_count) = calibration::multiplication_chain();
    let (aes_rounds, round_count) = calibration::independent_aes_rounds();
    let loops = [(&multiplications, Workload::latency(1)), (&aes_rounds, Workload::fixed(8192, 1))];
    let subjects = pairs.iter().flat_map(|&(case, workload)| {
        [&case.subject].into_iter().chain(&case.baselines).map(move |subject| (subject, workload))
    });
    let get_key = |subject: &Subject, workload| (Rc::as_ptr(&subject.build).addr(), workload);
    let mut samplers = HashMap::new();
    for (subject, workload) in subjects.chain(loops) {
        samplers.insert(get_key(subject, workload), Sampler { subject, workload, best_ns: vec![] });
    }
    run_samplers(samplers.values_mut().collect(), pairs.len() as u32, schedule);
    let get_ns = |subject: &Subject, workload| {
        let best_ns = &samplers[&get_key(subject, workload)].best_ns;
        (!best_ns.is_empty()).then(|| best_ns.iter().sum::<f64>() / best_ns.len() as f64)
    };

    let make_row = |&(case, workload): &(&Case, Workload)| {
        let ns = get_ns(&case.subject, workload)?;
        let cycles = ns * cycle_count as f64 / get_ns(loops[0].0, loops[0].1)?;
        let peak_round_ns = get_ns(loops[1].0, loops[1].1)? / round_count as f64;
        let peak = workload.compute_mean(&*case.count_aes_rounds) * peak_round_ns / ns;
        let section = match workload.pattern {
            Pattern::Random => Section::Traffic,
            Pattern::Latency => Section::Latency,
            Pattern::Fixed | Pattern::Mixed => case.section,
        };
        let has_bytes = workload.size > 0 && section != Section::Keys;
        let baselines = case.baselines.iter().filter_map(|baseline| {
            let (name, kind) = (baseline.name.to_owned(), baseline.kind.to_owned());
            let baseline_ns = get_ns(baseline, workload)?;
            Some(BaselineTime { name, kind, ns: baseline_ns, ratio: baseline_ns / ns })
        });
        Some(Row {
            workload: case.row_name(workload),
            size: workload.size,
            section,
            ns,
            cycles,
            cycles_per_byte: has_bytes.then(|| cycles / workload.compute_mean(&|len| len)),
            fraction_of_peak: (peak.is_normal() && section != Section::Latency).then_some(peak),
            speedup: None,
            baselines: baselines.collect(),
        })
    };
    pairs.iter().map(make_row).collect()
}

fn run_samplers(mut samplers: Vec<&mut Sampler<'_>>, row_count: u32, schedule: &Schedule) {
    let (start, duration) = (Instant::now(), schedule.duration_per_row * row_count);
    for layout in 1..=schedule.layout_count {
        // The order of allocation determines the layout.
        fastrand::shuffle(&mut samplers);
        let mut turns =
            Vec::from_iter(samplers.iter_mut().filter_map(|sampler| sampler.prepare(schedule)));
        loop {
            call_at_stack_depth(layout, &mut || turns.iter_mut().for_each(|take_turn| take_turn()));
            schedule.progress.set_position(schedule.progress.elapsed().as_secs());
            if start.elapsed() >= duration * layout / schedule.layout_count {
                break;
            }
        }
        // A slow workload does not repeat beyond its time.
        if row_count == 1 && start.elapsed() >= duration {
            return;
        }
    }
}

/// At a few stack offsets within a page, a kernel takes twice as long. ASLR picks one per process.
#[inline(never)]
fn call_at_stack_depth(depth: u32, call: &mut dyn FnMut()) {
    let padding = [0u8; 600];
    match depth {
        0 => call(),
        _ => call_at_stack_depth(depth - 1, call),
    }
    std::hint::black_box(&padding);
}

struct Sampler<'a> {
    subject: &'a Subject,
    workload: Workload,
    /// Per message, for each segment.
    best_ns: Vec<f64>,
}

impl Sampler<'_> {
    /// Builds the benchmark, and returns a function that takes a few samples. The first ones refill
    /// the caches.
    fn prepare(&mut self, schedule: &Schedule) -> Option<impl FnMut() + use<'_>> {
        let (workload, best_ns) = (self.workload, &mut self.best_ns);
        let (mut benchmark, burst_len) =
            (self.subject.build_benchmark(workload)?, workload.burst_len());
        let (segment_count, burst_count, sample_count) = if workload.pattern == Pattern::Random {
            (SEGMENT_COUNT, RANDOM_PACKET_COUNT / burst_len / SEGMENT_COUNT, 2 * SEGMENT_COUNT)
        } else if workload.size * workload.batch_len > 1 << 22 {
            (1, 1, 1)
        } else {
            let burst_duration = benchmark.time_bursts(1).min(benchmark.time_bursts(1));
            let burst_count = schedule.min_sample_duration.div_duration_f64(burst_duration);
            (1, burst_count.min(1e4) as usize + 1, 3)
        };
        best_ns.resize(segment_count, f64::INFINITY);
        Some(move || {
            for segment in (0..segment_count).cycle().take(sample_count) {
                let ns = benchmark.time_bursts(burst_count).as_secs_f64() * 1e9;
                best_ns[segment] = best_ns[segment].min(ns / (burst_count * burst_len) as f64);
            }
        })
    }
}
