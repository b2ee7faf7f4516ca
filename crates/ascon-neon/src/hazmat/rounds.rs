//! Any range of rounds, forwards and backwards, for cryptanalysis.

use crate::dispatch::{dispatch_batch, dispatch_single};
use crate::permutation::backend::VectorBackend;
use crate::permutation::round::{CONSTANTS, ROTATIONS, apply_rounds};
use crate::tuning::{MAX_LANE_COUNT, MIN_BATCH_LEN};
use core::ops::Range;
use crypto_lanes::{Soft, U64Vector, array_of, inlined, unroll};

/// The five words of a state.
pub type State = [u64; 5];

/// How many rounds the standard defines. Its permutation of `n` rounds is `ROUNDS - n..ROUNDS`.
pub const ROUNDS: usize = CONSTANTS.len();

/// Runs `rounds`, which are numbered as the standard's constants are.
///
/// ```
/// use ascon_neon::hazmat::{ROUNDS, invert, permute};
///
/// let mut state = [0; 5];
/// permute(&mut state, ROUNDS - 12..ROUNDS);
/// assert_eq!(state[0], 0x78ea_7ae5_cfeb_b108);
/// invert(&mut state, ROUNDS - 12..ROUNDS);
/// assert_eq!(state, [0; 5]);
/// ```
///
/// # Panics
/// If the range runs backwards or ends after [`ROUNDS`].
pub fn permute(state: &mut State, rounds: Range<usize>) {
    permute_many(core::slice::from_mut(state), rounds);
}

/// Undoes [`permute`] with the same range.
///
/// # Panics
/// As [`permute`] does.
pub fn invert(state: &mut State, rounds: Range<usize>) {
    invert_many(core::slice::from_mut(state), rounds);
}

/// [`permute`] for each state, several at once where the CPU has vectors.
///
/// # Panics
/// As [`permute`] does.
pub fn permute_many(states: &mut [State], rounds: Range<usize>) {
    transform_states(states, rounds, false);
}

/// [`invert`] for each state, several at once where the CPU has vectors.
///
/// # Panics
/// As [`permute`] does.
pub fn invert_many(states: &mut [State], rounds: Range<usize>) {
    transform_states(states, rounds, true);
}

fn transform_states(states: &mut [State], rounds: Range<usize>, is_inverse: bool) {
    let Some(constants) = CONSTANTS.get(rounds.clone()) else {
        panic!("`rounds` {rounds:?} is not a range in 0..{ROUNDS}");
    };
    let batch = &mut *states;
    let is_done = batch.len() >= MIN_BATCH_LEN
        && dispatch_batch!(|backend| transform_lanes(backend, batch, constants, is_inverse));
    if !is_done {
        dispatch_single!(inline = false, |scalar| {
            let backend = VectorBackend::<u64, _> { simd: Soft, scalar };
            transform_lanes(backend, states, constants, is_inverse)
        });
    }
}

#[inline(always)]
fn transform_lanes<W: U64Vector, B>(
    VectorBackend { simd, .. }: VectorBackend<W, B>,
    states: &mut [State],
    constants: &[u64],
    is_inverse: bool,
) {
    let mut rows = [[0; MAX_LANE_COUNT]; 5];
    for chunk in states.chunks_mut(W::LANES) {
        for (lane, state) in chunk.iter().enumerate() {
            unroll!(5, |i| rows[i][lane] = state[i]);
        }
        let mut vectors = array_of!(|i| W::load_words(simd, &rows[i]));
        if is_inverse {
            for &constant in constants.iter().rev() {
                vectors = invert_round(vectors, W::splat_u64(simd, !constant));
            }
        } else {
            apply_rounds(simd, &mut vectors, constants);
        }
        unroll!(5, |i| vectors[i].store_words(&mut rows[i]));
        for (lane, state) in chunk.iter_mut().enumerate() {
            *state = array_of!(|i| rows[i][lane]);
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn invert_round<W: U64Vector>(state: [W; 5], constant: W) -> [W; 5] {
    let [a, b, c, d, e] = array_of!(|i| invert_linear_map(state[i], ROTATIONS[i]));
    let (a, c) = (a ^ e, !c);
    let y = [a, b ^ a, c, d ^ c, e];
    let [a, b, c, d, e] = array_of!(|i| {
        let inner = y[(i + 2) % 5].xor_and_not(y[(i + 4) % 5], y[(i + 3) % 5]);
        y[i].xor_and_not(inner, y[(i + 1) % 5])
    });
    let e = e ^ d;
    [a ^ e, b, c.xor3(b, constant), d, e]
}

/// The linear map has order 64, so its inverse is its 63rd power: the product of six repeated
/// squares. Squaring it doubles both rotations.
#[cfg_attr(not(unoptimized), inline(always))]
fn invert_linear_map<W: U64Vector>(mut word: W, [m, n]: [i32; 2]) -> W {
    let rotate = inlined!(|word: W, bits: i32| match bits as u32 % 64 {
        0 => word,
        bits => word.rotate_right(bits),
    });
    unroll!(6, |i| word = word.xor3(rotate(word, m << i), rotate(word, n << i)));
    word
}
