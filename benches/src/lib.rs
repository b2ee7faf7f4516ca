//! The table of benchmark cases and its harness, shared by the report, the sweep and criterion.
// Only this package's programs use these items, and most types hold closures.
#![allow(missing_docs, missing_debug_implementations)]

mod baselines;
mod benchmark;
mod calibration;
mod calls;
mod case;
mod cases;
mod measure;
mod subject;
mod terminal;
mod workload;

pub use {benchmark::Benchmark, case::*, cases::build_cases};
pub use {measure::*, subject::*, terminal::*, workload::*};
