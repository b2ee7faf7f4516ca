//! TLS 1.3 with Areion and with Ascon, through `rustls`.
//!
//! The suites are for private use. Both ends must run this code, and nobody has reviewed it.

mod adapter;
mod endpoints;
mod in_memory;
mod loopback;
mod suites;
#[cfg(test)]
mod tests;
mod throughput;

use anyhow::{Context, Result};
use clap::Parser;
use std::{env, fs, path::PathBuf};

/// Sends a file over loopback with each TLS suite, then times small records.
#[derive(Parser)]
struct Arguments {
    /// The file to send, which must fit in memory [default: this program]
    file: Option<PathBuf>,
}

fn main() -> Result<()> {
    let path = Arguments::parse().file.map_or_else(env::current_exe, Ok)?;
    let data = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    for suite in suites::ALL {
        loopback::transfer(suite.rustls, &data).context(suite.name)?;
        let code_point = u16::from(suite.rustls.suite());
        println!("{code_point:#06x}  {:28}  {} bytes verified", suite.name, data.len());
    }
    println!();
    throughput::print_report(&suites::ALL)
}
