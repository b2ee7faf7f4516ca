//! The command line. `docs/sbox-bounds.md` is its manual.

mod arguments;
mod bound;
mod candidate;
mod search;

use clap::Parser;
use std::io::{self, Write};
use std::process::ExitCode;

/// Bounds active S-boxes with a SAT solver, and searches the LeMac family of universal hashes.
///
/// A bound covers single trails in a model. It is not a proof of security.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Prints the least number of active S-boxes for each round count.
    Bound(bound::Arguments),
    /// Prints a candidate's rate, XOR count and diffusion time.
    Describe(candidate::DescribeArguments),
    /// Runs a candidate on a file, as a universal hash.
    Hash(candidate::HashArguments),
    /// Prints a candidate as a Rust module over crypto-lanes.
    Emit(candidate::EmitArguments),
    /// Compiles candidates, checks them against the interpreter, and times them beside LeMac.
    Bench(candidate::BenchArguments),
    /// Samples or enumerates candidates, and applies the security filter to them.
    Search(search::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Bound(arguments) => bound::print_bounds(&arguments),
        Command::Describe(arguments) => candidate::print_description(&arguments),
        Command::Hash(arguments) => candidate::print_hash(&arguments),
        Command::Emit(arguments) => candidate::print_rust(&arguments),
        Command::Bench(arguments) => candidate::print_speeds(&arguments),
        Command::Search(arguments) => search::search_candidates(&arguments),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // There is nowhere to report a failure of this write.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<sbox_bounds::Timeout>() { 3 } else { 1 })
}
