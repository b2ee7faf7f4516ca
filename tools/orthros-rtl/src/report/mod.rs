//! The `report` command: Markdown tables of cost, and a chart of the pipeline choices.

mod chart;
mod synthesis;

use crate::circuit::{FLIP_FLOP_AREA, Metrics, Module, Netlist};
use crate::designs::{orthros, prince};
use crate::pipeline::Pipeline;
use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets::ASCII_MARKDOWN};
use std::{fs, io::Write, path::PathBuf};
use synthesis::{SynthesisOptions, Synthesizer};

#[derive(clap::Args)]
pub(crate) struct ReportOptions {
    /// Where to write the chart of latency against area, as SVG
    #[arg(long, value_name = "FILE", default_value = "orthros-pipelines.svg")]
    chart: PathBuf,
    #[command(flatten)]
    synthesis: SynthesisOptions,
}

struct PipelineCost {
    pipeline: Pipeline,
    metrics: Metrics,
}

impl PipelineCost {
    fn new(pipeline: Pipeline) -> Self {
        Self { metrics: Netlist::new(&orthros::build_top(&pipeline)).compute_metrics(), pipeline }
    }

    /// From input to result, if every stage gets the clock period of the deepest.
    fn latency(&self) -> f64 {
        self.metrics.depth * (self.pipeline.register_count() + 1) as f64
    }
}

/// Compares the Orthros circuit that has `pipeline` with PRINCE, and with the other pipelines.
pub(crate) fn write_report(
    pipeline: &Pipeline,
    options: &ReportOptions,
    output: &mut impl Write,
) -> Result<()> {
    let synthesizer = Synthesizer::find(&options.synthesis)?;
    let (orthros, prince) = (orthros::build_top(pipeline), prince::build_top());
    let choices = list_pipeline_choices(pipeline.round_count());

    let path = &options.chart;
    let svg = chart::draw_chart(&choices, &Netlist::new(&prince).compute_metrics())?;
    fs::write(path, svg).with_context(|| format!("cannot write the chart {path:?}"))?;

    let designs = [("Orthros", &*orthros), ("PRINCE", &*prince)];
    writeln!(output, "Orthros. {pipeline}\n")?;
    writeln!(output, "In the paper's metric, with {FLIP_FLOP_AREA} GE for a flip-flop:\n")?;
    let sbox = orthros::build_sbox();
    writeln!(
        output,
        "{}\n",
        tabulate_metrics(&[designs[0], designs[1], ("Orthros S-box", &sbox)])
    )?;
    writeln!(output, "Pipeline choices, charted in {}:\n", path.display())?;
    writeln!(output, "{}", tabulate_pipelines(&choices))?;
    if let Some(synthesizer) = synthesizer {
        writeln!(output, "\nMapped by Yosys to {}:\n", synthesizer.liberty_path().display())?;
        writeln!(output, "{}", tabulate_mappings(&synthesizer, &designs)?)?;
    }
    Ok(())
}

/// Returns the best pipeline of each register count, unless it is as deep as one with fewer.
fn list_pipeline_choices(round_count: usize) -> Vec<PipelineCost> {
    let pipelines =
        (0..round_count).map(|register_count| Pipeline::balanced(round_count, register_count));
    let mut choices: Vec<_> = pipelines.map(PipelineCost::new).collect();
    choices.dedup_by_key(|choice| choice.metrics.depth);
    choices
}

fn tabulate_metrics(modules: &[(&str, &Module)]) -> Table {
    let mut table = create_table(["Circuit", "Depth", "Area, GE", "Gates", "Flip-flops"]);
    for (name, module) in modules {
        let Metrics { depth, area, gate_count, flip_flop_count } =
            Netlist::new(module).compute_metrics();
        table.add_row([
            name.to_string(),
            depth.to_string(),
            area.to_string(),
            gate_count.to_string(),
            flip_flop_count.to_string(),
        ]);
    }
    table
}

fn tabulate_pipelines(choices: &[PipelineCost]) -> Table {
    let mut table =
        create_table(["Registers after rounds", "Cycles", "Depth", "Latency", "Area, GE"]);
    for choice in choices {
        table.add_row([
            choice.pipeline.format_register_rounds(),
            choice.pipeline.register_count().to_string(),
            choice.metrics.depth.to_string(),
            choice.latency().to_string(),
            choice.metrics.area.to_string(),
        ]);
    }
    table
}

fn tabulate_mappings(synthesizer: &Synthesizer, modules: &[(&str, &Module)]) -> Result<Table> {
    let mut table = create_table(["Circuit", "Delay, ns", "Area, GE"]);
    for (name, module) in modules {
        let mapping =
            synthesizer.map_module(module).with_context(|| format!("cannot map {name}"))?;
        table.add_row([
            name.to_string(),
            format!("{:.3}", mapping.delay_ns),
            format!("{:.0}", mapping.area),
        ]);
    }
    Ok(table)
}

fn create_table<const N: usize>(header: [&str; N]) -> Table {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(header);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
