//! Chains of ten AES rounds: AES-128, and the fold of a state word.
//!
//! Both XOR a key and apply nine keyed rounds. They differ in the tenth round: that of the fold has
//! MixColumns and no key.

use crate::array::unroll_if_hardware;
use crypto_lanes::{AesRound, Block, BlockVector, Simd, Vector, inlined};

/// Applies round number `round`, from 0 to 9. Round 0 only XORs `key`.
#[inline(always)]
pub(super) fn apply_round<A: AesRound>(x: &mut A, round: usize, key: A) {
    *x = if round == 0 { *x ^ key } else { x.round(key) };
}

/// AES-128.
#[inline(always)]
pub(super) fn encrypt<A: AesRound>(mut x: A, get_key: impl Fn(usize) -> A) -> A {
    unroll_if_hardware::<A::Simd, 10>(inlined!(|round| apply_round(&mut x, round, get_key(round))));
    x.last_round(get_key(10))
}

/// One chain, for small builds: the fold with 10 `keys`, or AES-128 with 11.
#[inline(always)]
pub(super) fn apply_chain<S: Simd>(simd: S, word: S::V128, keys: &[Block]) -> S::V128 {
    simd.call_with_features(inlined!(move || {
        let mut x = word;
        for (round, key) in keys.iter().enumerate() {
            x = x ^ Vector::load(simd, key);
            if round < 10 {
                x = apply_unkeyed_round(simd, x, round == 9 && keys.len() == 11);
            }
        }
        x
    }))
}

/// One round without a key, out of line. The last round of AES-128 omits MixColumns.
#[inline(always)]
pub(super) fn apply_unkeyed_round<S: Simd>(simd: S, word: S::V128, is_last: bool) -> S::V128 {
    simd.call_with_features(inlined!(move || {
        let (x, zero) = (word.to_aes(), AesRound::zero(simd));
        BlockVector::from_aes(if is_last { x.last_round(zero) } else { x.round(zero) })
    }))
}
