//! The specifications of LeMac and PetitMac.
//!
//! As in the designers' paper, a *word* is 16 bytes, and a *block* is what one step absorbs. `R` is
//! an AES round without a key. The *message memory* is the state's last words (LeMac's `q` and `r0`
//! to `r2`), which delay words of earlier blocks and take no AES round.
//!
//! ```text
//! subkey[i] = AES(key, i)                                       kernel/key_schedule.rs
//! state     = the first subkeys, then zeros                     kernel/absorb.rs
//! for block in message || 01 || zeros || zero blocks:
//!     state = absorb_block(state, block)                        this file
//! for each folded word j of the state, for i in 0..10:          kernel/finalize.rs
//!     state[j] = R(state[j] ^ subkey[FOLD_KEYS + j + i])
//! hash      = the XOR of the folded words
//! tag       = AES(k3, hash ^ AES(k2, nonce) ^ nonce)            k2 and k3 are the last subkeys
//! ```

use crate::{array::Array, word::Word};
use crypto_lanes::{Block, FOR_SIZE};

/// The number of round keys of AES-128.
pub(crate) const ROUND_KEY_COUNT: usize = 11;

/// The number of past blocks that [`UhfSpec::reload_message_memory`] reads.
pub(crate) const RELOADED_BLOCKS: usize = 3;

/// The state of `U` between calls.
pub(crate) type State<U> = <U as UhfSpec>::State<Block>;

/// The parameters and the step function of a universal hash.
pub trait UhfSpec: Copy + 'static {
    const NAME: &'static str;
    /// The number of words of the initial state that are subkeys. The others are zero.
    const KEYED_WORDS: usize;
    /// The number of words of the final state that are folded into the hash.
    const FOLDED_WORDS: usize;
    /// The number of zero blocks after the padding.
    const ZERO_BLOCKS: usize;
    /// The number of steps after which each word is back in its register; at most 9.
    const ROTATION_PERIOD: usize;
    /// Whether each round of a step depends on the previous one.
    const IS_SERIAL: bool;
    /// Whether the keys of the last folded word are duplicated between the nonce's round keys. The
    /// two share a vector, so 160 bytes save a load and a shuffle in each round.
    const HAS_INTERLEAVED_KEYS: bool;

    const BLOCK_BYTES: usize = size_of::<Self::Input<Block>>();
    /// The index of the first key of the fold.
    const FOLD_KEYS: usize = Self::KEYED_WORDS;
    /// The index of the first round key of `k2`, which encrypts the nonce. The fold's windows have 10 keys.
    const NONCE_KEYS: usize = Self::FOLD_KEYS + Self::FOLDED_WORDS + 9;
    /// The index of the first round key of `k3`, which encrypts the hash.
    const TAG_KEYS: usize = size_of::<Self::Subkeys>() / 16 - ROUND_KEY_COUNT;

    /// The initial state, the keys of the fold, and the round keys of `k2` and `k3`.
    type Subkeys: Array<Block> + Send + Sync;
    type State<W: Copy>: Array<W>;
    /// The words of a block.
    type Input<W: Copy>: Array<W>;

    fn absorb_block<W: Word>(simd: W::Simd, state: &mut Self::State<W>, block: Self::Input<W>);

    /// Recomputes the newer words of the message memory, if the last blocks determine them.
    /// `load_word(age, i)` is word `i` of the block that is `age` blocks before the last.
    #[inline(always)]
    fn reload_message_memory<W: Word>(_: &mut Self::State<W>, _: impl Fn(usize, usize) -> W) {}

    /// The index of round key `round` of `k2`.
    #[inline(always)]
    fn locate_nonce_key(round: usize) -> usize {
        Self::NONCE_KEYS + if Self::HAS_INTERLEAVED_KEYS { 2 * round } else { round }
    }

    /// The index of key `round` of the last folded word.
    #[inline(always)]
    fn locate_last_word_key(round: usize) -> usize {
        let original_index = Self::NONCE_KEYS - 10 + round;
        if Self::HAS_INTERLEAVED_KEYS { Self::locate_nonce_key(round) + 1 } else { original_index }
    }
}

