//! The widths that fit in registers: 1, 2, 3, 4, 6 and 8 blocks.
//!
//! The specification pairs different words in each round. Here the pairing is of *positions* and
//! stays fixed, while the words rotate through them. A round then needs no variable index.
//! A build for size leaves the words in place, and looks up the word at each position.

use super::feistel::{apply_feistel, make_constant};
use crypto_lanes::{AesRound, Block, FOR_SIZE, Simd, array_of, inlined, unroll};
use perm_modes::compile_kernels;
use perm_modes::kernel::{AesPermutation, Tuning};

/// Simpira v2 on a flat array of `B` blocks. Use it by its aliases, such as `Simpira256`.
#[derive(Clone, Copy, Debug)]
pub struct FixedWidth<const B: usize>;

/// The permutation of 16 bytes. It is too narrow for an Even–Mansour cipher.
pub type Simpira128 = FixedWidth<1>;
/// The permutation of 32 bytes.
pub type Simpira256 = FixedWidth<2>;
/// The permutation of 48 bytes.
pub type Simpira384 = FixedWidth<3>;
/// The permutation of 64 bytes.
pub type Simpira512 = FixedWidth<4>;
/// The permutation of 96 bytes.
pub type Simpira768 = FixedWidth<6>;
/// The permutation of 128 bytes.
pub type Simpira1024 = FixedWidth<8>;

compile_kernels!(Simpira128, 1: Permutation);
compile_kernels!(Simpira256, 2: Permutation, Dm, Opp, Otr);
compile_kernels!(Simpira384, 3: Permutation);
compile_kernels!(Simpira512, 4: Permutation, Dm, Md, Kwf);
compile_kernels!(Simpira768, 6: Permutation);
compile_kernels!(Simpira1024, 8: Permutation);

impl<const B: usize> FixedWidth<B> {
    /// The source and target position of each step in a round.
    const STEPS: &[(usize, usize)] = match B {
        1 => &[(0, 0)],
        2 | 3 => &[(0, 1)],
        4 => &[(0, 1), (2, 3)],
        6 => &[(0, 1), (2, 5), (4, 3)],
        _ => &[(0, 1), (6, 5), (4, 3), (2, 7)],
    };

    /// The words that rotate through the first positions. At 8 blocks, words 2 and 7 swap the last two.
    const CYCLE: &[usize] = match B {
        6 => &[0, 1, 2, 5, 4, 3],
        8 => &[0, 1, 6, 5, 4, 3],
        _ => [0, 1, 2, 3].split_at(B).0,
    };

    /// `WORDS[round % 12][position]` is the word at that position. Every width repeats after 12 rounds.
    const WORDS: [[u8; B]; 12] = {
        let (mut table, mut i) = ([[0; B]; 12], 0);
        while i < 12 * B {
            let (round, position, cycle) = (i / B, i % B, Self::CYCLE);
            let words = if position < cycle.len() { cycle } else { &[2, 7] };
            table[round][position] = words[(position + round) % words.len()] as u8;
            i += 1;
        }
        table
    };

    /// The index in the state of the word at `position`.
    #[inline(always)]
    fn locate_word(round: usize, position: usize) -> usize {
        if FOR_SIZE { usize::from(Self::WORDS[round % 12][position]) } else { position }
    }

    /// Moves each word `shift` positions down, within the cycle.
    #[inline(always)]
    fn rotate_positions<A: Copy>(state: [A; B], shift: usize) -> [A; B] {
        if FOR_SIZE {
            return state;
        }
        let len = const { Self::CYCLE.len() };
        array_of!(|i| state[if i < len { (i + shift) % len } else { i ^ 1 }])
    }

    /// The constant of step `step` in `round`. A build for size computes what others read from a table.
    #[inline(always)]
    fn load_constant<A: AesRound>(simd: A::Simd, round: usize, step: usize) -> A {
        let index = round * const { Self::STEPS.len() } + step;
        if FOR_SIZE {
            return A::splat(simd, &make_constant(index as u32 + 1, B as u32));
        }
        let table: &[Block; 72] = const {
            &{
                let (mut table, mut i) = ([[0; 16]; 72], 0);
                while i < table.len() {
                    table[i] = make_constant(i as u32 + 1, B as u32);
                    i += 1;
                }
                table
            }
        };
        A::splat(simd, &table[index])
    }

