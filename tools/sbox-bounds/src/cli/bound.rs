//! The `bound` command.

use crate::arguments::{load_candidate, parse_timeout};
use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use sbox_bounds::{Bound, Branches, Counting, Design, End, MixModel, Model, Precision, Prover};
use sbox_bounds::{Pattern, Trail, draw_pattern};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

/// One more than the highest published claim.
const DEFAULT_HASH_CAP: usize = 27;
const MAX_CAP: usize = 1000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A candidate (lemac, lemac-0, petitmac, w7, w6, w4, a text, or a file), areion-256,
    /// areion-512, simpira-B for B words, orthros-1, orthros-2, or orthros for both branches.
    design: String,
    /// The last round count to bound.
    #[arg(long, value_name = "N")]
    rounds: usize,
    /// The first round count to bound.
    #[arg(long, value_name = "N", default_value_t = 1)]
    from: usize,
    /// For a candidate: which patterns to exclude [default: lin].
    #[arg(long, ignore_case = true)]
    model: Option<Precision>,
    /// For a candidate: what is inactive after the last round [default: open].
    #[arg(long, ignore_case = true)]
    end: Option<End>,
    /// What propagates. Candidates have differential trails only.
    #[arg(long, ignore_case = true, default_value = "differential")]
    trail: Trail,
    /// For Areion: how to count the S-boxes that two operations share [default: both ways].
    #[arg(long, ignore_case = true)]
    counting: Option<Counting>,
    /// For Orthros: the model of MixColumns [default: relations].
    #[arg(long, ignore_case = true)]
    mix: Option<MixModel>,
    /// Report "at least N" from this count on [default: 27 for a candidate, otherwise 1000].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_CAP as u64))]
    cap: Option<usize>,
    /// Stop after this time, report the bound proved so far, and exit with status 3.
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// Print one JSON object per line.
    #[arg(long)]
    json: bool,
    /// Draw the best pattern of the last round count into this new file.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print each intermediate lower bound to standard error.
    #[arg(long)]
    verbose: bool,
}

/// A line of output.
#[derive(serde::Serialize)]
struct Report {
    rounds: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    counting: Option<Counting>,
    #[serde(flatten)]
    status: Status,
}

#[derive(serde::Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Status {
    Minimum { active_sboxes: usize },
    AtLeast { active_sboxes: usize },
    Timeout { proved_so_far: usize },
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} round{}", self.rounds, if self.rounds == 1 { "" } else { "s" })?;
        match self.counting {
            Some(Counting::Shared) => write!(f, ", shared")?,
            Some(Counting::Separate) => write!(f, ", separate")?,
            None => {}
        }
        let (qualifier, count) = match self.status {
            Status::Minimum { active_sboxes } => ("", active_sboxes),
            Status::AtLeast { active_sboxes } => ("at least ", active_sboxes),
            Status::Timeout { proved_so_far } => {
                return write!(f, ": timeout; the bound proved so far is {proved_so_far}");
            }
        };
        write!(f, ": {qualifier}{count} active S-box{}", if count == 1 { "" } else { "es" })
    }
}

pub(crate) fn print_bounds(arguments: &Arguments) -> Result<()> {
    let &Arguments { from, rounds, .. } = arguments;
    let designs = list_designs(arguments)?;
    let models =
        designs.iter().map(|design| Model::new(design, rounds)).collect::<Result<Vec<_>, _>>()?;
    ensure!((1..=rounds).contains(&from), "--from is {from}, expected 1 to {rounds}");
    if let Some(path) = &arguments.svg {
        // Fail before the solver runs.
        ensure!(!path.exists(), "{path:?} already exists");
        create_temporary_beside(path)?;
    }
    let is_hash = matches!(designs[0], Design::Hash(..));
    let cap = arguments.cap.unwrap_or(if is_hash { DEFAULT_HASH_CAP } else { MAX_CAP });
    let deadline = arguments.timeout.map(|timeout| Instant::now() + timeout);
    let mut provers: Vec<_> =
        models.iter().map(|model| Prover::new(model, cap, deadline)).collect();

    let mut drawn = None;
    for round_count in from..=rounds {
        for (index, prover) in provers.iter_mut().enumerate() {
            let (report, pattern) = print_bound(arguments, &designs[index], prover, round_count)?;
            if index == 0 {
                drawn = pattern.map(|pattern| (report, pattern));
            }
        }
    }
    if let Some(path) = &arguments.svg {
        let (report, pattern) =
            drawn.with_context(|| format!("no pattern to draw: none is below the cap of {cap}"))?;
        let mut file = create_temporary_beside(path)?;
        file.write_all(
            draw_pattern(&pattern, &format!("{}, {report}", arguments.design)).as_bytes(),
        )?;
        file.persist_noclobber(path).with_context(|| format!("cannot create {path:?}"))?;
    }
    Ok(())
}

