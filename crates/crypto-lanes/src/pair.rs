//! Two vectors as one, for widths that a backend has no register for, and to hide latency.

#![allow(clippy::redundant_closure, reason = "a call through `&closure` is not always inlined")]

use crate::u64_vector::{Circuit, U64Vector};
use crate::vector::{AesRound, Block, BlockVector, Simd, Vector};
use crate::{array_of, inlined};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The lanes of one vector followed by those of another, which is also their order in memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair<A, B = A>(pub A, pub B);

/// Defines methods that apply to each half. Operands in parentheses are pairs, and one in brackets
/// is passed to both halves.
macro_rules! forward {
    ($($name:ident($($pair:ident),*) $([$shared:ident: $type:ty])?),*) => {$(
        #[inline(always)]
        fn $name(self $(, $pair: Self)* $(, $shared: $type)?) -> Self {
            Self(self.0.$name($($pair.0),* $($shared)?), self.1.$name($($pair.1),* $($shared)?))
        }
    )*};
}

macro_rules! impl_operator {
    ($operator:ident$(<$rhs:ty>)?, $($method:tt)*) => {
        impl<A: $operator<$($rhs,)? Output = A>, B: $operator<$($rhs,)? Output = B>>
            $operator$(<$rhs>)? for Pair<A, B>
        {
            type Output = Self;
            forward!($($method)*);
        }
    };
}
impl_operator!(BitXor, bitxor(other));
impl_operator!(BitAnd, bitand(other));
impl_operator!(BitOr, bitor(other));
impl_operator!(Not, not());
impl_operator!(Shl<u32>, shl()[bits: u32]);
impl_operator!(Shr<u32>, shr()[bits: u32]);

impl<A: Vector, B: Vector<Simd: From<A::Simd>>> Vector for Pair<A, B> {
    type Simd = A::Simd;
    const BYTES: usize = A::BYTES + B::BYTES;

    #[inline(always)]
    fn load(simd: A::Simd, bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::BYTES];
        Self(A::load(simd, bytes), B::load(From::from(simd), &bytes[A::BYTES..]))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        let bytes = &mut bytes[..Self::BYTES];
        self.0.store(bytes);
        self.1.store(&mut bytes[A::BYTES..]);
    }

    #[inline(always)]
    fn splat_u32(simd: A::Simd, value: u32) -> Self {
        Self(A::splat_u32(simd, value), B::splat_u32(From::from(simd), value))
    }
}

impl<V: BlockVector> BlockVector for Pair<V> {
    type AesRound = Pair<V::AesRound>;

    forward!(unpack_low_u64(other), unpack_high_u64(other), shuffle_bytes()[indices: &Block]);

    #[inline(always)]
    fn load_partial(simd: V::Simd, bytes: &[u8]) -> Self {
        let fills_first = bytes.len() >= V::BYTES;
        let part = V::load_partial(simd, if fills_first { &bytes[V::BYTES..] } else { bytes });
        if fills_first { Self(V::load(simd, bytes), part) } else { Self(part, V::zero(simd)) }
    }

    #[inline(always)]
    fn store_partial(self, bytes: &mut [u8]) {
        let (part, rest) = if bytes.len() >= V::BYTES {
            self.0.store(bytes);
            (self.1, &mut bytes[V::BYTES..])
        } else {
            (self.0, bytes)
        };
        part.store_partial(rest);
    }

    #[inline(always)]
    fn from_blocks(mut block: impl FnMut(usize) -> <V::Simd as Simd>::V128) -> Self {
        let low = V::from_blocks(inlined!(|i| block(i)));
        Self(low, V::from_blocks(inlined!(|i| block(V::BLOCKS + i))))
    }

    #[inline(always)]
    fn block(self, i: usize) -> <V::Simd as Simd>::V128 {
        if i < V::BLOCKS { self.0.block(i) } else { self.1.block(i - V::BLOCKS) }
    }

    #[inline(always)]
    fn from_words(simd: V::Simd, words: &[u64]) -> Self {
        Self(V::from_words(simd, words), V::from_words(simd, &words[2 * V::BLOCKS..]))
    }

    #[inline(always)]
    fn word(self, i: usize) -> u64 {
        if i < 2 * V::BLOCKS { self.0.word(i) } else { self.1.word(i - 2 * V::BLOCKS) }
    }

    #[inline(always)]
    fn to_aes(self) -> Self::AesRound {
        Pair(self.0.to_aes(), self.1.to_aes())
    }

    #[inline(always)]
    fn from_aes(blocks: Self::AesRound) -> Self {
        Self(V::from_aes(blocks.0), V::from_aes(blocks.1))
    }
}

impl<A: AesRound> AesRound for Pair<A> {
    type Simd = A::Simd;

    forward!(substitute(), inv_substitute(), mix(key), inv_mix(), scheduling_barrier());
    forward!(round(key), last_round(key), inv_round(key), inv_last_round(key));

    #[inline(always)]
    fn splat(simd: A::Simd, block: &Block) -> Self {
        let half = A::splat(simd, block);
        Self(half, half)
    }
}

impl<A: U64Vector, B: U64Vector<Simd: From<A::Simd>>> U64Vector for Pair<A, B> {
    const FUSED: bool = A::FUSED && B::FUSED;

    forward!(swap_bytes(), xor3(b, c), xor_and_not(b, c));

    #[inline(always)]
    fn splat_u64(simd: A::Simd, word: u64) -> Self {
        Self(A::splat_u64(simd, word), B::splat_u64(From::from(simd), word))
    }

    #[inline(always)]
    fn load_words(simd: A::Simd, words: &[u64]) -> Self {
        let (first, second) = words[..Self::LANES].split_at(A::LANES);
        Self(A::load_words(simd, first), B::load_words(From::from(simd), second))
    }

    #[inline(always)]
    fn store_words(self, words: &mut [u64]) {
        let (first, second) = words[..Self::LANES].split_at_mut(A::LANES);
        self.0.store_words(first);
        self.1.store_words(second);
    }

    #[inline(always)]
    fn gather_halves(simd: A::Simd, block: impl Fn(usize) -> u128) -> [Self; 2] {
        let first = A::gather_halves(simd, inlined!(|lane| block(lane)));
        let second = B::gather_halves(From::from(simd), inlined!(|lane| block(A::LANES + lane)));
        [Self(first[0], second[0]), Self(first[1], second[1])]
    }

    #[inline(always)]
    fn scatter_halves([low, high]: [Self; 2], mut block: impl FnMut(usize, u128)) {
        A::scatter_halves([low.0, high.0], inlined!(|lane, value| block(lane, value)));
        B::scatter_halves([low.1, high.1], inlined!(|lane, value| block(A::LANES + lane, value)));
    }

    #[inline(always)]
    fn xor_rotations<const M: i32, const N: i32>(self) -> Self {
        Self(self.0.xor_rotations::<M, N>(), self.1.xor_rotations::<M, N>())
    }

    #[inline(always)]
    fn apply<C: Circuit<I, O>, const I: usize, const O: usize>(inputs: [Self; I]) -> [Self; O] {
        let first = A::apply::<C, I, O>(array_of!(|i| inputs[i].0));
        let second = B::apply::<C, I, O>(array_of!(|i| inputs[i].1));
        array_of!(|i| Self(first[i], second[i]))
    }
}
