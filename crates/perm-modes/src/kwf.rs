//! Khovratovich's key wrapping.
//!
//! ```text
//! wrap(key, ad, secret) = P(key || MD(ad) || secret) ^ (key || zeros)
//! ```

use crate::md::kernel::digest_message;
use crate::permutation::Permutation;
use crate::permutation::rounds::{AesPermutation, Rounds};
use crate::permutation::states::{load_states, store_states};
use crate::stack::zeroize_kernel_stack;
use crate::tuning::KWF_STACK_BYTES;
use aead::{Key, KeyInit, KeySizeUser, Result, consts::U16};
use core::{fmt, marker::PhantomData};
use crypto_lanes::{Block, Simd, Vector, verify_tag, zeroize_slice};
use zeroize::ZeroizeOnDrop;

/// Deterministic wrapping of a 16-byte secret into 64 bytes, with no nonce.
///
/// Equal secrets with equal associated data give equal ciphertexts.
#[derive(Clone)]
pub struct Kwf<P> {
    key: [u8; 16],
    permutation: PhantomData<P>,
}

impl<P: KwfKernel> Kwf<P> {
    /// Wraps `secret`, and binds `ad` to it.
    #[inline]
    #[must_use]
    pub fn wrap(&self, ad: &[u8], secret: &[u8; 16]) -> [u8; 64] {
        P::wrap(&self.key, ad, secret)
    }

    /// Returns the secret.
    ///
    /// # Errors
    /// If the key, the associated data or any byte of `wrapped` differs.
    #[inline]
    pub fn unwrap(&self, ad: &[u8], wrapped: &[u8; 64]) -> Result<[u8; 16]> {
        self.unwrap_padded(ad, wrapped, &[])
    }

    /// Also requires that the secret ends in `pad`.
    #[inline]
    pub(crate) fn unwrap_padded(&self, ad: &[u8], input: &[u8; 64], pad: &[u8]) -> Result<Block> {
        // The kernel writes into the result itself, which leaves no second copy of the secret.
        let mut result = Ok([0; 16]);
        if let Ok(secret) = &mut result
            && !P::unwrap(&self.key, ad, input, pad, secret)
        {
            result = Err(aead::Error);
        }
        zeroize_kernel_stack::<KWF_STACK_BYTES>(0);
        result
    }
}

/// A permutation for which `compile_kernels!` has compiled the functions below.
pub trait KwfKernel: Permutation {
    /// Dispatches to `wrap_secret`.
    fn wrap(key: &Block, ad: &[u8], secret: &Block) -> [u8; 64];
    /// Dispatches to `unwrap_secret`.
    fn unwrap(key: &Block, ad: &[u8], wrapped: &[u8; 64], padding: &[u8], out: &mut Block) -> bool;
}

/// Returns the wrapped `secret`.
#[inline(always)]
pub fn wrap_secret<P: AesPermutation<4>, S: Simd>(
    simd: S,
    key: &Block,
    ad: &[u8],
    secret: &Block,
) -> [u8; 64] {
    let [h0, h1] = digest_message::<P, S>(simd, ad);
    let (key, secret) = (S::V128::load(simd, key), S::V128::load(simd, secret));
    let [a, b, c, d] = Rounds::<P, 4, false>::permute_state(simd, [key, h0, h1, secret]);
    let mut wrapped = [0; 64];
    store_states(simd, [a ^ key, b, c, d], &mut wrapped);
    wrapped
}

/// Returns whether `wrapped` is authentic and its secret ends in `padding`, and only then writes
/// `secret`. One comparison covers the key, the digest and the padding, so a failure has no cause to leak.
#[inline(always)]
pub fn unwrap_secret<P: AesPermutation<4>, S: Simd>(
    simd: S,
    key: &Block,
    ad: &[u8],
    wrapped: &[u8; 64],
    padding: &[u8],
    secret: &mut Block,
) -> bool {
    let (key, [a, b, c, d]) = (S::V128::load(simd, key), load_states::<S::V128, 4>(simd, wrapped));
    let [found_key, found_h0, found_h1, found_secret] =
        Rounds::<P, 4, true>::permute_state(simd, [a ^ key, b, c, d]);
    let [h0, h1] = digest_message::<P, S>(simd, ad);
    let mut difference = (found_key ^ key) | (found_h0 ^ h0) | (found_h1 ^ h1);
    if !padding.is_empty() {
        let mut expected = [0; 16];
        found_secret.store(&mut expected);
        expected[16 - padding.len()..].copy_from_slice(padding);
        difference = difference | (found_secret ^ S::V128::load(simd, &expected));
    }
    let mut difference_bytes = [0; 16];
    difference.store(&mut difference_bytes);
    let is_valid = verify_tag(&difference_bytes, &[0; 16]);
    if is_valid {
        found_secret.store(secret);
    }
    is_valid
}

impl<P> KeySizeUser for Kwf<P> {
    type KeySize = U16;
}

impl<P> KeyInit for Kwf<P> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self { key: key.0, permutation: PhantomData }
    }
}

impl<P: KwfKernel> fmt::Debug for Kwf<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Kwf {{ .. }}", P::NAME)
    }
}

impl<P> Drop for Kwf<P> {
    fn drop(&mut self) {
        zeroize_slice(&mut self.key);
    }
}

impl<P> ZeroizeOnDrop for Kwf<P> {}
