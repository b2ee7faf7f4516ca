//! Parsers for the values that several commands take.

use anyhow::{Context, Result, ensure};
use sbox_bounds::{Candidate, NAMED_CANDIDATES};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

const MAX_FILE_LEN: u64 = 1 << 16;
const MAX_TIMEOUT_SECONDS: f64 = 1e9;

/// Reads a candidate from its name, its text, or the path of a file that holds the text.
pub(crate) fn load_candidate(argument: &str) -> Result<Candidate> {
    if let Some(candidate) = Candidate::from_name(argument.trim()) {
        return Ok(candidate);
    }
    if argument.contains('=') && !Path::new(argument).exists() {
        return argument.parse().context("malformed candidate");
    }
    let mut bytes = Vec::new();
    let read_result =
        File::open(argument).and_then(|file| file.take(MAX_FILE_LEN + 1).read_to_end(&mut bytes));
    let len = read_result.with_context(|| {
        let names = NAMED_CANDIDATES.map(|(name, _)| name).join(", ");
        format!("{argument:?} is not a candidate's name ({names}), its text, or a readable file")
    })?;
    ensure!(len as u64 <= MAX_FILE_LEN, "{argument:?} exceeds the limit of {MAX_FILE_LEN} bytes");
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    text.parse().with_context(|| format!("malformed candidate in {argument:?}"))
}

pub(crate) fn parse_timeout(argument: &str) -> Result<Duration> {
    let seconds: f64 = argument.parse()?;
    ensure!(
        seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS,
        "expected above 0 and at most {MAX_TIMEOUT_SECONDS} seconds"
    );
    Ok(Duration::from_secs_f64(seconds))
}
