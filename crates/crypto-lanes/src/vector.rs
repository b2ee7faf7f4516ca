//! The traits of tokens and vectors, which refer to each other through associated types.

use crate::backend::Backend;
use crate::inlined;
use crate::unroll::{FOR_SIZE, FOR_SPEED};
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// Sixteen bytes, in the order of an AES state.
pub type Block = [u8; 16];

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// How a backend computes an AES round.
#[derive(Clone, Copy, Debug)]
pub enum AesKind {
    /// With many instructions, so loops should stay rolled.
    Software,
    /// With x86's `AESENC`, which XORs the key last.
    KeyLast,
    /// With Arm's `AESE`, which XORs the key first.
    KeyFirst,
}

impl AesKind {
    /// Whether this is [`Self::Software`].
    pub const fn is_software(self) -> bool {
        matches!(self, Self::Software)
    }

    /// Whether this is [`Self::KeyFirst`].
    pub const fn is_key_first(self) -> bool {
        matches!(self, Self::KeyFirst)
    }
}

/// A token: holding one proves that the CPU has the features of [`Self::BACKEND`].
pub trait Simd: Copy + core::fmt::Debug + sealed::Sealed + 'static {
    /// The backend that this token proves.
    const BACKEND: Backend;
    /// How many [`Self::AesNative`] vectors a kernel can keep in registers across an AES round.
    const REGISTER_COUNT: usize = match Self::BACKEND {
        // A software round needs the registers for its own tables and temporaries.
        Backend::Soft | Backend::Neon => 0,
        Backend::AesNi | Backend::Avx2 | Backend::Vaes256 => 16,
        Backend::Avx512 | Backend::NeonAes | Backend::NeonSha3 => 32,
    };
    /// How this backend computes an AES round.
    const AES_KIND: AesKind = match Self::BACKEND {
        Backend::Soft | Backend::Neon => AesKind::Software,
        Backend::NeonAes | Backend::NeonSha3 => AesKind::KeyFirst,
        _ => AesKind::KeyLast,
    };

    /// One block of 16 bytes.
    type V128: BlockVector<Simd = Self>;
    /// Two blocks, in one register if the backend has AES instructions of that width.
    type V256: BlockVector<Simd = Self>;
    /// Four blocks, likewise.
    type V512: BlockVector<Simd = Self>;
    /// As many blocks as one AES round takes at once.
    type AesNative: BlockVector<Simd = Self>;
    /// The widest register, with or without AES instructions. It is `u64` on [`Backend::Soft`].
    type Widest: Vector<Simd = Self>;

    /// Calls `f` in a function of its own that is compiled with this backend's features.
    ///
    /// Wrap the closure in [`inlined!`](crate::inlined). Inside a kernel, this keeps a large or
    /// shared part out of line without a second dispatch.
    fn call_with_features<R>(self, f: impl FnOnce() -> R) -> R;

    /// Like [`Self::call_with_features`], but LLVM decides whether to inline the call.
    ///
    /// It optimizes `f` once and then copies the result, where `#[inline(always)]` copies
    /// unoptimized IR. So a small helper with many callers compiles faster, and a build for size
    /// has one copy of it.
    fn call_with_inline_hint<R>(self, f: impl FnOnce() -> R) -> R;

    /// [`Self::call_with_features`] at opt-level 0, and otherwise a plain call.
    ///
    /// Without optimization, every temporary of every inlined function keeps its own stack slot. Parts that
    /// are called in turn share their stack instead.
    #[inline(always)]
    fn outline_if_unoptimized<R>(self, f: impl FnOnce() -> R) -> R {
        if const { FOR_SPEED || FOR_SIZE } { f() } else { self.call_with_features(f) }
    }
}

/// A register, or a [`Pair`](crate::Pair) of vectors.
///
/// `<<` and `>>` shift each little-endian 64-bit word by less than 64 bits; `u32` is one short word.
pub trait Vector:
    Copy
    + BitXor<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The token that this vector is made from.
    type Simd: Simd;

    /// The number of bytes.
    const BYTES: usize = size_of::<Self>();

    /// Reads the first [`Self::BYTES`] bytes. Panics if there are fewer.
    fn load(simd: Self::Simd, bytes: &[u8]) -> Self;

    /// Writes the first [`Self::BYTES`] bytes. Panics if there are fewer.
    fn store(self, bytes: &mut [u8]);

    /// `value` in every little-endian 32-bit word.
    fn splat_u32(simd: Self::Simd, value: u32) -> Self;

    /// All zeros.
    #[inline(always)]
    fn zero(simd: Self::Simd) -> Self {
        Self::splat_u32(simd, 0)
    }
}

