//! The backend for 32-bit processors. With the even and the odd bits of a word in two registers,
//! a 64-bit rotation is two 32-bit ones, which Arm folds into the XOR that uses them.

use super::round::{FULL_ROUND_COUNT, ROTATIONS, apply_standard_sbox, for_each_round};
use super::{backend::PermutationBackend, barrier::optimization_barrier, round::last_constants};
use core::ops::BitXor;
use crypto_lanes::inlined;

/// A word, as its bits 0, 2, 4, … and its bits 1, 3, 5, ….
#[derive(Clone, Copy, Default)]
pub(crate) struct InterleavedWord {
    even: u32,
    odd: u32,
}

/// Swaps the bits of `low` under `mask << shift` with those of `high` under `mask`.
#[inline(always)]
const fn swap_bits(low: u32, high: u32, shift: u32, mask: u32) -> (u32, u32) {
    let moved = (low >> shift ^ high) & mask;
    (low ^ moved << shift, high ^ moved)
}

/// A bit's position has six digits, of which the highest picks the register. Step `i` exchanges
/// that digit with digit `i`, so the five steps from the top rotate the digits by one.
const MASKS: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

impl InterleavedWord {
    #[cfg_attr(not(for_size), inline(always))]
    const fn new(word: u64) -> Self {
        let (mut even, mut odd) = (word as u32, (word >> 32) as u32);
        let mut step = MASKS.len();
        while step > 0 {
            step -= 1;
            (even, odd) = swap_bits(even, odd, 1 << step, MASKS[step]);
        }
        Self { even, odd }
    }

    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        let Self { even, odd } = self;
        let (even, odd) = if bits.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        Self { even: even.rotate_right(bits / 2), odd: odd.rotate_right(bits.div_ceil(2)) }
    }

    /// XORs the word with its rotations by `m` and by `n`, nested so that each XOR rotates one operand.
    #[inline(always)]
    fn xor_rotations(self, [m, n]: [i32; 2]) -> Self {
        let inner = (self ^ self.rotate_right((64 + n - m) as u32 % 64)).optimization_barrier();
        (self ^ inner.rotate_right(m as u32)).optimization_barrier()
    }

    /// Makes the compiler finish the word here. The state leaves Arm only three free registers, and
    /// regrouping XORs across the steps of a round spills it.
    #[inline(always)]
    fn optimization_barrier(self) -> Self {
        Self { even: optimization_barrier(self.even), odd: optimization_barrier(self.odd) }
    }
}

impl From<u64> for InterleavedWord {
    #[inline(always)]
    fn from(word: u64) -> Self {
        Self::new(word)
    }
}

impl From<InterleavedWord> for u64 {
    #[cfg_attr(not(for_size), inline(always))]
    fn from(word: InterleavedWord) -> Self {
        let (mut low, mut high) = (word.even, word.odd);
        for (step, &mask) in MASKS.iter().enumerate() {
            (low, high) = swap_bits(low, high, 1 << step, mask);
        }
        u64::from(low) | u64::from(high) << 32
    }
}

impl BitXor for InterleavedWord {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self { even: self.even ^ other.even, odd: self.odd ^ other.odd }
    }
}

/// The halves of the last twelve round constants. Each fits a signed byte.
const SPLIT_CONSTANTS: [[i8; 2]; FULL_ROUND_COUNT] = {
    let mut split = [[0; 2]; FULL_ROUND_COUNT];
    let mut i = 0;
    while i < FULL_ROUND_COUNT {
        let constant = InterleavedWord::new(last_constants(FULL_ROUND_COUNT)[i]);
        split[i] = [constant.even as i8, constant.odd as i8];
        i += 1;
    }
    split
};

#[inline(always)]
fn apply_round(state: [InterleavedWord; 5], constant: [i8; 2]) -> [InterleavedWord; 5] {
    let [a, b, c, d, e] = state;
    let even = apply_half_sbox([a.even, b.even, c.even, d.even, e.even], constant[0]);
    let odd = apply_half_sbox([a.odd, b.odd, c.odd, d.odd, e.odd], constant[1]);
    let word = |i: usize| InterleavedWord { even: even[i], odd: odd[i] };
    // In the order in which the S-box completes them.
    let c = word(2).xor_rotations(ROTATIONS[2]);
    let e = word(4).xor_rotations(ROTATIONS[4]);
    let d = word(3).xor_rotations(ROTATIONS[3]);
    let b = word(1).xor_rotations(ROTATIONS[1]);
    let a = word(0).xor_rotations(ROTATIONS[0]);
    [a, b, c, d, e]
}

/// The S-box treats all bits alike, so it can take a half as a word. The compiler drops the upper
/// bits, which nothing reads.
#[inline(always)]
fn apply_half_sbox([a, b, c, d, e]: [u32; 5], constant: i8) -> [u32; 5] {
    let words = [a.into(), b.into(), c.into(), d.into(), e.into()];
    let [a, b, c, d, e] = apply_standard_sbox::<u64>(words, constant as u64);
    let truncate = inlined!(|word: u64| optimization_barrier(word as u32));
    [truncate(a), truncate(b), truncate(c), truncate(d), truncate(e)]
}

/// Holds each word as an [`InterleavedWord`].
#[derive(Clone, Copy)]
pub(crate) struct InterleavedBackend;

impl PermutationBackend for InterleavedBackend {
    type Word = InterleavedWord;

    /// The state fills the registers, so inlining this would gain nothing.
    #[inline(never)]
    fn permute(self, state: &mut [InterleavedWord; 5], round_count: usize) {
        const ONES: InterleavedWord = InterleavedWord::new(!0);
        let mut words = *state;
        words[2] = words[2] ^ ONES;
        // Unrolled, the constants become immediates, which frees two registers.
        let round = inlined!(|constant| words = apply_round(words, constant));
        for_each_round(&SPLIT_CONSTANTS, round_count, round);
        words[2] = words[2] ^ ONES;
        *state = words;
    }
}
