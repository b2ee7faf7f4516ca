//! Vectors of independent 64-bit words.

use crate::vector::Vector;

/// One 64-bit word in each of [`Self::LANES`] lanes.
pub trait U64Vector: Vector {
    /// The number of words.
    const LANES: usize = Self::BYTES / 8;
    /// Whether [`Self::xor3`] and [`Self::xor_and_not`] are one instruction each.
    const FUSED: bool = false;

    /// `word` in every lane.
    fn splat_u64(simd: Self::Simd, word: u64) -> Self;

    /// Reads the first [`Self::LANES`] words. Panics if there are fewer.
    fn load_words(simd: Self::Simd, words: &[u64]) -> Self;

    /// Writes the first [`Self::LANES`] words. Panics if there are fewer.
    fn store_words(self, words: &mut [u64]);

    /// Lane `i` of the two vectors is the low and the high half of `block(i)`.
    fn gather_halves(simd: Self::Simd, block: impl Fn(usize) -> u128) -> [Self; 2];

    /// Undoes [`Self::gather_halves`]: calls `block` once for each lane, in order.
    fn scatter_halves(halves: [Self; 2], block: impl FnMut(usize, u128));

    /// Reverses the bytes of each word.
    fn swap_bytes(self) -> Self;

    /// Rotates each word right by `bits`, which is below 64 and should be a constant.
    /// LLVM then selects a rotation instruction if the backend has one.
    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        self >> bits | self << ((64 - bits) % 64)
    }

    /// `self ^ b ^ c`.
    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        self ^ b ^ c
    }

    /// `self ^ (b & !c)`.
    #[inline(always)]
    fn xor_and_not(self, b: Self, c: Self) -> Self {
        self ^ (b & !c)
    }

    /// XORs each word with itself rotated right by `M` and by `N`, both from 1 to 63.
    #[inline(always)]
    fn xor_rotations<const M: i32, const N: i32>(self) -> Self {
        self.xor3(self.rotate_right(M as u32), self.rotate_right(N as u32))
    }

    /// Applies `C` to the registers of a [`Pair`](crate::Pair) one after the other. They then run
    /// out of phase, and compete less for execution units.
    #[inline(always)]
    fn apply<C: Circuit<I, O>, const I: usize, const O: usize>(inputs: [Self; I]) -> [Self; O] {
        C::apply(inputs)
    }
}

/// A function from `I` words to `O` words that is generic over the vector.
pub trait Circuit<const I: usize, const O: usize> {
    /// Evaluates the function in each lane.
    fn apply<W: U64Vector>(inputs: [W; I]) -> [W; O];
}
