//! Serialized hash states: their format, which every later release must load, and invalid states.

use areion::{Areion512Dm, Areion512Md, Areion512MdLen32};
use conformance::{Algorithm, Incremental};
use digest::common::hazmat::SerializableState;
use proptest::prelude::*;
use simpira::{Simpira512Dm, Simpira512Md};
use std::cell::Cell;
use test_support::{check_property, for_each_backend, make_bytes, select_algorithms};

type State = Box<dyn Incremental>;

/// The serialized state after `message`. Only the customized XOF uses `b"purpose"`.
fn serialize_after(algorithm: &Algorithm, message: &[u8]) -> Vec<u8> {
    let instance = algorithm.instantiate(&[]);
    let mut state = instance.start(&[], b"purpose");
    state.update(&mut message.to_vec());
    state.serialize()
}

fn finalize_after(mut state: Box<dyn Incremental + '_>, message: &[u8]) -> Vec<u8> {
    state.update(&mut message.to_vec());
    state.finalize(32)
}

#[test]
fn each_format_is_stable() {
    let message = b"A state saved by the first release, and the rest";
    for algorithm in select_algorithms(|a| a.deserialize.is_some()) {
        let expected = match algorithm.info.name {
            "Areion512Md" | "Areion512MdLen32" => {
                "702a1cd07a5eb7c820a336d17bfe301dd0a7189f002e72683f007fb0b9b321552300000000000000\
                 73652c0000000000000000000000000000000000000000000000000000000000"
            }
            "Simpira512Md" => {
                "e9d53c2283ccc38295c11e6395dbdb9b9dd1714b0c783bd9c9443cd5997820ea2300000000000000\
                 73652c0000000000000000000000000000000000000000000000000000000000"
            }
            "AsconHash256" => {
                "b6ab0ca3170e28ba559588161909710217fd465956a792cf7324ffa2f6b39df0180c7a39aae5773d\
                 0300000000000000"
            }
            "AsconXof128" => {
                "dd408227a8f5314f9830bb459732af3888d3a016bd29258d154a289d49cb795121b3de97d5055c8803"
            }
            "AsconCxof128" => {
                "5d5a4122df494c99a4625edc96990512405879db6fb7db2a565c7f81cd893bb8870ae384f0173b9503"
            }
            name => panic!("no recorded state for {name}"),
        };
        for_each_backend(|| {
            assert_eq!(hex::encode(serialize_after(algorithm, &message[..35])), expected);
            let loaded = algorithm.deserialize.unwrap()(&hex::decode(expected).unwrap()).unwrap();
            let one_shot =
                finalize_after(algorithm.instantiate(&[]).start(&[], b"purpose"), message);
            assert_eq!(finalize_after(loaded, &message[35..]), one_shot);
        });
    }
}

fn load_modified(algorithm: &Algorithm, len: usize, index: usize, byte: u8) -> Option<State> {
    let mut serialized = serialize_after(algorithm, &make_bytes(1, len));
    serialized[index] = byte;
    algorithm.deserialize.unwrap()(&serialized)
}

#[test]
fn a_state_with_any_byte_modified_is_rejected_or_usable() {
    for algorithm in select_algorithms(|a| a.deserialize.is_some()) {
        let rejected_count = Cell::new(0);
        for index in 0..serialize_after(algorithm, &[]).len() {
            check_property(8, any::<u8>(), |byte| {
                match load_modified(algorithm, 35, index, byte) {
                    Some(state) => assert_eq!(finalize_after(state, &make_bytes(2, 70)).len(), 32),
                    None => rejected_count.update(|count| count + 1),
                }
            });
        }
        assert_ne!(rejected_count.get(), 0);
    }
}

#[test]
fn an_invalid_position_or_nonzero_padding_is_rejected() {
    for algorithm in select_algorithms(|a| a.deserialize.is_some()) {
        let is_ascon = algorithm.info.name.starts_with("Ascon");
        if is_ascon {
            for position in 0..=u8::MAX {
                assert_eq!(load_modified(algorithm, 3, 40, position).is_some(), position < 8);
            }
        }
        // The padding follows 40 bytes of state, Ascon's position byte, and the 3 buffered bytes.
        for index in 43 + usize::from(is_ascon)..serialize_after(algorithm, &[]).len() {
            assert!(load_modified(algorithm, 3, index, 1).is_none(), "byte {index}");
        }
    }
}

/// An MD state that has absorbed `len` bytes and has the chaining value `[7; 32]`.
fn load_at_len<D: SerializableState>(len: u64) -> Option<D> {
    let serialized = [&[7; 32], &len.to_le_bytes()[..], &[0; 32]].concat();
    D::deserialize(serialized[..].try_into().unwrap()).ok()
}

/// Checks the digest of a state at `len` bytes, after the ones that complete its block.
fn check_length_field<D: registry::Hash>(hash: fn(&[u8; 64]) -> [u8; 32], len: u64, field: u64) {
    let compress = |block, value| hash([block, value].as_flattened().try_into().unwrap());
    let (mut block, mut last_block, offset) = ([0; 32], [0; 32], len as usize % 32);
    block[offset..].fill(1);
    last_block[0] = 0x80;
    last_block[24..].copy_from_slice(&field.to_be_bytes());
    let expected = compress(last_block, compress(block, [7; 32]));
    for_each_backend(|| {
        let hasher = load_at_len::<D>(len).unwrap();
        hasher.finalize_many([&block[offset..]; 5], |_, digest| assert_eq!(*digest, expected));
        assert_eq!(*hasher.chain_update(&block[offset..]).finalize(), expected);
    });
}

#[test]
fn only_a_four_byte_length_field_wraps_around() {
    for len in [1 << 29, 1 << 32, 1 << 60] {
        check_length_field::<Areion512Md>(Areion512Dm::hash, len - 32, 8 * len);
        check_length_field::<Simpira512Md>(Simpira512Dm::hash, len - 32, 8 * len);
    }
    check_length_field::<Areion512MdLen32>(Areion512Dm::hash, (1 << 29) - 1, 0);
}

#[test]
fn an_invalid_length_is_rejected() {
    fn check<D: SerializableState>(limit: u64) {
        for len in [limit, limit + 32, 2 * limit - 1, u64::MAX] {
            assert!(load_at_len::<D>(len).is_none(), "len {len}");
        }
        assert!(load_at_len::<D>(limit - 1).is_some());
    }
    check::<Areion512MdLen32>(1 << 60);
    check::<Areion512Md>(1 << 60);
    check::<Simpira512Md>(1 << 60);
}
