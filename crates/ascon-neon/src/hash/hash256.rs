//! Ascon-Hash256.

use super::sponge::{Sponge, impl_sponge_traits};
use crate::dispatch::{digest_batch, get_min_digest_batch_len, squeeze_bytes};
use crypto_batch::{DigestMany, digest_in_chunks};
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::{FixedOutput, FixedOutputReset, Output, consts::U48};

/// The initial value `0x0000_0801_00cc_0002` after its permutation.
const INITIAL_STATE: [u64; 5] = [
    0x9b1e_5494_e934_d681,
    0x4bc3_a01e_3337_51d2,
    0xae65_396c_6b34_b81a,
    0x3c7f_d4a4_d56a_4db3,
    0x1a5c_4649_06c5_976d,
];

/// Ascon-Hash256 of NIST SP 800-232, with a 32-byte digest.
///
/// ```
/// use ascon_neon::{AsconHash256, Digest, DigestMany};
///
/// let messages = ["one", "two", "three"];
/// AsconHash256::digest_many(messages, |i, digest| {
///     assert_eq!(digest, AsconHash256::digest(messages[i]));
/// });
/// ```
///
/// It has no `BlockSizeUser`. HMAC would truncate its key to the 8-byte block, so it does not compile:
///
/// ```compile_fail,E0277
/// fn key(_: hmac::SimpleHmac<ascon_neon::AsconHash256>) {}
/// ```
/// ```compile_fail,E0277
/// fn key(_: hmac::Hmac<ascon_neon::AsconHash256>) {}
/// ```
#[derive(Clone, Debug)]
pub struct AsconHash256(Sponge);
impl_sponge_traits! {
    AsconHash256, "Ascon-Hash256", default = INITIAL_STATE,
    /// The format of `ascon-hash256`: five little-endian words, a count of pending bytes, and space for
    /// seven of them. This crate XORs pending bytes into the first word at once, so it writes zeros there.
    serialized_size = U48
}

impl FixedOutput for AsconHash256 {
    #[inline]
    fn finalize_into(mut self, digest: &mut Output<Self>) {
        self.0.0.pad_hash_block();
        squeeze_bytes(&mut self.0.0, digest);
    }
}

impl FixedOutputReset for AsconHash256 {
    #[inline]
    fn finalize_into_reset(&mut self, digest: &mut Output<Self>) {
        core::mem::take(self).finalize_into(digest);
    }
}

impl DigestMany for AsconHash256 {
    #[inline]
    fn finalize_many(
        &self,
        messages: impl IntoIterator<Item: AsRef<[u8]>>,
        on_result: impl FnMut(usize, Output<Self>),
    ) {
        let kernel =
            |messages: &[&[u8]], digests: &mut _| digest_batch(&self.0.0, messages, digests);
        digest_in_chunks(self, get_min_digest_batch_len(), messages.into_iter(), kernel, on_result);
    }
}
