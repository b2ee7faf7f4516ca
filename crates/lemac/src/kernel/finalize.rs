//! The end of one message: its last bytes, the fold into the hash, and the tag.

use super::absorb::absorb;
use super::aes128::{apply_chain, apply_round, encrypt};
use crate::array::{Array, unroll_if_hardware};
use crate::spec::{ROUND_KEY_COUNT, State, UhfSpec};
use crypto_lanes::{AesRound, Block, BlockVector, FOR_SIZE, Simd, Vector, inlined};

/// The arguments of [`absorb_and_finalize`] other than the message. If that were a field too, its
/// pointer would be copied through a vector register, and stall behind the previous message's rounds.
///
/// The halves of the nonce are apart, so that each has its own load. A counter is stored as two
/// halves, and one load of both would miss store forwarding and wait for the previous message.
#[repr(C)]
#[allow(missing_debug_implementations, reason = "requests point to secrets")]
pub struct Request<'a, U: UhfSpec> {
    pub(crate) nonce_high: u64,
    pub(crate) subkeys: &'a U::Subkeys,
    /// The state so far, or `None` for the initial state.
    pub(crate) state: Option<&'a State<U>>,
    /// Whether the output is the hash instead of the tag.
    pub(crate) is_uhf_only: bool,
    /// Last, as LLVM would otherwise widen its load into the next field.
    pub(crate) nonce_low: u64,
}

impl<'a, U: UhfSpec> Request<'a, U> {
    /// Requests the tag of a message of which nothing is absorbed yet.
    #[inline(always)]
    pub(crate) fn from_initial_state(subkeys: &'a U::Subkeys, nonce: &Block) -> Self {
        let nonce = u128::from_le_bytes(*nonce);
        let (nonce_low, nonce_high) = (nonce as u64, (nonce >> 64) as u64);
        Self { nonce_low, subkeys, state: None, nonce_high, is_uhf_only: false }
    }
}

/// The kernel of `Variant::absorb_and_finalize`.
#[inline(always)]
pub(crate) fn absorb_and_finalize<U: UhfSpec, S: Simd>(
    simd: S,
    request: &Request<'_, U>,
    data: &[u8],
) -> Block {
    let state = absorb::<U, S, /* IS_FINAL */ true>(simd, request.subkeys, request.state, data);
    let subkeys = request.subkeys.as_ref();
    let nonce = S::V128::from_words(simd, &[request.nonce_low, request.nonce_high]);
    let (mut result, encrypted_nonce) = if const { FOR_SIZE } {
        let mut hash = S::V128::zero(simd);
        for j in 0..U::FOLDED_WORDS {
            hash = hash ^ apply_chain(simd, state.as_ref()[j], &subkeys[U::FOLD_KEYS + j..][..10]);
        }
        (hash, apply_chain(simd, nonce, &subkeys[U::NONCE_KEYS..][..ROUND_KEY_COUNT]))
    } else {
        simd.outline_if_unoptimized(inlined!(|| fold::<U, S>(simd, subkeys, &state, nonce)))
    };
    if !request.is_uhf_only {
        let (input, keys) = (result ^ encrypted_nonce ^ nonce, &subkeys[U::TAG_KEYS..]);
        result = if const { FOR_SIZE } {
            apply_chain(simd, input, keys)
        } else {
            let get_key = inlined!(|round: usize| AesRound::splat(simd, &keys[round]));
            BlockVector::from_aes(encrypt(input.to_aes(), get_key))
        };
    }
    let mut bytes = [0; 16];
    result.store(&mut bytes);
    bytes
}

/// Returns the hash and the encrypted nonce, with all chains in parallel.
///
/// Adjacent words use adjacent subkeys, so one load gets the keys for a vector of words. The last
/// word shares a `V256` with the nonce, which without VAES is two registers.
#[inline(always)]
fn fold<U: UhfSpec, S: Simd>(
    simd: S,
    subkeys: &[Block],
    state: &U::State<S::V128>,
    nonce: S::V128,
) -> (S::V128, S::V128) {
    let (lane_count, last) = (S::AesNative::BLOCKS, U::FOLDED_WORDS - 1);
    let vector_count = last.div_ceil(lane_count);
    let mut chains: U::State<_> = Array::repeat(AesRound::zero(simd));
    for j in 0..vector_count {
        let get_word = inlined!(|lane| state[last.min(j * lane_count + lane)]);
        chains[j] = S::AesNative::from_blocks(get_word).to_aes();
    }
    let mut pair = S::V256::from_blocks(inlined!(|lane| [nonce, state[last]][lane])).to_aes();

    unroll_if_hardware::<S, 10>(inlined!(|round| {
        let keys = [&subkeys[U::locate_nonce_key(round)], &subkeys[U::locate_last_word_key(round)]];
        apply_round(&mut pair, round, S::V256::gather(simd, |lane| keys[lane]).to_aes());
        for j in 0..vector_count {
            let keys = subkeys[U::FOLD_KEYS + j * lane_count + round..].as_flattened();
            apply_round(&mut chains[j], round, S::AesNative::load(simd, keys).to_aes());
        }
    }));

    let last_key = AesRound::splat(simd, &subkeys[U::locate_nonce_key(10)]);
    let (folded, encrypted) = pair.both_rounds(AesRound::zero(simd), last_key);
    let mut sum = S::AesNative::zero(simd);
    for j in 0..vector_count {
        let words = S::AesNative::from_aes(chains[j].round(AesRound::zero(simd)));
        let len = 16 * (last - j * lane_count);
        sum = sum ^ if len < S::AesNative::BYTES { words.mask_prefix(simd, len) } else { words };
    }
    (sum.reduce_xor() ^ S::V256::from_aes(folded).block(1), S::V256::from_aes(encrypted).block(0))
}
