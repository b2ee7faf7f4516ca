//! Record protection (RFC 8446, section 5.2) with any `AeadInOut`.

use aead::{AeadInOut, KeyInit, Tag};
use rustls::crypto::cipher::{
    AeadKey, InboundOpaqueMessage, InboundPlainMessage, Iv, MessageDecrypter, MessageEncrypter,
    NONCE_LEN, Nonce, OutboundOpaqueMessage, OutboundPlainMessage, PrefixedPayload,
    Tls13AeadAlgorithm, UnsupportedOperationError, make_tls13_aad,
};
use rustls::{ConnectionTrafficSecrets, ContentType, Error, ProtocolVersion};
use std::marker::PhantomData;

pub(crate) struct AeadAdapter<A>(pub(crate) PhantomData<fn() -> A>);

impl<A: AeadInOut + KeyInit + Send + Sync + 'static> Tls13AeadAlgorithm for AeadAdapter<A> {
    fn encrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageEncrypter> {
        Box::new(TrafficKey::<A>::new(&key, iv))
    }

    fn decrypter(&self, key: AeadKey, iv: Iv) -> Box<dyn MessageDecrypter> {
        Box::new(TrafficKey::<A>::new(&key, iv))
    }

    fn key_len(&self) -> usize {
        A::key_size()
    }

    /// This serves kernel TLS, which knows only the standard suites.
    fn extract_keys(
        &self,
        _: AeadKey,
        _: Iv,
    ) -> Result<ConnectionTrafficSecrets, UnsupportedOperationError> {
        Err(UnsupportedOperationError)
    }
}

/// One direction of a connection.
struct TrafficKey<A> {
    cipher: A,
    iv: Iv,
}

impl<A: AeadInOut + KeyInit> TrafficKey<A> {
    const TAG_LEN: usize = size_of::<Tag<A>>();

    fn new(key: &AeadKey, iv: Iv) -> Self {
        let cipher = A::new_from_slice(key.as_ref()).expect("rustls derives `key_len` bytes");
        Self { cipher, iv }
    }

    /// `rustls` derives only 12 bytes. They differ for every record, so zeros can fill the rest.
    fn nonce(&self, sequence: u64) -> aead::Nonce<A> {
        const { assert!(size_of::<aead::Nonce<A>>() >= NONCE_LEN) };
        let mut padded = aead::Nonce::<A>::default();
        padded[..NONCE_LEN].copy_from_slice(&Nonce::new(&self.iv, sequence).0);
        padded
    }
}

impl<A: AeadInOut + KeyInit + Send + Sync> MessageEncrypter for TrafficKey<A> {
    fn encrypt(
        &mut self,
        message: OutboundPlainMessage<'_>,
        sequence: u64,
    ) -> Result<OutboundOpaqueMessage, Error> {
        // The one copy: the content and its type must lie together to be encrypted.
        let len = self.encrypted_payload_len(message.payload.len());
        let mut record = PrefixedPayload::with_capacity(len);
        record.extend_from_chunks(&message.payload);
        record.extend_from_slice(&message.typ.to_array());

        let (nonce, header) = (self.nonce(sequence), make_tls13_aad(len));
        let tag = self.cipher.encrypt_inout_detached(&nonce, &header, record.as_mut().into());
        record.extend_from_slice(&tag.map_err(|_| Error::EncryptError)?);

        // On the wire, every protected record claims this type and version.
        let (outer_type, outer_version) = (ContentType::ApplicationData, ProtocolVersion::TLSv1_2);
        Ok(OutboundOpaqueMessage::new(outer_type, outer_version, record))
    }

    fn encrypted_payload_len(&self, content_len: usize) -> usize {
        content_len + 1 + Self::TAG_LEN
    }
}

impl<A: AeadInOut + KeyInit + Send + Sync> MessageDecrypter for TrafficKey<A> {
    fn decrypt<'a>(
        &mut self,
        mut message: InboundOpaqueMessage<'a>,
        sequence: u64,
    ) -> Result<InboundPlainMessage<'a>, Error> {
        let record = &mut message.payload;
        let (nonce, header) = (self.nonce(sequence), make_tls13_aad(record.len()));
        let body_len = record.len().checked_sub(Self::TAG_LEN).ok_or(Error::DecryptError)?;
        let (body, tag) = record.split_at_mut(body_len);
        let tag = <&Tag<A>>::try_from(&*tag).expect("the split leaves one tag");
        self.cipher
            .decrypt_inout_detached(&nonce, &header, body.into(), tag)
            .map_err(|_| Error::DecryptError)?;
        record.truncate(body_len);
        message.into_tls13_unpadded_message()
    }
}
