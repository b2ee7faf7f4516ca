//! Tests of Simpira.

mod permutation;
mod wide;
