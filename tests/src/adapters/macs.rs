//! Adapters for MACs and universal hashes.

use super::{expand_keys, to_array};
use crate::{Incremental, Instance, OnResult, Output, Packet};
use aead::{array::Array, inout::InOutBuf};
use digest::{FixedOutputReset, Mac};
use lemac::hazmat::{Uhf, UniversalHash};
use lemac::{MacKey, MacStream, Message, Variant};
use registry::Keyed;

impl<V: Variant> Instance for MacKey<V> {
    fn forward(&self, nonce: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        Some(self.mac(to_array(nonce), buffer.get_in()).to_vec())
    }

    fn backward(&self, nonce: &[u8], _: &[u8], buffer: InOutBuf<u8>, tag: &[u8]) -> Option<bool> {
        Some(self.clone().verify(to_array(nonce), buffer.get_in(), to_array(tag)).is_ok())
    }

    fn verify_slice(&self, nonce: &[u8], _: &[u8], Output { body, tag }: &Output) -> bool {
        MacKey::start(self, to_array(nonce)).chain_update(body).verify_slice(tag).is_ok()
    }

    fn start(&self, nonce: &[u8], _: &[u8]) -> Box<dyn Incremental + '_> {
        Box::new(MacKey::start(self, to_array(nonce)))
    }
}

impl<V: Variant> Incremental for MacStream<V, &MacKey<V>> {
    fn update(&mut self, chunk: &mut [u8]) {
        Mac::update(self, chunk);
    }

    fn finalize(self: Box<Self>, _: usize) -> Vec<u8> {
        Mac::finalize(*self).into_bytes().to_vec()
    }
}

fn to_message<'a, K>(key: &'a K, Packet { input, buffer, .. }: &'a Packet) -> Message<'a, K> {
    Message { key, nonce: to_array(&input.nonce), data: buffer.get_in() }
}

pub(super) fn mac_many<V: Variant>(packets: Vec<Packet>) -> Vec<(usize, Vec<u8>)> {
    let (keys, mut tags) = (expand_keys::<MacKey<V>>(&packets), Vec::new());
    let messages = packets.iter().map(|packet| to_message(&keys[&packet.input.key], packet));
    MacKey::mac_many(messages.enumerate(), |i, tag| tags.push((i, tag.to_vec())));
    tags
}

pub(super) fn verify_many<V: Variant>(packets: Vec<Packet>, on_result: OnResult) {
    let keys = expand_keys::<MacKey<V>>(&packets);
    let messages = (packets.iter().enumerate())
        .map(|(i, packet)| (i, to_message(&keys[&packet.input.key], packet), to_array(packet.tag)));
    MacKey::verify_many(messages, |i, result| on_result(i, result.ok().map(|()| &[][..])));
}

impl<V: Variant> Instance for Uhf<V>
where
    Self: Keyed,
{
    /// Also passes the full blocks through the `UniversalHash` trait.
    fn forward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        let (mut uhf, (blocks, tail)) = (self.clone(), Array::slice_as_chunks(buffer.get_in()));
        uhf.update(blocks);
        let hash = if tail.is_empty() { uhf.finalize().0 } else { uhf.hash(tail) };
        assert_eq!(self.hash(buffer.get_in()), hash);
        Some(hash.to_vec())
    }
}

#[derive(Debug)]
pub(super) struct MacState<M>(pub(super) M);

impl<M: Mac + FixedOutputReset + Keyed> Instance for MacState<M> {
    fn forward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        Some(self.0.clone().chain_update(buffer.get_in()).finalize().into_bytes().to_vec())
    }

    fn backward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>, tag: &[u8]) -> Option<bool> {
        Some(self.0.clone().chain_update(buffer.get_in()).verify(to_array(tag)).is_ok())
    }

    fn verify_slice(&self, _: &[u8], _: &[u8], Output { body, tag }: &Output) -> bool {
        self.0.clone().chain_update(body).verify_slice(tag).is_ok()
    }

    fn start(&self, _: &[u8], _: &[u8]) -> Box<dyn Incremental + '_> {
        Box::new(Self(self.0.clone()))
    }
}

impl<M: Mac + FixedOutputReset + Keyed> Incremental for MacState<M> {
    fn update(&mut self, chunk: &mut [u8]) {
        Mac::update(&mut self.0, chunk);
    }

    fn finalize(self: Box<Self>, _: usize) -> Vec<u8> {
        self.0.finalize().into_bytes().to_vec()
    }

    fn try_clone(&self) -> Option<Box<dyn Incremental>> {
        Some(Box::new(Self(self.0.clone())))
    }

    fn reset(&mut self) {
        Mac::reset(&mut self.0);
    }

    fn finalize_reset(&mut self) -> Option<Vec<u8>> {
        Some(self.0.finalize_reset().into_bytes().to_vec())
    }
}