fn print_bound(
    arguments: &Arguments,
    design: &Design,
    prover: &mut Prover,
    rounds: usize,
) -> Result<(Report, Option<Pattern>)> {
    let mut logged_bound = 0;
    let result = loop {
        if let Some(result) = prover.narrow_bounds(rounds).transpose() {
            break result;
        }
        if arguments.verbose && prover.lower_bound() > logged_bound {
            logged_bound = prover.lower_bound();
            writeln!(io::stderr(), "solving round {rounds}: {logged_bound} proved so far")?;
        }
    };
    let status = match result {
        Ok(Bound { active_sboxes, pattern: Some(_) }) => Status::Minimum { active_sboxes },
        Ok(Bound { active_sboxes, pattern: None }) => Status::AtLeast { active_sboxes },
        Err(_) => Status::Timeout { proved_so_far: prover.lower_bound() },
    };
    let counting = match *design {
        Design::Areion256(_, counting) | Design::Areion512(_, counting) => Some(counting),
        _ => None,
    };
    let report = Report { rounds, counting, status };
    let line = if arguments.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(io::stdout(), "{line}")?;
    Ok((report, result?.pattern))
}

fn create_temporary_beside(path: &Path) -> Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    let file = tempfile::Builder::new().make_in(directory, |path| std::fs::File::create_new(path));
    file.with_context(|| format!("cannot create {path:?}"))
}

/// The design that `arguments` name; for Areion, one for each way of counting.
fn list_designs(arguments: &Arguments) -> Result<Vec<Design>> {
    let &Arguments { model, end, trail, counting, mix, .. } = arguments;
    let countings =
        counting.map_or(vec![Counting::Shared, Counting::Separate], |counting| vec![counting]);
    let list_areion = |variant: fn(_, _) -> _| {
        countings.iter().map(|&counting| variant(trail, counting)).collect()
    };
    let list_orthros =
        |branches| vec![Design::Orthros(trail, branches, mix.unwrap_or(MixModel::Relations))];
    let designs = match arguments.design.trim().to_ascii_lowercase().as_str() {
        "areion-256" => list_areion(Design::Areion256),
        "areion-512" => list_areion(Design::Areion512),
        "orthros-1" => list_orthros(Branches::First),
        "orthros-2" => list_orthros(Branches::Second),
        "orthros" => list_orthros(Branches::Both),
        name if let Some(Ok(width)) = name.strip_prefix("simpira-").map(str::parse) => {
            vec![Design::Simpira(trail, width)]
        }
        _ => {
            let candidate = load_candidate(&arguments.design)?;
            vec![Design::Hash(candidate, model.unwrap_or(Precision::Lin), end.unwrap_or(End::Open))]
        }
    };

    let is_hash = matches!(designs[0], Design::Hash(..));
    let is_areion = matches!(designs[0], Design::Areion256(..) | Design::Areion512(..));
    let is_orthros = matches!(designs[0], Design::Orthros(..));
    for (option, is_misplaced) in [
        ("--model lin", !is_hash && model == Some(Precision::Lin)),
        ("an --end other than open", !is_hash && end.is_some_and(|end| end != End::Open)),
        ("--trail linear", is_hash && trail == Trail::Linear),
        ("--counting", !is_areion && counting.is_some()),
        ("--mix", !is_orthros && mix.is_some()),
    ] {
        if is_misplaced {
            bail!("{option} does not apply to {:?}", arguments.design);
        }
    }
    Ok(designs)
}
