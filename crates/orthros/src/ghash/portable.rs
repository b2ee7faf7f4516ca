//! GHASH with integer multiplication, behind the methods of the `ghash` crate.

use crate::Block;

#[derive(Clone)]
pub(super) struct GHash {
    key: u128,
    state: u128,
}

impl GHash {
    pub(super) fn new(key: &Block) -> Self {
        Self { key: u128::from_be_bytes(key.0), state: 0 }
    }

    pub(super) fn update(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.state = multiply(self.state ^ u128::from_be_bytes(block.0), self.key);
        }
    }

    pub(super) fn finalize(self) -> Block {
        self.state.to_be_bytes().into()
    }
}

/// The product in GCM's field, where the top bit of a number is the constant term.
fn multiply(a: u128, b: u128) -> u128 {
    let [a, b] = [a, b].map(|x| [(x >> 64) as u64, x as u64]);
    let (high, low) = (multiply_carryless(a[0], b[0]), multiply_carryless(a[1], b[1]));
    let middle = multiply_carryless(a[0] ^ a[1], b[0] ^ b[1]) ^ high ^ low;
    let (high, low) = (high ^ middle >> 64, low ^ middle << 64);
    // The product has 255 bits, so its constant term is one below the top.
    let (kept, excess) = (high << 1 | low >> 127, low << 1);
    // x^128 = 1 + x + x^2 + x^7, applied also to the terms that these shifts push out. The
    // lowest bit is zero, so the shift by one pushes out none.
    let excess = excess ^ excess << 126 ^ excess << 121;
    kept ^ excess ^ excess >> 1 ^ excess >> 2 ^ excess >> 7
}

/// Integer products of every fifth bit: their carries stay in the gaps, and are masked off.
fn multiply_carryless(a: u64, b: u64) -> u128 {
    const EVERY_FIFTH: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let spaced = |x: u64, first: usize| u128::from(x & (EVERY_FIFTH << first) as u64);
    (0..5).fold(0, |product, first| {
        let sum = (0..5).fold(0, |sum, i| sum ^ (spaced(a, i) * spaced(b, (5 + first - i) % 5)));
        product | sum & EVERY_FIFTH << first
    })
}
