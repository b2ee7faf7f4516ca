//! The public type of the Merkle–Damgård hash.

use super::kernel::MdState;
use crate::permutation::Permutation;
use core::{fmt, marker::PhantomData};
use crypto_batch::{DigestMany, digest_in_chunks};
use digest::block_api::{
    Block, Buffer, BufferKindUser, CoreProxy, Eager, FixedOutputCore, UpdateCore,
};
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::common::{AlgorithmName, BlockSizeUser};
use digest::consts::{U32, U72};
use digest::{FixedOutput, FixedOutputReset, HashMarker, Output, OutputSizeUser, Reset, Update};

/// A permutation for which `compile_kernels!` has compiled the functions of `kernel` and `batch`.
pub trait MdKernel: Permutation + Clone {
    /// Dispatches to `absorb`.
    fn absorb(state: &mut MdState, input: &[u8]);
    /// Dispatches to `finalize`.
    fn finalize(state: &MdState, field_len: usize, digest: &mut [u8; 32]);
    /// Dispatches to `finalize_many`.
    fn finalize_many(prefix: &MdState, field_len: usize, inputs: &[&[u8]], out: &mut [[u8; 32]]);
}

/// The longest input in bytes: its length in bits must fit 64 bits.
const MAX_LEN: u64 = (1 << 61) - 1;

/// No real state is longer. Rejecting such states keeps a forged one from making `update` panic.
const MAX_SERIALIZED_LEN: u64 = (1 << 60) - 1;

/// A hash of any input, with SHA-256's padding and a length field of `FIELD` bytes, 8 or 4.
///
/// It allows length extension, so `hash(key || message)` is not a MAC. Use HMAC.
///
/// A serialized state has 72 bytes: the chaining value, the input's length in 8 little-endian bytes, and
/// the input since the last whole block, **in the clear** and filled with zeros to 32 bytes. It is
/// not authenticated, so whoever can change it can choose the digest. One that claims 2^60 bytes
/// or more does not load.
///
/// A field of 4 bytes holds the length in bits modulo 2^32.
///
/// # Panics
/// When the input reaches 2^61 bytes.
#[derive(Clone)]
pub struct Md<P, const FIELD: usize = 8> {
    state: MdState,
    permutation: PhantomData<P>,
}

impl<P, const FIELD: usize> Md<P, FIELD> {
    #[inline]
    fn assert_within_limit(&self, input: &[u8]) {
        const { assert!(FIELD == 4 || FIELD == 8, "the length field has 4 or 8 bytes") };
        assert!(input.len() as u64 <= MAX_LEN - self.state.len, "the input reaches 2^61 bytes");
    }
}

impl<P, const FIELD: usize> Default for Md<P, FIELD> {
    #[inline]
    fn default() -> Self {
        Self { state: MdState::INITIAL, permutation: PhantomData }
    }
}

impl<P, const FIELD: usize> HashMarker for Md<P, FIELD> {}

impl<P, const FIELD: usize> BlockSizeUser for Md<P, FIELD> {
    type BlockSize = U32;
}

impl<P, const FIELD: usize> OutputSizeUser for Md<P, FIELD> {
    type OutputSize = U32;
}

impl<P: MdKernel, const FIELD: usize> Update for Md<P, FIELD> {
    #[inline]
    fn update(&mut self, input: &[u8]) {
        self.assert_within_limit(input);
        P::absorb(&mut self.state, input);
    }
}

impl<P: MdKernel, const FIELD: usize> FixedOutput for Md<P, FIELD> {
    #[inline]
    fn finalize_into(self, out: &mut Output<Self>) {
        P::finalize(&self.state, FIELD, &mut out.0);
    }
}

impl<P, const FIELD: usize> Reset for Md<P, FIELD> {
    #[inline]
    fn reset(&mut self) {
        self.state = MdState::INITIAL;
    }
}

impl<P: MdKernel, const FIELD: usize> FixedOutputReset for Md<P, FIELD> {
    #[inline]
    fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
        P::finalize(&self.state, FIELD, &mut out.0);
        self.reset();
    }
}

