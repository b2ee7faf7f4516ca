//! The keyed cipher, with its one-shot and batch interfaces.

use super::parameters::Parameters;
use crate::dispatch::Variant;
use crate::duplex::Direction;
use crate::tuning::SINGLE_STACK_BYTES;
use aead::{AeadCore, AeadInOut, Buffer, Key, KeyInit, KeySizeUser, Nonce, Result, Tag};
use aead::{TagPosition, common::AlgorithmName, consts::U16, inout::InOutBuf};
use core::fmt;
use crypto_batch::{AeadJob, AeadKernel, decrypt_detached, encrypt_detached, encrypt_in_buffer};
use zeroize::ZeroizeOnDrop;

/// A keyed Ascon cipher. Name it by an alias, such as [`AsconAead128`](crate::AsconAead128).
///
/// It takes whole messages through [`AeadInOut`], batches through [`AeadMany`](crate::AeadMany),
/// and incremental messages through [`start`](Self::start). It zeroizes its key on drop.
///
/// After a failed tag check, a buffer decrypted in place holds its ciphertext again, and a separate
/// output is all zeros.
#[derive(Clone)]
pub struct Ascon<P: Parameters> {
    key: Key<Self>,
}

impl<P: Parameters> AeadKernel for Ascon<P> {
    type Key = <P::Variant as Variant>::Key;

    #[inline(always)]
    fn key(&self) -> &Self::Key {
        &self.key.0
    }

    #[inline(always)]
    fn process_one(job: &mut AeadJob<Self::Key>, decrypt: bool) {
        P::Variant::process_one(if decrypt { Direction::Decrypt } else { Direction::Encrypt }, job);
    }

    #[inline(always)]
    fn process_batch(jobs: &mut [AeadJob<Self::Key>], decrypt: bool) {
        P::Variant::process_batch(
            if decrypt { Direction::Decrypt } else { Direction::Encrypt },
            jobs,
        );
    }

    #[inline(always)]
    fn zeroize_stack() {
        crypto_lanes::zeroize_stack::<SINGLE_STACK_BYTES>();
    }
}

impl<P: Parameters> KeySizeUser for Ascon<P> {
    type KeySize = <P::Variant as Variant>::KeySize;
}

impl<P: Parameters> KeyInit for Ascon<P> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self { key: key.clone() }
    }
}

impl<P: Parameters> AeadCore for Ascon<P> {
    type NonceSize = U16;
    type TagSize = P::TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<P: Parameters> AeadInOut for Ascon<P> {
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
    fn encrypt_in_place(&self, nonce: &Nonce<Self>, ad: &[u8], buf: &mut dyn Buffer) -> Result<()> {
        encrypt_in_buffer(self, nonce, ad, buf)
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

impl<P: Parameters> AlgorithmName for Ascon<P> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(P::NAME)
    }
}

impl<P: Parameters> fmt::Debug for Ascon<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(P::NAME).finish_non_exhaustive()
    }
}

impl<P: Parameters> Drop for Ascon<P> {
    #[inline]
    fn drop(&mut self) {
        crypto_lanes::zeroize_slice(&mut self.key);
    }
}

impl<P: Parameters> ZeroizeOnDrop for Ascon<P> {}
