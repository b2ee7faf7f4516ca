//! The Feistel step that every width is made of.

use crypto_lanes::{AesRound, Block};

/// `target ^ F(source)`, where `F` is two AES rounds with a constant between them.
#[inline(always)]
pub(super) fn apply_feistel<A: AesRound>(source: A, constant: A, target: A) -> A {
    source.round(constant).round(target).scheduling_barrier()
}

/// The constant of step number `counter`, from 1, at a width of `block_count`.
pub(super) const fn make_constant(counter: u32, block_count: u32) -> Block {
    let in_each_word = (counter ^ block_count) as u128 * 0x00000001_00000001_00000001_00000001;
    (in_each_word ^ 0x00000030_00000020_00000010_00000000).to_le_bytes()
}
