//! The commands that need no solver: `describe`, `hash`, `emit` and `bench`.

use crate::arguments::load_candidate;
use anyhow::{Context, Result};
use hex::FromHex;
use sbox_bounds::bench::{MESSAGE_LEN, measure_candidates};
use serde_json::json;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

const CANDIDATE_HELP: &str =
    "lemac, lemac-0, petitmac, w7, w6, w4, a candidate's text, or a file with one";
const DEFAULT_TARGET_DIRECTORY: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/candidates");

#[derive(clap::Args)]
pub(crate) struct DescribeArguments {
    #[arg(help = CANDIDATE_HELP)]
    candidate: String,
    /// Print a JSON object.
    #[arg(long)]
    json: bool,
}

pub(crate) fn print_description(arguments: &DescribeArguments) -> Result<()> {
    let candidate = load_candidate(&arguments.candidate)?;
    let fields = [
        ("candidate", json!(candidate.to_string())),
        ("state_words", json!(candidate.state_len())),
        ("memory_words", json!(candidate.memory_len())),
        ("message_words", json!(candidate.block_len())),
        ("aes_words", json!(candidate.aes_count())),
        ("rate", json!(candidate.rate())),
        ("xor_count", json!(candidate.xor_count())),
        ("diffusion_time", json!(candidate.diffusion_time())),
    ];
    let mut stdout = io::stdout();
    if arguments.json {
        return Ok(writeln!(stdout, "{}", serde_json::Value::from_iter(fields))?);
    }
    for (key, value) in fields {
        let text = match value {
            serde_json::Value::Null => "infinite".into(),
            serde_json::Value::String(text) => text,
            number => number.to_string(),
        };
        writeln!(stdout, "{:16}{text}", key.replace('_', " "))?;
    }
    Ok(())
}

#[derive(clap::Args)]
pub(crate) struct HashArguments {
    #[arg(help = CANDIDATE_HELP)]
    candidate: String,
    /// The message, or - for standard input.
    #[arg(default_value = "-")]
    file: PathBuf,
    /// 32 hexadecimal digits. Other users can see a command line, so never pass a real key.
    #[arg(long, value_name = "HEX", value_parser = parse_key, default_value = "00000000000000000000000000000000")]
    key: [u8; 16],
}

fn parse_key(argument: &str) -> Result<[u8; 16]> {
    FromHex::from_hex(argument.trim()).context("expected 32 hexadecimal digits")
}

pub(crate) fn print_hash(arguments: &HashArguments) -> Result<()> {
    let HashArguments { candidate, file, key } = arguments;
    let candidate = load_candidate(candidate)?;
    let result = if file.as_os_str() == "-" {
        candidate.hash(key, io::stdin())
    } else {
        File::open(file).and_then(|file| candidate.hash(key, file))
    };
    let hash = result.with_context(|| format!("cannot read {file:?}"))?;
    Ok(writeln!(io::stdout(), "{}", hex::encode(hash))?)
}

#[derive(clap::Args)]
pub(crate) struct EmitArguments {
    #[arg(help = CANDIDATE_HELP)]
    candidate: String,
}

pub(crate) fn print_rust(arguments: &EmitArguments) -> Result<()> {
    Ok(write!(io::stdout(), "{}", load_candidate(&arguments.candidate)?.emit_rust())?)
}

#[derive(clap::Args)]
pub(crate) struct BenchArguments {
    #[arg(help = CANDIDATE_HELP, required = true, num_args = 1..=256)]
    candidates: Vec<String>,
    /// Cargo's build directory [default: target/candidates in the repository].
    #[arg(long, value_name = "DIRECTORY", default_value = DEFAULT_TARGET_DIRECTORY, hide_default_value = true)]
    target_directory: PathBuf,
    /// Print one JSON object per candidate.
    #[arg(long)]
    json: bool,
}

pub(crate) fn print_speeds(arguments: &BenchArguments) -> Result<()> {
    let names = &arguments.candidates;
    let candidates = names.iter().map(|name| load_candidate(name)).collect::<Result<Vec<_>>>()?;
    let speeds = measure_candidates(&candidates, &arguments.target_directory)?;
    let mut stdout = io::stdout();
    let format_row = |speed: f64, name| {
        format!("{:7.2} GB/s {:6.2}x  {name}", speed / 1e9, speed / speeds.lemac)
    };
    if !arguments.json {
        writeln!(
            stdout,
            "{MESSAGE_LEN} bytes on {}; all outputs match the interpreter",
            speeds.backend
        )?;
        writeln!(stdout, "{}", format_row(speeds.lemac, "the lemac crate"))?;
    }
    for ((name, candidate), &speed) in names.iter().zip(&candidates).zip(&speeds.candidates) {
        let object = json!({
            "candidate": candidate.to_string(),
            "backend": speeds.backend,
            "bytes_per_second": speed,
            "relative_to_lemac": speed / speeds.lemac,
        });
        writeln!(
            stdout,
            "{}",
            if arguments.json { object.to_string() } else { format_row(speed, name) }
        )?;
    }
    Ok(())
}
