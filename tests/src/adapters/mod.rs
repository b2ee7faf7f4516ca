//! Builds an [`Algorithm`] from each registry entry.

mod aeads;
mod blocks;
mod hashes;
mod macs;

use crate::{Algorithm, Input, Instance, Packet};
use aead::{KeyInit, Nonce};
use aeads::{Detached, ExpandingAead, Wrapper};
use areion::{AeadMany, Permutation};
use ascon_neon::{Ascon, parameters::Parameters};
use blocks::{BlockFunction, PublicPermutation, StreamKey};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyIvInit, StreamCipher};
use digest::{ExtendableOutputReset, FixedOutputReset, Mac};
use hashes::{Compression, CxofState, DigestState, Unkeyed, XofState, deserialize};
use lemac::{MacKey, Variant, hazmat::Uhf};
use registry::*;
use simpira::{SimpiraAead, SimpiraWide};
use std::{borrow::Borrow, collections::BTreeMap, fmt::Debug, marker::PhantomData, sync::LazyLock};

/// The entries of [`registry::visit`].
pub static ALGORITHMS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| collect(visit));
/// The entries of [`registry::visit_size_variants`].
pub static SIZE_VARIANTS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| collect(visit_size_variants));

fn collect(visit_list: fn(&mut Collector)) -> Vec<Algorithm> {
    let mut collector = Collector(Vec::new());
    visit_list(&mut collector);
    collector.0
}

struct Collector(Vec<Algorithm>);

type MaybeInstance = Option<Box<dyn Instance>>;
type Constructor = fn(&[u8]) -> MaybeInstance;

impl Collector {
    /// Adds an algorithm that accepts any message and returns only a tag. The caller adjusts that.
    fn add(&mut self, info: Info, key_len: usize, try_instantiate: Constructor) -> &mut Algorithm {
        self.0.push_mut(Algorithm {
            info,
            try_instantiate,
            key_len,
            nonce_len: 0,
            max_ad_len: 0,
            accepts_len: |_| true,
            has_body: false,
            authenticates: false,
            is_blockwise: false,
            is_incremental: false,
            is_xof: false,
            forward_batch: None,
            backward_batch: None,
            deserialize: None,
        })
    }

    fn add_aead<A: KeyInit>(&mut self, info: Info, nonce_len: usize, new: Constructor) {
        let a = self.add(info, A::key_size(), new);
        (a.nonce_len, a.max_ad_len) = (nonce_len, usize::MAX);
        (a.has_body, a.authenticates) = (true, true);
    }

    /// The entry that the method for a more general kind has just added.
    fn last_mut(&mut self) -> &mut Algorithm {
        self.0.last_mut().unwrap()
    }
}

impl Visitor for Collector {
    fn permutation<P: Permutation<State = [u8; N]>, const N: usize>(&mut self, info: Info) {
        let a = self.add(info, 0, |_| Some(Box::new(PublicPermutation::from_type::<P, N>())));
        (a.has_body, a.is_blockwise) = (true, true);
        a.accepts_len = |len| len.is_multiple_of(N);
    }

    fn simpira_any_width(&mut self, info: Info) {
        let a = self.add(info, 0, |_| Some(Box::new(PublicPermutation::SIMPIRA)));
        a.has_body = true;
        a.accepts_len = |len| len >= 16 && len.is_multiple_of(16);
    }

    fn fixed_hash<H: FixedHash<N>, const N: usize>(&mut self, info: Info) {
        let a = self.add(info, 0, |_| Some(Box::new(Compression::<H, N>(PhantomData))));
        a.is_blockwise = true;
        a.accepts_len = |len| len.is_multiple_of(N);
    }

    fn hash<D: Hash>(&mut self, info: Info) {
        let a = self.add(info, 0, |_| Some(Box::new(Unkeyed(|_| Box::new(DigestState(D::new()))))));
        a.is_incremental = true;
        a.forward_batch = Some(hashes::digest_many::<D>);
        a.deserialize = Some(|bytes| Some(Box::new(DigestState::<D>(deserialize(bytes)?))));
    }

    fn xof<X: ExtendableOutputReset + Default + HashState>(&mut self, info: Info) {
        let a =
            self.add(info, 0, |_| Some(Box::new(Unkeyed(|_| Box::new(XofState(X::default()))))));
        (a.is_incremental, a.is_xof) = (true, true);
        a.deserialize = Some(|bytes| Some(Box::new(XofState::<X>(deserialize(bytes)?))));
    }

