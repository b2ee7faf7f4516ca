//! Simpira v2 as a list of steps, and the modes that only it has.

use super::{aes_round, inv_mix_columns, pad_to_block, to_bytes, to_words, xor_into};
use conformance::Input;

pub(crate) fn permute(state: &[u8]) -> Vec<u8> {
    let (mut x, blocks) = (to_words(state), state.len() / 16);
    let f = |counter: usize, word| {
        let constant = (0..4).map(|i| ((counter ^ blocks ^ (0x10 * i)) as u128) << (32 * i));
        aes_round(aes_round(word) ^ constant.sum::<u128>())
    };
    if blocks == 1 {
        return to_bytes(&[inv_mix_columns((1..=6).fold(x[0], |word, counter| f(counter, word)))]);
    }
    for (counter, (source, target)) in (1..).zip(list_steps(blocks)) {
        x[target] ^= f(counter, x[source]);
    }
    to_bytes(&x)
}

fn list_steps(b: usize) -> Vec<(usize, usize)> {
    let s = |r: usize| if b == 6 { [0, 1, 2, 5, 4, 3][r % 6] } else { [0, 1, 6, 5, 4, 3][r % 6] };
    let t = |r: usize| [2, 7][r % 2];
    match b {
        2 | 3 => (0..6 * b + 3).map(|r| (r % b, (r + 1) % b)).collect(),
        4 => (0..15).flat_map(|r| [r, r + 2]).map(|i| (i % 4, (i + 1) % 4)).collect(),
        6 => (0..15)
            .flat_map(|r| [(s(r), s(r + 1)), (s(r + 2), s(r + 5)), (s(r + 4), s(r + 3))])
            .collect(),
        8 => (0..18)
            .flat_map(|r| {
                [(s(r), s(r + 1)), (t(r), s(r + 5)), (s(r + 4), s(r + 3)), (s(r + 2), t(r + 1))]
            })
            .collect(),
        _ => {
            let (last, odd) = (b / 2 * 2 - 2, (b % 2 == 1).then_some(b - 2));
            let indices = (0..=last).flat_map(|r| [Some(r), (2 * r != last).then_some(last - r)]);
            let pairs: Vec<_> = [odd].into_iter().chain(indices).chain([odd]).flatten().collect();
            let both_directions =
                |r: usize| [(r + r % 2, r + 1 - r % 2), (r + 1 - r % 2, r + r % 2)];
            pairs.repeat(3).into_iter().flat_map(both_directions).collect()
        }
    }
}

fn permute_masked(mask: &[u8], message: &[u8]) -> Vec<u8> {
    let mut state = message.to_vec();
    xor_into(&mut state, mask);
    simpira::permute(&mut state).unwrap();
    xor_into(&mut state, mask);
    state
}

pub(crate) fn even_mansour(Input { key, message, .. }: &Input) -> Vec<u8> {
    message.chunks(32).flat_map(|block| permute_masked(key, block)).collect()
}

pub(crate) fn wide(Input { key, nonce: tweak, message, .. }: &Input) -> Vec<u8> {
    let (key, [mut low, mut high]) = (to_words(key), [0u128; 2]);
    for bit in (0..256).rev() {
        (low, high) = ((low << 1) ^ ((high >> 127) * 0x425), high << 1 | low >> 127);
        if tweak[bit / 8] >> (bit % 8) & 1 == 1 {
            (low, high) = (low ^ key[0], high ^ key[1]);
        }
    }
    permute_masked(&to_bytes(&[low, high]), message)
}

pub(crate) fn aead(Input { key, nonce, ad, message }: &Input) -> Vec<u8> {
    let mut sponge = [&[0; 32], &b"Simpira-AEAD tweak v1"[..], &[0; 11]].concat();
    for block in pad_to_block(&[&nonce[..], ad].concat(), 0x80, 32).chunks(32) {
        xor_into(&mut sponge, block);
        simpira::permute(&mut sponge).unwrap();
    }
    sponge[31] |= 0x80;
    let message = [pad_to_block(message, 0x80, 16), vec![0; 16]].concat();
    wide(&Input { key: key.clone(), nonce: sponge[..32].to_vec(), ad: Vec::new(), message })
}
