//! The public type of OPP and OTR, which differ only in their kernels.

use super::queue::{Job, SingleCall};
use crate::permutation::Permutation;
use crate::stack::zeroize_mode_stack;
use crate::tuning::{INTERLEAVES_PACKETS, MAX_STACK_BYTES};
use aead::array::ArraySize;
use aead::consts::{U16, U32};
use aead::inout::InOutBuf;
use aead::{
    AeadCore, AeadInOut, Buffer, Key, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition,
};
use core::{fmt, marker::PhantomData};
use crypto_batch::{AeadKernel, decrypt_detached, encrypt_detached, encrypt_in_buffer};
use crypto_lanes::{Block, FOR_SIZE, zeroize_slice, zeroize_stack};
use zeroize::ZeroizeOnDrop;

/// Offset Public Permutation: authenticated encryption with one permutation call for each block.
///
/// The nonce has 16 bytes and **must never repeat under one key**. One key serves one mode and one
/// tag size.
pub type Opp<P, KeySize = U16, TagSize = U16> = Cipher<OppMode, P, KeySize, TagSize>;

/// Offset Two-Round: like [`Opp`], but with no use of the inverse permutation.
///
/// The handling of messages that are empty or not a multiple of 64 bytes is this project's own and
/// unreviewed. Prefer [`Opp`].
pub type Otr<P, KeySize = U16, TagSize = U16> = Cipher<OtrMode, P, KeySize, TagSize>;

/// Selects [`Opp`].
#[derive(Clone, Copy, Debug)]
pub struct OppMode;

/// Selects [`Otr`].
#[derive(Clone, Copy, Debug)]
pub struct OtrMode;

/// The key and tag sizes for the permutation `P`: 16 bytes, and for a 32-byte state also 32.
pub trait SizeFor<P: Permutation>: ArraySize + sealed::Listed<P::State> {}
impl<N: ArraySize + sealed::Listed<P::State>, P: Permutation> SizeFor<P> for N {}

mod sealed {
    pub trait Listed<State> {}
    impl Listed<[u8; 32]> for super::U16 {}
    impl Listed<[u8; 32]> for super::U32 {}
    impl Listed<[u8; 64]> for super::U16 {}
}

/// A permutation for which `compile_kernels!` has compiled the kernel of `opp` or `otr`. The
/// methods' bodies are in that macro's `@aead` arm.
pub trait ModeKernel<Mode>: Permutation {
    /// "Opp" or "Otr".
    const MODE: &'static str;

    /// Encrypts or decrypts one packet.
    fn process_one(job: &mut Job, call: &mut SingleCall);
    /// Encrypts or decrypts many packets, and zeroizes its stack.
    fn interleave_packets(jobs: &mut [Job], decrypt: bool);
}

/// The type behind [`Opp`] and [`Otr`].
#[derive(Clone)]
pub struct Cipher<Mode, P, KeySize, TagSize> {
    key: [Block; 2],
    parameters: PhantomData<(Mode, P, KeySize, TagSize)>,
}

// A blanket impl in `crypto_batch` turns this into `AeadMany`.
impl<M, P: ModeKernel<M>, K: SizeFor<P>, T: SizeFor<P>> AeadKernel for Cipher<M, P, K, T> {
    type Key = [Block; 2];

    #[inline]
    fn key(&self) -> &[Block; 2] {
        &self.key
    }

    #[inline(always)]
    fn process_one(job: &mut Job, decrypt: bool) {
        P::process_one(job, &mut SingleCall { decrypt, storage: Default::default() });
        if FOR_SIZE {
            zeroize_stack::<MAX_STACK_BYTES>();
        }
    }

    #[inline]
    fn process_batch(jobs: &mut [Job], decrypt: bool) {
        // True on 64-bit targets at opt-levels 1 to 3.
        if INTERLEAVES_PACKETS {
            return P::interleave_packets(jobs, decrypt);
        }
        jobs.iter_mut().for_each(|job| Self::process_one(job, decrypt));
        Self::zeroize_stack();
    }

    #[inline]
    fn zeroize_stack() {
        // The rejection of a packet calls the kernel again, with its buffers in a deeper frame.
        zeroize_stack::<{ MAX_STACK_BYTES + size_of::<SingleCall>() }>();
    }

    #[inline(always)]
    fn zeroize_stack_after_success(max_len: usize) {
        zeroize_mode_stack(size_of::<P::State>(), max_len);
    }
}

impl<M, P: ModeKernel<M>, K: SizeFor<P>, T: SizeFor<P>> KeySizeUser for Cipher<M, P, K, T> {
    type KeySize = K;
}

impl<M, P: ModeKernel<M>, K: SizeFor<P>, T: SizeFor<P>> KeyInit for Cipher<M, P, K, T> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let mut cipher = Self { key: [[0; 16]; 2], parameters: PhantomData };
        cipher.key.as_flattened_mut()[32 - K::USIZE..].copy_from_slice(key);
        cipher
    }
}

impl<M, P: ModeKernel<M>, K: SizeFor<P>, T: SizeFor<P>> AeadCore for Cipher<M, P, K, T> {
    type NonceSize = U16;
    type TagSize = T;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<M, P: ModeKernel<M>, K: SizeFor<P>, T: SizeFor<P>> AeadInOut for Cipher<M, P, K, T> {
    #[inline]
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag<Self>> {
        Ok(encrypt_detached(self, nonce, ad, buffer))
    }

    #[inline]
    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        encrypt_in_buffer(self, nonce, ad, buffer)
    }

    #[inline]
    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        decrypt_detached(self, nonce, ad, buffer, tag)
    }
}

impl<M, P: ModeKernel<M>, K, T> fmt::Debug for Cipher<M, P, K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {{ .. }}", P::NAME, P::MODE)
    }
}

impl<M, P, K, T> Drop for Cipher<M, P, K, T> {
    #[inline]
    fn drop(&mut self) {
        zeroize_slice(&mut self.key);
    }
}

impl<M, P, K, T> ZeroizeOnDrop for Cipher<M, P, K, T> {}
