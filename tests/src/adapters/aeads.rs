//! Adapters for authenticated encryption.

use super::{expand_keys, to_array};
use crate::{Incremental, Instance, OnResult, Output, Packet};
use aead::{Aead as _, Payload, Tag, inout::InOutBuf};
use areion::{AeadMany, Open, Seal};
use ascon_neon::{Ascon, Encryptor, parameters::Parameters};
use registry::{Aead, KeyWrap};
use simpira::SimpiraAead;
use std::borrow::Borrow;

type StartFn<A> = for<'a> fn(&'a A, &[u8], &[u8]) -> Box<dyn Incremental + 'a>;

/// An AEAD with a detached tag, and its incremental interface if it has one.
#[derive(Debug)]
pub(super) struct Detached<A>(pub(super) A, pub(super) Option<StartFn<A>>);

impl<A> Detached<A> {
    pub(super) fn from_ascon<P: Parameters>(cipher: A) -> Self
    where
        A: Borrow<Ascon<P>>,
    {
        let start: StartFn<A> = |cipher, nonce, ad| {
            let mut started = cipher.borrow().start(to_array(nonce));
            started.update_ad(ad);
            Box::new(started.encryptor())
        };
        Self(cipher, Some(start))
    }
}

impl<A: Aead> Instance for Detached<A> {
    fn forward(&self, nonce: &[u8], ad: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        Some(self.0.encrypt_inout_detached(to_array(nonce), ad, buffer).ok()?.to_vec())
    }

    /// Decrypts with a clone, which tests `Clone` too.
    fn backward(&self, nonce: &[u8], ad: &[u8], buffer: InOutBuf<u8>, tag: &[u8]) -> Option<bool> {
        let (cipher, nonce) = (self.0.clone(), to_array(nonce));
        Some(cipher.decrypt_inout_detached(nonce, ad, buffer, to_array(tag)).is_ok())
    }

    fn verify_slice(&self, nonce: &[u8], aad: &[u8], Output { body, tag }: &Output) -> bool {
        let mut frame = [aad, body, tag].concat();
        let attached = self.0.decrypt(to_array(nonce), Payload { msg: &frame[aad.len()..], aad });
        let detached = Open::from_frame(&self.0, to_array(nonce), &mut frame, aad.len())
            .and_then(|o| self.0.decrypt_inout_detached(&o.nonce, o.ad, o.buffer, &o.tag));
        assert_eq!(detached.is_ok(), attached.is_ok());
        attached.is_ok()
    }

    fn start(&self, nonce: &[u8], ad: &[u8]) -> Box<dyn Incremental + '_> {
        self.1.expect("this AEAD is incremental")(&self.0, nonce, ad)
    }
}

pub(super) fn encrypt_many<A: Aead + AeadMany>(packets: Vec<Packet>) -> Vec<(usize, Vec<u8>)> {
    let keys = expand_keys::<A>(&packets);
    // Non-zero, so that a kernel that XORs into the tag is detected.
    let mut tags = vec![Tag::<A>::from_fn(|_| 0xaa); packets.len()];
    let seals =
        packets.into_iter().zip(&mut tags).map(|(Packet { input, ad, buffer, .. }, tag)| Seal {
            cipher: &keys[&input.key],
            nonce: to_array(&input.nonce),
            ad,
            buffer,
            tag,
        });
    let mut indices = Vec::new();
    A::encrypt_many(seals.enumerate(), |i, result| indices.push(result.map(|()| i).unwrap()));
    indices.into_iter().map(|i| (i, tags[i].to_vec())).collect()
}

pub(super) fn decrypt_many<A: Aead + AeadMany>(packets: Vec<Packet>, on_result: OnResult) {
    let keys = expand_keys::<A>(&packets);
    let opens = packets.into_iter().map(|Packet { input, ad, buffer, tag }| {
        let (cipher, nonce) = (&keys[&input.key], to_array(&input.nonce));
        Open { cipher, nonce, ad, buffer, tag: to_array(tag) }
    });
    A::decrypt_many(opens.enumerate(), |i, result| on_result(i, result.ok().as_deref()));
}