/// One, two or four blocks, each in its own *lane*.
pub trait BlockVector: Vector {
    /// The same blocks, in the representation that AES rounds use.
    type AesRound: AesRound<Simd = Self::Simd>;

    /// The number of blocks.
    const BLOCKS: usize = Self::BYTES / 16;

    /// Reads up to [`Vector::BYTES`] bytes, and fills the rest with zeros.
    fn load_partial(simd: Self::Simd, bytes: &[u8]) -> Self;

    /// Writes as many of the first bytes as fit.
    fn store_partial(self, bytes: &mut [u8]);

    /// Lane `i` is the first 16 bytes of `block(i)`. Panics if there are fewer.
    #[inline(always)]
    fn gather<'a>(simd: Self::Simd, mut block: impl FnMut(usize) -> &'a [u8]) -> Self {
        Self::from_blocks(inlined!(|i| Vector::load(simd, block(i))))
    }

    /// Lane `i` is `block(i)`.
    fn from_blocks(block: impl FnMut(usize) -> <Self::Simd as Simd>::V128) -> Self;

    /// Lane `i`, which should be a constant.
    fn block(self, i: usize) -> <Self::Simd as Simd>::V128;

    /// Reads the first `2 * BLOCKS` words as little-endian bytes. Panics if there are fewer.
    fn from_words(simd: Self::Simd, words: &[u64]) -> Self;

    /// The `i`th little-endian 64-bit word; `i` should be a constant.
    fn word(self, i: usize) -> u64;

    /// Lane `i` is block `indices[i]` of `self` and then `other`; `indices` should be a constant.
    #[inline(always)]
    fn select_blocks(self, other: Self, indices: &[usize; 4]) -> Self {
        Self::from_blocks(inlined!(|lane| {
            let source = if indices[lane] < Self::BLOCKS { self } else { other };
            source.block(indices[lane] % Self::BLOCKS)
        }))
    }

    /// In each lane, the first 8 bytes of `self` and then those of `other`.
    fn unpack_low_u64(self, other: Self) -> Self;

    /// In each lane, the last 8 bytes of `self` and then those of `other`.
    fn unpack_high_u64(self, other: Self) -> Self;

    /// Byte `i` of each lane becomes its byte `indices[i]`, or zero where that is `0xff`. The indices
    /// must be public, and otherwise below 16.
    fn shuffle_bytes(self, indices: &Block) -> Self;

    /// Converts to the representation that AES rounds use. This is free, except where AES is bitsliced.
    fn to_aes(self) -> Self::AesRound;

    /// Undoes [`Self::to_aes`].
    fn from_aes(blocks: Self::AesRound) -> Self;

    /// See [`AesRound::scheduling_barrier`].
    #[inline(always)]
    fn scheduling_barrier(self) -> Self {
        if const { Self::Simd::AES_KIND.is_software() } {
            return self;
        }
        Self::from_aes(AesRound::scheduling_barrier(self.to_aes()))
    }

    /// `block` in every lane.
    #[inline(always)]
    fn splat(block: <Self::Simd as Simd>::V128) -> Self {
        Self::from_blocks(inlined!(|_| block))
    }

    /// The XOR of all lanes.
    #[inline(always)]
    fn reduce_xor(self) -> <Self::Simd as Simd>::V128 {
        match Self::BLOCKS {
            1 => self.block(0),
            2 => self.block(0) ^ self.block(1),
            _ => (self.block(0) ^ self.block(1)) ^ (self.block(2) ^ self.block(3)),
        }
    }

    /// The byte `BYTE` at `position`, and zeros elsewhere. At [`Vector::BYTES`] it is all zeros.
    #[inline(always)]
    fn make_padding_vector<const BYTE: u8>(simd: Self::Simd, position: usize) -> Self {
        let table: &[u8; 128] = &const {
            let mut table = [0; 128];
            table[64] = BYTE;
            table
        };
        Self::load(simd, &table[64 - position.min(64)..])
    }

    /// Reads up to [`Vector::BYTES`] bytes, followed by `BYTE` and zeros as far as they fit.
    #[inline(always)]
    fn load_padded<const BYTE: u8>(simd: Self::Simd, bytes: &[u8]) -> Self {
        Self::load_partial(simd, bytes) ^ Self::make_padding_vector::<BYTE>(simd, bytes.len())
    }

    /// Keeps the first `len` bytes and clears the rest.
    #[inline(always)]
    fn mask_prefix(self, simd: Self::Simd, len: usize) -> Self {
        static ONES_THEN_ZEROS: [[u8; 64]; 2] = [[0xff; 64], [0; 64]];
        self & Self::load(simd, &ONES_THEN_ZEROS.as_flattened()[64 - len.min(64)..])
    }
}

