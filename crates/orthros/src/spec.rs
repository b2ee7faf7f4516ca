//! The constants of Orthros. Each table has one entry for each of the two branches.
//!
//! ```text
//! branch(x, key):                             orthros(x, key):
//!     x ^= round_key[0]                           branch_0(x, key) ^ branch_1(x, key)
//!     for round in 0..12:
//!         apply the S-box to each nibble of x
//!         if round < 11:
//!             permute the bits of x if round < 4, else its nibbles
//!             replace each nibble by the XOR of the other three in its column
//!         x ^= round_key[round + 1] ^ round_constant[round]
//! ```
//!
//! Bit 0 and nibble 0 are at the top of byte 0. A table of *targets* moves element `i` to the index
//! in entry `i`.

#![allow(unreachable_pub, reason = "`hazmat` exports the tables")]

use crypto_lanes::Vector;

/// The number of rounds.
pub const ROUNDS: usize = 12;

/// The number of initial rounds that permute bits.
pub const BIT_ROUNDS: usize = 4;

/// The S-box, indexed by the value of a nibble.
pub const SBOX: [u8; 16] = [1, 0, 2, 4, 3, 8, 6, 13, 9, 10, 11, 14, 15, 12, 7, 5];
pub(crate) const SBOX_AND_INVERSE: [[u8; 16]; 2] = [SBOX, invert_permutation(&SBOX)];

/// [`SBOX`] or its inverse as a circuit, top bit first.
// Found by a search that minimizes the gates, and then the three-input gates.
#[inline(always)]
pub(crate) fn apply_sbox_circuit<const INVERSE: bool, V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    if INVERSE {
        let (p, q) = (d & !b, c & !(a & !d));
        let r = (p ^ a) & !(c ^ d);
        let second = ((q | d) & b) | r;
        return [(d & !r) ^ p ^ a ^ (second & !b), second, (q | b) & !r, !(p | q)];
    }
    let p = !(a ^ b) & c;
    let q = (b & d) | a;
    let r = (c & !d) | b;
    [q & !p, ((p ^ a) & r) ^ c, (q & d) ^ r, !((d & !p) ^ (c & !a))]
}

// The permutations, as indices into `BIT_SOURCES`. A const parameter cannot be an enum.
pub(crate) const KEY_PERMUTATION: usize = 0;
pub(crate) const BIT_PERMUTATION: usize = 1;
pub(crate) const NIBBLE_PERMUTATION: usize = 2;
#[allow(dead_code, reason = "only `hazmat` inverts rounds")]
pub(crate) const INVERSE_BIT_PERMUTATION: usize = 3;
pub(crate) const INVERSE_NIBBLE_PERMUTATION: usize = 4;

/// For each permutation and branch, the source index of each bit.
pub(crate) const BIT_SOURCES: &[[[u8; 128]; 2]; 5] = &{
    let (mut nibbles, mut i) = ([[0; 128]; 2], 0);
    while i < 256 {
        nibbles[i / 128][i % 128] = 4 * NIBBLE_TARGETS[i / 128][i % 128 / 4] + i as u8 % 4;
        i += 1;
    }
    let (keys, bits) = (&KEY_TARGETS, &BIT_TARGETS);
    [invert_both(keys), invert_both(bits), invert_both(&nibbles), *bits, nibbles]
};

/// Derives each round key from the previous one, and the first from the key.
#[rustfmt::skip]
pub const KEY_TARGETS: [[u8; 128]; 2] = [
    [
          0,  53,  87,  73,  22,  95,  99,  48,  61,  36, 108,   1,  24,  67, 119,  93,
         54, 103,  69, 112,  16, 111,  94, 122,  31,  66,  33,  83,  47,   3,  65,  62,
        123,   9, 101,  19,   5,  58,  89,  37,  38,  51,  28, 106,  82,  76, 121,   4,
         70,   7,  42,  92, 104,  80,  45,  75, 114,  17,   2,  97,  46, 107,  63,  18,
        109,  15, 127,  43,  13,  59,  29, 125,  77,  11,  50,  30,  12,  90, 118,  64,
         20,  35,  57,  10, 124,  56,  68,  91, 116,  21,  84,  98,  52,  81, 126,  34,
        105,  27, 120,  74,   6,  85,  40,  72, 113,  41,  23,  49,  79,  55, 102,   8,
        117,  39,  88,  26,  25, 110,  14,  32, 115, 100,  86,  71,  78,  44,  96,  60,
    ],
    [
         76,  30,  53,  35,  31,  46,   2,  79,  11, 125, 110,  87,  39,  91,  14, 101,
         97, 118,  36,  48,  29,  80,  57, 115,  49,  18,  74,  85,  61,  82, 105, 126,
         70,  12,  47, 111,  51,  17,  66,   1,  60,  96, 116,  71,  81, 114, 104,  15,
         42, 124, 100,   4, 113,  44,  75,  89,  23,   0,  84, 107,  32,  26,  88,   8,
         69, 121,  38,  94,  37,  86,  54,  21,  62, 123,  41,  10,  16,  95, 117,  65,
         45,  50,  72,  20, 109,  58,   7,  67, 108,  28,   3,  55,  92, 103,  24,   5,
         77,   9,  27, 102, 122,   6, 106,  22,  99,  34,  90,  56,  43,  83, 120,  64,
         78,  59, 119,  93,  40,  98,  52,  68, 112,  33,  63,  25,  19,  73, 127,  13,
    ],
];

