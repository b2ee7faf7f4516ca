//! The steps of an AES round without AES instructions, by Hamburg's method ("Accelerating AES with
//! Vector Permute Instructions", CHES 2009). Every table is in a register, so no address is secret.
//!
//! Take `u` with `u + ū = 1`, where `ū = u^16`. A byte is `i·u + j·ū` with `i` and `j` in GF(16), so
//! each is a nibble. With `k = i + j` and `a = 1/(u·ū)`, its inverse is `α/p + β/q`, where
//! `p = j + 1/(1/i + a/k)` and `q = i + 1/(1/j + a/k)`. So all steps are look-ups of a nibble.

use crate::Block;
use core::arch::aarch64::*;

const fn gf256_mul(mut a: u8, mut b: u8) -> u8 {
    let mut product = 0;
    while b != 0 {
        product ^= a * (b & 1);
        (a, b) = ((a << 1) ^ ((a >> 7) * 0x1b), b >> 1);
    }
    product
}

const fn gf256_pow(x: u8, exponent: u8) -> u8 {
    if exponent == 0 {
        return 1;
    }
    let square = gf256_pow(gf256_mul(x, x), exponent / 2);
    if exponent % 2 == 1 { gf256_mul(square, x) } else { square }
}

const fn gf256_div(a: u8, b: u8) -> u8 {
    gf256_mul(a, gf256_pow(b, 254))
}

/// The first `x` from `first` on for which the expression holds.
macro_rules! find {
    ($x:ident from $first:literal, $holds:expr) => {{
        let mut $x: u8 = $first;
        while !$holds {
            $x += 1;
        }
        $x
    }};
}

/// The table of an expression in a nibble.
macro_rules! table {
    (|$n:ident| $entry:expr) => {{
        let (mut table, mut $n) = ([0; 16], 0u8);
        while $n < 16 {
            table[$n as usize] = $entry;
            $n += 1;
        }
        table
    }};
}

/// GF(16) within the AES field. Bit `b` of a nibble stands for `g^b`, where `g = 3^17`.
const ELEMENTS: Block = table!(|n| {
    let g = gf256_pow(3, 17);
    (n & 1) ^ gf256_mul(g, (n >> 1 & 1) ^ gf256_mul(g, (n >> 2 & 1) ^ gf256_mul(g, n >> 3)))
});

const fn to_nibble(element: u8) -> u8 {
    find!(n from 0, ELEMENTS[n as usize] == element)
}

const U: u8 = find!(u from 2, u ^ gf256_pow(u, 16) == 1);
const A: u8 = gf256_div(1, gf256_mul(U, U ^ 1));
const ALPHA: u8 = U ^ 1 ^ gf256_div(1, A);
const BETA: u8 = U ^ gf256_div(1, A);

/// `numerator / n`. One over zero is an index past the table, which looks up as zero.
const fn make_quotient_table(numerator: u8) -> Block {
    table!(|n| if n == 0 { 0x80 } else { to_nibble(gf256_div(numerator, ELEMENTS[n as usize])) })
}

/// `i` in the high nibble, and `k` in the low one.
const fn to_coordinates(x: u8) -> u8 {
    let k = x ^ gf256_pow(x, 16);
    to_nibble(x ^ gf256_mul(k, U ^ 1)) << 4 | to_nibble(k)
}

/// The linear part of the S-box's affine map.
const fn apply_affine_transform(x: u8) -> u8 {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4)
}

const fn invert_affine_transform(x: u8) -> u8 {
    x.rotate_left(1) ^ x.rotate_left(3) ^ x.rotate_left(6)
}

const AFFINE_CONSTANT: u8 = 0x63;

/// The linear maps into and out of the inversion, for each half of their input.
struct Direction {
    input_map: [Block; 2],
    output_map: [Block; 2],
    shift_rows: Block,
}

