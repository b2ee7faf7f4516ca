//! The hash driver.

use crate::chunks::{MAX_CHUNK_LEN, is_worth_buffering, process_in_chunks};
use crypto_lanes::StackStorage;
use digest::{Digest, Output, consts::U32};

/// A hash that takes many messages at once.
///
/// `on_result` is called with every message's index and digest, in input order.
pub trait DigestMany: Digest + Clone {
    /// Hashes each message.
    #[inline]
    fn digest_many(
        messages: impl IntoIterator<Item: AsRef<[u8]>>,
        on_result: impl FnMut(usize, Output<Self>),
    ) {
        Self::new().finalize_many(messages, on_result);
    }

    /// Hashes each message as if it followed what `self` has absorbed, such as a salt.
    fn finalize_many(
        &self,
        messages: impl IntoIterator<Item: AsRef<[u8]>>,
        on_result: impl FnMut(usize, Output<Self>),
    );
}

/// Implements [`DigestMany::finalize_many`] for `prefix`.
///
/// `kernel` takes `min_batch_len` to [`MAX_CHUNK_LEN`] messages, and writes as many digests. Fewer
/// messages are hashed individually.
#[inline]
pub fn digest_in_chunks<D: Digest<OutputSize = U32> + Clone>(
    prefix: &D,
    min_batch_len: usize,
    mut messages: impl Iterator<Item: AsRef<[u8]>>,
    mut kernel: impl FnMut(&[&[u8]], &mut [[u8; 32]]),
    mut on_result: impl FnMut(usize, Output<D>),
) {
    let digest_one = |message: &[u8]| prefix.clone().chain_update(message).finalize();
    let mut next_index = 0;
    if !is_worth_buffering(&messages, min_batch_len) {
        // In an unoptimized build, `enumerate` would keep several copies of a large message.
        for message in &mut messages {
            on_result(next_index, digest_one(message.as_ref()));
            next_index += 1;
        }
        return;
    }
    let digest_chunk = |_: &mut [()], messages: &mut [_]| {
        // This storage is aligned, so no digest crosses a cache line.
        let mut digests = StackStorage::<{ MAX_CHUNK_LEN * 32 }>::default();
        let mut slices = StackStorage::<{ MAX_CHUNK_LEN * size_of::<&[u8]>() }>::default();
        let (mut slices, mut digests) = (slices.as_vec(), digests.as_vec());
        slices.extend_with(messages.len(), |index| AsRef::as_ref(&messages[index]));
        if slices.len() < min_batch_len {
            digests.extend_with(slices.len(), |index| digest_one(slices[index]).0);
        } else {
            digests.extend_with(slices.len(), |_| [0; 32]);
            kernel(&slices, &mut digests);
        }
        for (index, &digest) in (next_index..).zip(digests.iter()) {
            on_result(index, digest.into());
        }
        next_index += digests.len();
    };
    process_in_chunks((&mut messages).map(|message| ((), message)), digest_chunk, |(), _| ());
}
