//! Agreement with the RustCrypto crates.

use proptest::prelude::*;
use test_support::{any_length, assert_backends_agree, check_property, make_array, make_bytes};

/// The serialized states of the hash and the two XOFs.
type States = ([u8; 48], [u8; 41], [u8; 41]);

/// One program, which gets its names from either the RustCrypto crates or from ours.
macro_rules! program {
    ($module:ident: $ciphers:ident, $hash:ident, $xofs:ident) => {
        mod $module {
            use super::{make_array, make_bytes};
            use $ciphers::aead::{Aead, KeyInit, Payload, consts::U12};
            use $ciphers::{AsconAead128, AsconAead128Key, AsconAead128Nonce, AsconAead128Tag};
            use $ciphers::{Error, Key, TruncatedAsconAead128, TruncatedAsconAead128Nonce};
            use $hash::{AsconHash256, Digest, digest::common::hazmat::SerializableState};
            use $xofs::{AsconCxof128, AsconXof128, AsconXof128Reader};
            use $xofs::{ExtendableOutput, TryCustomizedInit, Update, XofReader};

            pub(super) fn seal(seed: u64, aad: &[u8], msg: &[u8]) -> Result<[Vec<u8>; 2], Error> {
                let (key, nonce): (AsconAead128Key, AsconAead128Nonce) =
                    (make_array(seed), make_array(!seed));
                let full = AsconAead128::new(&key).encrypt(&nonce, Payload { msg, aad })?;
                assert_eq!(full.len(), msg.len() + size_of::<AsconAead128Tag>());

                let key: Key<TruncatedAsconAead128> = key;
                let nonce: TruncatedAsconAead128Nonce<U12> = nonce;
                let cipher = TruncatedAsconAead128::<U12>::new(&key);
                Ok([full, cipher.encrypt(&nonce, Payload { msg, aad })?])
            }

            pub(super) fn hash(message: &[u8], z_len: usize, len: usize) -> [Vec<u8>; 3] {
                let read = |mut reader: AsconXof128Reader| reader.read_boxed(len).into_vec();
                let cxof = AsconCxof128::try_new_customized(&make_bytes(5, z_len)).unwrap();
                [
                    AsconHash256::digest(message).to_vec(),
                    read(AsconXof128::default().chain(message).finalize_xof()),
                    read(cxof.chain(message).finalize_xof()),
                ]
            }

            pub(super) fn serialize(front: &[u8]) -> super::States {
                (
                    AsconHash256::new_with_prefix(front).serialize().into(),
                    AsconXof128::default().chain(front).serialize().into(),
                    AsconCxof128::try_new_customized(b"z").unwrap().chain(front).serialize().into(),
                )
            }

            pub(super) fn resume(serialized: super::States, back: &[u8]) -> [Vec<u8>; 3] {
                let hash = AsconHash256::deserialize(&serialized.0.into()).unwrap();
                let xof = AsconXof128::deserialize(&serialized.1.into()).unwrap();
                let cxof = AsconCxof128::deserialize(&serialized.2.into()).unwrap();
                [
                    hash.chain_update(back).finalize().to_vec(),
                    xof.chain(back).finalize_boxed(32).into_vec(),
                    cxof.chain(back).finalize_boxed(32).into_vec(),
                ]
            }
        }
    };
}
program!(theirs: ascon_aead, ascon_hash256, ascon_xof128);
program!(ours: ascon_neon, ascon_neon, ascon_neon);

#[test]
fn the_cipher_agrees() {
    let cases = (any::<u64>(), any_length(300), any_length(2000));
    check_property(128, cases, |(seed, ad_len, len)| {
        let (ad, message) = (make_bytes(seed ^ 1, ad_len), make_bytes(seed ^ 2, len));
        let sealed = assert_backends_agree(|| ours::seal(seed, &ad, &message).unwrap());
        assert_eq!(sealed, theirs::seal(seed, &ad, &message).unwrap());
    });
}

#[test]
fn the_hash_and_the_xofs_agree() {
    let cases = (any::<u64>(), any_length(1000), 0..=256usize, any_length(300));
    check_property(128, cases, |(seed, len, z, out)| {
        let message = make_bytes(seed, len);
        let outputs = assert_backends_agree(|| ours::hash(&message, z, out));
        assert_eq!(outputs, theirs::hash(&message, z, out));
    });
}

#[test]
fn serialized_states_load_in_both_crates() {
    let message = make_bytes(1, 20);
    for split in 0..=message.len() {
        let (front, back) = message.split_at(split);
        let expected = theirs::resume(theirs::serialize(front), back);
        assert_eq!(ours::resume(theirs::serialize(front), back), expected);
        assert_eq!(theirs::resume(ours::serialize(front), back), expected);
    }
}
