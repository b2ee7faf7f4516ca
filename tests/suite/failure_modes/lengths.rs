//! Arguments of an invalid length. `forgeries` covers tags.

use areion::{Open, Seal};
use cipher::Block;
use conformance::for_each_type;
use test_support::{for_each_backend, make_array, make_bytes, select_algorithms};

#[test]
fn keys_of_other_lengths_are_rejected() {
    for algorithm in select_algorithms(|a| a.key_len > 0) {
        for len in 0..=65 {
            let instance = (algorithm.try_instantiate)(&make_bytes(1, len));
            assert_eq!(instance.is_some(), len == algorithm.key_len);
        }
    }
}

#[test]
fn a_frame_must_hold_header_and_tag() {
    for_each_type!(aead::<A>, |_| {
        let (cipher, tag_len) = (A::new(&make_array(1)), size_of::<aead::Tag<A>>());
        for (len, ad_len) in [(0, 0), (tag_len + 4, 5), (tag_len + 5, 5), (99, usize::MAX)] {
            let (frame, is_valid) = (&mut vec![0; len], len == tag_len + 5);
            assert_eq!(Seal::from_frame(&cipher, make_array(2), frame, ad_len).is_ok(), is_valid);
            assert_eq!(Open::from_frame(&cipher, make_array(2), frame, ad_len).is_ok(), is_valid);
        }
    });
}

#[test]
fn a_block_output_of_the_wrong_length_is_unchanged() {
    for_each_type!(prf::<C>, |_| {
        let (cipher, filler) = (C::new(&make_array(1)), make_array::<Block<C>>(2));
        for count in [1, 3] {
            let mut output = vec![filler.clone(); count];
            assert!(cipher.encrypt_blocks_b2b(&[3, 4].map(make_array), &mut output).is_err());
            assert!(output.iter().all(|block| *block == filler));
        }
    });
}

#[test]
fn hash_many_requires_one_output_per_input() {
    for_each_type!(fixed_hash::<H, N>, |_| {
        for output_count in [1, 3] {
            let call = || H::hash_many(&[[0; N]; 2], &mut vec![[0; 32]; output_count]);
            assert!(std::panic::catch_unwind(call).is_err());
        }
    });
}

#[test]
fn key_unwrapping_checks_the_length() {
    for_each_type!(key_wrap::<W>, |_| {
        let (kwf, secret) = (W::new(&make_array(1)), make_array::<[u8; 16]>(2));
        for_each_backend(|| {
            // Length 16 also passes, because the padding is then part of the message.
            let wrapped = kwf.wrap_short(b"ad", &secret[..5]).unwrap();
            for len in 0..=16 {
                let accepted = kwf.unwrap_short(b"ad", &wrapped, &mut vec![0; len]).is_ok();
                assert_eq!(accepted, len == 5 || len == 16);
            }
            let mut too_long = [0xaa; 17];
            assert!(kwf.wrap_short(b"ad", &too_long).is_err());
            assert!(kwf.unwrap_short(b"ad", &kwf.wrap(b"ad", &secret), &mut too_long).is_err());
            assert_eq!(too_long, [0xaa; 17]);
        });
    });
}
