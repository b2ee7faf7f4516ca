//! Adapters for hashes and XOFs.

use super::to_array;
use crate::{Incremental, Instance, Packet, XOF_LEN};
use aead::inout::InOutBuf;
use digest::{Digest, ExtendableOutputReset, Update};
use registry::{CustomizedXof, FixedHash, Hash, HashState};
use std::marker::PhantomData;

/// A fixed-size hash. The message is consecutive inputs.
#[derive(Debug)]
pub(super) struct Compression<H, const N: usize>(pub(super) PhantomData<H>);

impl<H: FixedHash<N>, const N: usize> Instance for Compression<H, N> {
    fn forward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        let inputs = buffer.get_in().as_chunks().0;
        let mut outputs = vec![[0xaa; 32]; inputs.len()];
        H::hash_many(inputs, &mut outputs);
        assert_eq!(inputs.first().map(H::hash).as_ref(), outputs.first());
        Some(outputs.concat())
    }
}

/// Creates the initial state from the customization string.
#[derive(Debug)]
pub(super) struct Unkeyed(pub(super) fn(&[u8]) -> Box<dyn Incremental>);

impl Instance for Unkeyed {
    fn forward(&self, _: &[u8], ad: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        let mut state = self.0(ad);
        state.update(buffer.into_out_with_copied_in());
        Some(state.finalize(XOF_LEN))
    }

    fn start(&self, _: &[u8], ad: &[u8]) -> Box<dyn Incremental + '_> {
        self.0(ad)
    }
}

pub(super) fn deserialize<S: HashState>(bytes: &[u8]) -> Option<S> {
    S::deserialize(to_array(bytes)).ok()
}

pub(super) fn digest_many<D: Hash>(packets: Vec<Packet>) -> Vec<(usize, Vec<u8>)> {
    let (messages, mut digests) = (packets.iter().map(|packet| packet.buffer.get_in()), Vec::new());
    D::digest_many(messages, |i, digest| digests.push((i, digest.to_vec())));
    digests
}

/// The methods of [`Incremental`] that are the same for every [`HashState`].
macro_rules! impl_state_methods {
    () => {
        fn update(&mut self, chunk: &mut [u8]) {
            Update::update(&mut self.0, chunk);
        }

        fn try_clone(&self) -> Option<Box<dyn Incremental>> {
            Some(Box::new(Self(self.0.clone())))
        }

        fn serialize(&self) -> Vec<u8> {
            self.0.serialize().to_vec()
        }
    };
}

pub(super) struct DigestState<D>(pub(super) D);

impl<D: Hash> Incremental for DigestState<D> {
    impl_state_methods!();

    fn finalize(self: Box<Self>, _: usize) -> Vec<u8> {
        self.0.finalize().to_vec()
    }

    fn finalize_many(&self, messages: &[Vec<u8>]) -> Option<Vec<(usize, Vec<u8>)>> {
        let mut digests = Vec::new();
        self.0.finalize_many(messages, |i, digest| digests.push((i, digest.to_vec())));
        Some(digests)
    }

    fn reset(&mut self) {
        Digest::reset(&mut self.0);
    }

    fn finalize_reset(&mut self) -> Option<Vec<u8>> {
        Some(self.0.finalize_reset().to_vec())
    }
}

pub(super) struct XofState<X>(pub(super) X);

impl<X: ExtendableOutputReset + HashState> Incremental for XofState<X> {
    impl_state_methods!();

    fn finalize(self: Box<Self>, xof_len: usize) -> Vec<u8> {
        self.0.finalize_boxed(xof_len).into()
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn finalize_reset(&mut self) -> Option<Vec<u8>> {
        Some(self.0.finalize_boxed_reset(XOF_LEN).into())
    }
}

pub(super) struct CxofState<X>(pub(super) X);

impl<X: CustomizedXof> Incremental for CxofState<X> {
    impl_state_methods!();

    fn finalize(self: Box<Self>, xof_len: usize) -> Vec<u8> {
        self.0.finalize_boxed(xof_len).into()
    }
}