/// The permutation of bits in the first [`BIT_ROUNDS`] rounds.
#[rustfmt::skip]
pub const BIT_TARGETS: [[u8; 128]; 2] = [
    [
          6,  46,  62, 126,  70,  52,  28,  14,  36, 125,  72,  83, 106,  95,   4,  35,
         25,  41,  10,  76,  87,  74, 120,  42,  88,  21,  11,  67,  64,  38, 112,  50,
         85, 109,  24,  65,  99,   0,  49,  37,   8,  66, 114,  47, 127, 100,  56,  40,
         13, 117,  78,  86,  92,  58, 124, 101,  55,  89,  97,   9,  18, 116,  59,  15,
         20,  45,  75,   2,  77,  27,   1,  60, 115, 107,  26,  69, 119,   3,  84,  51,
        123, 110,  31,  82, 113,  53,  81, 102,  63, 118,  93,  12,  30,  94, 108,  32,
          5, 111,  29,  43,  91,  19,  79,  33,  73,  44,  98,  48,  22,  61,  68, 105,
         34,  71,  54, 104,  17,  57,  80, 103,  96, 121,  23,  39, 122,  90,   7,  16,
    ],
    [
         20, 122,  74,  62, 119,  35,  15,  66,   9,  85,  32, 117,  21,  83, 127, 106,
         11,  98, 115,  59,  71,  90,  56,  26,   2,  44, 103, 121, 114, 107,  68,  16,
         84,   1, 102,  33,  80,  52,  76,  36,  27,  94,  37,  55,  82,  12, 112,  64,
        105,  14,  91,  17, 108, 124,   6,  93,  29,  86, 123,  79,  72,  53,  19,  99,
         50,  18,  81,  73,  67,  88,   4,  61, 111,  49,  24,  45,  57,  78, 100,  22,
        110,  47, 116,  54,  60,  70,  97,  39,   3,  41,  48,  96,  23,  42, 113,  87,
        126,  13,  31,  40,  51,  25,  65, 125,   8, 101, 118,  28,  38,  89,   5, 104,
        109, 120,  69,  43,   7,  77,  58,  34,  10,  63,  30,  95,  75,  46,   0,  92,
    ],
];

/// The permutation of nibbles in the later rounds.
#[rustfmt::skip]
pub const NIBBLE_TARGETS: [[u8; 32]; 2] = [
    [
         10,  27,   5,   1,  30,  23,  16,  13,  21,  31,   6,  14,   0,  25,  11,  18,
         15,  28,  19,  24,   7,   8,  22,   3,   4,  29,   9,   2,  26,  20,  12,  17,
    ],
    [
         26,  13,   7,  11,  29,   0,  17,  21,  23,   5,  18,  25,  12,  10,  28,   2,
         14,  19,  24,  22,   1,   8,   4,  31,  15,   6,  27,   9,  16,  30,  20,   3,
    ],
];

/// Big-endian blocks, from the decimal digits of π.
pub const ROUND_CONSTANTS: [[u128; 2]; ROUNDS] = [
    [0xa0ac9329ac4bc991c2313219c193ca81, 0xa34a8ca0a88b04a1982b9381b2bacac8],
    [0x4420cb8b49cc9ba882c104ba4a22c918, 0xca98490c308b9c0c99308bc988288c2a],
    [0x3c0b2031431044cc31401a4129a108b8, 0x403a2311bccb13a4ab39a8c42ba93924],
    [0x33cc10a4043289941183323849c22304, 0x48913c9c0c1808ca4894c19b399b1220],
    [0xaa82c1118b929aca0409424088ba2814, 0x32b3218430109ca4a31ca91239b8c838],
    [0x2081380c9c290882aacb223114a44aa4, 0x10bcc304a1b813b829c90b8bb1498bb3],
    [0x981c0cb22144084bab32c99a2309423a, 0xa91c233a40c233b34a028990002b4093],
    [0xb24119bc33c18b2938900c848a2b242b, 0x8a2931ab0413bc2bb89a13abbc4b048b],
    [0x3491a301a430822a1933241099c9b039, 0x9b1b8bc390a342204809124a9a180a32],
    [0x301248a0939b922c380330318aac40ba, 0xa4ac29b88283c913cb4492c491aa100c],
    [0x440a904904b141492a048b8a9b21b3c4, 0xcab089094810cb043201a20c0acc09b1],
    [0x92c81b00089982982a44102332909c20, 0x4bba3b8984cb028c3839089a4cccccc1],
];

pub(crate) const fn invert_permutation<const N: usize>(targets: &[u8; N]) -> [u8; N] {
    let mut sources = [0; N];
    let mut i = 0;
    while i < N {
        sources[targets[i] as usize] = i as u8;
        i += 1;
    }
    sources
}

/// For each branch, the source index of each element.
pub(crate) const fn invert_both<const N: usize>(targets: &[[u8; N]; 2]) -> [[u8; N]; 2] {
    [invert_permutation(&targets[0]), invert_permutation(&targets[1])]
}
