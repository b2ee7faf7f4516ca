//! The representations of a state word between steps.

use core::ops::BitXor;
use crypto_lanes::{AesRound, BlockVector, Simd, Vector, array_of, inlined};

/// One word of the state, of as many messages as its vector has lanes.
pub trait Word: Copy + BitXor<Output = Self> {
    type Simd: Simd;
    type Vector: BlockVector<Simd = Self::Simd>;

    fn new(simd: Self::Simd, vector: Self::Vector) -> Self;

    fn to_vector(self) -> Self::Vector;

    /// Independent AES rounds, each on a word of `x` with its key.
    fn apply_rounds<const N: usize>(simd: Self::Simd, x: [Self; N], keys: [Self; N]) -> [Self; N];
}

const DEFERRED_KEY_COUNT: usize = cfg!(target_arch = "aarch64") as usize;

/// A word in the representation that AES rounds use: a register, or bit planes.
#[derive(Clone, Copy)]
pub(crate) struct AesWord<V: BlockVector> {
    simd: V::Simd,
    value: V::AesRound,
    /// A key that is not yet XORed into `value`, as Arm's `AESE` XORs it at the start of the next
    /// round. On other architectures the array is empty.
    deferred_key: [V::AesRound; DEFERRED_KEY_COUNT],
}

impl<V: BlockVector> AesWord<V> {
    #[inline(always)]
    fn from_aes(simd: V::Simd, value: V::AesRound) -> Self {
        Self { simd, value, deferred_key: [AesRound::zero(simd); _] }
    }

    #[inline(always)]
    pub(crate) fn to_aes(self) -> V::AesRound {
        match self.deferred_key.first() {
            Some(&key) if V::Simd::AES_KIND.is_key_first() => self.value ^ key,
            _ => self.value,
        }
    }
}

impl<V: BlockVector> BitXor for AesWord<V> {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self::from_aes(self.simd, self.to_aes() ^ other.to_aes())
    }
}

impl<V: BlockVector> Word for AesWord<V> {
    type Simd = V::Simd;
    type Vector = V;

    #[inline(always)]
    fn new(simd: V::Simd, vector: V) -> Self {
        Self::from_aes(simd, vector.to_aes())
    }

    #[inline(always)]
    fn to_vector(self) -> V {
        V::from_aes(self.to_aes())
    }

    #[inline(always)]
    fn apply_rounds<const N: usize>(simd: V::Simd, x: [Self; N], keys: [Self; N]) -> [Self; N] {
        array_of!(|i| match x[i].deferred_key.first() {
            Some(&key) if V::Simd::AES_KIND.is_key_first() => {
                let value = x[i].value.round_after(simd, key);
                Self { simd, value, deferred_key: [keys[i].to_aes(); _] }
            }
            _ => Self::from_aes(simd, x[i].value.round(keys[i].to_aes())),
        })
    }
}

/// A plain 128-bit vector is a word of one message that shares each round with adjacent words. On
/// bit planes, a round costs the same for one word as for a full vector.
impl<S: Simd<V128 = V>, V: BlockVector<Simd = S>> Word for V {
    type Simd = S;
    type Vector = V;

    #[inline(always)]
    fn new(_: S, vector: V) -> V {
        vector
    }

    #[inline(always)]
    fn to_vector(self) -> V {
        self
    }

    #[inline(always)]
    fn apply_rounds<const N: usize>(simd: S, x: [V; N], keys: [V; N]) -> [V; N] {
        let mut rounded = S::AesNative::zero(simd);
        array_of!(|i| {
            if i % S::AesNative::BLOCKS == 0 {
                let words = S::AesNative::from_blocks(inlined!(|lane| x[(i + lane) % N]));
                rounded = BlockVector::from_aes(words.to_aes().round(AesRound::zero(simd)));
            }
            rounded.block(i % S::AesNative::BLOCKS) ^ keys[i]
        })
    }
}
