use super::get_batch_blocks;
use cipher::{KeyInit, KeyIvInit, SeekNum, StreamCipher, StreamCipherSeek};
use orthros::{Orthros, OrthrosCtr};
use proptest::{collection::vec, prelude::*};
use std::fmt::Debug;
use test_support::*;

fn encrypt_with_ctr_crate(seed: u64, nonce: u128, input: &[u8]) -> Vec<u8> {
    let mut output = input.to_vec();
    ctr::Ctr128BE::<Orthros>::new(&make_array(seed), &nonce.to_be_bytes().into())
        .apply_keystream(&mut output);
    output
}

fn make_stream(seed: u64, nonce: u128) -> OrthrosCtr {
    OrthrosCtr::new(&make_array(seed), &nonce.to_be_bytes().into())
}

#[test]
fn equals_the_generic_mode_at_every_count() {
    let (prf, nonce) = (Orthros::new(&make_array(1)), u128::from_be_bytes(make_array(2)));
    let input = make_bytes(3, 16 * (2 * get_batch_blocks() + 2));
    let expected = encrypt_with_ctr_crate(1, nonce, &input);
    for_each_backend(|| {
        let counts = (0..=2 * get_batch_blocks() + 1).map(|count| 16 * count + count % 16);
        for len in apply_stride((0..530).chain(counts)) {
            let mut output = input[..len].to_vec();
            prf.ctr(&nonce.to_be_bytes().into()).apply_keystream(&mut output);
            assert!(output == expected[..len], "{len} bytes");
        }
    });
}

#[test]
fn incremental_matches_one_shot_at_any_alignment() {
    let chunk_lens = vec(any_length(20 * get_batch_blocks()), 0..5);
    let cases = (any::<(u64, u128)>(), chunk_lens, Placement::any());
    check_property(32, cases, |((seed, nonce), chunk_lens, placement)| {
        let input = make_bytes(seed, chunk_lens.iter().sum());
        let expected = encrypt_with_ctr_crate(seed, nonce, &input);
        for_each_backend(|| {
            let (mut stream, mut offset) = (make_stream(seed, nonce), 0);
            for &len in &chunk_lens {
                let mut output = placement.put(&vec![0xaa; len]);
                stream.apply_keystream_b2b(&input[offset..][..len], &mut output);
                assert_eq!(&*output, &expected[offset..][..len]);
                offset += len;
                assert_eq!(stream.current_pos::<usize>(), offset);
            }
        });
    });
}

#[test]
fn the_counter_carries_through_all_128_bits() {
    let batch_len = 16 * get_batch_blocks() + 1;
    for carry in [1 << 32, 1 << 64, 1 << 96, 0_u128] {
        for first in [2, 77].map(|below| carry.wrapping_sub(below)) {
            let expected = encrypt_with_ctr_crate(6, first, &vec![0; batch_len]);
            for_each_backend(|| {
                for len in [81, batch_len] {
                    let mut output = vec![0; len];
                    make_stream(6, first).apply_keystream(&mut output);
                    assert!(output == expected[..len]);

                    let mut earlier = make_stream(6, first.wrapping_sub(1 << 70));
                    earlier.seek((16_u128 << 70) + 5);
                    earlier.write_keystream(&mut output[5..]);
                    assert!(output == expected[..len]);
                }
            });
        }
    }
}

#[test]
fn the_keystream_ends_before_it_repeats() {
    let (mut stream, mut output) = (make_stream(9, 10), [0; 33]);
    stream.seek(u128::MAX - 32);
    assert!(stream.try_current_pos::<u64>().is_err());
    assert!(stream.try_apply_keystream(&mut output).is_err());
    assert_eq!(output, [0; 33]);
    assert!(stream.try_apply_keystream(&mut output[..32]).is_ok());
    assert!(stream.try_apply_keystream(&mut output[32..]).is_err());
}

#[test]
fn a_negative_position_is_an_error_and_changes_nothing() {
    let mut stream = make_stream(11, 12);
    stream.seek(5);
    for position in [-1, -15, -16, -17, i32::MIN] {
        assert!(stream.try_seek(position).is_err(), "position {position}");
    }
    let mut output = [0; 28];
    stream.apply_keystream(&mut output);
    assert_eq!(output, encrypt_with_ctr_crate(11, 12, &[0; 33])[5..]);
}

#[test]
fn positions_round_trip_at_both_ends_of_every_type() {
    fn check<T: SeekNum + TryFrom<u128, Error: Debug> + PartialEq + Debug>(max: u128) {
        let convert = |position| T::try_from(position).unwrap();
        let mut stream = make_stream(13, 14);
        for position in (0..=17).chain(max - 17..=max) {
            stream.try_seek(convert(position)).unwrap();
            assert_eq!(stream.try_current_pos::<T>().ok(), Some(convert(position)));
            if position < u128::MAX {
                let block = encrypt_with_ctr_crate(13, 14 + position / 16, &[0; 16]);
                let mut byte = [0];
                stream.apply_keystream(&mut byte);
                assert_eq!(byte[0], block[(position % 16) as usize], "position {position}");
                assert_eq!(stream.try_current_pos::<T>().is_ok(), position < max);
            }
        }
    }
    check::<i32>(i32::MAX as u128);
    check::<u32>(u32::MAX.into());
    check::<u64>(u64::MAX.into());
    check::<usize>(usize::MAX as u128);
    check::<u128>(u128::MAX);
}
