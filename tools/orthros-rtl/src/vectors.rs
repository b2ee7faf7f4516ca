//! The `vectors` command: seeded test vectors in the format of `$readmemh`.

use crate::reference::{generate_inputs, orthros::trace_rounds};
use std::io::{self, BufWriter, Write};

#[derive(clap::Args)]
pub(crate) struct VectorOptions {
    /// The number of cases
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// Selects the keys and blocks
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Append the state of both branches after each round to every case
    #[arg(long)]
    states: bool,
}

pub(crate) fn write_vectors(
    options: &VectorOptions,
    round_count: usize,
    output: impl Write,
) -> io::Result<()> {
    let &VectorOptions { count, seed, states } = options;
    let mut output = BufWriter::new(output);
    let state_count = if states { round_count } else { 0 };
    let word_count = 3 + 2 * state_count;
    writeln!(
        output,
        "// Orthros: rounds {round_count}, seed {seed}, cases {count}, words per case {word_count}"
    )?;
    write!(output, "// key block result")?;
    for round in 1..=state_count {
        write!(output, " state1_{round} state2_{round}")?;
    }
    writeln!(output)?;
    for (key, block) in generate_inputs(seed, count) {
        let trace = trace_rounds(key, block, round_count);
        write!(output, "{key:032x} {block:032x} {:032x}", trace.result)?;
        for [first, second] in &trace.states[..state_count] {
            write!(output, " {first:032x} {second:032x}")?;
        }
        writeln!(output)?;
    }
    output.flush()
}
