use conformance::{Case, VectorFile};
use proptest::prelude::*;
use simpira::{Aead, KeyInit, MAX_WIDTH, SimpiraAead, SimpiraWide, WideError};
use test_support::{check_property, check_sectors, make_array, make_bytes};

#[test]
fn sectors_equal_single_calls_with_their_tweaks() {
    let below_power_of_two = any::<u32>().prop_map(|n| u64::MAX >> (n % 64) & !31);
    let first_sectors = prop_oneof![0..40u64, below_power_of_two, Just(u64::MAX - 39)];
    let cases = (any::<u64>(), first_sectors, 2..40usize, 0..=32usize);
    check_property(32, cases, |(seed, first, blocks, count)| {
        let input = make_bytes(seed, 16 * blocks * count);
        check_sectors(&SimpiraWide::new(&make_array(seed)), first, 16 * blocks, &input);
    });
}

#[test]
fn a_rejected_call_leaves_the_buffer_untouched() {
    use WideError::*;
    let cipher = SimpiraWide::new(&make_array(1));
    let invalid_lens = [0, 16, 33, MAX_WIDTH + 16].map(|len| (1, len, InvalidLength));
    for (tweak, len, error) in invalid_lens.into_iter().chain([(0, 32, ZeroTweak)]) {
        let mut data = vec![7; len];
        assert_eq!(cipher.encrypt(&[tweak; 32], &mut data), Err(error));
        assert_eq!(cipher.decrypt(&[tweak; 32], &mut data), Err(error));
        assert_eq!(data, vec![7; len]);
    }
    let mut data = [7; 96];
    let invalid = [0, 16, 64].map(|size| (0, size, InvalidLength));
    for (first, size, error) in [(u64::MAX - 1, 32, SectorOverflow)].into_iter().chain(invalid) {
        assert_eq!(cipher.encrypt_sectors(first, size, &mut data), Err(error));
        assert_eq!(cipher.decrypt_sectors(first, size, &mut data), Err(error));
        assert_eq!(data, [7; 96]);
    }
    assert_eq!(cipher.encrypt_sectors(u64::MAX - 2, 32, &mut data), Ok(()));
}

/// With the key and the derived tweak, any last two blocks can be made to come out of decryption.
#[test]
fn the_aead_accepts_only_its_own_padding() {
    let Case { key, nonce, ad, tweak, .. } = VectorFile::named("simpira-aead").cases().remove(1);
    let (key, nonce) = (key[..].try_into().unwrap(), nonce[..].try_into().unwrap());
    let decrypt = |mut padded: [u8; 32]| {
        SimpiraWide::new(key).encrypt(tweak.as_array().unwrap(), &mut padded).unwrap();
        Some(SimpiraAead::new(key).decrypt_slice(nonce, &ad, &mut padded).ok()?.len())
    };
    assert_eq!(decrypt([0; 32]), None);
    for (index, filler) in (0..32).flat_map(|index| [0, 0x80, 0xff].map(|filler| (index, filler))) {
        for last in [1, 0x40, 0x80, 0x81, 0xc0] {
            let mut padded = [0; 32];
            padded[..index].fill(filler);
            padded[index] = last;
            assert_eq!(decrypt(padded), (last == 0x80 && index < 16).then_some(index));
        }
    }
    // An error in each block, such that the two could cancel.
    for (last, stray) in [(0x01, 0x01), (0x81, 0x01), (0x41, 0x41), (0x00, 0x01)] {
        let mut padded = [0; 32];
        (padded[0], padded[16]) = (last, stray);
        assert_eq!(decrypt(padded), None);
    }
}

#[test]
fn the_aead_takes_its_longest_message() {
    let (cipher, nonce) = (SimpiraAead::new(&make_array(1)), make_array(2));
    let message = vec![7; 1_048_559];
    let sealed = cipher.encrypt(&nonce, &*message).unwrap();
    assert_eq!(sealed.len(), MAX_WIDTH);
    assert!(cipher.decrypt(&nonce, &*sealed) == Ok(message));
}

#[test]
fn the_aead_rejects_bad_lengths() {
    let (cipher, nonce) = (SimpiraAead::new(&make_array(1)), make_array(2));
    for len in (0..=49).chain([MAX_WIDTH + 16]) {
        assert!(cipher.decrypt(&nonce, &*vec![7; len]).is_err());
    }
    let mut too_long = vec![7; SimpiraAead::MAX_MESSAGE_LEN + 1];
    assert!(cipher.encrypt_in_place(&nonce, &[], &mut too_long).is_err());
    assert_eq!(too_long, vec![7; SimpiraAead::MAX_MESSAGE_LEN + 1]);

    let mut buffer = [7; 49];
    assert!(cipher.encrypt_slice(&nonce, &[], &mut buffer[..47], 16).is_err());
    assert!(cipher.encrypt_slice(&nonce, &[], &mut buffer, usize::MAX).is_err());
    assert_eq!(buffer, [7; 49]);
    assert_eq!(cipher.encrypt_slice(&nonce, &[], &mut buffer, 16).unwrap().len(), 48);
    assert_eq!(buffer[48], 7);
}

/// Under the all-zero key the mask is zero, so `SimpiraWide` is the bare permutation.
#[test]
fn the_zero_key_decrypts_but_does_not_encrypt() {
    let (wide, aead) = (SimpiraWide::new(&[0; 32].into()), SimpiraAead::new(&[0; 32].into()));
    let (nonce, mut data) = (make_array(2), vec![7; 64]);
    assert_eq!(wide.encrypt(&[1; 32], &mut data), Err(WideError::ZeroKey));
    assert_eq!(wide.encrypt_sectors(0, 32, &mut data), Err(WideError::ZeroKey));
    assert!(aead.encrypt_slice(&nonce, &[], &mut data, 5).is_err());
    assert!(aead.encrypt_in_place(&nonce, &[], &mut data).is_err());
    assert!(aead.encrypt(&nonce, &*data).is_err());
    assert_eq!(data, [7; 64]);

    let padded = [&b"token\x80"[..], &[0; 26]].concat();
    let mut stored = padded.clone();
    simpira::permute(&mut stored).unwrap();
    assert_eq!(aead.decrypt(&nonce, &*stored).unwrap(), b"token");
    wide.decrypt_sectors(9, 32, &mut stored).unwrap();
    assert_eq!(stored, padded);
    assert!(aead.decrypt_slice(&nonce, &[], &mut data).is_err());
    assert_eq!(data, [7; 64]);
}

#[test]
fn growing_the_buffer_keeps_a_message_of_any_length() {
    let (cipher, nonce) = (SimpiraAead::new(&make_array(1)), make_array(2));
    for len in [0, 17, 512, 513, 4096, 4097, 9001] {
        let mut buffer = make_bytes(3, len);
        let expected = cipher.encrypt(&nonce, &*buffer).unwrap();
        cipher.encrypt_in_place(&nonce, &[], &mut buffer).unwrap();
        assert_eq!(buffer, expected);
    }
}
