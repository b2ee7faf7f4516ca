//! The `search` command.

use crate::arguments::parse_timeout;
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use sbox_bounds::search::{Log, Outcome, Search, Settings, Space};
use sbox_bounds::{End, Precision};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{fmt, thread};

const MAX_SAMPLES: u64 = 1 << 32;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The number of state words.
    #[arg(short = 's', long, value_name = "S")]
    state_words: usize,
    /// The number of state words that pass through an AES round.
    #[arg(short = 'w', long, value_name = "W")]
    aes_words: usize,
    /// The number of message words in a block.
    #[arg(short = 'm', long, value_name = "M")]
    message_words: usize,
    /// The largest number of memory words; S + R is at most 15.
    #[arg(short = 'r', long, value_name = "R")]
    max_memory_words: usize,
    /// The number of rounds per block.
    #[arg(long, value_name = "N", default_value_t = 1)]
    period: usize,
    /// The largest XOR count.
    #[arg(long, value_name = "N", default_value_t = 4)]
    max_xors: usize,
    /// The largest diffusion time [default: 2S].
    #[arg(long, value_name = "N")]
    max_diffusion: Option<usize>,
    /// Admit any diffusion time, even an infinite one.
    #[arg(long, conflicts_with = "max_diffusion")]
    any_diffusion: bool,
    /// The model of the filter.
    #[arg(long, ignore_case = true, default_value = "basic")]
    model: Precision,
    /// The end condition of the filter [default: state, or closed if M = S].
    #[arg(long, ignore_case = true)]
    end: Option<End>,
    /// The least number of active S-boxes that passes.
    #[arg(long, value_name = "N", default_value_t = 22)]
    threshold: usize,
    /// The round counts to test.
    #[arg(long, value_name = "N,..", value_delimiter = ',', default_value = "2,3,4,12,20")]
    rounds: Vec<usize>,
    /// The number of candidates to draw, in all shards together.
    #[arg(long, value_name = "N", required_unless_present = "exhaustive", value_parser = value_parser!(u64).range(1..=MAX_SAMPLES))]
    samples: Option<u64>,
    /// Selects the sequence of samples.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Evaluate every candidate. Requires S = 1.
    #[arg(long, conflicts_with_all = ["samples", "seed"])]
    exhaustive: bool,
    /// Evaluate only part I of N, counting from 1.
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: Shard,
    /// The number of threads [default: all cores].
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Record a timeout for a candidate that takes longer.
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// The file to append JSON lines to. The candidates that it already has are skipped.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

/// The indices that are congruent to `offset` modulo `count`.
#[derive(Clone, Copy)]
struct Shard {
    offset: u64,
    count: u64,
}

fn parse_shard(argument: &str) -> Result<Shard> {
    let (number, count) = argument.split_once('/').context("expected I/N, such as 1/4")?;
    let (number, count): (u64, u64) = (number.trim().parse()?, count.trim().parse()?);
    ensure!((1..=count).contains(&number), "I is {number}, expected 1 to {count}");
    Ok(Shard { offset: number - 1, count })
}

#[derive(Default)]
struct Tally {
    passed: u64,
    rejected: u64,
    timeouts: u64,
}

impl Tally {
    fn add_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Passed => self.passed += 1,
            Outcome::Rejected { .. } => self.rejected += 1,
            Outcome::Timeout { .. } => self.timeouts += 1,
        }
    }

    fn total(&self) -> u64 {
        self.passed + self.rejected + self.timeouts
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} rejected, {} timed out", self.passed, self.rejected, self.timeouts)
    }
}

impl Arguments {
    fn to_settings(&self) -> Settings {
        let max_diffusion = self.max_diffusion.unwrap_or(self.state_words.saturating_mul(2));
        // A block as large as the state can cancel any state, so `state` would reject everything.
        let default_end =
            if self.message_words == self.state_words { End::Closed } else { End::State };
        Settings {
            space: Space {
                state_words: self.state_words,
                aes_words: self.aes_words,
                message_words: self.message_words,
                max_memory_words: self.max_memory_words,
                period: self.period,
                max_xors: self.max_xors,
                max_diffusion: (!self.any_diffusion).then_some(max_diffusion),
            },
            seed: (!self.exhaustive).then_some(self.seed),
            model: self.model,
            end: self.end.unwrap_or(default_end),
            threshold: self.threshold,
            rounds: self.rounds.clone(),
        }
    }
}

pub(crate) fn search_candidates(arguments: &Arguments) -> Result<()> {
    let &Arguments { shard, timeout, ref output, .. } = arguments;
    let search = Search::new(arguments.to_settings())?;
    let end = search.candidate_count().or(arguments.samples).context("--samples is missing")?;
    let thread_count = match arguments.threads {
        Some(count) => count.into(),
        None => thread::available_parallelism()?.get(),
    };
    let describe_failure = || format!("cannot append to {output:?}");
    let (mut log, finished) =
        Log::open(output, search.settings()).with_context(describe_failure)?;

    let shard_len = end.saturating_sub(shard.offset).div_ceil(shard.count);
    let indices = (0..shard_len).map(|position| shard.offset + position * shard.count);
    let pending = Mutex::new(indices.filter(|index| !finished.contains_key(index)));
    let take_index = || pending.lock().ok()?.next();
    let mut tally = Tally::default();
    for (&index, &outcome) in &finished {
        if index < end && index % shard.count == shard.offset {
            tally.add_outcome(outcome);
        }
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {msg}, {eta} left")?;
    let progress = ProgressBar::new(shard_len).with_style(style).with_position(tally.total());
    progress.reset_eta();

    thread::scope(|scope| -> Result<()> {
        let (sender, receiver) = mpsc::sync_channel(0);
        for _ in 0..thread_count {
            let (sender, search) = (sender.clone(), &search);
            // After an error the receiver is gone, which stops the threads.
            scope.spawn(move || {
                while let Some(index) = take_index()
                    && sender.send(search.evaluate(index, timeout)).is_ok()
                {}
            });
        }
        drop(sender);
        for record in receiver {
            let record = record?;
            log.append(&record).with_context(describe_failure)?;
            tally.add_outcome(record.outcome);
            progress.set_message(tally.to_string());
            progress.inc(1);
        }
        Ok(())
    })?;
    progress.finish_and_clear();
    Ok(writeln!(io::stdout(), "{} candidates: {tally}", tally.total())?)
}
