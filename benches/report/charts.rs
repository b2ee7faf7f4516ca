//! Time against message size, as SVG with a white background, which is legible on any page.

use anyhow::Result;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::{coord::Shift, element::DashedPathElement, prelude::*};
use speed::{BATCH_LEN, Case, OURS, Row, Workload};
use std::{collections::BTreeMap, fs, path::Path};

const AEADS: &[&str] = &["Areion256Opp", "Simpira256Opp", "AsconAead128"];
/// The file stem, title, single call and algorithms of each chart. The batch call adds `_many`.
const CHARTS: [(&str, &str, &str, &[&str]); 4] = [
    ("traffic", "Encrypting traffic", "encrypt", AEADS),
    ("aeads", "Encryption", "encrypt", AEADS),
    ("hashes", "Hashes", "digest", &["Areion512Md", "Simpira512Md", "AsconHash256"]),
    ("macs", "MACs", "mac", &["LeMac", "PetitMac"]),
];
/// Mostly from Okabe and Ito's palette, which colour-blind readers can tell apart.
const OUR_COLORS: [u32; 3] = [0xd55e00, 0x0072b2, 0x009e73];
const BASELINE_COLORS: [u32; 6] = [0x000000, 0xcc79a7, 0x8c8c8c, 0xe69f00, 0x56b4e9, 0x5a328c];
const FONT: &str = "sans-serif";

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
/// For each line, by whether it is a baseline and by name: nanoseconds by size, in each panel.
type Lines<'a> = BTreeMap<(bool, &'a str), [BTreeMap<usize, f64>; 2]>;

/// Our points, with the single calls of each chart before its batches.
pub(crate) fn list_points(cases: &[Case]) -> Vec<(&Case, Workload)> {
    let mut points = Vec::new();
    for (stem, _, call, algorithms) in CHARTS {
        for (suffix, batch_len) in [("", 1), ("_many", BATCH_LEN)] {
            let workloads = match stem {
                "traffic" => [50, 100, 200, 400, 800, 1500].map(Workload::random).to_vec(),
                _ => (4..=14).map(|power| Workload::fixed(1 << power, batch_len)).collect(),
            };
            let is_charted = |case: &&Case| {
                algorithms.contains(&case.algorithm) && case.operation == format!("{call}{suffix}")
            };
            for case in cases.iter().filter(is_charted) {
                points.extend(workloads.iter().map(|&workload| (case, workload)));
            }
        }
    }
    points
}

/// `rows` are the results of [`list_points`].
pub(crate) fn draw_charts(rows: &[Row], directory: &Path, machine: &str) -> Result<()> {
    fs::create_dir_all(directory)?;
    for (stem, title, call, _) in CHARTS {
        let (is_traffic, mut lines) = (stem == "traffic", Lines::new());
        for row in rows.iter().filter(|row| row.workload.ends_with("random") == is_traffic) {
            let Some((algorithm, suffix)) = row.workload.split_once(&format!(" {call}")) else {
                continue;
            };
            let baselines = row.baselines.iter().filter(|baseline| baseline.kind != OURS);
            let baselines = baselines.map(|baseline| ((true, baseline.algorithm()), baseline.ns));
            for (line, ns) in baselines.chain([((false, algorithm), row.ns)]) {
                let panel = usize::from(suffix.starts_with('_'));
                let best_ns = lines.entry(line).or_default()[panel].entry(row.size).or_insert(ns);
                *best_ns = best_ns.min(ns);
            }
        }
        let path = directory.join(stem).with_extension("svg");
        let page = SVGBackend::new(&path, (900, 490)).into_drawing_area();
        page.fill(&WHITE)?;
        let (plots, footer) = page.split_vertically(400);
        let (left, right) = plots.split_horizontally(450);
        draw_panel(&left, &format!("{title}, one at a time"), is_traffic, &lines, 0)?;
        draw_panel(&right, &format!("{title}, in batches of {BATCH_LEN}"), is_traffic, &lines, 1)?;

        let font = |size, anchor| TextStyle::from((FONT, size)).pos(Pos::new(anchor, VPos::Center));
        for ((&(is_baseline, name), style), i) in lines.keys().zip(list_styles(&lines)).zip(0..) {
            let (x, y) = (40 + 210 * (i % 4), 14 + 24 * (i / 4));
            let dash_len = if is_baseline { 7 } else { 29 };
            footer.draw(&DashedPathElement::new([(x, y), (x + 29, y)], dash_len, 4, style))?;
            footer.draw_text(name, &font(17, HPos::Left), (x + 35, y))?;
        }
        let note = format!("Lower is better. Solid lines are ours. {machine}.");
        footer.draw_text(&note, &font(15, HPos::Center), (450, 70))?;
        page.present()?;
    }
    Ok(())
}

fn list_styles(lines: &Lines) -> impl Iterator<Item = ShapeStyle> {
    let our_count = lines.keys().filter(|(is_baseline, _)| !is_baseline).count();
    let style = |rgb: u32, width| {
        RGBColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8).stroke_width(width)
    };
    let ours = OUR_COLORS.map(|rgb| style(rgb, 3)).into_iter().take(our_count);
    ours.chain(BASELINE_COLORS.map(|rgb| style(rgb, 2)))
}

fn draw_panel(
    area: &Area,
    title: &str,
    is_traffic: bool,
    lines: &Lines,
    side: usize,
) -> Result<()> {
    let times = || lines.values().flatten().flat_map(BTreeMap::values).copied();
    let ns_range = times().fold(f64::MAX, f64::min) / 1.3..times().fold(0.0, f64::max) * 1.3;
    let ns_ticks = (0..7).flat_map(|power| [1.0, 3.0].map(|ns| ns * 10f64.powi(power)));
    let ns_ticks = ns_ticks.filter(|ns| ns_range.contains(ns)).collect();
    let (x_title, sizes) = match is_traffic {
        true => ("Random lengths, from 20 bytes to", [50.0, 100.0, 200.0, 400.0, 800.0, 1500.0]),
        false => ("Bytes per message", [16.0, 64.0, 256.0, 1024.0, 4096.0, 16384.0]),
    };
    let x_axis = (sizes[0]..sizes[5]).log_scale().with_key_points(sizes.to_vec());
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, (FONT, 22)).margin(12).margin_right(26);
    builder.x_label_area_size(44).y_label_area_size(72);
    let mut plot =
        builder.build_cartesian_2d(x_axis, ns_range.log_scale().with_key_points(ns_ticks))?;
    let format_ns =
        |&ns: &f64| if ns < 1e3 { format!("{ns} ns") } else { format!("{} µs", ns / 1e3) };
    let mut mesh = plot.configure_mesh();
    mesh.label_style((FONT, 16)).x_desc(x_title).y_desc("Time per message");
    mesh.x_label_formatter(&f64::to_string).y_label_formatter(&format_ns);
    mesh.light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.12)).draw()?;
    for ((&(is_baseline, _), panels), style) in lines.iter().zip(list_styles(lines)) {
        let points = panels[side].iter().map(|(&size, &ns)| (size as f64, ns));
        match is_baseline {
            true => plot.draw_series(DashedLineSeries::new(points, 7, 4, style))?,
            false => plot.draw_series(LineSeries::new(points, style))?,
        };
    }
    Ok(())
}