impl<P: MdKernel, const FIELD: usize> DigestMany for Md<P, FIELD> {
    #[inline]
    fn finalize_many(
        &self,
        messages: impl IntoIterator<Item: AsRef<[u8]>>,
        on_result: impl FnMut(usize, Output<Self>),
    ) {
        let kernel = |messages: &[&[u8]], digests: &mut [[u8; 32]]| {
            messages.iter().for_each(|message| self.assert_within_limit(message));
            P::finalize_many(&self.state, FIELD, messages, digests);
        };
        digest_in_chunks(self, 2, messages.into_iter(), kernel, on_result);
    }
}

impl<P, const FIELD: usize> SerializableState for Md<P, FIELD> {
    type SerializedStateSize = U72;

    fn serialize(&self) -> SerializedState<Self> {
        let mut serialized = SerializedState::<Self>::default();
        serialized[..32].copy_from_slice(&self.state.chaining_value);
        serialized[32..40].copy_from_slice(&self.state.len.to_le_bytes());
        serialized[40..].copy_from_slice(&self.state.buffer);
        serialized
    }

    fn deserialize(serialized: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
        let mut hash = Self::default();
        let state = &mut hash.state;
        state.chaining_value.copy_from_slice(&serialized[..32]);
        state.len = u64::from_le_bytes(core::array::from_fn(|i| serialized[32 + i]));
        state.buffer.copy_from_slice(&serialized[40..]);
        let filled_with_zeros = state.buffer[state.buffered_len()..].iter().all(|&byte| byte == 0);
        let is_valid = state.len <= MAX_SERIALIZED_LEN && filled_with_zeros;
        is_valid.then_some(hash).ok_or(DeserializeStateError)
    }
}

/// `Hmac`, `Hkdf` and PBKDF2 require a block-level type. This one is its own.
impl<P: MdKernel, const FIELD: usize> CoreProxy for Md<P, FIELD> {
    type Core = Self;

    fn compose(core: Self, buffer: Buffer<Self>) -> Self {
        core.chain(buffer.get_data())
    }

    fn decompose(mut self) -> (Self, Buffer<Self>) {
        let buffer = Buffer::<Self>::new(&self.state.buffer[..self.state.buffered_len()]);
        (self.state.len, self.state.buffer) = (self.state.len / 32 * 32, [0; 32]);
        (self, buffer)
    }
}

impl<P, const FIELD: usize> BufferKindUser for Md<P, FIELD> {
    type BufferKind = Eager;
}

impl<P: MdKernel, const FIELD: usize> UpdateCore for Md<P, FIELD> {
    #[inline]
    fn update_blocks(&mut self, blocks: &[Block<Self>]) {
        self.update(Block::<Self>::slice_as_flattened(blocks));
    }
}

impl<P: MdKernel, const FIELD: usize> FixedOutputCore for Md<P, FIELD> {
    #[inline]
    fn finalize_fixed_core(&mut self, buffer: &mut Buffer<Self>, out: &mut Output<Self>) {
        self.clone().chain(buffer.get_data()).finalize_into(out);
    }
}

impl<P: MdKernel, const FIELD: usize> AlgorithmName for Md<P, FIELD> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Md{}", P::NAME, if FIELD == 4 { "Len32" } else { "" })
    }
}

impl<P: MdKernel, const FIELD: usize> fmt::Debug for Md<P, FIELD> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::write_alg_name(f)?;
        f.write_str(" { .. }")
    }
}

#[cfg(feature = "zeroize")]
impl<P, const FIELD: usize> Drop for Md<P, FIELD> {
    #[inline]
    fn drop(&mut self) {
        crypto_lanes::zeroize_slice(core::slice::from_mut(&mut self.state));
    }
}

#[cfg(feature = "zeroize")]
impl<P, const FIELD: usize> zeroize::ZeroizeOnDrop for Md<P, FIELD> {}
