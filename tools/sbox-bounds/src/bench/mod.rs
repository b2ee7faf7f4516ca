//! Compiles candidates, checks them against the interpreter, and times them beside the `lemac` crate.

mod emit;

use crate::Candidate;
use crate::hash::{Interpreter, read_words};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The message length of a measurement, which is that of the paper.
pub const MESSAGE_LEN: usize = 256 * 1024;

/// The directory that has the sources of `crypto-lanes` and `lemac`.
const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Why a benchmark has no result.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    /// The package could not be written, or Cargo could not be started.
    #[error("cannot build with Cargo and the sources in {WORKSPACE:?}")]
    Io(#[from] io::Error),
    /// The package did not compile or run. Cargo has printed the cause.
    #[error("`cargo run` failed: {0}")]
    Cargo(std::process::ExitStatus),
    /// The package printed something unexpected.
    #[error("the benchmark's output is malformed")]
    Output(#[from] serde_json::Error),
    /// The compiled code of this candidate is wrong.
    #[error("the compiled code differs from the interpreter for {0}")]
    Mismatch(String),
}

/// Throughputs in bytes per second, each from the fastest of 500 interleaved calls.
#[derive(Clone, Debug)]
pub struct Speeds {
    /// The backend of `crypto-lanes` that ran.
    pub backend: String,
    /// A complete MAC by the `lemac` crate.
    pub lemac: f64,
    /// The rounds of each candidate, without finalization.
    pub candidates: Vec<f64>,
}

#[derive(serde::Deserialize)]
struct HarnessOutput {
    backend: String,
    lemac: f64,
    kernels: Vec<(f64, Vec<u8>)>,
}

/// Measures `candidates` in a temporary package, which Cargo compiles into `target_directory`.
///
/// # Errors
///
/// If the package cannot be built or run, or its results differ from the interpreter's.
pub fn measure_candidates(
    candidates: &[Candidate],
    target_directory: &Path,
) -> Result<Speeds, BenchError> {
    let mut message = vec![0; MESSAGE_LEN];
    fastrand::Rng::with_seed(0).fill(&mut message);
    let package = tempfile::tempdir()?;
    write_package(package.path(), candidates)?;
    fs::write(package.path().join("input"), &message)?;

    // Concurrent runs would replace each other's executable, and disturb each other's timing.
    fs::create_dir_all(target_directory)?;
    let lock = fs::File::create(target_directory.join("sbox-bounds.lock"))?;
    lock.lock()?;
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["run", "--release", "--quiet", "--target-dir"])
        .arg(std::path::absolute(target_directory)?)
        .current_dir(&package)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(BenchError::Cargo(output.status));
    }

    let HarnessOutput { backend, lemac, kernels } = serde_json::from_slice(&output.stdout)?;
    for (index, candidate) in candidates.iter().enumerate() {
        if !kernels
            .get(index)
            .is_some_and(|(_, words)| matches_interpreter(candidate, &message, words))
        {
            return Err(BenchError::Mismatch(candidate.to_string()));
        }
    }
    Ok(Speeds { backend, lemac, candidates: kernels.iter().map(|&(speed, _)| speed).collect() })
}

/// The harness takes the initial state from the start of the message.
fn matches_interpreter(candidate: &Candidate, message: &[u8], words: &[u8]) -> bool {
    let mut interpreter =
        Interpreter::new(candidate, &read_words(&message[..16 * candidate.state_len()]));
    for block in message.chunks_exact(16 * candidate.block_len()) {
        interpreter.absorb_block(block);
    }
    [interpreter.state, interpreter.memory].concat() == read_words(words)
}

fn write_package(directory: &Path, candidates: &[Candidate]) -> io::Result<()> {
    let workspace = Path::new(WORKSPACE).canonicalize()?;
    // A JSON string is also a TOML string.
    let quote_path = |name| serde_json::to_string(&workspace.join("crates").join(name));
    let manifest = format!(
        "[package]\nname = \"candidates\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [dependencies]\ncrypto-lanes.path = {}\nlemac.path = {}\n",
        quote_path("crypto-lanes")?,
        quote_path("lemac")?,
    );
    fs::write(directory.join("Cargo.toml"), manifest)?;
    fs::write(directory.join("Cargo.lock"), fs::read(workspace.join("Cargo.lock"))?)?;

    let kernels = directory.join("src/kernels");
    fs::create_dir_all(&kernels)?;
    fs::write(directory.join("src/main.rs"), include_str!("harness.rs"))?;
    let (mut modules, mut entries) = (String::new(), String::new());
    for (index, candidate) in candidates.iter().enumerate() {
        fs::write(kernels.join(format!("k{index}.rs")), candidate.emit_rust())?;
        modules += &format!("mod k{index};\n");
        entries +=
            &format!("(k{index}::absorb, {}, {}),", candidate.state_len(), candidate.memory_len());
    }
    let table =
        format!("pub const KERNELS: [(fn(&mut [u8], &[u8]), usize, usize); {}]", candidates.len());
    fs::write(kernels.join("mod.rs"), format!("{modules}{table} = [{entries}];\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn check_rejects_a_wrong_or_missing_word() {
        let candidate: Candidate = "aes=0; y=x0; v=m0; q=m0".parse().unwrap();
        let message = [[1; 16], [2; 16]].concat();
        assert!(matches_interpreter(&candidate, &message, &[2; 32]));
        assert!(!matches_interpreter(&candidate, &message, &[[2; 16], [1; 16]].concat()));
        assert!(!matches_interpreter(&candidate, &message, &[2; 16]));
    }
}
