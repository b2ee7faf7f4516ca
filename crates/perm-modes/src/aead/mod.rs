//! The AEAD modes.
//!
//! A call starts at the public type in `cipher`. `crypto_batch`'s driver buffers the packets and
//! verifies their tags, and calls a `ModeKernel`. That dispatches to `opp` or `otr`, whose passes end
//! in the loops of `crate::permutation`. The modes share the other modules, except OPP's `block_refs`.

mod block_refs;
mod bulk;
pub(crate) mod cipher;
mod lfsr;
pub mod opp;
pub mod otr;
mod packet;
pub(crate) mod queue;
pub mod serial;
