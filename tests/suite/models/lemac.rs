//! LeMac, LeMac-0 and PetitMac, on the `aes` crate.

use super::{aes_round, pad_to_block, to_words};
use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use conformance::Input;

/// The number of initial words, and the function from those and the message to the final state.
type Variant = (usize, fn(&[u128], &[u8]) -> Vec<u128>);

pub(crate) const LEMAC: Variant = (9, |initial, message| absorb_lemac(initial, message, 1));
pub(crate) const LEMAC_0: Variant = (9, |initial, message| absorb_lemac(initial, message, 0));
pub(crate) const PETITMAC: Variant = (1, absorb_petitmac);

fn absorb_petitmac(initial: &[u128], message: &[u8]) -> Vec<u128> {
    let (mut x, mut r) = (initial[0], [0; 5]);
    for m in to_words(&pad_to_block(message, 1, 16)) {
        let u = m ^ r[3];
        x = aes_round(aes_round(x) ^ m ^ r[4]) ^ u;
        r = [u, u ^ r[4], r[0] ^ r[4], r[1], r[2]];
    }
    [&[x], &r[..]].concat()
}

/// This reads the message memory from earlier blocks, which the correction delays by one.
fn absorb_lemac(initial: &[u128], message: &[u8], delay: usize) -> Vec<u128> {
    let m = [to_words(&pad_to_block(message, 1, 64)), vec![0; 4 * (3 + delay)]].concat();
    let mut x = initial.to_vec();
    for (i, block) in m.chunks(4).enumerate() {
        let delayed_word = |lag, word| i.checked_sub(lag + delay).map_or(0, |i| m[4 * i + word]);
        let memory =
            delayed_word(1, 1) ^ delayed_word(2, 1) ^ delayed_word(2, 2) ^ delayed_word(3, 2);
        let added = [block[3], block[3], memory, block[0], block[0], block[1], block[1], block[3]];
        let rounded = x.iter().zip(added).map(|(x, added)| aes_round(*x) ^ added);
        x = [x[0] ^ x[8] ^ block[2]].into_iter().chain(rounded).collect();
    }
    x
}

pub(crate) fn hash(variant: Variant, input: &Input) -> Vec<u8> {
    compute_hash_and_keys(variant, input).0.to_le_bytes().to_vec()
}

pub(crate) fn mac(variant: Variant, input: &Input) -> Vec<u8> {
    let (hash, [k2, k3]) = compute_hash_and_keys(variant, input);
    let nonce = u128::from_le_bytes(input.nonce[..].try_into().unwrap());
    encrypt(k3, vec![hash ^ encrypt(k2, vec![nonce])[0] ^ nonce])[0].to_le_bytes().to_vec()
}

fn compute_hash_and_keys((word_count, absorb): Variant, input: &Input) -> (u128, [[u8; 16]; 2]) {
    let subkeys = encrypt(input.key[..].try_into().unwrap(), (0..29).collect());
    let (initial, subkeys) = subkeys.split_at(word_count);
    let words = absorb(initial, &input.message);
    let mut hash = 0;
    for (word, keys) in words.iter().zip(subkeys.windows(10)) {
        hash ^= keys.iter().fold(*word, |y, key| aes_round(y ^ key));
    }
    (hash, [9, 10].map(|i| subkeys[words.len() + i].to_le_bytes()))
}

fn encrypt(key: [u8; 16], words: Vec<u128>) -> Vec<u128> {
    let mut blocks: Vec<_> = words.iter().map(|word| word.to_le_bytes().into()).collect();
    Aes128::new(&key.into()).encrypt_blocks(&mut blocks);
    blocks.iter().map(|block| u128::from_le_bytes(block.0)).collect()
}
