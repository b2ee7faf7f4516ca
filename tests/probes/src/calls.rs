//! The longer probes. Each that verifies a tag covers both acceptance and rejection.

use areion::aead::{AeadInOut, KeyInit, Nonce, Tag, array::Array, inout::InOutBuf};
use areion::{AeadMany, Open, Seal};
use ascon_neon::{Ascon, parameters::Parameters};
use core::hint::black_box;
use lemac::{MacKey, Message, Variant};
use simpira::{SimpiraAead, SimpiraWide};

/// The items in a batch: more than the widest group, on targets with vector registers.
pub(crate) const BATCH_LEN: usize = if cfg!(target_os = "none") { 3 } else { 21 };

/// Sets one bit, because Simpira's wide-block ciphers reject the all-zero key.
pub(crate) fn make_keyed<K: KeyInit>(key: &[u8; 32]) -> K {
    K::new(&Array::from_fn(|i| key[i] | u8::from(i == 0)))
}

pub(crate) fn repeat_key<const N: usize>(key: &[u8; 32]) -> [u8; N] {
    core::array::from_fn(|i| key[i % 32])
}

pub(crate) fn split_batch(data: &mut [u8]) -> impl Iterator<Item = &mut [u8]> {
    data.chunks_mut(data.len().div_ceil(BATCH_LEN).max(1))
}

/// Passes the whole states that fit in `data`, for two fixed and two general widths of Simpira.
pub(crate) fn for_each_width(data: &mut [u8], call: impl Fn(usize, &mut [u8])) {
    for width in [96, 128, 272, 4096] {
        let len = data.len() - data.len() % width;
        call(width, &mut data[..len]);
    }
}

/// The second decryption receives plaintext, and so fails.
pub(crate) fn call_aead<A: AeadInOut + KeyInit>(key: &[u8; 32], data: &mut [u8]) {
    let (cipher, nonce, ad) = (make_keyed::<A>(key), Nonce::<A>::default(), black_box(&key[..13]));
    if let Ok(tag) = cipher.encrypt_inout_detached(black_box(&nonce), ad, data.into()) {
        for _ in 0..black_box(2) {
            black_box(cipher.decrypt_inout_detached(&nonce, ad, data.into(), &tag).is_ok());
        }
    }
}

pub(crate) fn call_aead_many<A: AeadMany + KeyInit>(key: &[u8; 32], data: &mut [u8]) {
    let (cipher, nonce, ad) = (&make_keyed::<A>(key), Nonce::<A>::default, &key[..]);
    let mut tags: [Tag<A>; BATCH_LEN] = Default::default();
    let packets = split_batch(data).map(InOutBuf::from).zip(&mut tags);
    let seals = packets.map(|(buffer, tag)| Seal { cipher, nonce: nonce(), ad, buffer, tag });
    A::encrypt_many(seals.enumerate(), |_, result| _ = black_box(result));
    tags[1][0] ^= 1;
    let packets = split_batch(data).map(InOutBuf::from).zip(tags);
    let opens = packets.map(|(buffer, tag)| Open { cipher, nonce: nonce(), ad, buffer, tag });
    A::decrypt_many(opens.enumerate(), |_, result| _ = black_box(result));
}

pub(crate) fn call_ascon_incremental<P: Parameters>(cipher: &Ascon<P>, data: &mut [u8]) {
    let start = || cipher.start(&Default::default());
    let (mut encryptor, mut verifier) = (start().encryptor(), start().verifier());
    for chunk in split_batch(data) {
        encryptor.update(chunk);
        verifier.update(chunk);
    }
    black_box(verifier.finish(&encryptor.finish()).is_ok());
}

pub(crate) fn call_key_wrap<W: registry::KeyWrap>(key: &[u8; 32], data: &mut [u8]) {
    let kwf = make_keyed::<W>(key);
    let mut wrapped = kwf.wrap(data, &key.as_chunks().0[1]);
    for _ in 0..black_box(2) {
        black_box(kwf.unwrap(data, &wrapped).is_ok());
        wrapped[0] ^= 1;
    }
}

pub(crate) fn call_simpira_wide(key: &[u8; 32], data: &mut [u8]) {
    let (cipher, tweak) = (make_keyed::<SimpiraWide>(key), black_box(&[1; 32]));
    let block = data.as_chunks_mut::<16>().0.as_flattened_mut();
    black_box((cipher.encrypt(tweak, block).is_ok(), cipher.decrypt(tweak, block).is_ok()));
}

pub(crate) fn call_simpira_sectors(key: &[u8; 32], data: &mut [u8]) {
    let cipher = make_keyed::<SimpiraWide>(key);
    for_each_width(data, |sector_size, sectors| {
        black_box(cipher.encrypt_sectors(1, sector_size, sectors).is_ok());
        black_box(cipher.decrypt_sectors(1, sector_size, sectors).is_ok());
    });
}

pub(crate) fn call_simpira_aead(key: &[u8; 32], data: &mut [u8]) {
    let (cipher, nonce, len) = (make_keyed::<SimpiraAead>(key), Default::default(), data.len() / 2);
    if let Ok(ciphertext) = cipher.encrypt_slice(&nonce, b"header", data, len) {
        for _ in 0..black_box(2) {
            black_box(cipher.decrypt_slice(&nonce, b"header", ciphertext).is_ok());
        }
    }
}

pub(crate) fn call_mac_many<V: Variant>(key: &[u8; 32], data: &mut [u8]) {
    let (key, nonce, mut tags) = (&make_keyed::<MacKey<V>>(key), [1; 16], [[0; 16]; BATCH_LEN]);
    let messages = split_batch(data).map(|data| Message { key, nonce, data });
    MacKey::mac_many(messages.enumerate(), |index, tag| tags[index] = tag);
    tags[1][0] ^= 1;
    let messages =
        split_batch(data).zip(tags).map(|(data, tag)| ((), Message { key, nonce, data }, tag));
    MacKey::verify_many(messages, |(), result| _ = black_box(result));
}
