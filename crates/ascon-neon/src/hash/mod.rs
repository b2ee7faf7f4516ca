//! The hash and the extendable-output functions.

pub(crate) mod batch;
pub(crate) mod cxof;
pub(crate) mod hash256;
mod sponge;
pub(crate) mod xof;
