//! The speedup of one run over another, with changes in the machine's speed divided out.

use anyhow::{Result, ensure};
use speed::{OURS, Row};

/// Sets `speedup` in each row that `earlier_rows` has too, and returns a summary.
pub(crate) fn set_speedups(rows: &mut [Row], earlier_rows: &[Row]) -> Result<String> {
    for row in &mut *rows {
        let is_same = |earlier: &&Row| earlier.workload == row.workload && earlier.size == row.size;
        row.speedup =
            earlier_rows.iter().find(is_same).map(|earlier| compute_speedup(row, earlier));
    }
    let speedups: Vec<_> = rows.iter().filter_map(|row| row.speedup).collect();
    ensure!(!speedups.is_empty(), "the saved run has none of the selected rows");
    Ok(format!(
        "\nSpeedup: over the saved run. Of {} rows, {} gained and {} lost over 5%; the geometric mean is {:.2}.",
        speedups.len(),
        speedups.iter().filter(|&&speedup| speedup > 1.05).count(),
        speedups.iter().filter(|&&speedup| speedup < 0.95).count(),
        geometric_mean(&speedups),
    ))
}

/// The median change in the ratios to the third-party baselines of both runs, or with none, in cycles.
fn compute_speedup(row: &Row, earlier: &Row) -> f64 {
    let baselines = row.baselines.iter().filter(|baseline| baseline.kind != OURS);
    let mut changes = Vec::from_iter(baselines.filter_map(|baseline| {
        let before = earlier.baselines.iter().find(|other| other.name == baseline.name)?;
        Some(baseline.ratio / before.ratio)
    }));
    changes.sort_by(f64::total_cmp);
    match changes.len() {
        0 => earlier.cycles / row.cycles,
        len => geometric_mean(&changes[(len - 1) / 2..=len / 2]),
    }
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[test]
fn speedup_is_relative_to_third_party_baselines_or_else_cycles() {
    let make_row = |kind, ns: f64, baseline_ns: f64, cycles: f64| -> Row {
        let baseline = serde_json::json!({"name": "", "kind": kind, "ns": baseline_ns, "ratio": baseline_ns / ns});
        let row = serde_json::json!({
            "workload": "", "size": 0, "section": "Keys", "ns": ns, "cycles": cycles, "baselines": [baseline]
        });
        serde_json::from_value(row).unwrap()
    };
    // The later machine is half as fast, and our time is unchanged.
    let speedup = |kind| {
        compute_speedup(&make_row(kind, 10.0, 40.0, 10.0), &make_row(kind, 10.0, 20.0, 30.0))
    };
    assert!((speedup("GCM") - 2.0).abs() < 1e-9);
    assert_eq!(speedup(OURS), 3.0);
}
