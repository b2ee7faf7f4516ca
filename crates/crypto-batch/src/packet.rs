//! The items of an AEAD batch.
#![allow(unsafe_code, reason = "`InOutBuf` has raw pointers, so `Send` and `Sync` need impls")]

use aead::{AeadCore, Error, Nonce, Result, Tag, TagPosition};
use aead::{array::typenum::Unsigned, inout::InOutBuf};
use core::fmt;

/// One packet to encrypt.
pub struct Seal<'k, 'b, A: AeadCore> {
    /// The keyed cipher.
    pub cipher: &'k A,
    /// Must never repeat under one key.
    pub nonce: Nonce<A>,
    /// Authenticated, but not encrypted.
    pub ad: &'b [u8],
    /// Plaintext in, ciphertext out.
    pub buffer: InOutBuf<'b, 'b, u8>,
    /// Receives the tag.
    pub tag: &'b mut Tag<A>,
}

/// One packet to decrypt.
pub struct Open<'k, 'b, A: AeadCore> {
    /// The keyed cipher.
    pub cipher: &'k A,
    /// The nonce that the packet was encrypted with.
    pub nonce: Nonce<A>,
    /// Authenticated, but not encrypted.
    pub ad: &'b [u8],
    /// Ciphertext in, plaintext out.
    pub buffer: InOutBuf<'b, 'b, u8>,
    /// The tag that was received.
    pub tag: Tag<A>,
}

impl<'k, 'b, A: AeadCore> Seal<'k, 'b, A> {
    /// Splits `frame` into `ad_len` bytes of header, the payload, and space for the tag.
    ///
    /// # Errors
    /// If `frame` is shorter than `ad_len` plus the tag size.
    #[inline]
    pub fn from_frame(
        cipher: &'k A,
        nonce: Nonce<A>,
        frame: &'b mut [u8],
        ad_len: usize,
    ) -> Result<Self> {
        let (ad, rest) = frame.split_at_mut_checked(ad_len).ok_or(Error)?;
        let payload_len = rest.len().checked_sub(A::TagSize::USIZE).ok_or(Error)?;
        let (payload, tag) = match A::TAG_POSITION {
            TagPosition::Postfix => rest.split_at_mut(payload_len),
            TagPosition::Prefix => {
                let (tag, payload) = rest.split_at_mut(A::TagSize::USIZE);
                (payload, tag)
            }
        };
        let tag = tag.try_into().map_err(|_| Error)?;
        Ok(Self { cipher, nonce, ad, buffer: payload.into(), tag })
    }
}

impl<'k, 'b, A: AeadCore> Open<'k, 'b, A> {
    /// Splits `frame` into `ad_len` bytes of header, the payload, and the tag.
    ///
    /// # Errors
    /// If `frame` is shorter than `ad_len` plus the tag size.
    #[inline]
    pub fn from_frame(
        cipher: &'k A,
        nonce: Nonce<A>,
        frame: &'b mut [u8],
        ad_len: usize,
    ) -> Result<Self> {
        let Seal { nonce, ad, buffer, tag, .. } = Seal::from_frame(cipher, nonce, frame, ad_len)?;
        Ok(Self { cipher, nonce, ad, buffer, tag: tag.clone() })
    }
}

// SAFETY: an `InOutBuf<u8>` borrows one `&mut [u8]`, or a `&[u8]` and a `&mut [u8]`, and writes
// only through `&mut self`. The other fields are bytes, references to bytes, and `&A`.
unsafe impl<A: AeadCore + Sync> Send for Seal<'_, '_, A> {}
// SAFETY: as above.
unsafe impl<A: AeadCore + Sync> Sync for Seal<'_, '_, A> {}
// SAFETY: as above.
unsafe impl<A: AeadCore + Sync> Send for Open<'_, '_, A> {}
// SAFETY: as above.
unsafe impl<A: AeadCore + Sync> Sync for Open<'_, '_, A> {}

impl<A: AeadCore> fmt::Debug for Seal<'_, '_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seal").field("len", &self.buffer.len()).finish_non_exhaustive()
    }
}

impl<A: AeadCore> fmt::Debug for Open<'_, '_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Open").field("len", &self.buffer.len()).finish_non_exhaustive()
    }
}
