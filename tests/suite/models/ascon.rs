//! Ascon with a table-based S-box, one byte at a time.

use super::xor_into;
use conformance::{Input, XOF_LEN};

const CONSTANTS: [u64; 16] = [
    0x3c, 0x2d, 0x1e, 0x0f, 0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b,
];
const SBOX: [u64; 32] = [
    4, 11, 31, 20, 26, 21, 9, 2, 27, 5, 8, 18, 29, 3, 6, 28, 30, 19, 7, 14, 0, 13, 17, 24, 16, 12,
    1, 25, 22, 10, 15, 23,
];
const ROTATIONS: [(u32, u32); 5] = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)];

pub(crate) fn permute(mut state: [u64; 5], rounds: std::ops::Range<usize>) -> [u64; 5] {
    for constant in &CONSTANTS[rounds] {
        state[2] ^= constant;
        let mut substituted = [0u64; 5];
        for bit in 0..64 {
            let column = state.iter().fold(0, |column, word| column << 1 | word >> bit & 1);
            for (i, word) in substituted.iter_mut().enumerate() {
                *word |= (SBOX[column as usize] >> (4 - i) & 1) << bit;
            }
        }
        for ((word, x), (m, n)) in state.iter_mut().zip(substituted).zip(ROTATIONS) {
            *word = x ^ x.rotate_right(m) ^ x.rotate_right(n);
        }
    }
    state
}

pub(crate) struct Cipher {
    iv: &'static [u8],
    rate: usize,
    rounds: usize,
    is_v12: bool,
}

pub(crate) const AEAD128: Cipher =
    Cipher { iv: &[1, 0, 0x8c, 0x80, 0, 0x10, 0, 0], rate: 16, rounds: 8, is_v12: false };
pub(crate) const V128: Cipher =
    Cipher { iv: &[0x80, 0x40, 0x0c, 6, 0, 0, 0, 0], rate: 8, rounds: 6, is_v12: true };
pub(crate) const V128A: Cipher =
    Cipher { iv: &[0x80, 0x80, 0x0c, 8, 0, 0, 0, 0], rate: 16, rounds: 8, is_v12: true };
pub(crate) const V80PQ: Cipher =
    Cipher { iv: &[0xa0, 0x40, 0x0c, 6], rate: 8, rounds: 6, is_v12: true };

impl Cipher {
    /// The ciphertext and then the tag.
    pub(crate) fn seal(&self, Input { key, nonce, ad, message }: &Input) -> Vec<u8> {
        let (pad, separator) = if self.is_v12 { (0x80, 0x01) } else { (0x01, 0x80) };
        let mut state = [self.iv, key, nonce].concat();
        self.permute(&mut state, 12);
        xor_into(&mut state[40 - key.len()..], key);
        if !ad.is_empty() {
            for block in [&ad[..], &[pad]].concat().chunks(self.rate) {
                xor_into(&mut state, block);
                self.permute(&mut state, self.rounds);
            }
        }
        state[39] ^= separator;

        let mut sealed = Vec::new();
        for (i, byte) in message.iter().enumerate() {
            state[i % self.rate] ^= byte;
            sealed.push(state[i % self.rate]);
            if (i + 1) % self.rate == 0 {
                self.permute(&mut state, self.rounds);
            }
        }
        state[message.len() % self.rate] ^= pad;

        xor_into(&mut state[self.rate..], key);
        self.permute(&mut state, 12);
        xor_into(&mut state[24..], &key[key.len() - 16..]);
        [&sealed, &state[24..]].concat()
    }

    /// The table is too slow here. The tests of `hazmat::permute` check it against the table.
    fn permute(&self, state: &mut [u8], rounds: usize) {
        let order = |word: u64| if self.is_v12 { word.swap_bytes() } else { word };
        let chunks = state.as_chunks_mut().0;
        let mut words = std::array::from_fn(|i| order(u64::from_le_bytes(chunks[i])));
        ascon_neon::hazmat::permute(&mut words, 16 - rounds..16);
        for (chunk, word) in chunks.iter_mut().zip(words) {
            *chunk = order(word).to_le_bytes();
        }
    }
}

pub(crate) fn seal_masked(input: &Input) -> Vec<u8> {
    let mut input = input.clone();
    xor_into(&mut input.nonce, &input.key.split_off(16));
    AEAD128.seal(&input)
}

pub(crate) fn hash256(input: &Input) -> Vec<u8> {
    sponge(0x0000_0801_00cc_0002, &[&input.message], 32)
}

pub(crate) fn xof128(input: &Input) -> Vec<u8> {
    sponge(0x0000_0800_00cc_0003, &[&input.message], XOF_LEN)
}

pub(crate) fn cxof128(Input { ad, message, .. }: &Input) -> Vec<u8> {
    let customization = [&(8 * ad.len() as u64).to_le_bytes(), &ad[..]].concat();
    sponge(0x0000_0800_00cc_0004, &[&customization, message], XOF_LEN)
}

fn sponge(iv: u64, strings: &[&[u8]], len: usize) -> Vec<u8> {
    let mut state = [&iv.to_le_bytes()[..], &[0; 32]].concat();
    for string in strings {
        for block in [*string, &[1]].concat().chunks(8) {
            AEAD128.permute(&mut state, 12);
            xor_into(&mut state, block);
        }
    }
    let squeeze = || {
        AEAD128.permute(&mut state, 12);
        state[..8].to_vec()
    };
    std::iter::repeat_with(squeeze).flatten().take(len).collect()
}
