use crate::adapter::AeadAdapter;
use crate::in_memory::{ConnectionPair, forward_records};
use crate::loopback;
use crate::suites::{ALL, AREION, ASCON, BASELINE, SHA256, make_suite};
use aead::{Aead, KeyInit, Payload, consts::U12};
use anyhow::Result;
use rustls::crypto::cipher::{OutboundPlainMessage, Tls13AeadAlgorithm};
use rustls::{AlertDescription, CipherSuite, ContentType, Error, ProtocolVersion};
use rustls::{SupportedCipherSuite, Tls13CipherSuite};

const HEADER_LEN: usize = 5;

fn tls_error<T>(result: Result<T>) -> Error {
    result.err().expect("it must fail").downcast().expect("rustls must be what fails")
}

#[test]
fn the_handshake_picks_our_suite() -> Result<()> {
    for (suite, code_point) in [(AREION, 0xff01), (ASCON, 0xff02)] {
        let pair =
            ConnectionPair::new(&[suite.rustls, BASELINE.rustls], &ALL.map(|suite| suite.rustls))?;
        for endpoint in [pair.client, pair.server] {
            assert_eq!(u16::from(endpoint.negotiated_cipher_suite().unwrap().suite()), code_point);
            assert_eq!(endpoint.protocol_version(), Some(ProtocolVersion::TLSv1_3));
        }
    }
    Ok(())
}

#[test]
fn a_default_server_rejects_a_client_with_only_our_suites() {
    let error = tls_error(ConnectionPair::new(&[AREION.rustls, ASCON.rustls], &[BASELINE.rustls]));
    assert_eq!(error, rustls::PeerIncompatible::NoCipherSuitesInCommon.into());
}

#[test]
fn files_survive_a_loopback_transfer() -> Result<()> {
    for len in [0, 1, 100_000] {
        let data: Vec<u8> = (0..251).cycle().take(len).collect();
        ALL.iter().try_for_each(|suite| loopback::transfer(suite.rustls, &data))?;
    }
    Ok(())
}

#[test]
fn a_modified_record_closes_the_connection() -> Result<()> {
    let changes: [fn(&mut Vec<u8>); 4] = [
        |record| record[HEADER_LEN] ^= 1,
        |record| *record.last_mut().unwrap() ^= 1,
        // Too short to hold a tag.
        |record| *record = [&record[..3], &[0, 1, 0]].concat(),
        // Replayed.
        |record| record.extend_from_within(..),
    ];
    for suite in ALL {
        for change in changes {
            let mut pair = ConnectionPair::new(&[suite.rustls], &[suite.rustls])?;
            let (mut changed, mut next, mut received) = (Vec::new(), Vec::new(), Vec::new());
            pair.seal(b"open the valve", &mut changed)?;
            pair.seal(b"close the valve", &mut next)?;
            change(&mut changed);

            assert_eq!(tls_error(pair.open(&changed, &mut received)), Error::DecryptError);
            assert!(pair.open(&next, &mut received).is_err(), "{} stayed open", suite.name);
            let alert = tls_error(forward_records(&mut pair.server, &mut pair.client));
            assert_eq!(alert, Error::AlertReceived(AlertDescription::BadRecordMac));
        }
    }
    Ok(())
}

/// Two ends that share a mistake in the adapter would still agree. `ring` does not share it.
#[test]
fn the_adapter_with_aes_gcm_interoperates_with_ring() -> Result<()> {
    type Gcm = aes_gcm::AesGcm<aes::Aes128, U12>;
    static ADAPTED: Tls13CipherSuite =
        make_suite::<Gcm, sha2::Sha256, SHA256>(CipherSuite::TLS13_AES_128_GCM_SHA256);
    let adapted = SupportedCipherSuite::Tls13(&ADAPTED);
    for (client, server) in [(adapted, BASELINE.rustls), (BASELINE.rustls, adapted)] {
        let mut pair = ConnectionPair::new(&[client], &[server])?;
        let (mut wire, mut received) = (Vec::new(), Vec::new());
        pair.seal(b"one, ", &mut wire)?;
        pair.seal(b"two", &mut wire)?;
        pair.open(&wire, &mut received)?;
        assert_eq!(received, b"one, two");
    }
    Ok(())
}

#[test]
fn the_nonce_is_padded_with_zeros_at_its_end() -> Result<()> {
    // Outside `rustls`, an `AeadKey` can only have 32 bytes.
    type Cipher = ascon_neon::MaskedAsconAead128;
    let (key, iv, sequence) = ([7; 32], [0x10; 12], 3);
    let message = OutboundPlainMessage {
        typ: ContentType::ApplicationData,
        version: ProtocolVersion::TLSv1_3,
        payload: b"ping"[..].into(),
    };
    let mut encrypter = AeadAdapter::<Cipher>(Default::default()).encrypter(key.into(), iv.into());
    let record = encrypter.encrypt(message, sequence)?.encode();

    let nonce = 0x10101010_10101010_10101013_00000000_u128.to_be_bytes();
    let (aad, msg) = record.split_at(HEADER_LEN);
    assert_eq!(Cipher::new(&key.into()).decrypt(&nonce.into(), Payload { msg, aad })?, b"ping\x17");
    Ok(())
}