/// Blocks in the form that AES rounds work on: a register, or bit planes where there is no AES
/// instruction. Stay in this form between rounds; see [`BlockVector::to_aes`].
///
/// Below, `S` is SubBytes and ShiftRows, and `M` is MixColumns. The key goes in last, as on x86. On
/// Arm the compiler moves that XOR into the next `AESE`.
pub trait AesRound: Copy + BitXor<Output = Self> {
    /// The token that these blocks are made from.
    type Simd: Simd;

    /// All zeros.
    #[inline(always)]
    fn zero(simd: Self::Simd) -> Self {
        Self::splat(simd, &[0; 16])
    }

    /// `block` in every lane.
    fn splat(simd: Self::Simd, block: &Block) -> Self;

    /// `S(self)`
    fn substitute(self) -> Self;

    /// `S⁻¹(self)`
    fn inv_substitute(self) -> Self;

    /// `M(self) ^ key`
    fn mix(self, key: Self) -> Self;

    /// `M⁻¹(self)`
    fn inv_mix(self) -> Self;

    /// `M(S(self)) ^ key`. On x86, `aes_methods!` overrides this and the other rounds with one instruction.
    #[inline(always)]
    fn round(self, key: Self) -> Self {
        self.substitute().mix(key)
    }

    /// `S(self) ^ key`
    #[inline(always)]
    fn last_round(self, key: Self) -> Self {
        self.substitute() ^ key
    }

    /// `M⁻¹(S⁻¹(self)) ^ key`
    #[inline(always)]
    fn inv_round(self, key: Self) -> Self {
        self.inv_substitute().inv_mix() ^ key
    }

    /// `S⁻¹(self) ^ key`
    #[inline(always)]
    fn inv_last_round(self, key: Self) -> Self {
        self.inv_substitute() ^ key
    }

    /// `M(S(self ^ key))`, which is how Arm does it. Where `key` is itself a sum, the compiler would
    /// otherwise split it, and put an XOR between two rounds.
    #[inline(always)]
    fn round_after(self, simd: Self::Simd, key: Self) -> Self {
        (self ^ key).round(Self::zero(simd))
    }

    /// `self`, but the compiler keeps these calls in their order.
    ///
    /// Otherwise LLVM reverses the order of the states in every other round. The state that was
    /// computed last is then needed first, and the AES units stall.
    #[inline(always)]
    fn scheduling_barrier(self) -> Self {
        self
    }

    /// `self`, but the XOR that made it is not merged into a later round.
    ///
    /// Arm's rounds can do that XOR for free. If its result is also needed by itself, though, the
    /// compiler then keeps three registers in place of one.
    #[inline(always)]
    fn optimization_barrier(self) -> Self {
        self
    }

    /// `(self.round(key), self.last_round(last_key))`. Except on x86, this computes `S` only once.
    #[inline(always)]
    fn both_rounds(self, key: Self, last_key: Self) -> (Self, Self) {
        if const { matches!(Self::Simd::AES_KIND, AesKind::KeyLast) } {
            return (self.round(key), self.last_round(last_key));
        }
        let substituted = self.substitute();
        (substituted.mix(key), substituted ^ last_key)
    }
}
