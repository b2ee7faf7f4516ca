//! Key expansion. Subkey `i` is the AES encryption of the integer `i`, and the last two subkeys are
//! expanded into round keys.

use super::aes128::{apply_chain, apply_unkeyed_round, encrypt};
use crate::array::{Array, unroll_if_hardware};
use crate::spec::{ROUND_KEY_COUNT, UhfSpec};
use core::ops::Range;
use crypto_lanes::{AesRound, Block, BlockVector, FOR_SIZE, Simd, Vector, inlined, zeroize_slice};

const ROUND_CONSTANTS: [u8; 10] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];
const ROTATED_LAST_COLUMN: Block = [13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12];

/// The kernel of `Variant::expand_key`.
#[inline(always)]
pub(crate) fn expand_key<U: UhfSpec, S: Simd>(simd: S, key: &Block) -> U::Subkeys {
    let mut subkeys = U::Subkeys::repeat([0; 16]);
    if const { FOR_SIZE } {
        expand_serially::<U, S>(simd, key, subkeys.as_mut());
        return subkeys;
    }
    let mut round_keys = [AesRound::zero(simd); ROUND_KEY_COUNT];
    let store_key = inlined!(|i: usize, key| round_keys[i] = S::AesNative::splat(key).to_aes());
    generate_round_keys(simd, S::V128::load(simd, key), store_key);

    let lane_count = S::AesNative::BLOCKS;
    let derive_subkeys = inlined!(|subkeys: &mut [Block], indices: Range<usize>| {
        for vector in 0..indices.len().div_ceil(lane_count) {
            // The last vector may overlap the previous one, but never passes the end.
            let start = (indices.start + vector * lane_count).min(indices.end - lane_count);
            let get_input = inlined!(|i| S::V128::from_words(simd, &[(start + i) as u64, 0]));
            let inputs = S::AesNative::from_blocks(get_input).to_aes();
            let encrypted = S::AesNative::from_aes(encrypt(inputs, inlined!(|i| round_keys[i])));
            encrypted.store(subkeys[start..].as_flattened_mut());
        }
    });

    // Where rounds can overlap, `k2` and `k3` come first, and the other subkeys hide the latency of
    // their key schedules.
    let deferred_count = if const { S::AES_KIND.is_software() } { 0 } else { U::NONCE_KEYS };
    derive_subkeys(subkeys.as_mut(), deferred_count..U::NONCE_KEYS + 2);
    let cipher_keys = S::V256::load(simd, subkeys.as_ref()[U::NONCE_KEYS..].as_flattened());
    let store_keys = inlined!(|round, keys: S::V256| {
        keys.block(0).store(&mut subkeys[U::locate_nonce_key(round)]);
        keys.block(1).store(&mut subkeys[U::TAG_KEYS + round]);
        let per_round = 3usize.next_multiple_of(lane_count);
        let indices = round * per_round..deferred_count.min((round + 1) * per_round);
        derive_subkeys(subkeys.as_mut(), indices);
    });
    generate_round_keys(simd, cipher_keys, store_keys);
    if U::HAS_INTERLEAVED_KEYS {
        for round in 0..10 {
            subkeys[U::locate_last_word_key(round)] = subkeys[U::NONCE_KEYS - 10 + round];
        }
    }
    // With AES instructions, the array is only a name for registers.
    if const { S::AES_KIND.is_software() } {
        round_keys.fill(AesRound::zero(simd));
        zeroize::optimization_barrier(&round_keys);
    }
    subkeys
}

/// The expansion of small builds, one block at a time.
#[inline(always)]
fn expand_serially<U: UhfSpec, S: Simd>(simd: S, key: &Block, subkeys: &mut [Block]) {
    // Replaces all of `keys` but the first by its round keys.
    let schedule = inlined!(|keys: &mut [Block; ROUND_KEY_COUNT]| {
        for round in 0..10 {
            let mut key = keys[round];
            let mut column = u32::from_le_bytes(key.as_chunks().0[3]).rotate_right(8);
            let substituted = apply_unkeyed_round(simd, Vector::splat_u32(simd, column), true);
            column = substituted.word(0) as u32 ^ u32::from(ROUND_CONSTANTS[round]);
            for bytes in key.as_chunks_mut().0 {
                column ^= u32::from_le_bytes(*bytes);
                *bytes = column.to_le_bytes();
            }
            keys[round + 1] = key;
        }
    });
    let schedule = inlined!(|keys: &mut _| simd.call_with_features(inlined!(|| schedule(keys))));
    let mut round_keys = [*key; ROUND_KEY_COUNT];
    schedule(&mut round_keys);
    for index in 0..U::NONCE_KEYS + 2 {
        let subkey = apply_chain(simd, S::V128::from_words(simd, &[index as u64, 0]), &round_keys);
        subkey.store(&mut subkeys[if index <= U::NONCE_KEYS { index } else { U::TAG_KEYS }]);
    }
    subkeys[U::NONCE_KEYS..].as_chunks_mut().0.iter_mut().for_each(schedule);
    zeroize_slice(&mut round_keys);
}

/// The AES-128 key schedule of each lane. Calls `f` with each round's index and key.
#[inline(always)]
fn generate_round_keys<V: BlockVector>(simd: V::Simd, mut key: V, mut f: impl FnMut(usize, V)) {
    f(0, key);
    unroll_if_hardware::<V::Simd, 10>(inlined!(|round| {
        // With equal columns ShiftRows does nothing, so a last round is SubBytes.
        let rotated = key.shuffle_bytes(&ROTATED_LAST_COLUMN).to_aes();
        let constant = V::splat_u32(simd, ROUND_CONSTANTS[round].into()).to_aes();
        let substituted = V::from_aes(rotated.last_round(constant));
        let prefix_sums = key
            ^ key.shuffle_bytes(const { &make_column_shift(1) })
            ^ key.shuffle_bytes(const { &make_column_shift(2) })
            ^ key.shuffle_bytes(const { &make_column_shift(3) });
        key = prefix_sums ^ substituted;
        f(round + 1, key);
    }));
}

/// The shuffle indices that move each column up by `count` positions, with `0xff` below them.
const fn make_column_shift(count: usize) -> Block {
    let identity = u128::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    (!(!identity << (32 * count))).to_le_bytes()
}
