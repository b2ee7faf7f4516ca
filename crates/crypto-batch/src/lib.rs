#![no_std]
#![deny(unsafe_code)]
#![doc = include_str!("../README.md")]

mod aead;
mod chunks;
mod digest;
mod multi_buffer;
mod packet;

pub use crate::aead::{AeadJob, AeadKernel, AeadMany};
pub use crate::aead::{decrypt_detached, encrypt_detached, encrypt_in_buffer};
pub use crate::digest::{DigestMany, digest_in_chunks};
pub use chunks::{MAX_CHUNK_LEN, is_worth_buffering, process_in_chunks};
pub use multi_buffer::{Slot, schedule_jobs};
pub use packet::{Open, Seal};
