//! Straightforward reference implementations, to compare the kernels with.
//!
//! For speed, a mode calls the library's primitive one block at a time. The primitive has its own model.

pub(crate) mod areion;
pub(crate) mod ascon;
pub(crate) mod lemac;
pub(crate) mod modes;
pub(crate) mod orthros;
pub(crate) mod simpira;

use ::areion::{Areion256, Areion512};
use ::simpira::{Simpira256, Simpira512};
use conformance::{Algorithm, Input};

/// The body followed by the tag. A truncated tag is a prefix of the model's.
pub(crate) fn run_model(algorithm: &Algorithm, input: &Input) -> Vec<u8> {
    let blocks = input.message.chunks(algorithm.info.block_len);
    match algorithm.info.vector_file {
        "areion256" | "areion512" => blocks.flat_map(areion::permute).collect(),
        "areion256-dm" => modes::dm::<Areion256, 32>(&input.message),
        "areion512-dm" => modes::dm::<Areion512, 64>(&input.message),
        "areion512-md" => modes::md::<Areion512, 8>(input),
        "areion512-md-len32" => modes::md::<Areion512, 4>(input),
        "areion512-kwf" => modes::kwf::<Areion512>(input),
        "areion256-opp" => modes::opp::<Areion256, 32>(input),
        "areion512-opp" => modes::opp::<Areion512, 64>(input),
        "areion256-otr" => modes::otr::<Areion256>(input),
        "simpira" if algorithm.is_blockwise => blocks.flat_map(simpira::permute).collect(),
        "simpira" => simpira::permute(&input.message),
        "simpira256-em" => simpira::even_mansour(input),
        "simpira-wide" => simpira::wide(input),
        "simpira-aead" => simpira::aead(input),
        "simpira256-dm" => modes::dm::<Simpira256, 32>(&input.message),
        "simpira512-dm" => modes::dm::<Simpira512, 64>(&input.message),
        "simpira512-md" => modes::md::<Simpira512, 8>(input),
        "simpira512-kwf" => modes::kwf::<Simpira512>(input),
        "simpira256-opp" => modes::opp::<Simpira256, 32>(input),
        "simpira256-otr" => modes::otr::<Simpira256>(input),
        "lemac" => lemac::mac(lemac::LEMAC, input),
        "lemac-0" => lemac::mac(lemac::LEMAC_0, input),
        "petitmac" => lemac::mac(lemac::PETITMAC, input),
        "lemac-uhf" => lemac::hash(lemac::LEMAC, input),
        "lemac-0-uhf" => lemac::hash(lemac::LEMAC_0, input),
        "petitmac-uhf" => lemac::hash(lemac::PETITMAC, input),
        "ascon-aead128" | "ascon-aead128-truncated" => ascon::AEAD128.seal(input),
        "ascon-aead128-masked" => ascon::seal_masked(input),
        "ascon-128" => ascon::V128.seal(input),
        "ascon-128a" => ascon::V128A.seal(input),
        "ascon-80pq" => ascon::V80PQ.seal(input),
        "ascon-hash256" => ascon::hash256(input),
        "ascon-xof128" => ascon::xof128(input),
        "ascon-cxof128" => ascon::cxof128(input),
        "orthros" => orthros::prf(input),
        "orthros-ctr" => orthros::ctr(input),
        "orthros-cmac" => orthros::cmac(input),
        "orthros-gcm" => orthros::gcm(input),
        name => panic!("no model for `{name}`"),
    }
}

/// An AES round with a zero key.
fn aes_round(word: u128) -> u128 {
    let mut block = word.to_le_bytes().into();
    aes::hazmat::cipher_round(&mut block, &Default::default());
    u128::from_le_bytes(block.0)
}

fn inv_mix_columns(word: u128) -> u128 {
    let mut block = word.to_le_bytes().into();
    aes::hazmat::inv_mix_columns(&mut block);
    u128::from_le_bytes(block.0)
}

fn to_words(bytes: &[u8]) -> Vec<u128> {
    bytes.as_chunks().0.iter().copied().map(u128::from_le_bytes).collect()
}

fn to_bytes(words: &[u128]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Stops at the end of the shorter slice.
fn xor_into(target: &mut [u8], bytes: &[u8]) {
    for (target, byte) in target.iter_mut().zip(bytes) {
        *target ^= byte;
    }
}

/// `bytes`, then `marker`, then zeros up to a multiple of `block_len`.
fn pad_to_block(bytes: &[u8], marker: u8, block_len: usize) -> Vec<u8> {
    let mut padded = [bytes, &[marker]].concat();
    padded.resize(padded.len().next_multiple_of(block_len), 0);
    padded
}
