//! The AEAD driver. It alone buffers packets, verifies tags and handles a failed check.

use crate::chunks::{is_worth_buffering, process_in_chunks};
use crate::packet::{Open, Seal};
use aead::array::{Array, typenum::Unsigned};
use aead::{AeadInOut, Buffer, Error, Nonce, Result, Tag, consts::U16, inout::InOutBuf};
use core::{iter::zip, ptr};
use crypto_lanes::{verify_tag, zeroize_slice};

/// An AEAD that takes many packets at once, each with its own key.
///
/// `T` is the caller's label for a packet. `on_result` is called once for every packet, in input
/// order. One bad packet fails alone.
pub trait AeadMany: AeadInOut + Sized {
    /// Encrypts each packet and writes its tag.
    fn encrypt_many<'k, 'b, T>(
        packets: impl IntoIterator<Item = (T, Seal<'k, 'b, Self>)>,
        on_result: impl FnMut(T, Result<()>),
    ) where
        Self: 'k;

    /// Decrypts each packet, and passes its plaintext to `on_result`.
    ///
    /// After a failed tag check, a buffer decrypted in place holds its ciphertext again, and a
    /// separate output is all zeros.
    fn decrypt_many<'k, 'b, T>(
        packets: impl IntoIterator<Item = (T, Open<'k, 'b, Self>)>,
        on_result: impl FnMut(T, Result<&'b mut [u8]>),
    ) where
        Self: 'k;
}

/// One packet, as an [`AeadKernel`] takes it.
#[allow(missing_debug_implementations, reason = "holds secrets")]
pub struct AeadJob<'k, 'b, K> {
    /// The result of [`AeadKernel::key`].
    pub key: &'k K,
    /// The caller's nonce.
    pub nonce: [u8; 16],
    /// The associated data.
    pub ad: &'b [u8],
    /// The message's input and output.
    pub buffer: InOutBuf<'b, 'b, u8>,
    /// Zero on entry. The kernel writes the tag to its start, in both directions.
    pub computed_tag: [u8; 32],
}

/// The kernels of a cipher, for implementers. They verify no tag; applications use [`AeadMany`].
///
/// Encryption must invert decryption for any ciphertext, since that restores a rejected buffer.
pub trait AeadKernel: AeadInOut<NonceSize = U16> + Sized {
    /// The key, as the kernels read it.
    type Key;

