//! One round, on 64-bit words or on vectors of them.
//!
//! The S-box ends by complementing the third word. That commutes with the linear layer, so the
//! word stays complemented between rounds, and the next round constant undoes it at no cost.

use crypto_lanes::{Circuit, FOR_SPEED, U64Vector, unroll};

/// The rounds of initialization, finalization and hashing.
pub(crate) const FULL_ROUND_COUNT: usize = 12;

/// The complements of the sixteen round constants.
pub(crate) const CONSTANTS: [u64; 16] = [
    !0x3c, !0x2d, !0x1e, !0x0f, !0xf0, !0xe1, !0xd2, !0xc3, !0xb4, !0xa5, !0x96, !0x87, !0x78,
    !0x69, !0x5a, !0x4b,
];

/// The linear layer XORs word `i` with itself rotated right by each of `ROTATIONS[i]`.
pub(crate) const ROTATIONS: [[i32; 2]; 5] = [[19, 28], [61, 39], [1, 6], [10, 17], [7, 41]];

/// The constants of the permutation with `round_count` rounds.
#[inline(always)]
pub(crate) const fn last_constants(round_count: usize) -> &'static [u64] {
    CONSTANTS.split_at(CONSTANTS.len() - round_count).1
}

/// Calls `round` with each of the last 6, 8 or 12 of `constants`.
///
/// In a build for speed this is straight-line code with three entry points.
#[inline(always)]
pub(crate) fn for_each_round<T: Copy>(
    constants: &[T; FULL_ROUND_COUNT],
    round_count: usize,
    mut round: impl FnMut(T),
) {
    if FOR_SPEED {
        unroll!(FULL_ROUND_COUNT, |index| {
            if index >= 6 || round_count >= if index < 4 { 12 } else { 8 } {
                round(constants[index]);
            }
        });
    } else {
        for &constant in &constants[FULL_ROUND_COUNT.saturating_sub(round_count)..] {
            round(constant);
        }
    }
}

/// Runs one round for each of `constants`, in a loop.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn apply_rounds<W: U64Vector>(simd: W::Simd, state: &mut [W; 5], constants: &[u64]) {
    let mut words = *state;
    words[2] = !words[2];
    for &constant in constants {
        words = apply_round(words, W::splat_u64(simd, constant));
    }
    words[2] = !words[2];
    *state = words;
}

/// Takes and returns a state whose third word is complemented. `constant` is from [`CONSTANTS`].
#[inline(always)]
pub(crate) fn apply_round<W: U64Vector>([a, b, c, d, e]: [W; 5], constant: W) -> [W; 5] {
    W::apply::<Round, 6, 5>([a, b, c, d, e, constant])
}

struct Round;

impl Circuit<6, 5> for Round {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn apply<W: U64Vector>([a, b, c, d, e, constant]: [W; 6]) -> [W; 5] {
        let [a, b, c, d, e] = match W::FUSED {
            true => apply_standard_sbox([a, b, c, d, e], constant),
            false => apply_two_input_sbox([a, b, c, d, e], constant),
        };
        // In the order in which the S-box completes them.
        let c = c.xor_rotations::<{ ROTATIONS[2][0] }, { ROTATIONS[2][1] }>();
        let e = e.xor_rotations::<{ ROTATIONS[4][0] }, { ROTATIONS[4][1] }>();
        let d = d.xor_rotations::<{ ROTATIONS[3][0] }, { ROTATIONS[3][1] }>();
        let b = b.xor_rotations::<{ ROTATIONS[1][0] }, { ROTATIONS[1][1] }>();
        let a = a.xor_rotations::<{ ROTATIONS[0][0] }, { ROTATIONS[0][1] }>();
        [a, b, c, d, e]
    }
}

/// The standard's circuit: 11 operations where they may have three inputs, and few temporaries.
#[inline(always)]
pub(crate) fn apply_standard_sbox<W: U64Vector>([a, b, c, d, e]: [W; 5], constant: W) -> [W; 5] {
    let (a, c, e) = (a ^ e, c.xor3(b, constant), e ^ d);
    let [a, b, c, d, e] = [
        a.xor_and_not(c, b),
        b.xor_and_not(d, c),
        c.xor_and_not(e, d),
        d.xor_and_not(a, e),
        e.xor_and_not(b, a),
    ];
    [a ^ e, b ^ a, c, d ^ c, e]
}

/// 16 operations with two inputs, the constant's included, where the standard's circuit needs 17.
#[inline(always)]
fn apply_two_input_sbox<W: U64Vector>([a, b, c, d, e]: [W; 5], constant: W) -> [W; 5] {
    let c = c ^ constant;
    let (de, ae) = (d ^ e, a ^ e);
    let new_e = de.xor_and_not(b, ae);
    let (bc, bd) = (b ^ c, b ^ d);
    let new_b = ae ^ (bc | bd);
    let new_d = bc ^ (a | de);
    let new_c = bc.xor_and_not(e, d);
    [new_e ^ ae.xor_and_not(c, b), new_b, new_c, new_d, new_e]
}
