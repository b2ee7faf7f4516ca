//! The algorithms, generic over the backend. `spec.rs` shows how they fit together.
//!
//! One message runs `key_schedule`, `absorb` and `finalize`. `batch` sorts many messages into groups,
//! and `multi_buffer` computes a group with one message in each lane.

pub(crate) mod absorb;
mod aes128;
pub(crate) mod batch;
pub(crate) mod finalize;
pub(crate) mod key_schedule;
pub(crate) mod multi_buffer;
mod padding;
