//! The tests that span crates. Each runs on every backend that the CPU supports.
//!
//! `failure_modes` applies to every algorithm in the registry. A module named after a crate tests
//! what only that crate has.

mod areion;
mod ascon;
mod failure_modes;
mod formatting;
mod lanes;
mod lemac;
mod models;
mod orthros;
mod round_ranges;
mod schedule;
mod simpira;
mod vectors;