    /// This cipher's key.
    fn key(&self) -> &Self::Key;
    /// Encrypts or decrypts one packet.
    fn process_one(job: &mut AeadJob<Self::Key>, decrypt: bool);
    /// The same for 2 to [`MAX_CHUNK_LEN`](crate::MAX_CHUNK_LEN) packets. It zeroizes its stack.
    fn process_batch(jobs: &mut [AeadJob<Self::Key>], decrypt: bool);
    /// Zeroizes the stack that `process_one` used, plus a driver frame of up to 256 bytes.
    fn zeroize_stack();
    /// The same if `process_one` ran directly below the caller's frame, on a message and associated
    /// data of at most `max_len` bytes each. Less stack may then suffice.
    #[inline(always)]
    fn zeroize_stack_after_success(_max_len: usize) {
        Self::zeroize_stack();
    }
}

impl<'k, 'b, K> AeadJob<'k, 'b, K> {
    #[inline(always)]
    fn new(key: &'k K, nonce: [u8; 16], ad: &'b [u8], buffer: InOutBuf<'b, 'b, u8>) -> Self {
        Self { key, nonce, ad, buffer, computed_tag: [0; 32] }
    }
}

/// Returns the tag, and zeroizes the bytes that truncation keeps secret.
#[inline(always)]
fn truncate_tag<A: AeadKernel>(job: &mut AeadJob<A::Key>) -> Tag<A> {
    let mut tag = Array::default();
    tag.copy_from_slice(&job.computed_tag[..A::TagSize::USIZE]);
    zeroize_slice(&mut job.computed_tag[A::TagSize::USIZE..]);
    tag
}

/// Verifies the tag of a decrypted job. On failure, the caller must zeroize the stack.
#[inline(always)]
fn verify_job<A: AeadKernel>(job: &mut AeadJob<A::Key>, received_tag: &Tag<A>) -> bool {
    let is_valid = verify_tag(&job.computed_tag[..A::TagSize::USIZE], received_tag);
    zeroize_slice(&mut job.computed_tag[A::TagSize::USIZE..]);
    if !is_valid {
        reject_job::<A>(job);
    }
    is_valid
}

/// Removes the plaintext, and the computed tag, which would authenticate the forgery.
#[cold]
#[inline(never)]
fn reject_job<A: AeadKernel>(job: &mut AeadJob<A::Key>) {
    let (input, output) = job.buffer.reborrow().into_raw();
    if ptr::eq(input, output) {
        job.computed_tag = [0; 32];
        A::process_one(job, false);
    } else {
        zeroize_slice(job.buffer.get_out());
    }
    zeroize_slice(&mut job.computed_tag);
}

/// Implements `AeadInOut::encrypt_inout_detached`.
#[inline(always)]
pub fn encrypt_detached<A: AeadKernel>(
    cipher: &A,
    nonce: &Nonce<A>,
    ad: &[u8],
    mut buffer: InOutBuf<u8>,
) -> Tag<A> {
    let mut job = AeadJob::new(cipher.key(), nonce.0, ad, buffer.reborrow());
    A::process_one(&mut job, false);
    truncate_tag::<A>(&mut job)
}

/// Implements `AeadInOut::decrypt_inout_detached`.
///
/// # Errors
/// If `tag` is wrong. A buffer decrypted in place then holds its ciphertext again, and a separate
/// output is all zeros.
#[inline(always)]
pub fn decrypt_detached<A: AeadKernel>(
    cipher: &A,
    nonce: &Nonce<A>,
    ad: &[u8],
    mut buffer: InOutBuf<u8>,
    tag: &Tag<A>,
) -> Result<()> {
    let mut job = AeadJob::new(cipher.key(), nonce.0, ad, buffer.reborrow());
    A::process_one(&mut job, true);
    if verify_job::<A>(&mut job, tag) {
        return Ok(());
    }
    A::zeroize_stack();
    Err(Error)
}

/// Implements `AeadInOut::encrypt_in_place` for a cipher whose tag follows the message.
///
/// When the tag does not fit, the trait's provided method leaves ciphertext, which a retry with a
/// stream cipher turns back into plaintext. Growing the buffer first could leave plaintext in freed
/// memory, so this decrypts again instead.
///
/// # Errors
/// If the message is too long or `buffer` cannot grow. It then holds the message.
#[inline]
pub fn encrypt_in_buffer<A: AeadInOut>(
    cipher: &A,
    nonce: &Nonce<A>,
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let tag = cipher.encrypt_inout_detached(nonce, ad, buffer.as_mut().into())?;
    buffer.extend_from_slice(&tag).or_else(|error| {
        cipher.decrypt_inout_detached(nonce, ad, buffer.as_mut().into(), &tag).and(Err(error))
    })
}

impl<A: AeadKernel> AeadMany for A {
    #[inline]
    fn encrypt_many<'k, 'b, T>(
        packets: impl IntoIterator<Item = (T, Seal<'k, 'b, A>)>,
        mut on_result: impl FnMut(T, Result<()>),
    ) where
        A: 'k,
    {
        let mut packets = packets.into_iter();
        if !is_worth_buffering(&packets, 2) {
            for (label, Seal { cipher, nonce, ad, buffer, tag }) in &mut packets {
                let max_len = ad.len().max(buffer.len());
                *tag = encrypt_detached(cipher, &nonce, ad, buffer);
                A::zeroize_stack_after_success(max_len);
                on_result(label, Ok(()));
            }
            return;
        }
        process_in_chunks(
            (&mut packets).map(|(label, Seal { cipher, nonce, ad, buffer, tag })| {
                ((label, tag), AeadJob::new(cipher.key(), nonce.0, ad, buffer))
            }),
            |_, jobs| match jobs {
                [job] => {
                    A::process_one(job, false);
                    A::zeroize_stack();
                }
                _ => A::process_batch(jobs, false),
            },
            |(label, tag), job| {
                *tag = truncate_tag::<A>(job);
                on_result(label, Ok(()));
            },
        );
    }

    #[inline]
    fn decrypt_many<'k, 'b, T>(
        packets: impl IntoIterator<Item = (T, Open<'k, 'b, A>)>,
        mut on_result: impl FnMut(T, Result<&'b mut [u8]>),
    ) where
        A: 'k,
    {
        let mut packets = packets.into_iter();
        if !is_worth_buffering(&packets, 2) {
            for (label, Open { cipher, nonce, ad, mut buffer, tag }) in &mut packets {
                let result = decrypt_detached(cipher, &nonce, ad, buffer.reborrow(), &tag);
                A::zeroize_stack_after_success(ad.len().max(buffer.len()));
                on_result(label, result.map(|()| buffer.into_out()));
            }
            return;
        }
        process_in_chunks(
            (&mut packets).map(|(label, Open { cipher, nonce, ad, buffer, tag })| {
                ((label, tag, false), AeadJob::new(cipher.key(), nonce.0, ad, buffer))
            }),
            // The whole chunk is verified before `on_result` first runs, since that may panic.
            |contexts, jobs| {
                let mut is_stack_dirty = jobs.len() == 1;
                match jobs {
                    [job] => A::process_one(job, true),
                    _ => A::process_batch(jobs, true),
                }
                for ((_, received_tag, is_valid), job) in zip(contexts, jobs) {
                    *is_valid = verify_job::<A>(job, received_tag);
                    is_stack_dirty |= !*is_valid;
                }
                if is_stack_dirty {
                    A::zeroize_stack();
                }
            },
            |(label, _, is_valid), job| {
                let buffer = core::mem::replace(&mut job.buffer, (&mut [][..]).into());
                on_result(label, if is_valid { Ok(buffer.into_out()) } else { Err(Error) });
            },
        );
    }
}
