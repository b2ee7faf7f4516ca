//! Algorithm names, `Debug` output and error messages.

use aead::KeyInit;
use areion::{Areion256Opp, Areion512Md, Areion512MdLen32, Open, Seal};
use ascon_neon::{AsconAead128, AsconHash256, AsconXof128};
use digest::{Digest, ExtendableOutput, common::AlgorithmName};
use lemac::hazmat::{LeMac0, LeMac0Uhf};
use lemac::{KeyIvInit, LeMac, LeMacKey, Message, PetitMac, PetitMacKey};
use simpira::WideError;
use std::fmt;

#[track_caller]
fn assert_named<T: AlgorithmName>(name: &str) {
    assert_eq!(fmt::from_fn(T::write_alg_name).to_string(), name);
}

#[track_caller]
fn assert_debug(value: impl fmt::Debug + Send + Sync, expected: &str) {
    assert_eq!(format!("{value:?}"), expected);
}

#[test]
fn each_algorithm_has_its_name() {
    assert_named::<Areion512Md>("Areion512Md");
    assert_named::<Areion512MdLen32>("Areion512MdLen32");
    assert_named::<simpira::Simpira512Md>("Simpira512Md");
    assert_named::<simpira::Simpira256Em>("Simpira256Em");
    assert_named::<lemac::LeMacKey>("LeMac");
    assert_named::<lemac::hazmat::LeMac0>("LeMac0");
    assert_named::<lemac::PetitMac>("PetitMac");
    assert_named::<ascon_neon::AsconAead128>("Ascon-AEAD128");
    assert_named::<ascon_neon::AsconHash256>("Ascon-Hash256");
    assert_named::<orthros::Orthros>("Orthros");
    assert_named::<orthros::OrthrosCtr>("OrthrosCtr");
    assert_named::<orthros::OrthrosCmac>("OrthrosCmac");
    assert_named::<orthros::OrthrosGcm>("OrthrosGcm");
}

#[test]
fn debug_output_omits_keys_and_input() {
    let (key, nonce, mut frame) = ([1; 16].into(), [2; 16].into(), [3; 25]);
    assert_debug(Areion512Md::new_with_prefix("secret"), "Areion512Md { .. }");
    assert_debug(AsconHash256::new_with_prefix("secret"), "AsconHash256(..)");
    assert_debug(AsconXof128::default().finalize_xof(), "AsconXof128Reader(..)");
    assert_debug(AsconAead128::new(&key).start(&nonce).encryptor(), "Encryptor { .. }");
    assert_debug(LeMacKey::new(&key), "LeMacKey { .. }");
    assert_debug(LeMac::new(&key, &nonce), "LeMac { .. }");
    assert_debug(LeMac0::new(&key, &nonce), "LeMac0 { .. }");
    assert_debug(LeMac0Uhf::new(&key), "LeMac0Uhf { .. }");
    assert_debug(PetitMac::new(&key, &nonce), "PetitMac { .. }");

    let (cipher, key) = (Areion256Opp::new(&key), PetitMacKey::new(&key));
    assert_debug(key.start(&nonce.0), "PetitMac { .. }");
    assert_debug(Message { key: &key, nonce: nonce.0, data: b"abc" }, "Message { len: 3, .. }");
    assert_debug(Seal::from_frame(&cipher, nonce, &mut frame, 4).unwrap(), "Seal { len: 5, .. }");
    assert_debug(Open::from_frame(&cipher, nonce, &mut frame, 4).unwrap(), "Open { len: 5, .. }");
}

#[test]
fn each_error_names_its_cause() {
    let causes: [(&dyn std::error::Error, &str); 7] = [
        (&areion::hazmat::InvalidRounds, "rounds"),
        (&orthros::hazmat::InvalidRounds, "0..12"),
        (&ascon_neon::InvalidCustomizationError, "at most 256 bytes"),
        (&simpira::InvalidWidth, "from 16 to 1048576"),
        (&WideError::InvalidLength, "from 32 to 1048576"),
        (&WideError::ZeroTweak, "tweak"),
        (&WideError::SectorOverflow, "sector"),
    ];
    for (error, cause) in causes {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
