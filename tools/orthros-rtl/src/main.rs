//! Orthros as a circuit. The manual is `docs/orthros-rtl.md`.

mod circuit;
mod designs;
mod generate;
mod pipeline;
mod reference;
mod report;
mod vectors;

use anyhow::{Context, Result};
use clap::{Args, Parser, builder::RangedU64ValueParser};
use designs::Design;
use orthros::hazmat::ROUNDS;
use pipeline::Pipeline;
use std::{io, path::PathBuf, process::ExitCode};

/// Orthros as an unrolled circuit in Verilog-2005, without side-channel protection
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Write orthros.v and its self-checking testbench, orthros_tb.v
    Generate {
        /// Created if it does not exist
        #[arg(long, value_name = "DIR")]
        output_directory: PathBuf,
        #[command(flatten)]
        pipeline: PipelineOptions,
        /// Write prince.v and prince_tb.v instead: the paper's baseline
        #[arg(long, conflicts_with_all = ["round_count", "registers_after"])]
        prince: bool,
    },
    /// Print seeded test vectors for $readmemh: key, block and result on each line
    Vectors {
        #[command(flatten)]
        options: vectors::VectorOptions,
        #[command(flatten)]
        rounds: RoundOptions,
    },
    /// Print the depth and area of Orthros and PRINCE, and chart the pipeline choices
    Report {
        #[command(flatten)]
        pipeline: PipelineOptions,
        #[command(flatten)]
        options: report::ReportOptions,
    },
}

#[derive(Args)]
struct RoundOptions {
    /// Stop after this many rounds, and XOR the branches. Fewer than 12 are not secure
    #[arg(long = "rounds", value_name = "COUNT", default_value_t = ROUNDS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=ROUNDS as u64))]
    round_count: usize,
}

#[derive(Args)]
struct PipelineOptions {
    #[command(flatten)]
    rounds: RoundOptions,
    /// Add a pipeline register after each of these rounds: a list such as "4,8", or "all"
    #[arg(long, value_name = "ROUNDS", default_value = "none")]
    #[arg(num_args = 1.., allow_negative_numbers = true)]
    registers_after: Vec<String>,
}

impl PipelineOptions {
    fn parse_pipeline(&self) -> Result<Pipeline> {
        let list = self.registers_after.join(" ");
        Pipeline::parse(self.rounds.round_count, &list)
            .with_context(|| format!("invalid --registers-after '{list}'"))
    }
}

fn run_command(command: Command) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match command {
        Command::Generate { output_directory, pipeline, prince } => {
            let design = if prince {
                Design::prince()
            } else {
                Design::orthros(&pipeline.parse_pipeline()?)
            };
            generate::write_files(&design, &output_directory, &mut stdout)
        }
        Command::Vectors { options, rounds } => {
            Ok(vectors::write_vectors(&options, rounds.round_count, stdout)?)
        }
        Command::Report { pipeline, options } => {
            report::write_report(&pipeline.parse_pipeline()?, &options, &mut stdout)
        }
    }
}

fn main() -> ExitCode {
    let is_broken_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run_command(Command::parse()) {
        Err(error) if !error.downcast_ref().is_some_and(is_broken_pipe) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
