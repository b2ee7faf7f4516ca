//! The suites. Code points that start with 0xff are for private use, and mean nothing to others.

use crate::adapter::{AeadAdapter, HashAdapter, HmacAdapter};
use areion::{AeadInOut, Areion256Opp, Areion512Md, KeyInit};
use ascon_neon::AsconAead128;
use hmac::EagerHash;
use rustls::crypto::ring::cipher_suite::TLS13_AES_128_GCM_SHA256;
use rustls::crypto::{CipherSuiteCommon, tls13::HkdfUsingHmac};
use rustls::{CipherSuite, SupportedCipherSuite, Tls13CipherSuite};
use rustls::{CipherSuite::Unknown, SupportedCipherSuite::Tls13};
use sha2::Sha256;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub(crate) struct Suite {
    pub(crate) name: &'static str,
    pub(crate) rustls: SupportedCipherSuite,
}

/// When `rustls` changes keys. This is its figure for AES-GCM, and far inside Ascon's limit.
const RECORDS_PER_KEY: u64 = 1 << 24;

/// Hash identifiers from 224 up are for private use.
const AREION512_MD: u8 = 224;
pub(crate) const SHA256: u8 = 4;

pub(crate) static AREION: Suite = Suite {
    name: "Areion256-OPP, Areion512-MD",
    rustls: Tls13(&make_suite::<Areion256Opp, Areion512Md, AREION512_MD>(Unknown(0xff01))),
};

/// The key schedule needs HMAC, which Ascon's hash does not take.
pub(crate) static ASCON: Suite = Suite {
    name: "Ascon-AEAD128, SHA-256",
    rustls: Tls13(&make_suite::<AsconAead128, Sha256, SHA256>(Unknown(0xff02))),
};

pub(crate) static BASELINE: Suite =
    Suite { name: "AES-128-GCM, SHA-256 (ring)", rustls: TLS13_AES_128_GCM_SHA256 };

pub(crate) static ALL: [Suite; 3] = [BASELINE, AREION, ASCON];

/// The suite of the AEAD `A` and the hash `D`, whose identifier is `HASH_ID`.
pub(crate) const fn make_suite<A, D, const HASH_ID: u8>(suite: CipherSuite) -> Tls13CipherSuite
where
    A: AeadInOut + KeyInit + Send + Sync + 'static,
    D: EagerHash<Core: Send + Sync> + Send + Sync + 'static,
{
    let hash_provider = &HashAdapter::<D, HASH_ID>(PhantomData);
    Tls13CipherSuite {
        common: CipherSuiteCommon { suite, hash_provider, confidentiality_limit: RECORDS_PER_KEY },
        hkdf_provider: &HkdfUsingHmac(&HmacAdapter::<D>(PhantomData)),
        aead_alg: &AeadAdapter::<A>(PhantomData),
        quic: None,
    }
}
