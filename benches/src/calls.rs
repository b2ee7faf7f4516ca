//! Calls through the RustCrypto traits, which our types and several baselines implement.

use crate::benchmark::Output;
use crate::subject::{CallResult, Subject};
use aead::{AeadInOut, KeyInit, array::Array, array::ArraySize};
use digest::{Digest, ExtendableOutput, FixedOutputReset, Mac, block_api::EagerHash};
use std::hint::black_box;

/// The associated data of every packet. A slice passed by value enters `black_box` as two stores and
/// may leave as one load, which defeats store forwarding.
#[inline]
pub(crate) fn get_ad() -> &'static [u8] {
    black_box::<&&[u8]>(&const { [0x17; 13].as_slice() })
}

/// The first `N` bytes.
pub(crate) fn prefix<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    bytes.first_chunk().unwrap()
}

pub(crate) fn to_array<N: ArraySize>(bytes: &[u8]) -> &Array<u8, N> {
    bytes[..N::USIZE].try_into().unwrap()
}

pub(crate) fn new_key<K: KeyInit>(bytes: &[u8; 64]) -> K {
    K::new(to_array(bytes))
}

/// See [`Subject::per_packet`].
pub(crate) fn keyed<K: KeyInit + 'static, R: CallResult>(
    call: impl FnMut(&mut K, &[u8; 16], &mut [u8], &Output) -> R + Clone + 'static,
) -> Subject {
    Subject::per_packet(new_key, call)
}

pub(crate) fn unkeyed<R: CallResult>(call: impl Fn(&mut [u8]) -> R + Clone + 'static) -> Subject {
    Subject::per_packet(|_| (), move |(), _, buffer, _| call(buffer))
}

/// Includes zeroization on drop.
pub(crate) fn expand_key<K: KeyInit>() -> Subject {
    let expand = Subject::per_packet(|key| *key, |key, _, _, _| _ = black_box(&new_key::<K>(key)));
    expand.filter_sizes(|size| size == 16)
}

/// In-place encryption and decryption.
pub(crate) fn aead<A: AeadInOut + KeyInit + 'static>() -> [Subject; 2] {
    let encrypt = keyed::<A, _>(|key, nonce, buffer, _| {
        key.encrypt_inout_detached(to_array(nonce), get_ad(), buffer.into()).unwrap()
    });
    encrypt.paired_with(keyed::<A, _>(|key, nonce, buffer, tag| {
        key.decrypt_inout_detached(to_array(nonce), get_ad(), buffer.into(), to_array(tag)).unwrap()
    }))
}

/// Encryption of an empty message, with the buffer as associated data.
pub(crate) fn authenticate_ad<A: AeadInOut + KeyInit + 'static>() -> Subject {
    keyed::<A, _>(|key, nonce, ad, _| {
        key.encrypt_inout_detached(to_array(nonce), ad, [].as_mut_slice().into()).unwrap()
    })
}

pub(crate) fn digest<D: Digest>() -> Subject {
    unkeyed(|message| D::digest(message))
}

pub(crate) fn mac<M: Mac + FixedOutputReset + KeyInit + 'static>() -> Subject {
    keyed::<M, _>(|mac, _, message, _| {
        Mac::update(mac, message);
        mac.finalize_reset().into_bytes()
    })
}

pub(crate) fn hmac<D: EagerHash + 'static>() -> Subject {
    Subject::per_packet(
        |bytes| hmac::Hmac::<D>::new_from_slice(&bytes[..32]).unwrap(),
        |mac, _, message, _| mac.clone().chain_update(message).finalize().into_bytes(),
    )
}

/// Absorbs 32 bytes, and fills the buffer with output.
pub(crate) fn read_xof<X: ExtendableOutput + 'static>(new: fn() -> X) -> Subject {
    unkeyed(move |buffer| new().chain(black_box([1; 32])).finalize_xof_into(buffer))
}

/// Splits a message for an incremental call: a 13-byte header, then chunks that no block divides.
pub(crate) fn split_message(message: &mut [u8]) -> impl Iterator<Item = &mut [u8]> {
    let (header, payload) = message.split_at_mut(message.len().min(13));
    std::iter::once(header).chain(payload.chunks_mut(1003))
}
