//! The commands as a user runs them, with no hardware tool on the `PATH`.

use orthros::{Block, BlockCipherEncrypt, KeyInit, Orthros, hazmat};
use std::process::{Command, Stdio};
use std::{fs, path::Path};
use tempfile::tempdir;

fn create_command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orthros-rtl"));
    command.current_dir(directory).env("PATH", directory).env("TMPDIR", directory).args(arguments);
    command
}

/// Returns the standard output of a command that must succeed.
fn capture_output(directory: &Path, arguments: &[&str]) -> String {
    let output = create_command(directory, arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_rejected(directory: &Path, arguments: &[&str], expected: &str) {
    let output = create_command(directory, arguments).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?}: {}", output.status);
    assert!(message.contains(expected), "{arguments:?}: {message}");
}

/// Returns the words of each case that `vectors` prints.
fn generate_vectors(options: &[&str]) -> Vec<Vec<[u8; 16]>> {
    let output = capture_output(tempdir().unwrap().path(), &[&["vectors"], options].concat());
    let parse_word = |word: &str| {
        assert_eq!(word.len(), 32);
        u128::from_str_radix(word, 16).unwrap().to_be_bytes()
    };
    let lines = output.lines().filter(|line| !line.starts_with("//"));
    lines.map(|line| line.split(' ').map(parse_word).collect()).collect()
}

#[test]
fn generate_is_deterministic() {
    let directory = tempdir().unwrap();
    let name = "a \"b\"; c/rtl";
    let [first, second] = [&["4,8"][..], &["8,", "4"]].map(|list| {
        let arguments =
            [&["generate", "--output-directory", name, "--registers-after"], list].concat();
        let paths = capture_output(directory.path(), &arguments);
        assert_eq!(paths, format!("{name}/orthros.v\n{name}/orthros_tb.v\n"));
        paths
            .lines()
            .map(|path| fs::read_to_string(directory.path().join(path)).unwrap())
            .collect::<Vec<_>>()
    });
    assert_eq!(first, second);
    assert!(first[0].contains("module orthros (\n  input  wire clock,"));
    assert!(first[1].contains("LATENCY = 2;\n  localparam CASE_COUNT = 99;"));
}

#[test]
fn generate_preserves_a_file_that_it_did_not_write() {
    let directory = tempdir().unwrap();
    let (path, contents) = (directory.path().join("prince_tb.v"), "module prince_tb; endmodule\n");
    fs::write(&path, contents).unwrap();
    let arguments = ["generate", "--prince", "--output-directory", "."];
    assert_rejected(directory.path(), &arguments, "\"./prince_tb.v\" exists");
    assert_eq!(fs::read_to_string(path).unwrap(), contents);
    assert!(!directory.path().join("prince.v").exists());
}

#[test]
fn invalid_arguments_are_named_and_nothing_is_written() {
    let directory = tempdir().unwrap();
    for (command_line, expected) in [
        ("generate --output-directory rtl --registers-after 6,12", "'12' is not a round"),
        ("generate --output-directory rtl --registers-after -1", "'-1' is not a round"),
        ("generate --output-directory rtl --registers-after 5 --rounds 5", "from 1 to 4"),
        ("generate --output-directory rtl --rounds 13", "'13'"),
        ("generate --output-directory rtl --prince --registers-after 6", "'--prince' cannot"),
        ("vectors --rounds 0", "'0'"),
        ("vectors --count many", "'many'"),
        ("report --liberty missing.lib", "\"missing.lib\""),
        ("report --nand-cell NAND;shell", "'NAND;shell'"),
        ("report --rounds 1 --chart missing/chart.svg", "\"missing/chart.svg\""),
    ] {
        assert_rejected(directory.path(), &command_line.split(' ').collect::<Vec<_>>(), expected);
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn report_rejects_tmpdir_that_abc_would_misparse() {
    let directory = tempfile::TempDir::with_prefix("a;b").unwrap();
    assert_rejected(directory.path(), &["report", "--liberty", "cells.lib"], "set TMPDIR");
}

#[test]
fn vectors_match_crate() {
    let cases = generate_vectors(&["--count", "20"]);
    assert_eq!(cases.len(), 20);
    for case in cases {
        let &[key, block, result] = case.as_array().unwrap();
        let mut block = Block::from(block);
        Orthros::new(&key.into()).encrypt_block(&mut block);
        assert_eq!(block, result);
    }
}

#[test]
fn vector_states_match_crate() {
    let [case] =
        generate_vectors(&["--count", "1", "--rounds", "7", "--states"]).try_into().unwrap();
    let (&[key, block, result], states) = case.split_first_chunk().unwrap();
    assert_eq!(states.len(), 2 * 7);
    let mut expected = [[block; 2]];
    for (round, state) in states.chunks(2).enumerate() {
        hazmat::permute_rounds(&Orthros::new(&key.into()), round..round + 1, &mut expected)
            .unwrap();
        assert_eq!(state, expected[0]);
    }
    let [first, second] = expected[0].map(u128::from_be_bytes);
    assert_eq!(u128::from_be_bytes(result), first ^ second);
}

#[test]
fn vectors_depend_only_on_seed() {
    let cases = generate_vectors(&["--seed", "7", "--count", "5"]);
    assert_eq!(cases[..3], generate_vectors(&["--seed", "7", "--count", "3"]));
    let mut words = [cases, generate_vectors(&["--seed", "8", "--count", "5"])].concat().concat();
    words.sort_unstable();
    words.dedup();
    assert_eq!(words.len(), 2 * 5 * 3);
}

#[test]
fn closed_pipe_ends_quietly() {
    let directory = tempdir().unwrap();
    let mut command =
        create_command(directory.path(), &["vectors", "--count", &u64::MAX.to_string()]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn manual_has_current_report() {
    let directory = tempdir().unwrap();
    let report = capture_output(directory.path(), &["report"]);
    let tables: Vec<_> = report.split("\n\n").filter(|block| block.starts_with('|')).collect();
    assert_eq!(tables.len(), 2, "{report}");
    for table in tables {
        assert!(include_str!("../../../docs/orthros-rtl.md").contains(table), "{table}");
    }
    let chart = fs::read_to_string(directory.path().join("orthros-pipelines.svg")).unwrap();
    assert!(
        chart == include_str!("../../../docs/charts/orthros-pipelines.svg"),
        "run `orthros-rtl report --chart docs/charts/orthros-pipelines.svg`"
    );
}
