//! Expected results, computed without the circuits.

pub(crate) mod orthros;
pub(crate) mod prince;

use ::orthros::{Block, BlockCipherEncrypt, KeyInit, Orthros};

#[derive(Clone, Copy)]
pub(crate) struct TestCase {
    pub(crate) key: u128,
    pub(crate) block: u128,
    pub(crate) result: u128,
}

/// Returns `count` pairs of a key and a block. They are the keystream of Orthros in counter mode
/// under the key `seed`, which no platform or library version can change.
pub(crate) fn generate_inputs(seed: u64, count: u64) -> impl Iterator<Item = (u128, u128)> {
    let prf = Orthros::new(&u128::from(seed).to_be_bytes().into());
    (0..u128::from(count)).map(move |index| {
        let mut blocks =
            [2 * index, 2 * index + 1].map(|counter| Block::from(counter.to_be_bytes()));
        prf.encrypt_blocks(&mut blocks);
        blocks.map(|block| u128::from_be_bytes(block.into())).into()
    })
}
