//! Checks the known answers on this CPU, then times each workload against its baselines.

mod charts;
mod compare;
mod table;

use anyhow::{Context, Error, Result, ensure};
use clap::{Parser, builder::RangedU64ValueParser};
use conformance::VectorFile;
use indicatif::{ProgressBar, ProgressFinish};
use serde::{Deserialize, Serialize};
use speed::{Case, OURS, Row, Schedule, Selection, Workload};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{collections::HashSet, fs, time::Duration};

/// Checks the known answers on this CPU, then times the headline rows, or those that match FILTER.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    selection: Selection,

    /// Show every row, not only the headline rows
    #[arg(long)]
    all: bool,

    /// Message sizes in bytes, up to 1 MiB, in place of the default ones; for traffic, the longest
    #[arg(long, value_delimiter = ',', value_name = "N,N,…",
          value_parser = RangedU64ValueParser::<usize>::new().range(..=1 << 20))]
    sizes: Vec<usize>,

    /// Print JSON, with every row and the time of every baseline
    #[arg(long)]
    json: bool,

    /// How long to measure the rows; the charts take a third more [default: one per row, 3 to 75]
    #[arg(long, value_name = "N")]
    seconds: Option<u16>,

    /// The directory for the charts, which are drawn when no workload or size is chosen
    #[arg(long, value_name = "DIRECTORY", default_value = "target/charts")]
    charts: PathBuf,

    /// Also write the run to this file, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Show a saved run instead of measuring
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sizes", "seconds", "charts"])]
    load: Option<PathBuf>,

    /// Show each row's speedup over a saved run, relative to the baselines
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Report {
    cpu: String,
    backend: String,
    known_answers: usize,
    rows: Vec<Row>,
}

/// The rows of the default report: names, and their sizes.
const HEADLINE: &[(&str, &[usize])] = &[
    ("Areion256Opp encrypt random", &[200, 1500]),
    ("Areion256Opp decrypt random", &[200, 1500]),
    ("Areion256Opp encrypt_many random", &[200, 1500]),
    ("Areion256Opp decrypt_many random", &[200, 1500]),
    ("Areion512Md digest_many random", &[200]),
    ("LeMac mac random", &[200]),
    ("LeMac mac_many random", &[200, 1500]),
    ("AsconAead128 decrypt_many random", &[200]),
    ("Areion256Opp encrypt", &[64, 16384]),
    ("AsconAead128 encrypt", &[64]),
    ("OrthrosGcm encrypt", &[1500]),
    ("LeMac mac", &[32768]),
    ("Areion512Md digest", &[16, 16384]),
    ("Areion512Md digest_many ×32", &[1024]),
    ("SimpiraWide encrypt_sectors ×1", &[4096]),
    ("SimpiraWide encrypt_sectors ×32", &[4096]),
    ("Areion512Dm hash latency", &[64]),
    ("Simpira512Dm hash latency", &[64]),
    ("Areion256Opp encrypt latency", &[64]),
];

impl Options {
    fn is_unfiltered(&self) -> bool {
        self.selection.filter.is_empty() && self.sizes.is_empty()
    }

    fn is_headline_only(&self) -> bool {
        self.is_unfiltered() && !self.all && !self.json
    }
}

fn is_headline(name: &str, size: usize) -> bool {
    HEADLINE.iter().any(|&(headline, sizes)| headline == name && sizes.contains(&size))
}

fn main() -> Result<()> {
    let options = Options::parse();
    options.selection.run_with_backend(|| run(&options))
}

