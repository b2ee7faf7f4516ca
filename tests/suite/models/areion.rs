//! The Areion permutations, on the `aes` crate.

use super::{aes_round, inv_mix_columns, to_bytes, to_words};

const CONSTANTS: [u128; 15] = [
    0x243f6a8885a308d313198a2e03707344,
    0xa4093822299f31d0082efa98ec4e6c89,
    0x452821e638d01377be5466cf34e90c6c,
    0xc0ac29b7c97c50dd3f84d5b5b5470917,
    0x9216d5d98979fb1bd1310ba698dfb5ac,
    0x2ffd72dbd01adfb7b8e1afed6a267e96,
    0xba7c9045f12c7f9924a19947b3916cf7,
    0x801f2e2858efc16636920d871574e690,
    0xa458fea3f4933d7e0d95748f728eb658,
    0x718bcd5882154aee7b54a41dc25a59b5,
    0x9c30d5392af26013c5d1b023286085f0,
    0xca417918b8db38ef8e79dcb0603a180e,
    0x6c9e0e8bb01e8a3ed71577c1bd314b27,
    0x78af2fda55605c60e65525f3aa55ab94,
    0x5748986263e8144055ca396a2aab10b6,
];

pub(crate) fn permute(state: &[u8]) -> Vec<u8> {
    let substitute = |word| inv_mix_columns(aes_round(word));
    let rounds = if state.len() == 32 { 10 } else { 15 };
    to_bytes(&CONSTANTS[..rounds].iter().fold(to_words(state), |x, constant| match x[..] {
        [a, b] => vec![b ^ aes_round(aes_round(a) ^ constant), substitute(a)],
        [a, b, c, d] => {
            let mixed = aes_round(substitute(c) ^ constant);
            vec![b ^ aes_round(a), mixed, d ^ aes_round(c), substitute(a)]
        }
        _ => unreachable!("a state has 32 or 64 bytes"),
    }))
}
