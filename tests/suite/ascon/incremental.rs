//! Incremental encryption, verification and decryption.

use ascon_neon::aead::{consts::U9, inout::InOutBuf};
use ascon_neon::hazmat::DecryptInPieces;
use ascon_neon::parameters::{Aead128, Masked, Parameters, Truncated, V80pq, V128, V128a};
use ascon_neon::{AeadInOut, Ascon, AsconAead128, Error, KeyInit};
use test_support::{for_each_backend, make_array, make_bytes};

/// Splits the associated data and the message at each of `split_points` that they reach.
fn check_splits<P: Parameters>(ad_len: usize, len: usize, split_points: &[usize]) {
    let make_ranges = |len: usize| {
        let ends = [&[0], split_points, &[len]].concat();
        (1..ends.len()).map(move |i| ends[i - 1].min(len)..ends[i].min(len))
    };
    let (cipher, nonce) = (Ascon::<P>::new(&make_array(1)), make_array(2));
    let (ad, plaintext) = (make_bytes(3, ad_len), make_bytes(4, len));
    let mut ciphertext = plaintext.clone();
    let tag = cipher.encrypt_inout_detached(&nonce, &ad, (&mut *ciphertext).into()).unwrap();
    let start = || {
        let mut started = cipher.start(&nonce);
        make_ranges(ad_len).for_each(|range| started.update_ad(&ad[range]));
        started
    };

    let (mut encryptor, mut buffer) = (start().encryptor(), plaintext.clone());
    make_ranges(len).for_each(|range| encryptor.update(&mut buffer[range]));
    assert_eq!((&buffer, &encryptor.finish()), (&ciphertext, &tag));

    let mut verifier = start().verifier();
    make_ranges(len).for_each(|range| verifier.update(&ciphertext[range]));
    assert_eq!(verifier.finish(&tag), Ok(()));

    let (mut decryptor, mut buffer) = (start().decryptor(), vec![0xaa; len]);
    for range in make_ranges(len) {
        decryptor
            .update_inout(InOutBuf::new(&ciphertext[range.clone()], &mut buffer[range]).unwrap());
    }
    assert_eq!((&buffer, decryptor.finish(&tag)), (&plaintext, Ok(())));

    let (mut decryptor, mut buffer) = (start().decryptor(), ciphertext.clone());
    make_ranges(len).for_each(|range| decryptor.update(&mut buffer[range]));
    assert_eq!((buffer, decryptor.finish(&tag)), (plaintext, Ok(())));
}

fn check_variant<P: Parameters>() {
    for_each_backend(|| {
        for split in 0..=33 {
            check_splits::<P>(33, 33, &[split, split]);
            check_splits::<P>(split, 33 - split, &[3]);
        }
        check_splits::<P>(32, 32, &Vec::from_iter(0..32));
        check_splits::<P>(200, 300, &[1, 70, 80, 96, 299]);
    });
}

#[test]
fn incremental_matches_one_shot() {
    check_variant::<Aead128>();
    check_variant::<Truncated<U9>>();
    check_variant::<Masked>();
    check_variant::<V128>();
    check_variant::<V128a>();
    check_variant::<V80pq>();
}

#[test]
fn every_bit_is_authenticated() {
    let (cipher, nonce) = (AsconAead128::new(&make_array(1)), make_array(2));
    let mut frame = make_bytes(3, 5 + 33);
    let (ad, message) = frame.split_at_mut(5);
    let tag = cipher.encrypt_inout_detached(&nonce, ad, message.into()).unwrap();
    frame.extend(tag);
    for bit in 0..8 * frame.len() {
        let mut forged = frame.clone();
        forged[bit / 8] ^= 1 << (bit % 8);
        let tag = forged[38..].try_into().unwrap();
        let [for_verifier, for_decryptor] = [(); 2].map(|()| {
            let mut started = cipher.start(&nonce);
            started.update_ad(&forged[..5]);
            started
        });
        let (mut verifier, mut decryptor) = (for_verifier.verifier(), for_decryptor.decryptor());
        verifier.update(&forged[5..38]);
        decryptor.update(&mut forged[5..38]);
        assert_eq!([verifier.finish(&tag), decryptor.finish(&tag)], [Err(Error); 2]);
    }
}
