//! The key schedule.

use super::nibbles::{Nibbles, StoredNibbles};
use crate::spec::{KEY_PERMUTATION, ROUND_CONSTANTS, ROUNDS};

/// The constant that is added to each round key. The first key has none.
const CONSTANTS: &[StoredNibbles; ROUNDS + 1] = &make_table!(ROUNDS + 1, |i| {
    let [first, second] = if i == 0 { [0; 2] } else { ROUND_CONSTANTS[i - 1] };
    StoredNibbles::new([first.to_be_bytes(), second.to_be_bytes()])
});

/// For both branches: the key before round 0, then the key and constant that end each round.
#[derive(Clone)]
#[repr(align(4))] // Keeps the unaligned `memset` out of firmware.
pub(crate) struct RoundKeys(pub(super) [StoredNibbles; ROUNDS + 1]);

impl RoundKeys {
    pub(crate) const ZERO: Self = Self([StoredNibbles::ZERO; _]);
}

// `keys` has no destructor and is never borrowed, so it is built in the caller's memory.
#[inline(always)]
pub(crate) fn expand_key<N: Nibbles>(simd: N::Simd, key: &[u8; 16]) -> RoundKeys {
    let (mut key, mut keys) = (N::splat(simd, key), RoundKeys::ZERO);
    for (i, constant) in CONSTANTS.iter().enumerate() {
        key = key.permute::<KEY_PERMUTATION>();
        keys.0[i] = key.xor_stored(constant).store();
    }
    keys
}