/// LeMac, as its designers corrected it in October 2024.
///
/// `LeMac<false>` is LeMac-0, whose message memory lacks one delay. It needs the `hazmat` feature.
#[derive(Clone, Copy, Debug)]
pub enum LeMac<const CORRECTED: bool = true> {}

impl<const CORRECTED: bool> UhfSpec for LeMac<CORRECTED> {
    const NAME: &'static str = if CORRECTED { "LeMac" } else { "LeMac0" };
    const KEYED_WORDS: usize = 9;
    const FOLDED_WORDS: usize = 9;
    const ZERO_BLOCKS: usize = if CORRECTED { 4 } else { 3 };
    const ROTATION_PERIOD: usize = 9;
    const IS_SERIAL: bool = false;
    const HAS_INTERLEAVED_KEYS: bool = !FOR_SIZE;

    /// 9 initial words, 18 keys of the fold, 2 × 11 round keys, and 10 interleaved copies.
    type Subkeys = [Block; if FOR_SIZE { 49 } else { 59 }];
    type State<W: Copy> = [W; 13];
    type Input<W: Copy> = [W; 4];

    #[inline(always)]
    fn absorb_block<W: Word>(simd: W::Simd, state: &mut [W; 13], [m0, m1, m2, m3]: [W; 4]) {
        let [x0, x1, x2, x3, x4, x5, x6, x7, x8, q, r0, r1, r2] = *state;
        let y0 = x0 ^ x8 ^ m2;
        let (x, keys) = ([x0, x1, x2, x3, x4, x5, x6, x7], [m3, m3, r1 ^ r2, m0, m0, m1, m1, m3]);
        let [y1, y2, y3, y4, y5, y6, y7, y8] = W::apply_rounds(simd, x, keys);
        let [q, r0, r1, r2] = if CORRECTED { [m2, q ^ m1, r0, r1] } else { [q, m2, r0 ^ m1, r1] };
        *state = [y0, y1, y2, y3, y4, y5, y6, y7, y8, q, r0, r1, r2];
    }

    #[inline(always)]
    fn reload_message_memory<W: Word>(state: &mut [W; 13], load_word: impl Fn(usize, usize) -> W) {
        let [.., q, r0, r1, _] = state;
        let newest = [load_word(0, 2), load_word(0, 1) ^ load_word(1, 2)];
        if CORRECTED {
            [*q, *r0] = newest;
            *r1 = load_word(1, 1) ^ load_word(2, 2);
        } else {
            [*r0, *r1] = newest;
        }
    }
}

/// PetitMac.
#[derive(Clone, Copy, Debug)]
pub enum PetitMac {}

impl UhfSpec for PetitMac {
    const NAME: &'static str = "PetitMac";
    const KEYED_WORDS: usize = 1;
    const FOLDED_WORDS: usize = 6;
    const ZERO_BLOCKS: usize = 0;
    const ROTATION_PERIOD: usize = 5;
    const IS_SERIAL: bool = true;
    const HAS_INTERLEAVED_KEYS: bool = false;

    type Subkeys = [Block; 38];
    type State<W: Copy> = [W; 6];
    type Input<W: Copy> = [W; 1];

    #[inline(always)]
    fn absorb_block<W: Word>(simd: W::Simd, state: &mut [W; 6], [m]: [W; 1]) {
        let [x, r0, r1, r2, r3, r4] = *state;
        let u = m ^ r3;
        let [x] = W::apply_rounds(simd, [x], [m ^ r4]);
        let [x] = W::apply_rounds(simd, [x], [u]);
        *state = [x, u, u ^ r4, r0 ^ r4, r1, r2];
    }
}