    fn customized_xof<X: CustomizedXof>(&mut self, info: Info) {
        let a = self.add(info, 0, |_| {
            Some(Box::new(Unkeyed(|z| Box::new(CxofState(X::try_new_customized(z).unwrap())))))
        });
        (a.is_incremental, a.is_xof, a.max_ad_len) = (true, true, 256);
        a.deserialize = Some(|bytes| Some(Box::new(CxofState::<X>(deserialize(bytes)?))));
    }

    fn aead<A: Aead>(&mut self, info: Info) {
        self.add_aead::<A>(info, size_of::<Nonce<A>>(), |key| {
            instantiate(key, |a: A| Detached(a, None))
        });
    }

    fn batch_aead<A: Aead + AeadMany>(&mut self, info: Info) {
        self.aead::<A>(info);
        self.last_mut().forward_batch = Some(aeads::encrypt_many::<A>);
        self.last_mut().backward_batch = Some(aeads::decrypt_many::<A>);
    }

    fn ascon_aead<A: Aead + AeadMany + Borrow<Ascon<P>>, P: Parameters>(&mut self, info: Info) {
        self.batch_aead::<A>(info);
        self.last_mut().try_instantiate = |key| instantiate(key, Detached::<A>::from_ascon::<P>);
        self.last_mut().is_incremental = true;
    }

    fn simpira_aead(&mut self, info: Info) {
        self.add_aead::<SimpiraAead>(info, 16, |key| instantiate(key, ExpandingAead));
    }

    fn simpira_wide(&mut self, info: Info) {
        let a = self.add(info, 32, |key| instantiate(key, |cipher: SimpiraWide| cipher));
        (a.nonce_len, a.has_body) = (32, true);
        a.accepts_len = |len| len >= 32 && len.is_multiple_of(16);
    }

    fn key_wrap<W: KeyWrap>(&mut self, info: Info) {
        self.add_aead::<W>(info, 0, |key| instantiate(key, Wrapper::<W>));
        self.last_mut().accepts_len = |len| len <= 16;
    }

    fn prf<C: BlockCipherEncrypt + Keyed>(&mut self, info: Info) {
        let a =
            self.add(info, C::key_size(), |key| instantiate(key, |c| BlockFunction::<C>(c, None)));
        (a.has_body, a.is_blockwise) = (true, true);
        a.accepts_len = |len| len.is_multiple_of(C::block_size());
    }

    fn block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + Keyed>(&mut self, info: Info) {
        self.prf::<C>(info);
        self.last_mut().try_instantiate = |key| instantiate(key, BlockFunction::<C>::with_inverse);
    }

    fn stream_cipher<S: KeyIvInit + StreamCipher + Debug + 'static>(&mut self, info: Info) {
        let a = self.add(info, S::key_size(), StreamKey::<S>::try_instantiate);
        (a.nonce_len, a.has_body, a.is_incremental) = (S::iv_size(), true, true);
    }

    fn mac<M: Mac + FixedOutputReset + Keyed>(&mut self, info: Info) {
        let a = self.add(info, M::key_size(), |key| instantiate(key, macs::MacState::<M>));
        (a.authenticates, a.is_incremental) = (true, true);
    }

    fn nonce_mac<V: Variant>(&mut self, info: Info) {
        let a = self.add(info, 16, |key| instantiate(key, |key: MacKey<V>| key));
        (a.nonce_len, a.authenticates, a.is_incremental) = (16, true, true);
        a.forward_batch = Some(macs::mac_many::<V>);
        a.backward_batch = Some(macs::verify_many::<V>);
    }

    fn universal_hash<V: Variant>(&mut self, info: Info)
    where
        Uhf<V>: Keyed,
    {
        self.add(info, 16, |key| instantiate(key, |uhf: Uhf<V>| uhf));
    }
}

fn instantiate<K: KeyInit, I: Instance + 'static>(key: &[u8], adapt: fn(K) -> I) -> MaybeInstance {
    Some(Box::new(adapt(K::new_from_slice(key).ok()?)))
}

fn to_array<'a, A: TryFrom<&'a [u8], Error: Debug>>(bytes: &'a [u8]) -> A {
    bytes.try_into().unwrap()
}

/// One object per distinct key, because batch calls have a fast path for a shared key.
fn expand_keys<'a, K: KeyInit>(packets: &[Packet<'a>]) -> BTreeMap<&'a Vec<u8>, K> {
    let mut keys = BTreeMap::new();
    for Packet { input: Input { key, .. }, .. } in packets {
        keys.entry(key).or_insert_with(|| K::new_from_slice(key).unwrap());
    }
    keys
}
