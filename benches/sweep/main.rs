//! Times every public operation over a whole range of sizes, and ranks the gaps.

mod gaps;

use anyhow::Result;
use clap::Parser;
use gaps::{Gaps, Point};
use indicatif::ProgressBar;
use serde::Serialize;
use speed::{Axis, Case, OURS, Pattern, Row, Schedule, Selection, Workload};
use std::io::{self, Write};
use std::time::Duration;

/// Times every public operation over a whole range of sizes, and ranks the gaps.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    selection: Selection,

    /// Leave out messages of more bytes than this
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    longest: usize,

    /// Print JSON, with every point
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Series {
    name: String,
    gaps: Gaps,
    points: Vec<Point>,
}

const LEGEND: &str = "Ratio: the baseline's time divided by ours or, with no baseline, our share of peak AES throughput.
Non-monotonic: the most that a size costs, as a multiple of the cost of a larger one.
Growth: the time per byte of the longest message, divided by that of a message which fits the cache.";

fn main() -> Result<()> {
    let options = Options::parse();
    options.selection.run_with_backend(|| run(&options))
}

fn run(options: &Options) -> Result<()> {
    let (cases, mut sweeps, mut series) = (speed::build_cases(), Vec::new(), Vec::new());
    for case in &cases {
        for &(axis, base @ Workload { size, batch_len, key_count, .. }) in &case.sweeps {
            let suffix = match axis {
                Axis::Length => String::new(),
                Axis::Width => format!(" ×{batch_len}, by width"),
                _ if base.pattern == Pattern::Mixed => ", by count, mixed".to_owned(),
                _ if key_count > 1 => format!(", by count, {size} bytes, {key_count} keys"),
                _ => format!(", by count, {size} bytes"),
            };
            sweeps.push((case.name() + &suffix, case, axis, base));
        }
    }
    let sweeps = options.selection.filter_items(sweeps, |(name, ..)| name.clone())?;
    let progress = ProgressBar::new(sweeps.len() as u64);
    for (name, case, axis, base) in progress.wrap_iter(sweeps.into_iter()) {
        let points = measure_points(case.clone(), axis, base, options.longest);
        series.extend(Gaps::find(axis, &points).map(|gaps| Series { name, gaps, points }));
    }
    progress.finish_and_clear();
    series.sort_by(|a, b| a.gaps.lowest_ratio.value.total_cmp(&b.gaps.lowest_ratio.value));

    if options.json {
        return Ok(serde_json::to_writer(io::stdout(), &series)?);
    }
    let header = ["Series", "Baseline", "Lowest ratio", "Median ratio", "Non-monotonic", "Growth"];
    let rows = series.into_iter().map(|Series { name, gaps, .. }| {
        let excess = gaps.non_monotonic.map_or(String::new(), |excess| excess.to_string());
        let growth = gaps.growth.map_or(String::new(), |growth| format!("{growth:.2}"));
        let median = format!("{:.2}", gaps.median_ratio);
        [name, gaps.baseline, gaps.lowest_ratio.to_string(), median, excess, growth]
    });
    let (cpu, backend) = (speed::get_cpu_name(), crypto_lanes::backend());
    let table = speed::format_markdown_table(header, &[0, 1], rows);
    Ok(writeln!(io::stdout(), "{cpu}, backend {backend}.\n\n{table}\n\n{LEGEND}")?)
}

/// In ascending order.
fn list_workloads(axis: Axis, base: Workload, max_len: usize) -> Vec<Workload> {
    // Each is odd, and about 1.4 or 4 times the previous one.
    let lens = std::iter::successors(Some(333), |len| Some((len * 7 / 5) | 1)).take(13);
    let lens = lens.chain([15, 17, 19, 21, 23, 26].map(|power| (1 << power) - 9));
    let factors: Vec<_> = match axis {
        Axis::Count => return (1..=100).map(|batch_len| Workload { batch_len, ..base }).collect(),
        Axis::Length => {
            (0..=300).chain(lens.map(|len| len / base.size).filter(|&n| n > 300)).collect()
        }
        Axis::Width => {
            (1..=20).chain([23, 31, 32, 33, 67, 255, 256, 257, 1021, 4099, 65535]).collect()
        }
    };
    let workloads = factors.iter().map(|factor| Workload { size: factor * base.size, ..base });
    workloads.filter(|workload| workload.size <= max_len).collect()
}

fn measure_points(mut case: Case, axis: Axis, base: Workload, max_len: usize) -> Vec<Point> {
    // A call is compared with our simpler call if it has one, or else with its first kind of
    // baseline. Simpira's widths are compared with peak AES throughput.
    let kinds = || case.baselines.iter().map(|baseline| baseline.kind);
    let kind = kinds().find(|&kind| kind == OURS).or(kinds().next());
    case.baselines.retain(|baseline| Some(baseline.kind) == kind && axis != Axis::Width);

    let pairs = Vec::from_iter(list_workloads(axis, base, max_len).into_iter().map(|w| (&case, w)));
    let [duration_per_row, min_sample_duration] = [400, 4].map(Duration::from_micros);
    let progress = ProgressBar::hidden();
    let schedule = Schedule { duration_per_row, min_sample_duration, layout_count: 3, progress };
    let rows = speed::measure_interleaved(&pairs, &schedule).into_iter();
    let points = rows.zip(&pairs).filter_map(|(row, &(_, Workload { size, batch_len, .. }))| {
        let Row { ns, baselines, fraction_of_peak, .. } = row?;
        let (baseline, ratio) = match baselines.into_iter().min_by(|a, b| a.ns.total_cmp(&b.ns)) {
            Some(baseline) => (baseline.name, baseline.ratio),
            None => ("peak AES throughput".to_owned(), fraction_of_peak?),
        };
        let size = if axis == Axis::Count { batch_len } else { size };
        Some(Point { size, ns: ns * batch_len as f64, baseline, ratio })
    });
    points.collect()
}
