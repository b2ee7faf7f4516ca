//! One message in several calls, behind the `Mac` trait.

use crate::key::{MacKey, check_tag};
use crate::{array::Array, dispatch::Variant, kernel::finalize::Request};
use core::{borrow::Borrow, fmt, mem};
use crypto_lanes::{Block, zeroize_slice};
use digest::common::{AlgorithmName, Iv, IvSizeUser, KeyIvInit, KeySizeUser};
use digest::{CtOutput, FixedOutput, Key, KeyInit, Mac, MacError};
use digest::{Output, OutputSizeUser, Update, consts::U16};
use zeroize::ZeroizeOnDrop;

/// The state of a message between calls. Aligned, as loads across cache lines are slow.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct IncrementalState<V: Variant> {
    /// Unused while `is_initial`, when the kernels load the state from the key.
    words: V::State<Block>,
    /// A partial block. A whole one is absorbed at once, as padding always follows.
    buffer: V::Input<Block>,
    /// The unused bytes of `buffer`. This and `is_initial` start as nonzero, which keeps them out of
    /// the `memset` of the other fields. A load after that would miss store forwarding.
    remaining_capacity: u64,
    is_initial: bool,
}

impl<V: Variant> IncrementalState<V> {
    #[inline]
    pub(crate) fn new() -> Self {
        let (words, buffer) = (Array::repeat([0; 16]), Array::repeat([0; 16]));
        Self { words, buffer, remaining_capacity: V::BLOCK_BYTES as u64, is_initial: true }
    }

    #[inline]
    pub(crate) fn update(&mut self, subkeys: &V::Subkeys, mut data: &[u8]) {
        let mut buffered_len = self.buffered().len();
        let buffer = self.buffer.as_mut().as_flattened_mut();
        if buffered_len > 0
            && let Some(head) = data.split_off(..V::BLOCK_BYTES - buffered_len)
        {
            buffer[buffered_len..].copy_from_slice(head);
            V::absorb(subkeys, &mut self.words, mem::take(&mut self.is_initial), buffer);
            buffered_len = 0;
        }
        let (blocks, tail) = data.split_at(data.len() - data.len() % V::BLOCK_BYTES);
        if !blocks.is_empty() {
            V::absorb(subkeys, &mut self.words, mem::take(&mut self.is_initial), blocks);
        }
        if !tail.is_empty() {
            buffer[buffered_len..][..tail.len()].copy_from_slice(tail);
        }
        self.remaining_capacity = (V::BLOCK_BYTES - buffered_len - tail.len()) as u64;
    }

    #[inline]
    pub(crate) fn buffered(&self) -> &[u8] {
        &self.buffer.as_ref().as_flattened()[..V::BLOCK_BYTES - self.remaining_capacity as usize]
    }

    /// Returns the request that finalizes this state, given the bytes that it has not absorbed.
    #[inline]
    pub(crate) fn build_request<'a>(&'a self, key: &'a MacKey<V>, nonce: &Block) -> Request<'a, V> {
        let state = (!self.is_initial).then_some(&self.words);
        Request { state, ..Request::from_initial_state(&key.subkeys, nonce) }
    }
}

impl<V: Variant> Drop for IncrementalState<V> {
    fn drop(&mut self) {
        zeroize_slice(self.words.as_mut());
        zeroize_slice(self.buffer.as_mut());
    }
}

