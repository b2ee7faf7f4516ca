//! GCM. The `aes-gcm` crate would pass anything shorter than a batch one block at a time.

use crate::{Block, Orthros, ghash::HashKey, keystream::Keystream, tuning::TAG_CHECK_STACK_BYTES};
use aead::common::{InnerInit, InnerUser};
use aead::consts::{U12, U16};
use aead::{AeadCore, AeadInOut, Buffer, Error, Nonce, TagPosition, inout::InOutBuf};
use cipher::BlockCipherEncrypt;
use core::ptr;
use crypto_batch::encrypt_in_buffer;
use crypto_lanes::{verify_tag, zeroize_slice, zeroize_stack};
use zeroize::ZeroizeOnDrop;

/// GCM over [`Orthros`], with a 12-byte nonce and a 16-byte tag.
///
/// **A nonce must never repeat under a key.** With random nonces, stop at 2^32 messages.
///
/// Decryption checks the tag first. If it is wrong, a buffer decrypted in place keeps its ciphertext,
/// and a separate output is filled with zeros. Input past [`Self::MAX_MESSAGE`] or
/// [`Self::MAX_ASSOCIATED_DATA`] is an error, and nothing is written.
#[derive(Clone)]
pub struct OrthrosGcm {
    prf: Orthros,
    hash_key: HashKey,
}

impl OrthrosGcm {
    /// The most bytes in a message. Within this, the 32-bit counter never wraps.
    pub const MAX_MESSAGE: u64 = (1 << 36) - 32;

    /// The most bytes of associated data.
    pub const MAX_ASSOCIATED_DATA: u64 = (1 << 61) - 1;

    /// Dropping `keystream` zeroizes the frames of GHASH.
    #[inline]
    fn compute_tag(&self, keystream: &Keystream<'_, 1>, parts: [&[u8]; 3]) -> Block {
        let mut tag = self.hash_key.hash(parts);
        tag.iter_mut().zip(&keystream.prefix()[0]).for_each(|(byte, mask)| *byte ^= mask);
        tag
    }

    /// Decrypts `buffer` if `tag` is valid. Out of line, so that its frame can be zeroized.
    #[inline(never)]
    fn verify_and_decrypt(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        lengths: &Block,
        tag: &Block,
    ) -> bool {
        let mut keystream = Keystream::<1>::new(&self.prf, make_first_counter(nonce));
        keystream.start(buffer.len());
        let computed_tag = self.compute_tag(&keystream, [ad, buffer.get_in(), lengths]);
        let is_valid = verify_tag(&computed_tag, tag);
        if is_valid {
            keystream.apply(buffer);
        }
        is_valid
    }
}

/// The last block to hash: both lengths in bits.
fn make_length_block(ad_len: u64, len: u64) -> Result<Block, Error> {
    if ad_len > OrthrosGcm::MAX_ASSOCIATED_DATA || len > OrthrosGcm::MAX_MESSAGE {
        return Err(Error);
    }
    Ok((u128::from(8 * ad_len) << 64 | u128::from(8 * len)).to_be_bytes().into())
}

/// The counter of the block that masks the tag. Those of the message follow it.
fn make_first_counter(nonce: &Nonce<OrthrosGcm>) -> u128 {
    let mut block = [0; 16];
    block[..12].copy_from_slice(nonce);
    u128::from_be_bytes(block) + 1
}

impl InnerUser for OrthrosGcm {
    type Inner = Orthros;
}

impl InnerInit for OrthrosGcm {
    #[inline]
    fn inner_init(prf: Orthros) -> Self {
        let mut key = Block::default();
        prf.encrypt_block(&mut key);
        let hash_key = HashKey::new(&key);
        zeroize_slice(&mut key);
        Self { prf, hash_key }
    }
}

impl AeadCore for OrthrosGcm {
    type NonceSize = U12;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl AeadInOut for OrthrosGcm {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Block, Error> {
        let lengths = make_length_block(ad.len() as u64, buffer.len() as u64)?;
        let mut keystream = Keystream::<1>::new(&self.prf, make_first_counter(nonce));
        keystream.start(buffer.len());
        keystream.apply(buffer.reborrow());
        Ok(self.compute_tag(&keystream, [ad, buffer.into_out(), &lengths]))
    }

    #[inline]
    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<(), Error> {
        encrypt_in_buffer(self, nonce, ad, buffer)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Block,
    ) -> Result<(), Error> {
        let lengths = make_length_block(ad.len() as u64, buffer.len() as u64)?;
        if self.verify_and_decrypt(nonce, ad, buffer.reborrow(), &lengths, tag) {
            return Ok(());
        }
        zeroize_stack::<TAG_CHECK_STACK_BYTES>();
        if !ptr::eq(buffer.get_in().as_ptr(), buffer.get_out().as_ptr()) {
            buffer.into_out().fill(0);
        }
        Err(Error)
    }
}

impl_name_traits!(OrthrosGcm, "OrthrosGcm");

impl ZeroizeOnDrop for OrthrosGcm {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_accepted_up_to_each_limit() {
        let longest = make_length_block((1 << 61) - 1, (1 << 36) - 32).unwrap();
        assert_eq!(longest, 0xffff_ffff_ffff_fff8_0000_007f_ffff_ff00_u128.to_be_bytes());
        for (ad_len, len) in [(1 << 61, 0), (0, (1 << 36) - 31), (u64::MAX, u64::MAX)] {
            assert_eq!(make_length_block(ad_len, len), Err(Error));
        }
    }

    #[test]
    fn the_longest_message_ends_on_the_last_counter_of_its_nonce() {
        let blocks = u128::from(OrthrosGcm::MAX_MESSAGE.div_ceil(16));
        assert_eq!(make_first_counter(&[0xff; 12].into()) + blocks, u128::MAX);
    }
}
