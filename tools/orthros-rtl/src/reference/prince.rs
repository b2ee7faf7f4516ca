//! PRINCE encryption (Borghoff et al., ASIACRYPT 2012), with table look-ups: not constant time.

use super::{TestCase, generate_inputs};

const SBOX: [u8; 16] = [11, 15, 3, 2, 10, 12, 9, 1, 6, 7, 8, 0, 14, 5, 13, 4];

/// Of the forward rounds. The backward rounds use them in reverse order, XORed with [`ALPHA`].
pub(crate) const ROUND_CONSTANTS: [u64; 5] = [
    0x13198a2e03707344,
    0xa4093822299f31d0,
    0x082efa98ec4e6c89,
    0x452821e638d01377,
    0xbe5466cf34e90c6c,
];
pub(crate) const ALPHA: u64 = 0xc0ac29b7c97c50dd;

pub(crate) const SHIFT_TARGETS: [u8; 16] = [0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3];
pub(crate) const INVERSE_SHIFT_TARGETS: [u8; 16] =
    [0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11];

/// The permutation of bits that reduces M' to replacing each nibble by the XOR of the other three
/// in its column. A bit moves only to another row.
pub(crate) const MIX_TARGETS: [u8; 64] = {
    let (mut targets, mut index) = ([0; 64], 0);
    while index < 64 {
        let is_inner_column = matches!(index, 16..48);
        let row = (index - index / 4 - is_inner_column as u8) % 4;
        targets[index as usize] = index & 0x33 | row << 2;
        index += 1;
    }
    targets
};

/// The five vectors of the PRINCE paper.
const KNOWN_ANSWERS: [TestCase; 5] = [
    TestCase { key: 0, block: 0, result: 0x818665aa0d02dfda },
    TestCase { key: 0, block: 0xffffffffffffffff, result: 0x604ae6ca03c20ada },
    TestCase { key: 0xffffffffffffffff << 64, block: 0, result: 0x9fb51935fc3df524 },
    TestCase { key: 0xffffffffffffffff, block: 0, result: 0x78a54cbe737bb7ef },
    TestCase { key: 0xfedcba9876543210, block: 0x0123456789abcdef, result: 0xae25ad3ca8fa9ccf },
];
const RANDOM_CASE_COUNT: u64 = 59;

/// Returns the known answers, then seeded cases with results from [`encrypt_block`].
pub(crate) fn list_test_cases() -> Vec<TestCase> {
    let random_cases = generate_inputs(0, RANDOM_CASE_COUNT).map(|(key, block)| {
        let block = block as u64;
        TestCase { key, block: block.into(), result: encrypt_block(key, block).into() }
    });
    KNOWN_ANSWERS.into_iter().chain(random_cases).collect()
}

fn encrypt_block(key: u128, block: u64) -> u64 {
    let (k0, k1) = ((key >> 64) as u64, key as u64);
    let inverse_sbox = (0..).zip(SBOX).fold([0; 16], |mut inverse, (input, output)| {
        inverse[usize::from(output)] = input;
        inverse
    });
    let mut x = block ^ k0 ^ k1;
    for constant in ROUND_CONSTANTS {
        x = permute_elements(apply_m_prime(apply_sbox(x, &SBOX)), &SHIFT_TARGETS) ^ k1 ^ constant;
    }
    x = apply_sbox(apply_m_prime(apply_sbox(x, &SBOX)), &inverse_sbox);
    for constant in ROUND_CONSTANTS.into_iter().rev() {
        x = apply_sbox(apply_inverse_linear_layer(x ^ k1 ^ constant ^ ALPHA), &inverse_sbox);
    }
    x ^ k1 ^ ALPHA ^ k0.rotate_right(1) ^ k0 >> 63
}

pub(crate) fn apply_inverse_linear_layer(x: u64) -> u64 {
    apply_m_prime(permute_elements(x, &INVERSE_SHIFT_TARGETS))
}

fn apply_m_prime(x: u64) -> u64 {
    let x = permute_elements(x, &MIX_TARGETS);
    let column_sums = (x ^ x >> 4 ^ x >> 8 ^ x >> 12) & 0x000f_000f_000f_000f;
    x ^ (column_sums * 0x1111)
}

fn apply_sbox(x: u64, sbox: &[u8; 16]) -> u64 {
    (0..64).step_by(4).map(|shift| u64::from(sbox[(x >> shift & 15) as usize]) << shift).sum()
}

/// Moves element `i` of `x`, counted from the top, to index `targets[i]`.
fn permute_elements(x: u64, targets: &[u8]) -> u64 {
    let width = 64 / targets.len();
    let top_mask = !(u64::MAX >> width);
    let elements = targets.iter().enumerate();
    elements
        .map(|(index, &target)| (x << (index * width) & top_mask) >> (usize::from(target) * width))
        .sum()
}