const FORWARD: Direction = Direction {
    input_map: [table!(|n| to_coordinates(n)), table!(|n| to_coordinates(n << 4))],
    output_map: [
        table!(|n| apply_affine_transform(gf256_div(ALPHA, ELEMENTS[n as usize]))),
        table!(|n| apply_affine_transform(gf256_div(BETA, ELEMENTS[n as usize]))),
    ],
    shift_rows: table!(|n| (n + n % 4 * 4) % 16),
};

const INVERSE: Direction = Direction {
    input_map: [
        table!(|n| to_coordinates(invert_affine_transform(n ^ AFFINE_CONSTANT))),
        table!(|n| to_coordinates(invert_affine_transform(n << 4))),
    ],
    output_map: [
        table!(|n| gf256_div(ALPHA, ELEMENTS[n as usize])),
        table!(|n| gf256_div(BETA, ELEMENTS[n as usize])),
    ],
    shift_rows: table!(|n| (n + n % 4 * 12) % 16),
};

#[inline]
#[target_feature(enable = "neon")]
fn load(table: &Block) -> uint8x16_t {
    // SAFETY: the table has 16 bytes.
    unsafe { vld1q_u8(table.as_ptr()) }
}

/// Shifts the rows and inverts each byte, between the maps of `direction`.
#[inline]
#[target_feature(enable = "neon")]
fn invert(x: uint8x16_t, direction: &Direction) -> uint8x16_t {
    let look_up = |table, x| vqtbl1q_u8(load(table), x);
    let split_nibbles = |x| (vandq_u8(x, vdupq_n_u8(15)), vshrq_n_u8::<4>(x));
    let reciprocal = |x| look_up(const { &make_quotient_table(1) }, x);

    let (low, high) = split_nibbles(vqtbl1q_u8(x, load(&direction.shift_rows)));
    let (k, i) = split_nibbles(veorq_u8(
        look_up(&direction.input_map[0], low),
        look_up(&direction.input_map[1], high),
    ));
    let (j, a_over_k) = (veorq_u8(i, k), look_up(const { &make_quotient_table(A) }, k));
    let p = veorq_u8(j, reciprocal(veorq_u8(reciprocal(i), a_over_k)));
    let q = veorq_u8(i, reciprocal(veorq_u8(reciprocal(j), a_over_k)));
    veorq_u8(look_up(&direction.output_map[0], p), look_up(&direction.output_map[1], q))
}

/// Multiplies each byte by 2 in the AES field.
#[inline]
#[target_feature(enable = "neon")]
fn double(x: uint8x16_t) -> uint8x16_t {
    veorq_u8(vaddq_u8(x, x), vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(x)), vdupq_n_u8(0x1b)))
}

/// Rotates each column by two rows.
#[inline]
#[target_feature(enable = "neon")]
fn rotate_two_rows(x: uint8x16_t) -> uint8x16_t {
    vreinterpretq_u8_u16(vrev32q_u16(vreinterpretq_u16_u8(x)))
}

/// SubBytes and ShiftRows of `x ^ key`.
#[inline]
#[target_feature(enable = "neon")]
pub(super) fn substitute(x: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    veorq_u8(invert(veorq_u8(x, key), &FORWARD), vdupq_n_u8(AFFINE_CONSTANT))
}

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn inv_substitute(x: uint8x16_t) -> uint8x16_t {
    invert(x, &INVERSE)
}

// The formulas for MixColumns are those of the bitsliced round.
#[inline]
#[target_feature(enable = "neon")]
pub(super) fn mix(x: uint8x16_t) -> uint8x16_t {
    let next = vqtbl1q_u8(x, load(const { &table!(|n| n / 4 * 4 + (n + 1) % 4) }));
    let sum = veorq_u8(x, next);
    veorq_u8(veorq_u8(double(sum), next), rotate_two_rows(sum))
}

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn inv_mix(x: uint8x16_t) -> uint8x16_t {
    mix(veorq_u8(x, double(double(veorq_u8(x, rotate_two_rows(x))))))
}
