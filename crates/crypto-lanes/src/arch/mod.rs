//! The tokens and registers of each architecture.
//!
//! A register holds the token that it was made from, which is the proof for each intrinsic call.
//! The registers are not exported, so a token is paired only with those that its types name.

#[cfg(arm_vectors)]
pub(crate) mod aarch64;
pub(crate) mod portable;
#[cfg(any(x86_vectors, arm_vectors))]
mod register;
#[cfg(any(x86_vectors, arm_vectors))]
mod token;
#[cfg(x86_vectors)]
pub(crate) mod x86_64;
