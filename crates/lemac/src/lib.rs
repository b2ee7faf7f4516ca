#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod array;
mod dispatch;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod incremental;
mod kernel;
mod key;
mod spec;
mod tuning;
mod word;

/// The algorithms, as type parameters.
pub mod variant {
    pub use crate::dispatch::Variant;
    pub use crate::spec::{LeMac, PetitMac};
}

pub use crypto_lanes::backend;
pub use digest;
#[cfg(any(feature = "getrandom", feature = "rand_core"))]
pub use digest::common::Generate;
pub use digest::{KeyInit, Mac, MacError, common::KeyIvInit};
pub use incremental::MacStream;
pub use key::{MacKey, Message};
pub use variant::Variant;

// `spec.rs` has the algorithm, and says where its parts are.
/// An expanded LeMac key, for any number of messages.
pub type LeMacKey = MacKey<variant::LeMac>;
/// Incremental LeMac of one message. It owns its key.
pub type LeMac = MacStream<variant::LeMac, LeMacKey>;
/// [`LeMac`] with a borrowed key, from [`MacKey::start`].
pub type LeMacRef<'k> = MacStream<variant::LeMac, &'k LeMacKey>;

/// An expanded PetitMac key, for any number of messages.
pub type PetitMacKey = MacKey<variant::PetitMac>;
/// Incremental PetitMac of one message. It owns its key.
pub type PetitMac = MacStream<variant::PetitMac, PetitMacKey>;
/// [`PetitMac`] with a borrowed key, from [`MacKey::start`].
pub type PetitMacRef<'k> = MacStream<variant::PetitMac, &'k PetitMacKey>;