impl<P: Parameters> Incremental for Encryptor<'_, P> {
    fn update(&mut self, chunk: &mut [u8]) {
        Encryptor::update(self, chunk);
    }

    fn finalize(self: Box<Self>, _: usize) -> Vec<u8> {
        self.finish().to_vec()
    }
}

/// Writes the first `buffer.len()` bytes of `ciphertext` as the body, and returns the rest as the tag.
fn split_ciphertext(ciphertext: &[u8], buffer: InOutBuf<u8>) -> Vec<u8> {
    let (body, tag) = ciphertext.split_at(buffer.len());
    buffer.into_out().copy_from_slice(body);
    tag.to_vec()
}

/// Presents a result as a detached AEAD would. These ciphers take no `InOutBuf`, so their adapters
/// assert the contents of the real buffer after a failure.
fn write_plaintext(plaintext: Option<&[u8]>, mut buffer: InOutBuf<u8>) -> Option<bool> {
    let is_in_place = buffer.get_in().as_ptr() == buffer.get_out().as_ptr();
    match plaintext {
        Some(plaintext) => buffer.get_out().copy_from_slice(plaintext),
        None if is_in_place => {}
        None => buffer.get_out().fill(0),
    }
    Some(plaintext.is_some())
}

#[derive(Debug)]
pub(super) struct Wrapper<W>(pub(super) W);

impl<W: KeyWrap> Instance for Wrapper<W> {
    fn forward(&self, _: &[u8], ad: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        let wrapped = self.0.wrap_short(ad, buffer.get_in()).ok()?;
        assert!(buffer.get_in().as_array().is_none_or(|secret| self.0.wrap(ad, secret) == wrapped));
        Some(split_ciphertext(&wrapped, buffer))
    }

    fn backward(&self, _: &[u8], ad: &[u8], buffer: InOutBuf<u8>, tag: &[u8]) -> Option<bool> {
        let Ok(wrapped) = [buffer.get_in(), tag].concat().try_into() else {
            return write_plaintext(None, buffer);
        };
        let mut output = vec![0xaa; buffer.len()];
        let accepted = self.0.clone().unwrap_short(ad, &wrapped, &mut output).is_ok();
        assert!(accepted || output.iter().all(|&byte| byte == 0), "`output` is not zeroed");
        if let Some(&secret) = output.as_array() {
            assert_eq!(self.0.unwrap(ad, &wrapped).ok(), accepted.then_some(secret));
        }
        write_plaintext(accepted.then_some(&output), buffer)
    }

    /// The type of the ciphertext allows only one length.
    fn verify_slice(&self, _: &[u8], ad: &[u8], Output { body, tag }: &Output) -> bool {
        let wrapped = [&**body, tag].concat().try_into();
        wrapped.is_ok_and(|wrapped| self.0.unwrap_short(ad, &wrapped, &mut body.clone()).is_ok())
    }
}

#[derive(Debug)]
pub(super) struct ExpandingAead(pub(super) SimpiraAead);

impl ExpandingAead {
    fn decrypt(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Option<Vec<u8>> {
        let mut buffer = msg.to_vec();
        let result = self.0.decrypt_in_place(to_array(nonce), aad, &mut buffer);
        assert!(result.is_ok() || buffer == msg, "the ciphertext is not restored");
        let plaintext = result.ok().map(|()| buffer);
        assert_eq!(self.0.decrypt(to_array(nonce), Payload { msg, aad }).ok(), plaintext);
        plaintext
    }
}

impl Instance for ExpandingAead {
    fn forward(&self, nonce: &[u8], aad: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>> {
        let ciphertext = self.0.encrypt(to_array(nonce), Payload { msg: buffer.get_in(), aad });
        Some(split_ciphertext(&ciphertext.ok()?, buffer))
    }

    fn backward(&self, nonce: &[u8], ad: &[u8], buffer: InOutBuf<u8>, tag: &[u8]) -> Option<bool> {
        let plaintext = self.decrypt(nonce, ad, &[buffer.get_in(), tag].concat());
        write_plaintext(plaintext.as_deref(), buffer)
    }

    fn verify_slice(&self, nonce: &[u8], ad: &[u8], Output { body, tag }: &Output) -> bool {
        self.decrypt(nonce, ad, &[&**body, tag].concat()).is_some()
    }
}
