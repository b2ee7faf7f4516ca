//! The Merkle–Damgård hash. `hasher` has the public type, and `kernel` and `batch` the algorithm.

pub(crate) mod batch;
pub(crate) mod hasher;
pub(crate) mod kernel;
