//! The types for one message, and their sizes.

use conformance::for_each_type;
use lemac::{KeyInit, KeyIvInit, Mac, MacKey, MacStream, PetitMacKey, PetitMacRef};
use test_support::{for_each_backend, make_array, make_bytes};

#[test]
fn truncated_tags_are_rejected() {
    for_each_type!(nonce_mac::<V>, |_| {
        let key = MacKey::<V>::new(&make_array(1));
        let start_mac = || key.start(&make_array(2)).chain_update(b"message");
        let verify_all = |left: &[u8], right: &[u8]| {
            [
                start_mac().verify_slice(left).is_ok(),
                start_mac().verify_truncated_left(left).is_ok(),
                start_mac().verify_truncated_right(right).is_ok(),
            ]
        };
        let tag = key.mac(&make_array(2), b"message");
        for len in 0..=16 {
            assert_eq!(verify_all(&tag[..len], &tag[16 - len..]), [len == 16; 3], "{len} bytes");
        }
        assert_eq!(verify_all(&[&tag[..], &[0]].concat(), &[&[0], &tag[..]].concat()), [false; 3]);
        for index in 0..16 {
            let mut forged = tag;
            forged[index] ^= 1;
            assert_eq!(verify_all(&forged, &forged), [false; 3], "byte {index}");
        }
    });
}

#[test]
fn owned_key_matches_borrowed_key() {
    for_each_type!(nonce_mac::<V>, |_| {
        let message = make_bytes(3, 150);
        for_each_backend(|| {
            let mac = MacStream::<V, MacKey<V>>::new(&make_array(1), &make_array(2));
            let moved = Box::new(mac.chain_update(&message[..65]));
            let tag = MacKey::<V>::new(&make_array(1)).mac(&make_array(2), &message);
            assert_eq!(moved.chain_update(&message[65..]).verify(&tag.into()), Ok(()));
        });
        for (key, nonce) in [(15, 16), (17, 16), (16, 0), (16, 12), (16, 17)] {
            let (key, nonce) = (make_bytes(1, key), make_bytes(2, nonce));
            assert!(MacStream::<V, MacKey<V>>::new_from_slices(&key, &nonce).is_err());
        }
    });
}

#[test]
fn petitmac_stays_small() {
    assert!(size_of::<PetitMacKey>() <= 608);
    assert!(size_of::<PetitMacRef<'_>>() <= 160);
}
