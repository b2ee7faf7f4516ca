//! Encrypts and decrypts files of any size in constant memory.

#[cfg(test)]
#[path = "../support/child.rs"]
mod child;
mod format;
mod output;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};
use format::Key;
use output::create_file;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use zeroize::Zeroizing;

/// Encrypts and decrypts files with Areion256-OPP. It never overwrites a file.
#[derive(Parser)]
#[command(name = "seal")]
enum Command {
    /// Creates a key file
    Keygen {
        /// The file to create
        key: PathBuf,
    },
    /// Encrypts a file
    Encrypt(Paths),
    /// Decrypts a file, and writes nothing unless all of it is intact
    Decrypt(Paths),
}

#[derive(Args)]
struct Paths {
    /// A key file, made by keygen
    key: PathBuf,
    /// The file to read; - is standard input
    input: PathBuf,
    /// The file to create; - is standard output
    output: PathBuf,
}

fn main() -> ExitCode {
    report_result(run_command(Command::parse()))
}

fn report_result(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    // `eprintln!` would panic if standard error is full or closed.
    let _ = writeln!(io::stderr(), "seal: {error:#}");
    ExitCode::FAILURE
}

fn run_command(command: Command) -> Result<()> {
    match command {
        Command::Keygen { key } => create_file(check_key_path(&key)?, write_new_key),
        Command::Encrypt(paths) => paths.convert("encrypt", format::encrypt, encrypt_to_stdout),
        Command::Decrypt(paths) => paths.convert("decrypt", format::decrypt, decrypt_to_stdout),
    }
}

impl Paths {
    fn convert(
        &self,
        verb: &str,
        convert_to_file: fn(&Key, &mut dyn Read, &mut dyn Write) -> Result<()>,
        convert_to_stdout: fn(&Key, &mut dyn Read) -> Result<()>,
    ) -> Result<()> {
        let key = read_key(check_key_path(&self.key)?)
            .with_context(|| format!("cannot use the key file {}", self.key.display()))?;
        let input_name = match is_standard_stream(&self.input) {
            true => Path::new("standard input"),
            false => &self.input,
        };
        let describe_failure = || format!("cannot {verb} {}", input_name.display());
        let input: &mut dyn Read = match is_standard_stream(&self.input) {
            true => &mut io::stdin(),
            false => &mut File::open(&self.input).with_context(describe_failure)?,
        };
        if is_standard_stream(&self.output) {
            return convert_to_stdout(&key, input).with_context(describe_failure);
        }
        create_file(&self.output, |mut file| {
            convert_to_file(&key, input, &mut file).with_context(describe_failure)
        })
    }
}

fn encrypt_to_stdout(key: &Key, input: &mut dyn Read) -> Result<()> {
    ensure!(
        !io::stdout().is_terminal(),
        "standard output is a terminal; redirect it or name a file"
    );
    format::encrypt(key, input, &mut io::stdout())
}

/// Output to a pipe cannot be withdrawn, so a first pass verifies all of the input. Both passes
/// read a private copy of the ciphertext, which cannot change between them.
fn decrypt_to_stdout(key: &Key, input: &mut dyn Read) -> Result<()> {
    let mut copy = tempfile::tempfile().context("cannot create a temporary file")?;
    io::copy(input, &mut copy)?;
    copy.rewind()?;
    format::decrypt(key, &mut copy, &mut io::sink())?;
    copy.rewind()?;
    format::decrypt(key, &mut copy, &mut io::stdout())
}

fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn check_key_path(path: &Path) -> Result<&Path> {
    ensure!(!is_standard_stream(path), "the key must be a file, not -; write ./- for that name");
    Ok(path)
}

fn write_new_key(mut file: &File) -> Result<()> {
    let mut key = Key::default();
    getrandom::fill(&mut *key)?;
    Ok(writeln!(file, "{}", *Zeroizing::new(hex::encode(key.as_slice())))?)
}

/// A key file is 64 hex digits, in either case, with any white space around them.
fn read_key(path: &Path) -> Result<Key> {
    const MAX_FILE_LEN: usize = 64 * 1024;
    let mut bytes = Zeroizing::new(Vec::with_capacity(MAX_FILE_LEN + 1));
    File::open(path)?.take(MAX_FILE_LEN as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_FILE_LEN,
        "it must hold only 64 hex digits, but has over {MAX_FILE_LEN} bytes"
    );
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    let (digits, mut key) = (text.trim(), Key::default());
    // The error of `hex` would quote the file, which may be another secret.
    hex::decode_to_slice(digits, &mut *key).ok().with_context(|| {
        let digit_count = digits.chars().filter(char::is_ascii_hexdigit).count();
        let other_count = digits.chars().count() - digit_count;
        format!("it must hold only 64 hex digits, but has {digit_count} and {other_count} other characters")
    })?;
    Ok(key)
}
