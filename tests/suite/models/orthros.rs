//! Orthros one bit or nibble at a time, and its modes.

// The vectors check the tables.
#[allow(dead_code)]
#[path = "../../../crates/orthros/src/spec.rs"]
mod spec;

use super::{pad_to_block, xor_into};
use aead::{Aead, KeyInit, Payload, consts::U12};
use cipher::{BlockCipherEncrypt, KeyIvInit, StreamCipher};
use conformance::Input;
use orthros::{Block, Orthros};
use spec::{BIT_TARGETS, KEY_TARGETS, NIBBLE_TARGETS, ROUND_CONSTANTS, SBOX};

/// Element `i` of `x`, counted from the top, goes to `targets[i]`.
fn permute_elements(x: u128, targets: &[u8]) -> u128 {
    let width = 128 / targets.len();
    let element = |i: usize| x << (width * i) >> (128 - width) << (128 - width);
    targets.iter().enumerate().map(|(i, &to)| element(i) >> (width * usize::from(to))).sum()
}

fn from_nibbles(new: impl Fn(usize) -> u128) -> u128 {
    (0..32).map(|i| new(i) << (4 * i)).sum()
}

fn compute_branch(j: usize, keys: &[u128], mut x: u128) -> u128 {
    let nibble = |x: u128, i: usize| x >> (4 * i) & 15;
    x ^= keys[0];
    for round in 0..12 {
        x = from_nibbles(|i| SBOX[nibble(x, i) as usize].into());
        if round < 11 {
            x = permute_elements(x, if round < 4 { &BIT_TARGETS[j] } else { &NIBBLE_TARGETS[j] });
            x = from_nibbles(|i| nibble(x, i ^ 1) ^ nibble(x, i ^ 2) ^ nibble(x, i ^ 3));
        }
        x ^= keys[round + 1] ^ ROUND_CONSTANTS[round][j];
    }
    x
}

pub(crate) fn prf(Input { key, message, .. }: &Input) -> Vec<u8> {
    let keys = KEY_TARGETS.map(|targets| {
        let mut key = u128::from_be_bytes(key[..].try_into().unwrap());
        [(); 13].map(|()| {
            key = permute_elements(key, &targets);
            key
        })
    });
    let blocks = message.as_chunks().0.iter().copied().map(u128::from_be_bytes);
    let evaluate = |x| compute_branch(0, &keys[0], x) ^ compute_branch(1, &keys[1], x);
    blocks.map(evaluate).flat_map(u128::to_be_bytes).collect()
}

pub(crate) fn ctr(Input { key, nonce, message, .. }: &Input) -> Vec<u8> {
    let mut output = message.clone();
    ctr::Ctr128BE::<Orthros>::new_from_slices(key, nonce).unwrap().apply_keystream(&mut output);
    output
}

pub(crate) fn gcm(Input { key, nonce, ad: aad, message: msg }: &Input) -> Vec<u8> {
    let cipher = aes_gcm::AesGcm::<Orthros, U12>::new_from_slice(key).unwrap();
    cipher.encrypt(nonce[..].try_into().unwrap(), Payload { msg, aad }).unwrap()
}

pub(crate) fn cmac(Input { key, message, .. }: &Input) -> Vec<u8> {
    let prf = Orthros::new_from_slice(key).unwrap();
    let absorb = |mut state: Block, block: &[u8]| {
        xor_into(&mut state, block);
        prf.encrypt_block(&mut state);
        state
    };
    let double = |x: u128| (x << 1) ^ ((x >> 127) * 0x87);
    let subkey = double(u128::from_be_bytes(absorb(Block::default(), &[]).0));
    let (mut blocks, subkey) = if !message.is_empty() && message.len().is_multiple_of(16) {
        (message.clone(), subkey)
    } else {
        (pad_to_block(message, 0x80, 16), double(subkey))
    };
    xor_into(blocks.last_chunk_mut::<16>().unwrap(), &subkey.to_be_bytes());
    blocks.chunks(16).fold(Block::default(), absorb).to_vec()
}