    /// Applies a round's steps. They touch different words, and each is its own inverse.
    #[inline(always)]
    fn apply_steps<A: AesRound>(simd: A::Simd, state: &mut [A; B], round: usize) {
        for step in 0..const { Self::STEPS.len() } {
            let (constant, (from, to)) =
                (Self::load_constant(simd, round, step), Self::STEPS[step]);
            let (source, target) = (Self::locate_word(round, from), Self::locate_word(round, to));
            if FOR_SIZE {
                apply_indexed_step(simd, state, source, constant, target);
            } else {
                state[target] = apply_feistel(state[source], constant, state[target]);
            }
        }
    }
}

/// One Feistel step between two of `words`. A build for size shares it among all widths.
#[inline(always)]
fn apply_indexed_step<A: AesRound>(
    simd: A::Simd,
    words: &mut [A],
    source: usize,
    constant: A,
    target: usize,
) {
    simd.call_with_inline_hint(inlined!(
        move || words[target] = apply_feistel(words[source], constant, words[target])
    ));
}

impl<const B: usize> AesPermutation<B> for FixedWidth<B> {
    const ROUND_COUNT: usize = match B {
        1 => 6,
        3 => 21,
        8 => 18,
        _ => 15,
    };
    const REUSES_XORS: bool = B > 1;
    const TUNING: Tuning = {
        let group_sizes = match B {
            1 => [10, 10],
            2 => [7, 10],
            3 => [5, 9],
            4 => [4, 6],
            6 => [2, 4],
            _ => [2, 3],
        };
        Tuning { unroll_factor: 3, group_sizes, inverse_group_sizes: group_sizes }
    };

    #[inline(always)]
    fn apply_round<A: AesRound>(simd: A::Simd, state: &mut [A; B], round: usize) {
        if const { B > 1 } {
            Self::apply_steps(simd, state, round);
            *state = Self::rotate_positions(*state, 1);
            return;
        }
        // One block is plain AES rounds, the last of them without MixColumns.
        let (constant, zero) = (Self::load_constant(simd, round, 0), A::zero(simd));
        let (half, is_last) = (state[0].round(constant), round + 1 == Self::ROUND_COUNT);
        state[0] = if is_last { half.last_round(zero) } else { half.round(zero) };
    }

    #[inline(always)]
    fn invert_round<A: AesRound>(simd: A::Simd, state: &mut [A; B], round: usize) {
        if const { B > 1 } {
            *state = Self::rotate_positions(*state, const { Self::CYCLE.len() - 1 });
            return Self::apply_steps(simd, state, round);
        }
        let (constant, zero) = (Self::load_constant::<A>(simd, round, 0).inv_mix(), A::zero(simd));
        let half = state[0].inv_round(constant);
        state[0] = if round == 0 { half.inv_last_round(zero) } else { half.inv_round(zero) };
    }

    /// Words are in position order. One block is inverted as in AES's equivalent inverse cipher,
    /// which holds InvMixColumns of the state between rounds.
    #[inline(always)]
    fn to_internal<A: AesRound, const INVERSE: bool>(_: A::Simd, x: &mut [A; B], round: usize) {
        if const { B == 1 && INVERSE } && (1..Self::ROUND_COUNT).contains(&round) {
            x[0] = x[0].inv_mix();
        } else if !FOR_SIZE {
            *x = array_of!(|position| x[usize::from(Self::WORDS[round % 12][position])]);
        }
    }

    #[inline(always)]
    fn from_internal<A: AesRound, const INVERSE: bool>(
        simd: A::Simd,
        x: &mut [A; B],
        round: usize,
    ) {
        if const { B == 1 && INVERSE } && (1..Self::ROUND_COUNT).contains(&round) {
            x[0] = x[0].mix(A::zero(simd));
        } else if !FOR_SIZE {
            let (words, indices) = (*x, Self::WORDS[round % 12]);
            unroll!(B, |position| x[usize::from(indices[position])] = words[position]);
        }
    }
}
