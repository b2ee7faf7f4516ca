//! The transcript hash and the key schedule's HMAC, with any `EagerHash`.

use digest::{Digest, KeyInit, Mac};
use hmac::{EagerHash, Hmac};
use rustls::crypto::hash::{Context, Hash, HashAlgorithm, Output};
use rustls::crypto::hmac::{self as tls_hmac, Key, Tag};
use std::marker::PhantomData;

/// `rustls` resumes a session only under a suite whose hash has the same `ID`.
pub(crate) struct HashAdapter<D, const ID: u8>(pub(crate) PhantomData<fn() -> D>);

impl<D: Digest + Clone + Send + Sync + 'static, const ID: u8> Hash for HashAdapter<D, ID> {
    fn start(&self) -> Box<dyn Context> {
        Box::new(Transcript(D::new()))
    }

    fn hash(&self, data: &[u8]) -> Output {
        Output::new(&D::digest(data))
    }

    fn output_len(&self) -> usize {
        <D as Digest>::output_size()
    }

    fn algorithm(&self) -> HashAlgorithm {
        ID.into()
    }
}

#[derive(Clone)]
struct Transcript<D>(D);

impl<D: Digest + Clone + Send + Sync + 'static> Context for Transcript<D> {
    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn fork(&self) -> Box<dyn Context> {
        Box::new(self.clone())
    }

    fn fork_finish(&self) -> Output {
        Output::new(&self.0.clone().finalize())
    }

    fn finish(self: Box<Self>) -> Output {
        Output::new(&self.0.finalize())
    }
}

pub(crate) struct HmacAdapter<D>(pub(crate) PhantomData<fn() -> D>);

impl<D: EagerHash<Core: Send + Sync> + Sync + Send + 'static> tls_hmac::Hmac for HmacAdapter<D> {
    fn with_key(&self, key: &[u8]) -> Box<dyn Key> {
        Box::new(HmacKey(Hmac::<D>::new_from_slice(key).expect("HMAC takes any key")))
    }

    fn hash_output_len(&self) -> usize {
        <D as Digest>::output_size()
    }
}

struct HmacKey<M>(M);

impl<M: Mac + Clone + Send + Sync> Key for HmacKey<M> {
    fn sign_concat(&self, first: &[u8], middle: &[&[u8]], last: &[u8]) -> Tag {
        let started = self.0.clone().chain_update(first);
        let mac = middle.iter().fold(started, Mac::chain_update).chain_update(last);
        Tag::new(mac.finalize().as_bytes())
    }

    fn tag_len(&self) -> usize {
        M::output_size()
    }
}
