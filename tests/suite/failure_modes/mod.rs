//! Failure modes that have affected similar libraries, each tested once for the whole registry.
//! `docs/testing.md` also lists those that need another target or build.

pub(crate) mod backends;
mod batches;
mod buffers;
mod forgeries;
mod incremental;
mod keys;
mod lengths;
mod serialized_states;
mod threads;
mod variants;
