//! The report as Markdown tables, one per section.

use speed::{BaselineTime, MIN_RANDOM_LEN, Row, Section, format_markdown_table};
use std::collections::BTreeMap;

const LEGEND: &str =
    "Time: per message. Peak: our AES rounds a second, as a share of what this CPU can do.
Speed: the time of the fastest baseline of each kind, divided by ours; below 1×, we lose.";

pub(crate) fn render_tables(rows: &[Row]) -> String {
    let has_speedups = rows.iter().any(|row| row.speedup.is_some());
    let mut sections = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        sections.entry(row.section).or_default().push(format_cells(row, has_speedups));
    }
    let last_column = if has_speedups { "Speedup" } else { "Peak" };
    let header = ["Workload", "Bytes", "Time", "Cycles/B", last_column, "Speed"];
    let tables = sections.into_iter().map(|(section, cells)| {
        let table = format_markdown_table(header, &[0, 5], cells);
        format!("### {}\n\n{table}\n\n", get_title(section))
    });
    tables.chain([LEGEND.to_owned()]).collect()
}

fn get_title(section: Section) -> &'static str {
    match section {
        Section::Traffic => "Traffic: random lengths and 256 keys",
        Section::Encryption => "Encrypting messages of one length",
        Section::Authentication => "Authenticating messages of one length",
        Section::Hashing => "Hashing messages of one length",
        Section::Sectors => "Encrypting sectors",
        Section::Latency => "Latency: each call waits for the previous output",
        Section::Primitives => "Permutations and block ciphers",
        Section::Keys => "Key setup",
    }
}

fn format_cells(row: &Row, has_speedups: bool) -> [String; 6] {
    let mut fastest: Vec<&BaselineTime> = Vec::new();
    for baseline in &row.baselines {
        match fastest.iter_mut().find(|other| other.kind == baseline.kind) {
            Some(other) if baseline.ns < other.ns => *other = baseline,
            Some(_) => {}
            None => fastest.push(baseline),
        }
    }
    let ratios =
        fastest.iter().map(|baseline| format!("{:.2}× {}", baseline.ratio, baseline.algorithm()));
    let speedup = row.speedup.map(|speedup| format!("{speedup:.2}×"));
    let peak = row.fraction_of_peak.map(|fraction| format!("{:.0}%", 100.0 * fraction));
    [
        row.workload.clone(),
        match row.section {
            Section::Traffic => format!("{MIN_RANDOM_LEN}–{}", row.size),
            _ => row.size.to_string(),
        },
        match row.ns {
            ..1e3 => format!("{} ns", format_three_digits(row.ns)),
            ..1e6 => format!("{} µs", format_three_digits(row.ns / 1e3)),
            _ => format!("{} ms", format_three_digits(row.ns / 1e6)),
        },
        row.cycles_per_byte.map_or(format!("{:.0} in all", row.cycles), format_three_digits),
        if has_speedups { speedup } else { peak }.unwrap_or_default(),
        Vec::from_iter(ratios).join(", "),
    ]
}

fn format_three_digits(value: f64) -> String {
    let decimal_count = [1.0, 10.0, 100.0].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimal_count$}")
}
