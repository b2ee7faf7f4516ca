//! Adapters for algorithms with a body and no tag: permutations, block ciphers and stream ciphers.

use super::to_array;
use crate::{Incremental, Instance};
use aead::inout::InOutBuf;
use areion::Permutation;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyIvInit, StreamCipher};
use registry::Keyed;
use simpira::SimpiraWide;
use std::{fmt, marker::PhantomData};

/// The forward and inverse functions.
#[derive(Debug)]
pub(super) struct PublicPermutation(fn(&mut [u8]), fn(&mut [u8]));

impl PublicPermutation {
    /// The message is one state.
    pub(super) const SIMPIRA: Self =
        Self(|state| simpira::permute(state).unwrap(), |state| simpira::invert(state).unwrap());

    /// The message is consecutive states.
    pub(super) fn from_type<P: Permutation<State = [u8; N]>, const N: usize>() -> Self {
        Self(
            |bytes| apply_batch(P::permute, P::permute_many, bytes.as_chunks_mut().0),
            |bytes| apply_batch(P::invert, P::invert_many, bytes.as_chunks_mut().0),
        )
    }
}

/// Applies `batch`, and compares its first result with that of `single`.
fn apply_batch<S: Copy + PartialEq>(single: fn(&mut S), batch: fn(&mut [S]), states: &mut [S]) {
    let mut first = states.first().copied();
    first.iter_mut().for_each(single);
    batch(states);
    assert!(states.first() == first.as_ref(), "the single and batch calls differ");
}

impl Instance for PublicPermutation {
    fn forward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        self.0(buffer.into_out_with_copied_in());
        Some(Vec::new())
    }

    fn backward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>, _: &[u8]) -> Option<bool> {
        self.1(buffer.into_out_with_copied_in());
        Some(true)
    }
}

impl Instance for SimpiraWide {
    fn forward(&self, tweak: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        self.encrypt(to_array(tweak), buffer.into_out_with_copied_in()).ok().map(|()| Vec::new())
    }

    fn backward(&self, tweak: &[u8], _: &[u8], buffer: InOutBuf<u8>, _: &[u8]) -> Option<bool> {
        Some(self.decrypt(to_array(tweak), buffer.into_out_with_copied_in()).is_ok())
    }
}

type DecryptFn<C> = fn(&C, InOutBuf<u8>);

#[derive(Debug)]
pub(super) struct BlockFunction<C>(pub(super) C, pub(super) Option<DecryptFn<C>>);

impl<C: BlockCipherDecrypt> BlockFunction<C> {
    pub(super) fn with_inverse(cipher: C) -> Self {
        let decrypt: DecryptFn<C> = |cipher, buffer| match buffer.into_chunks().0 {
            mut blocks if blocks.len() == 1 => cipher.decrypt_block_inout(blocks.get(0)),
            blocks => cipher.decrypt_blocks_inout(blocks),
        };
        Self(cipher, Some(decrypt))
    }
}

impl<C: BlockCipherEncrypt + Keyed> Instance for BlockFunction<C> {
    fn forward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        match buffer.into_chunks().0 {
            mut blocks if blocks.len() == 1 => self.0.encrypt_block_inout(blocks.get(0)),
            blocks => self.0.encrypt_blocks_inout(blocks),
        }
        Some(Vec::new())
    }

    fn backward(&self, _: &[u8], _: &[u8], buffer: InOutBuf<u8>, _: &[u8]) -> Option<bool> {
        self.1?(&self.0, buffer);
        Some(true)
    }
}

/// The key bytes, because a stream cipher accepts a key only together with a nonce.
pub(super) struct StreamKey<S>(Vec<u8>, PhantomData<fn() -> S>);

impl<S: KeyIvInit + StreamCipher + fmt::Debug + 'static> StreamKey<S> {
    pub(super) fn try_instantiate(key: &[u8]) -> Option<Box<dyn Instance>> {
        S::new_from_slices(key, &vec![0; S::iv_size()]).ok()?;
        Some(Box::new(Self(key.to_vec(), PhantomData)))
    }
}

impl<S: KeyIvInit + fmt::Debug> fmt::Debug for StreamKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        S::new(to_array(&self.0), &Default::default()).fmt(f)
    }
}

impl<S: KeyIvInit + StreamCipher + fmt::Debug> Instance for StreamKey<S> {
    fn forward(&self, nonce: &[u8], _: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        S::new(to_array(&self.0), to_array(nonce)).apply_keystream_inout(buffer);
        Some(Vec::new())
    }

    fn backward(&self, nonce: &[u8], ad: &[u8], buffer: InOutBuf<u8>, _: &[u8]) -> Option<bool> {
        Some(self.forward(nonce, ad, buffer).is_some())
    }

    fn start(&self, nonce: &[u8], _: &[u8]) -> Box<dyn Incremental + '_> {
        Box::new(Keystream([(); 2].map(|()| S::new(to_array(&self.0), to_array(nonce)))))
    }
}

/// Two copies of the stream, to compare `write_keystream` with `apply_keystream`.
struct Keystream<S>([S; 2]);

impl<S: StreamCipher> Incremental for Keystream<S> {
    fn update(&mut self, chunk: &mut [u8]) {
        let (mut keystream, input) = (vec![0xaa; chunk.len()], chunk.to_vec());
        self.0[0].write_keystream(&mut keystream);
        self.0[1].apply_keystream(chunk);
        assert!((0..chunk.len()).all(|i| chunk[i] == input[i] ^ keystream[i]));
    }

    fn finalize(self: Box<Self>, _: usize) -> Vec<u8> {
        Vec::new()
    }
}