/// The incremental [`Mac`] of one message. `K` is a [`MacKey`] or a
/// reference to one.
///
/// ```
/// use lemac::{KeyInit, KeyIvInit, LeMac, LeMacKey, Mac};
///
/// let (secret, nonce) = ([7; 16].into(), 1u128.to_le_bytes());
/// let mut sender = LeMac::new(&secret, &nonce.into());
/// sender.update(b"header");
/// sender.update(b"body");
/// let tag = sender.finalize().into_bytes();
///
/// // With many messages, expand the key once and borrow it.
/// let key = LeMacKey::new(&secret);
/// key.start(&nonce).chain_update(b"headerbody").verify(&tag)?;
/// # Ok::<(), lemac::MacError>(())
/// ```
///
/// For a short message that is already contiguous, [`MacKey::mac`] is faster.
///
/// The designers define no truncated tag, so every `verify` method requires all 16 bytes. For that
/// reason this type implements [`Mac`] directly, and is not a [`MacMarker`](digest::MacMarker).
///
/// # One nonce, one tag
///
/// Three traits are omitted, as each would let a nonce repeat. There is no `KeyInit`, which would
/// have to invent a nonce:
///
/// ```compile_fail,E0277
/// let mac = <lemac::LeMac as lemac::KeyInit>::new(&[7; 16].into());
/// ```
///
/// There is no `Reset`:
///
/// ```compile_fail,E0277
/// fn reuse(mac: &mut lemac::LeMac) {
///     lemac::Mac::reset(mac);
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn reuse(mac: &mut lemac::PetitMacRef<'_>) {
///     lemac::Mac::finalize_reset(mac);
/// }
/// ```
///
/// There is no `Clone`:
///
/// ```compile_fail,E0277
/// fn fork<'k>(mac: &lemac::LeMacRef<'k>) -> lemac::LeMacRef<'k> {
///     <lemac::LeMacRef<'k> as Clone>::clone(mac)
/// }
/// ```
pub struct MacStream<V: Variant, K> {
    key: K,
    nonce: [u8; 16],
    state: IncrementalState<V>,
}

impl<V: Variant> MacKey<V> {
    /// Starts the incremental MAC of one message. The nonce must never repeat under this key.
    #[inline]
    #[must_use]
    pub fn start(&self, nonce: &[u8; 16]) -> MacStream<V, &Self> {
        MacStream { key: self, nonce: *nonce, state: IncrementalState::new() }
    }
}

impl<V: Variant, K: Borrow<MacKey<V>>> MacStream<V, K> {
    #[inline(always)]
    fn compute_tag(&self) -> Block {
        let request = self.state.build_request(self.key.borrow(), &self.nonce);
        V::absorb_and_finalize(&request, self.state.buffered())
    }
}

impl<V: Variant> KeySizeUser for MacStream<V, MacKey<V>> {
    type KeySize = U16;
}

impl<V: Variant> IvSizeUser for MacStream<V, MacKey<V>> {
    type IvSize = U16;
}

impl<V: Variant> KeyIvInit for MacStream<V, MacKey<V>> {
    #[inline]
    fn new(key: &Key<Self>, nonce: &Iv<Self>) -> Self {
        Self { key: MacKey::new(key), nonce: nonce.0, state: IncrementalState::new() }
    }
}

impl<V: Variant, K: Borrow<MacKey<V>>> Update for MacStream<V, K> {
    fn update(&mut self, data: &[u8]) {
        self.state.update(&self.key.borrow().subkeys, data);
    }
}

impl<V: Variant, K> OutputSizeUser for MacStream<V, K> {
    type OutputSize = U16;
}

impl<V: Variant, K: Borrow<MacKey<V>>> FixedOutput for MacStream<V, K> {
    fn finalize_into(self, out: &mut Output<Self>) {
        out.0 = self.compute_tag();
    }
}

// The blanket impl for `MacMarker` would accept a truncated tag of one byte.
impl<V: Variant, K: Borrow<MacKey<V>>> Mac for MacStream<V, K> {
    fn update(&mut self, data: &[u8]) {
        Update::update(self, data);
    }

    fn chain_update(self, data: impl AsRef<[u8]>) -> Self {
        Update::chain(self, data)
    }

    #[inline(always)]
    fn finalize(self) -> CtOutput<Self> {
        CtOutput::new(self.compute_tag().into())
    }

    fn verify(self, tag: &Output<Self>) -> Result<(), MacError> {
        check_tag(&mut self.compute_tag(), tag)
    }

    fn verify_slice(self, tag: &[u8]) -> Result<(), MacError> {
        check_tag(&mut self.compute_tag(), tag)
    }

    fn verify_truncated_left(self, tag: &[u8]) -> Result<(), MacError> {
        self.verify_slice(tag)
    }

    fn verify_truncated_right(self, tag: &[u8]) -> Result<(), MacError> {
        self.verify_slice(tag)
    }

    // `Mac` declares the remaining methods `where Self: Reset`, so no call of them compiles.
    fn reset(&mut self) {
        unreachable!()
    }

    fn finalize_reset(&mut self) -> CtOutput<Self> {
        unreachable!()
    }

    fn verify_reset(&mut self, _: &Output<Self>) -> Result<(), MacError> {
        unreachable!()
    }

    fn verify_slice_reset(&mut self, _: &[u8]) -> Result<(), MacError> {
        unreachable!()
    }
}

// The fields zeroize themselves. The nonce is public.
impl<V: Variant, K> ZeroizeOnDrop for MacStream<V, K> {}

impl<V: Variant, K> AlgorithmName for MacStream<V, K> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(V::NAME)
    }
}

impl<V: Variant, K> fmt::Debug for MacStream<V, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {{ .. }}", V::NAME)
    }
}
