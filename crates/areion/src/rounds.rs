//! The two permutations. `R` is an AES round with no key, and `S` is one without MixColumns too.

use crypto_lanes::{AesRound, Block};
use perm_modes::kernel::{AesPermutation, Tuning};

/// The permutation of 32 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Areion256;

/// The permutation of 64 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Areion512;

/// The designers' table. They took it from π, but entry 7 is off by one hex digit.
const CONSTANTS: [Block; 15] = [
    0x243f6a8885a308d313198a2e03707344_u128.to_le_bytes(),
    0xa4093822299f31d0082efa98ec4e6c89_u128.to_le_bytes(),
    0x452821e638d01377be5466cf34e90c6c_u128.to_le_bytes(),
    0xc0ac29b7c97c50dd3f84d5b5b5470917_u128.to_le_bytes(),
    0x9216d5d98979fb1bd1310ba698dfb5ac_u128.to_le_bytes(),
    0x2ffd72dbd01adfb7b8e1afed6a267e96_u128.to_le_bytes(),
    0xba7c9045f12c7f9924a19947b3916cf7_u128.to_le_bytes(),
    0x801f2e2858efc16636920d871574e690_u128.to_le_bytes(),
    0xa458fea3f4933d7e0d95748f728eb658_u128.to_le_bytes(),
    0x718bcd5882154aee7b54a41dc25a59b5_u128.to_le_bytes(),
    0x9c30d5392af26013c5d1b023286085f0_u128.to_le_bytes(),
    0xca417918b8db38ef8e79dcb0603a180e_u128.to_le_bytes(),
    0x6c9e0e8bb01e8a3ed71577c1bd314b27_u128.to_le_bytes(),
    0x78af2fda55605c60e65525f3aa55ab94_u128.to_le_bytes(),
    0x5748986263e8144055ca396a2aab10b6_u128.to_le_bytes(),
];

impl AesPermutation<2> for Areion256 {
    const ROUND_COUNT: usize = 10;
    // A round of the inverse is a chain of three AES instructions, not two, so its groups are larger.
    const TUNING: Tuning =
        Tuning { unroll_factor: 2, group_sizes: [6, 6], inverse_group_sizes: [8, 10] };

    /// `(a, b) = (b ^ R(R(a) ^ constant), S(a))`
    #[inline(always)]
    fn apply_round<A: AesRound>(simd: A::Simd, [a, b]: &mut [A; 2], round: usize) {
        let (constant, zero) = (A::splat(simd, &CONSTANTS[round]), A::zero(simd));
        let (mixed, substituted) = a.both_rounds(constant, zero);
        (*a, *b) = (mixed.round(*b).scheduling_barrier(), substituted);
    }

    #[inline(always)]
    fn invert_round<A: AesRound>(simd: A::Simd, [a, b]: &mut [A; 2], round: usize) {
        let (constant, zero) = (A::splat(simd, &CONSTANTS[round]), A::zero(simd));
        (*a, *b) = (b.inv_last_round(zero), b.mix(constant).round(*a).scheduling_barrier());
    }
}

impl AesPermutation<4> for Areion512 {
    const ROUND_COUNT: usize = 15;
    const TUNING: Tuning =
        Tuning { unroll_factor: 3, group_sizes: [3, 6], inverse_group_sizes: [3, 6] };

    /// `(a, b, c, d) = (b ^ R(a), R(S(c) ^ constant), d ^ R(c), S(a))`
    #[inline(always)]
    fn apply_round<A: AesRound>(simd: A::Simd, state: &mut [A; 4], round: usize) {
        let (constant, zero) = (A::splat(simd, &CONSTANTS[round]), A::zero(simd));
        let [a, b, c, d] = *state;
        let (next_a, next_d) = a.both_rounds(b, zero);
        let (next_c, keyed) = c.both_rounds(d, constant);
        *state = [next_a, keyed.round(zero).scheduling_barrier(), next_c, next_d];
    }

    /// On the internal representation this takes four AES instructions, and otherwise seven.
    #[inline(always)]
    fn invert_round<A: AesRound>(simd: A::Simd, state: &mut [A; 4], round: usize) {
        let (constant, zero) = (A::splat(simd, &CONSTANTS[round]), A::zero(simd));
        let [a, b, c, d] = *state;
        let previous_c = b.inv_last_round(constant).inv_last_round(zero);
        *state = [d, a.inv_round(d), previous_c, previous_c.round(c).scheduling_barrier()];
    }

    /// The inverse holds `S(a)` and `InvMixColumns(b)` in place of `a` and `b`.
    #[inline(always)]
    fn to_internal<A: AesRound, const INVERSE: bool>(simd: A::Simd, x: &mut [A; 4], _: usize) {
        if INVERSE {
            (x[0], x[1]) = (x[0].last_round(A::zero(simd)), x[1].inv_mix());
        }
    }

    #[inline(always)]
    fn from_internal<A: AesRound, const INVERSE: bool>(simd: A::Simd, x: &mut [A; 4], _: usize) {
        if INVERSE {
            (x[0], x[1]) = (x[0].inv_last_round(A::zero(simd)), x[1].mix(A::zero(simd)));
        }
    }
}
