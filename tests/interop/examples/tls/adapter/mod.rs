//! Makes a TLS 1.3 suite for `rustls` from any RustCrypto AEAD and hash.

mod hash;
mod record;

pub(crate) use hash::{HashAdapter, HmacAdapter};
pub(crate) use record::AeadAdapter;
