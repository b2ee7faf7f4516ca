//! Tests of the command line, and of the library where no command shows the behavior.

mod bound;
mod candidates;
mod figures;
mod search;

use serde_json::Value;
use std::process::{Command, Output};

/// The words of `options`, and then `operands`, which may contain spaces.
fn build_command(options: &str, operands: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sbox-bounds"));
    command.args(options.split_whitespace()).args(operands);
    command
}

fn run_command(options: &str, operands: &[&str]) -> Output {
    build_command(options, operands).output().unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
fn capture_stdout(options: &str, operands: &[&str]) -> String {
    let output = run_command(options, operands);
    assert!(output.status.success(), "{options}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(options: &str, operands: &[&str], expected_message: &str) {
    let output = run_command(options, operands);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{options}: {}, {stderr}", output.status);
    assert!(stderr.contains(expected_message), "{options} {operands:?}: {stderr}");
}

fn parse_json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The path of `name` in `directory`, as an operand.
fn join_path(directory: &tempfile::TempDir, name: &str) -> String {
    directory.path().join(name).to_str().unwrap().into()
}