fn run(options: &Options) -> Result<()> {
    let earlier = options.compare.as_deref().map(load_report).transpose()?;
    let mut report =
        options.load.as_deref().map_or_else(|| measure_report(options), load_report)?;
    if let Some(path) = &options.save {
        let result = fs::write(path, serde_json::to_string_pretty(&report)?);
        result.with_context(|| format!("cannot write {}", path.display()))?;
    }
    report.rows = options.selection.filter_items(report.rows, |row| row.workload.clone())?;
    if options.is_headline_only() {
        report.rows.retain(|row| is_headline(&row.workload, row.size));
        report.rows.iter_mut().for_each(|row| row.baselines.retain(|time| time.kind != OURS));
    }
    let summary = earlier.map(|earlier| compare::set_speedups(&mut report.rows, &earlier.rows));
    let summary = summary.transpose()?.unwrap_or_default();

    let (Report { cpu, backend, known_answers, rows }, mut stdout) = (&report, io::stdout());
    if options.json {
        return Ok(writeln!(stdout, "{}", serde_json::to_string_pretty(&report)?)?);
    }
    writeln!(stdout, "{cpu}, backend {backend}. All {known_answers} known answers are right.\n")?;
    Ok(writeln!(stdout, "{}{summary}", table::render_tables(rows))?)
}

fn load_report(path: &Path) -> Result<Report> {
    let parse = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    parse().with_context(|| format!("cannot read the saved run {}", path.display()))
}

fn measure_report(options: &Options) -> Result<Report> {
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build, so the times mean little. Add --release.");
    }
    let cases = speed::build_cases();
    let pairs = list_rows(&cases, &options.sizes, options.is_headline_only());
    let pairs = options.selection.filter_items(pairs, |&(case, load)| case.row_name(load))?;
    let known_answers =
        VectorFile::all().map(VectorFile::run).sum::<Result<_, _>>().map_err(Error::msg)?;

    let seconds = options.seconds.map_or((pairs.len() as u64).clamp(3, 75), u64::from);
    let rows = measure_rows(&pairs, Duration::from_secs(seconds));
    let (cpu, backend) = (speed::get_cpu_name(), crypto_lanes::backend().to_owned());
    if options.is_unfiltered() {
        // The charts' many points would otherwise take most of the rows' samples.
        let duration = Duration::from_secs(seconds) / 3;
        let chart_rows = measure_rows(&charts::list_points(&cases), duration);
        charts::draw_charts(&chart_rows, &options.charts, &format!("{cpu}, backend {backend}"))
            .with_context(|| format!("cannot draw charts in {}", options.charts.display()))?;
        eprintln!("The charts are in {}.", options.charts.display());
    }
    ensure!(!rows.is_empty(), "no selected workload accepts the sizes {:?}", options.sizes);
    Ok(Report { cpu, backend, known_answers, rows })
}

fn measure_rows(pairs: &[(&Case, Workload)], duration: Duration) -> Vec<Row> {
    let duration_per_row = duration / pairs.len().max(1) as u32;
    let progress = ProgressBar::new(duration.as_secs()).with_finish(ProgressFinish::AndClear);
    let min_sample_duration = Duration::from_micros(30);
    let schedule = Schedule { duration_per_row, min_sample_duration, layout_count: 6, progress };
    speed::measure_interleaved(pairs, &schedule).into_iter().flatten().collect()
}

/// The rows of `cases`, at `sizes` if there are any.
fn list_rows<'a>(cases: &'a [Case], sizes: &[usize], headline: bool) -> Vec<(&'a Case, Workload)> {
    let mut pairs = Vec::new();
    for case in cases {
        let mut seen = HashSet::new();
        for &workload in &case.workloads {
            let sizes = if sizes.is_empty() { &[workload.size] } else { sizes };
            let resized = sizes.iter().map(|&size| (case, Workload { size, ..workload }));
            pairs.extend(resized.filter(|&(_, workload)| seen.insert(workload)));
        }
    }
    pairs.retain(|&(case, load)| !headline || is_headline(&case.row_name(load), load.size));
    pairs
}

#[test]
fn every_headline_row_exists() {
    let expected_count: usize = HEADLINE.iter().map(|(_, sizes)| sizes.len()).sum();
    assert_eq!(list_rows(&speed::build_cases(), &[], true).len(), expected_count);
}
