//! Prints the Areion512-MD digest of each file, in the format of `sha256sum`.

#[cfg(test)]
#[path = "support/child.rs"]
mod child;

use areion::{Areion512Md, Digest};
use clap::Parser;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Prints the Areion512-MD digest of each file.
#[derive(Parser)]
#[command(name = "sum")]
struct Options {
    /// The files to hash; - is standard input
    #[arg(default_value = "-")]
    files: Vec<PathBuf>,
}

fn main() -> ExitCode {
    print_digests(Options::parse())
}

fn print_digests(options: Options) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in options.files {
        let digest = if path.as_os_str() == "-" {
            hash_stream(io::stdin())
        } else {
            File::open(&path).and_then(hash_stream)
        };
        match digest.map(|digest| io::stdout().write_all(&format_line(&digest, &path))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => return report_error("standard output", &error),
            Err(error) => status = report_error(path.display(), &error),
        }
    }
    status
}

fn report_error(name: impl Display, error: &io::Error) -> ExitCode {
    // `eprintln!` would panic if standard error is full or closed.
    let _ = writeln!(io::stderr(), "sum: {name}: {error}");
    ExitCode::FAILURE
}

fn hash_stream(input: impl Read) -> io::Result<[u8; 32]> {
    let mut hasher = digest_io::IoWrapper(Areion512Md::new());
    io::copy(&mut io::BufReader::with_capacity(1 << 16, input), &mut hasher)?;
    Ok(hasher.0.finalize().into())
}

/// A name with a backslash or a line break is escaped, and its line then starts with a backslash.
fn format_line(digest: &[u8], path: &Path) -> Vec<u8> {
    let name = path.as_os_str().as_encoded_bytes();
    let escaped: Vec<u8> = name
        .iter()
        .flat_map(|byte| match byte {
            b'\\' => br"\\",
            b'\n' => br"\n",
            b'\r' => br"\r",
            _ => std::slice::from_ref(byte),
        })
        .copied()
        .collect();
    let flag = if escaped == name { "" } else { "\\" };
    [flag.as_bytes(), hex::encode(digest).as_bytes(), b"  ", &escaped, b"\n"].concat()
}

#[test]
fn lines_match_sha256sum() {
    assert_eq!(format_line(&[0xab, 1], Path::new("a b.txt")), b"ab01  a b.txt\n");
    assert_eq!(format_line(&[0xab, 1], Path::new("a\\b\n")), b"\\ab01  a\\\\b\\n\n");
}

#[test]
fn long_stream_matches_one_shot() {
    let data = vec![7; 200_001];
    assert_eq!(hash_stream(&*data).unwrap(), Areion512Md::digest(&data).0);
}

#[test]
#[ignore = "the entry point of child processes"]
fn enter_child() {
    child::enter(|arguments| print_digests(Options::parse_from(arguments)));
}

#[test]
fn unwritable_standard_error_does_not_stop_later_files() {
    let mut command = child::build_command("enter_child", "missing -");
    let output = child::collect_output(command.stderr(child::open_unwritable_pipe()));
    let expected = format_line(&Areion512Md::digest([]), Path::new("-"));
    assert_eq!((output.status.code(), output.stdout), (Some(1), expected));
}
