//! GF(2^256) modulo `x^256 + x^10 + x^5 + x^2 + 1`, for the product of a secret key and a public tweak.

use core::array::from_fn;
use crypto_lanes::carryless_product;

/// Little-endian words; bit `i` is the coefficient of `x^i`.
pub(crate) type Element = [u64; 4];

#[inline]
pub(crate) fn load_element(bytes: &[u8; 32]) -> Element {
    from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

#[inline]
pub(crate) fn multiply_elements(key: &Element, tweak: &Element) -> Element {
    let mut x = carryless_product(key, tweak);
    for i in (0..4).rev() {
        let [low, high] = reduce_word(x[i + 4]);
        x[i] ^= low;
        x[i + 1] ^= high;
    }
    from_fn(|i| x[i])
}

/// The product with `x`.
#[inline]
pub(crate) fn double_element(a: Element) -> Element {
    from_fn(|i| a[i] << 1 ^ if i > 0 { a[i - 1] >> 63 } else { reduce_word(a[3] >> 63)[0] })
}

/// `word` times `x^256`, reduced to two words.
#[inline]
fn reduce_word(word: u64) -> [u64; 2] {
    [word ^ word << 2 ^ word << 5 ^ word << 10, word >> 62 ^ word >> 59 ^ word >> 54]
}
