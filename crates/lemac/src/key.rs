//! The expanded key, and the calls that take complete messages.

use crate::dispatch::{Variant, zeroize_kernel_stack};
use crate::kernel::{finalize::Request, multi_buffer::Job};
use crate::tuning::{CostModel, SINGLE_STACK_BYTES};
use core::{fmt, iter::chain};
use crypto_batch::{is_worth_buffering, process_in_chunks};
use crypto_lanes::{Backend, Block, verify_tag, zeroize_slice};
use digest::common::{AlgorithmName, KeySizeUser};
use digest::{Key, KeyInit, MacError, consts::U16};
use zeroize::ZeroizeOnDrop;

/// An expanded key. Create it once with [`KeyInit::new`], and use it for any number of messages.
///
/// Every message needs a nonce that this key has not been used with.
#[derive(Clone)]
#[repr(align(16))]
pub struct MacKey<V: Variant> {
    pub(crate) subkeys: V::Subkeys,
}

/// One message of a batch.
pub struct Message<'a, K> {
    /// The expanded key. Each message may have its own.
    pub key: &'a K,
    /// Must never repeat under one key.
    pub nonce: [u8; 16],
    /// The bytes to authenticate.
    pub data: &'a [u8],
}

impl<V: Variant> MacKey<V> {
    /// The tag of `message`. The nonce must never repeat under this key.
    #[inline]
    #[must_use]
    pub fn mac(&self, nonce: &[u8; 16], message: &[u8]) -> [u8; 16] {
        V::absorb_and_finalize(&Request::from_initial_state(&self.subkeys, nonce), message)
    }

    /// Checks the tag of `message` in constant time.
    ///
    /// # Errors
    /// If `tag` is not the tag of this message and nonce.
    #[inline]
    pub fn verify(&self, nonce: &[u8; 16], message: &[u8], tag: &[u8; 16]) -> Result<(), MacError> {
        check_tag(&mut self.mac(nonce, message), tag)
    }

    /// Computes the tags of many messages in parallel, with any mix of lengths and keys.
    ///
    /// `T` is the caller's context for a message. `on_result` gets every context and tag, in input order.
    ///
    /// ```
    /// use lemac::{KeyInit, LeMacKey, Message};
    ///
    /// let key = LeMacKey::new(&[7; 16].into());
    /// let packets = ["first", "second", "third"];
    /// let messages = packets.iter().enumerate().map(|(i, packet)| {
    ///     (i, Message { key: &key, nonce: (i as u128).to_le_bytes(), data: packet.as_bytes() })
    /// });
    /// let mut tags = [[0; 16]; 3];
    /// LeMacKey::mac_many(messages, |i, tag| tags[i] = tag);
    /// assert_eq!(tags[1], key.mac(&1u128.to_le_bytes(), b"second"));
    /// ```
    #[inline]
    pub fn mac_many<'a, T>(
        messages: impl IntoIterator<Item = (T, Message<'a, Self>)>,
        mut on_result: impl FnMut(T, [u8; 16]),
    ) {
        let mut messages = messages.into_iter();
        if is_worth_buffering(&messages, 0) {
            return Self::compute_tags(messages, |context, tag| on_result(context, *tag));
        }
        for (context, Message { key, nonce, data }) in &mut messages {
            on_result(context, key.mac(&nonce, data));
        }
        zeroize_kernel_stack::<SINGLE_STACK_BYTES>();
    }

    /// Checks the tags of many messages in parallel, with any mix of lengths and keys.
    ///
    /// `on_result` gets every context and result, in input order. One bad message fails alone.
    #[inline]
    pub fn verify_many<'a, T>(
        messages: impl IntoIterator<Item = (T, Message<'a, Self>, [u8; 16])>,
        mut on_result: impl FnMut(T, Result<(), MacError>),
    ) {
        let mut messages = messages.into_iter();
        if !is_worth_buffering(&messages, 0) {
            for (context, Message { key, nonce, data }, tag) in &mut messages {
                on_result(context, key.verify(&nonce, data, &tag));
            }
            return zeroize_kernel_stack::<SINGLE_STACK_BYTES>();
        }
        let items = messages.map(|(context, message, tag)| ((context, tag), message));
        Self::compute_tags(items, |(context, received), computed| {
            let is_valid = verify_tag(computed, &received);
            zeroize_slice(computed);
            on_result(context, is_valid.then_some(()).ok_or(MacError));
        });
    }

    /// `on_tag` gets the only copy of each tag, so that it can zeroize it.
    #[inline]
    fn compute_tags<'a, T>(
        mut messages: impl Iterator<Item = (T, Message<'a, Self>)>,
        mut on_tag: impl FnMut(T, &mut Block),
    ) {
        // Process messages individually until `is_batch_faster` returns true, then buffer the remainder.
        let (cost_model, mut is_stack_used) = (CostModel::new::<V>(Backend::current()), false);
        let first = loop {
            let Some((context, message)) = messages.next() else { break None };
            let other_count = messages.size_hint().1.unwrap_or(usize::MAX);
            if cost_model.is_batch_faster(message.data.len() / V::BLOCK_BYTES, other_count) {
                break Some((context, message));
            }
            on_tag(context, &mut message.key.mac(&message.nonce, message.data));
            is_stack_used = true;
        };
        if is_stack_used {
            zeroize_kernel_stack::<SINGLE_STACK_BYTES>();
        }
        let Some(first) = first else { return };
        let jobs = chain(Some(first), messages).map(|(context, Message { key, nonce, data })| {
            (context, Job { subkeys: &key.subkeys, data, nonce_then_tag: nonce.into() })
        });
        let on_result = |context, job: &mut Job<V>| on_tag(context, job.nonce_then_tag.get_mut());
        process_in_chunks(jobs, |_, jobs| V::mac_batch(jobs), on_result);
    }
}

/// Compares two tags in constant time. After a mismatch it zeroizes `computed`, which would be a
/// forgery, and the stack of the kernel that the caller just called.
#[inline(always)]
pub(crate) fn check_tag(computed: &mut Block, received: &[u8]) -> Result<(), MacError> {
    if verify_tag(computed, received) {
        return Ok(());
    }
    core::hint::cold_path();
    zeroize_slice(computed);
    zeroize_kernel_stack::<SINGLE_STACK_BYTES>();
    Err(MacError)
}

impl<V: Variant> KeySizeUser for MacKey<V> {
    type KeySize = U16;
}

impl<V: Variant> KeyInit for MacKey<V> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self { subkeys: V::expand_key(&key.0) }
    }
}

impl<V: Variant> Drop for MacKey<V> {
    fn drop(&mut self) {
        zeroize_slice(self.subkeys.as_mut());
    }
}

impl<V: Variant> ZeroizeOnDrop for MacKey<V> {}

impl<V: Variant> AlgorithmName for MacKey<V> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(V::NAME)
    }
}

impl<V: Variant> fmt::Debug for MacKey<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Key {{ .. }}", V::NAME)
    }
}

// Derived impls would require `K: Copy`.
impl<K> Copy for Message<'_, K> {}

impl<K> Clone for Message<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> fmt::Debug for Message<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").field("len", &self.data.len()).finish_non_exhaustive()
    }
}
