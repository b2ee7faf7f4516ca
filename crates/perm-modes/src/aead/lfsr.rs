//! The masks of OPP and OTR: the states of an LFSR on 64-bit words.
//!
//! ```text
//! 32 bytes:  phi(w0, ..., w3) = (w1, ..., w3, rotl(w0, 3) ^ (w3 >> 5))
//! 64 bytes:  phi(w0, ..., w7) = (w1, ..., w7, rotl(w0, 29) ^ (w1 << 9))
//! beta(m) = m ^ phi(m)
//! gamma(m) = m ^ phi(m) ^ phi(phi(m))
//! ```
//!
//! Successive masks are overlapping windows on one sequence of words, so each costs one new word.

use core::ops::{BitXor, Shl, Shr};
use crypto_lanes::{BlockVector, Simd, array_of, inlined};

/// `2 * W` successive words of the sequence.
///
/// `T` is a `u64`, or a vector that runs one LFSR in each 64-bit lane.
#[derive(Clone, Copy)]
pub(crate) struct MaskLfsr<T, const W: usize>(pub(crate) [[T; 2]; W]);

/// One packet's LFSR in 128-bit vectors, each of which holds a word and the next one. So a step
/// needs no shuffle, and no move to or from a scalar register.
pub(crate) type Mask<S, const W: usize> = MaskLfsr<<S as Simd>::V128, W>;

impl<T, const W: usize> MaskLfsr<T, W>
where
    T: Copy + BitXor<Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
{
    #[inline(always)]
    pub(crate) fn words(&self) -> &[T] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(crate) fn compute_next_word(&self) -> T {
        let [w0, w1] = self.0[0];
        match W {
            2 => (w0 << 3 ^ w0 >> 61) ^ self.0[1][1] >> 5,
            _ => (w0 << 29 ^ w0 >> 35) ^ w1 << 9,
        }
    }

    #[inline(always)]
    pub(crate) fn phi(self) -> Self {
        self.shift_in(self.compute_next_word())
    }

    #[inline(always)]
    pub(crate) fn gamma(self) -> Self {
        let (a, b, c) = (self.0, self.phi().0, self.phi().phi().0);
        Self(array_of!(|i| [a[i][0] ^ b[i][0] ^ c[i][0], a[i][1] ^ b[i][1] ^ c[i][1]]))
    }

    // This and the methods on 128-bit vectors need no CPU feature. So LLVM may optimize them before
    // it inlines them, which compiles faster.
    #[inline]
    fn shift_in(self, next_word: T) -> Self {
        let mut words = [[next_word; 2]; W];
        words.as_flattened_mut()[..2 * W - 1].copy_from_slice(&self.words()[1..]);
        Self(words)
    }
}

impl<V: BlockVector<Simd: Simd<V128 = V>>, const W: usize> MaskLfsr<V, W> {
    #[inline]
    fn xor(self, other: Self) -> Self {
        Self(array_of!(|i| [self.0[i][0] ^ other.0[i][0], self.0[i][1] ^ other.0[i][1]]))
    }

    #[inline]
    pub(crate) fn beta(self) -> Self {
        self.xor(self.phi())
    }

    /// `beta` twice. The cross terms cancel.
    #[inline]
    pub(crate) fn beta_squared(self) -> Self {
        self.xor(self.phi().phi())
    }

    /// The mask whose 16-byte words are `state`.
    #[inline]
    pub(crate) fn from_state(state: [V; W]) -> Self {
        // The odd pairs straddle two 16-byte words, and the last of them reaches past the state.
        let straddle = inlined!(|low: V, high: V| low.unpack_high_u64(low).unpack_low_u64(high));
        let mut mask = Self(array_of!(|i| [state[i], straddle(state[i], state[(i + 1) % W])]));
        mask.0[W - 1][1] = mask.0[W - 1][1].unpack_low_u64(mask.compute_next_word());
        mask
    }

    /// Inverts [`Self::from_state`].
    #[inline(always)]
    pub(crate) fn to_state(self) -> [V; W] {
        array_of!(|i| self.0[i][0])
    }

    /// The mask as one vector of `W` lanes.
    #[inline(always)]
    pub(crate) fn to_block<B: BlockVector<Simd = V::Simd>>(self) -> B {
        B::from_blocks(inlined!(|i| self.0[i][0]))
    }

    /// [`Self::from_state`] for the scalar units.
    #[inline(always)]
    pub(crate) fn scalar_from_state(state: [V; W]) -> MaskLfsr<u64, W> {
        MaskLfsr(array_of!(|i| [state[i].word(0), state[i].word(1)]))
    }
}
