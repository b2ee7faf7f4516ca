//! The kernel of `hazmat`: any range of rounds, in either direction.

use super::nibbles::{Nibbles, StoredNibbles};
use super::{nibble_rounds::apply_rounds, round_keys::RoundKeys};
use crate::spec::{BIT_ROUNDS, INVERSE_BIT_PERMUTATION, INVERSE_NIBBLE_PERMUTATION, ROUNDS};
use core::ops::Range;
use crypto_lanes::Block;

#[inline(always)]
pub(crate) fn apply_round_range<N: Nibbles>(
    simd: N::Simd,
    keys: &RoundKeys,
    rounds: Range<usize>,
    is_inverse: bool,
    states: &mut [[Block; 2]],
) {
    let zero = N::splat(simd, &[0; 16]);
    let mut buffer = [zero; 16];
    for chunk in states.chunks_mut(buffer.len()) {
        let buffer = &mut buffer[..chunk.len()];
        for (x, state) in buffer.iter_mut().zip(&*chunk) {
            *x = zero.xor_stored(&StoredNibbles::new(*state));
        }
        // A round at a time, so that the CPU overlaps the states.
        for round in rounds.clone() {
            for x in &mut *buffer {
                [*x] = match is_inverse {
                    false => apply_rounds(keys, round..round + 1, [*x]),
                    true => [invert_round(*x, keys, rounds.start + rounds.end - 1 - round)],
                };
            }
        }
        for (x, state) in buffer.iter().zip(chunk) {
            *state = x.store().blocks;
        }
    }
}

#[inline(always)]
fn invert_round<N: Nibbles>(mut x: N, keys: &RoundKeys, round: usize) -> N {
    x = x.xor_stored(&keys.0[round + 1]);
    // MixColumns is its own inverse.
    if round < BIT_ROUNDS {
        x = x.mix_columns(&StoredNibbles::ZERO).permute::<INVERSE_BIT_PERMUTATION>();
    } else if round < ROUNDS - 1 {
        x = x.mix_columns(&StoredNibbles::ZERO).permute::<INVERSE_NIBBLE_PERMUTATION>();
    }
    x = x.substitute::<true>();
    if round == 0 { x.xor_stored(&keys.0[0]) } else { x }
}
