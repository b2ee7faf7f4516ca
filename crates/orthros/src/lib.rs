#![no_std]
#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod cmac;
mod ctr;
mod dispatch;
mod gcm;
mod ghash;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod kernel;
mod keystream;
mod prf;
mod spec;
mod tuning;

pub use self::cmac::OrthrosCmac;
pub use ctr::{Ctr, OrthrosCtr};
pub use gcm::OrthrosGcm;
pub use prf::Orthros;

pub use {aead, cipher, digest};

#[cfg(feature = "alloc")]
pub use aead::Aead;
pub use aead::AeadInOut;
#[cfg(any(feature = "getrandom", feature = "rand_core"))]
pub use aead::Generate;
pub use cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
pub use crypto_lanes::backend;
pub use digest::Mac;

/// An input or output of [`Orthros`].
pub type Block = cipher::Array<u8, cipher::consts::U16>;

/// A key, for any type of this crate.
pub type Key = cipher::Array<u8, cipher::consts::U16>;
