#![no_std]
#![deny(unsafe_code)]
// Without vectors, `dispatch_batch!` expands to `false`, and nothing calls the batch kernels.
#![cfg_attr(not(batch_backend), allow(dead_code, unused_imports, unused_variables))]
#![doc = include_str!("../README.md")]

mod cipher;
mod dispatch;
mod duplex;
mod format;
mod hash;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod multi_buffer;
mod permutation;
mod tuning;

pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, Nonce, Payload, Tag};
pub use crypto_batch::{AeadMany, DigestMany, Open, Seal};
pub use crypto_lanes::backend;
pub use digest::{self, Digest, ExtendableOutput, TryCustomizedInit, Update, XofReader};

#[cfg(feature = "alloc")]
pub use aead::Aead;
#[cfg(any(feature = "getrandom", feature = "rand_core"))]
pub use aead::Generate;

pub use cipher::incremental::{Encryptor, Started, Verifier};
pub use cipher::{aliases::*, one_shot::Ascon, parameters};
pub use hash::cxof::{AsconCxof128, InvalidCustomizationError};
pub use hash::hash256::AsconHash256;
pub use hash::xof::{AsconXof128, AsconXof128Reader};
