//! The loop over the blocks of one message, with each state word in a 128-bit register.

use super::padding::{absorb_lemac_zero_blocks, absorb_zero_blocks, load_padded, load_padded_word};
use crate::spec::{RELOADED_BLOCKS, State, UhfSpec};
use crate::tuning::{get_unroll_factor, reloads_message_memory};
use crate::{array::Array, word::AesWord, word::Word};
use crypto_lanes::{AesKind, Block, BlockVector, FOR_SIZE, FOR_SPEED, Simd, Vector};
use crypto_lanes::{array_of, inlined, unroll};

/// Absorbs the whole blocks of `data` and, if `IS_FINAL`, its padded tail and the zero blocks.
/// It starts from the `stored` state, or from the initial state of `subkeys` if there is none.
#[inline(always)]
pub(crate) fn absorb<U: UhfSpec, S: Simd, const IS_FINAL: bool>(
    simd: S,
    subkeys: &U::Subkeys,
    stored: Option<&State<U>>,
    data: &[u8],
) -> U::State<S::V128> {
    let load = inlined!(|x: &[Block]| Array::from_fn(inlined!(|i| Vector::load(simd, &x[i]))));
    let get_initial_word = |i| if i < U::KEYED_WORDS { subkeys[i] } else { [0; 16] };
    let state = match stored {
        Some(words) => load(words.as_ref()),
        None => load(State::<U>::from_fn(get_initial_word).as_ref()),
    };
    // A bitsliced round takes several adjacent words at once, and the others one `AesWord`.
    if const { S::AES_KIND.is_software() && !U::IS_SERIAL && S::AesNative::BLOCKS > 1 } {
        absorb_words::<U, S, S::V128, IS_FINAL>(simd, state, data)
    } else {
        absorb_words::<U, S, AesWord<S::V128>, IS_FINAL>(simd, state, data)
    }
}

#[inline(always)]
fn absorb_words<U: UhfSpec, S: Simd, W: Word<Simd = S, Vector = S::V128>, const IS_FINAL: bool>(
    simd: S,
    state: U::State<S::V128>,
    mut data: &[u8],
) -> U::State<S::V128> {
    let mut state: U::State<W> = Array::from_fn(inlined!(|i| W::new(simd, state.as_ref()[i])));
    if const { FOR_SIZE } {
        // One loop, and so one copy of the step, for whole blocks, padding and zero blocks.
        for index in 0..data.len() / U::BLOCK_BYTES + usize::from(IS_FINAL) * (1 + U::ZERO_BLOCKS) {
            let load = inlined!(|i| load_padded_word(simd, data, index * U::BLOCK_BYTES + 16 * i));
            U::absorb_block(simd, &mut state, Array::from_fn(inlined!(|i| W::new(simd, load(i)))));
        }
        return Array::from_fn(inlined!(|i| state.as_ref()[i].to_vector()));
    } else if const { !IS_FINAL && reloads_message_memory::<U>(S::BACKEND) } {
        if data.len() >= RELOADED_BLOCKS * U::BLOCK_BYTES {
            absorb_reloading::<U, W>(simd, &mut state, data);
            data = &[];
        }
    } else if const { FOR_SPEED && S::AES_KIND.is_key_first() } {
        // Arm's rounds work in place, so the words return to their registers only after a rotation.
        // A shorter loop for the remainder would copy them between AESE and AESMC, which must fuse.
        while data.len() >= U::BLOCK_BYTES {
            unroll!(9, |step| if step < U::ROTATION_PERIOD && data.len() >= U::BLOCK_BYTES {
                absorb_bytes::<U, W>(simd, &mut state, data);
                data = &data[U::BLOCK_BYTES..];
            });
        }
    } else if const { FOR_SPEED && matches!(S::AES_KIND, AesKind::KeyLast) } {
        let unroll_factor = const { get_unroll_factor::<U, S>() };
        while let Some(blocks) = data.split_off(..unroll_factor * U::BLOCK_BYTES) {
            unroll!(4, |i| if i < unroll_factor {
                absorb_bytes::<U, W>(simd, &mut state, &blocks[i * U::BLOCK_BYTES..]);
            });
        }
    }
    while let Some(block) = data.split_off(..U::BLOCK_BYTES) {
        absorb_bytes::<U, W>(simd, &mut state, block);
    }
    if IS_FINAL {
        let block = if const { U::BLOCK_BYTES == 16 } {
            Array::repeat(W::new(simd, load_padded(simd, data, 0)))
        } else {
            let words: S::V512 = load_padded(simd, data, 0);
            Array::from_fn(inlined!(|i| W::new(simd, words.block(i))))
        };
        U::absorb_block(simd, &mut state, block);
        // Only the corrected LeMac has four zero blocks. Their closed form saves instructions.
        if const { U::ZERO_BLOCKS == 4 && !S::AES_KIND.is_software() } {
            let words = absorb_lemac_zero_blocks(simd, array_of!(|i| state[i].to_vector()));
            return Array::from_fn(inlined!(|i| words[i]));
        }
        absorb_zero_blocks::<U, W>(simd, &mut state);
    }
    Array::from_fn(inlined!(|i| state.as_ref()[i].to_vector()))
}

/// Absorbs at least [`RELOADED_BLOCKS`] blocks, without keeping the message memory in registers.
#[inline(always)]
fn absorb_reloading<U: UhfSpec, W: Word>(simd: W::Simd, state: &mut U::State<W>, mut data: &[u8]) {
    let (block_len, history_len) = (U::BLOCK_BYTES, RELOADED_BLOCKS * U::BLOCK_BYTES);
    let reload = inlined!(|state: &mut U::State<W>, history: &[u8]| {
        let get_bytes = |age, i| &history[history_len - (age + 1) * block_len + 16 * i..];
        let load_word = inlined!(|age, i| W::new(simd, Vector::load(simd, get_bytes(age, i))));
        U::reload_message_memory(state, load_word);
    });
    unroll!(RELOADED_BLOCKS, |i| absorb_bytes::<U, W>(simd, state, &data[i * block_len..]));
    while let Some(window) = data.get(..history_len + block_len) {
        reload(state, window);
        absorb_bytes::<U, W>(simd, state, &window[history_len..]);
        data = &data[block_len..];
    }
    reload(state, data);
}

/// Absorbs the first block of `bytes`.
#[inline(always)]
fn absorb_bytes<U: UhfSpec, W: Word>(simd: W::Simd, state: &mut U::State<W>, bytes: &[u8]) {
    let block = Array::from_fn(inlined!(|i| W::new(simd, Vector::load(simd, &bytes[16 * i..]))));
    U::absorb_block(simd, state, block);
}
