//! The kinds of algorithm, and the trait bounds of each.

use crate::Info;
use aead::consts::{U4, U5};
use aead::{AeadInOut, KeyInit, array::ArraySize};
use areion::{AeadMany, DigestMany, Permutation, hazmat::WrapShort};
use ascon_neon::{Ascon, parameters::Parameters};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyIvInit, StreamCipher};
use core::{borrow::Borrow, fmt::Debug, ops::Sub};
use digest::{
    ExtendableOutput, ExtendableOutputReset, FixedOutputReset, HashMarker, Mac, TryCustomizedInit,
};
use digest::{block_api::EagerHash, common::hazmat::SerializableState};
use lemac::Variant;

/// Receives each algorithm's type through the method for its kind.
///
/// A kind that extends another forwards to it by default, and the others default to a no-op. So a
/// visitor that implements only `aead` receives every `AeadInOut`.
#[allow(unused_variables)]
pub trait Visitor {
    /// Selects one algorithm by name at compile time, so that no other is linked.
    const NAME_FILTER: Option<&str> = None;

    /// A permutation of `N` bytes. Its batch call is `permute_many`.
    fn permutation<P: Permutation<State = [u8; N]> + Common, const N: usize>(&mut self, _: Info) {}

    /// `simpira::permute`, at any width. Its batch call is `simpira::permute_many`.
    fn simpira_any_width(&mut self, info: Info) {}

    /// A hash of exactly `N` bytes. Its batch call is `hash_many`.
    fn fixed_hash<H: FixedHash<N>, const N: usize>(&mut self, info: Info) {}

    /// A general hash. Its batch call is `digest_many`.
    fn hash<D: Hash>(&mut self, info: Info) {}

    /// A Merkle–Damgård hash, which also has the block-level interface that HMAC needs.
    fn md_hash<D: Hash + EagerHash>(&mut self, info: Info) {
        self.hash::<D>(info);
    }

    /// An extendable-output function.
    fn xof<X: ExtendableOutputReset + Default + HashState>(&mut self, info: Info) {}

    /// An extendable-output function with a customization string.
    fn customized_xof<X: CustomizedXof>(&mut self, info: Info) {}

    /// An AEAD with a detached tag.
    fn aead<A: Aead>(&mut self, info: Info) {}

    /// An AEAD with the batch calls `encrypt_many` and `decrypt_many`.
    fn batch_aead<A: Aead + AeadMany>(&mut self, info: Info) {
        self.aead::<A>(info);
    }

    /// An Ascon AEAD, which also has an incremental interface. `A` is `Ascon<P>`.
    fn ascon_aead<A: Aead + AeadMany + Borrow<Ascon<P>>, P: Parameters>(&mut self, info: Info) {
        self.batch_aead::<A>(info);
    }

    /// `SimpiraAead`, which has no detached tag.
    fn simpira_aead(&mut self, info: Info) {}

    /// `SimpiraWide`. Its batch call is `encrypt_sectors`.
    fn simpira_wide(&mut self, info: Info) {}

    /// A key-wrapping cipher.
    fn key_wrap<W: KeyWrap>(&mut self, info: Info) {}

    /// A keyed block function with no inverse. Its batch call is `encrypt_blocks`.
    fn prf<C: BlockCipherEncrypt + Keyed>(&mut self, info: Info) {}

    /// A block cipher.
    fn block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + Keyed>(&mut self, info: Info) {
        self.prf::<C>(info);
    }

    /// A stream cipher.
    fn stream_cipher<S: KeyIvInit + StreamCipher + Sendable>(&mut self, info: Info) {}

    /// A MAC without a nonce.
    fn mac<M: Mac + FixedOutputReset + Keyed>(&mut self, info: Info) {}

    /// `lemac::MacKey<V>`. Its batch calls are `mac_many` and `verify_many`.
    fn nonce_mac<V: Variant>(&mut self, info: Info) {}

    /// `lemac::hazmat::Uhf<V>`.
    fn universal_hash<V: Variant>(&mut self, info: Info)
    where
        lemac::hazmat::Uhf<V>: Keyed,
    {
    }
}

/// Defines each trait as a name for a list of bounds.
macro_rules! define_aliases {
    ($($(#[$attribute:meta])* $name:ident = [$($bounds:tt)+];)*) => {$(
        $(#[$attribute])*
        pub trait $name: $($bounds)+ {}
        impl<T: $($bounds)+> $name for T {}
    )*};
}

define_aliases! {
    /// The bounds that every listed type must satisfy, auto traits included.
    Sendable = [Debug + Send + Sync + 'static];
    /// Those, and `Clone`, which only the stream cipher lacks.
    Common = [Clone + Sendable];
    /// A type that holds a key.
    Keyed = [KeyInit + Common];
    /// An AEAD whose nonce is long enough for the counters of `aead-stream`.
    Aead = [AeadInOut<NonceSize: Sub<U4, Output: ArraySize> + Sub<U5, Output: ArraySize>> + Keyed];
    /// The state of a hash or XOF.
    HashState = [SerializableState + Common];
    /// A general hash.
    Hash = [DigestMany + FixedOutputReset + HashMarker + Default + HashState];
    /// An XOF with a customization string.
    CustomizedXof = [ExtendableOutput + TryCustomizedInit<Error: Debug> + HashState];
}

/// The inherent methods of a Davies–Meyer hash, as a trait.
#[allow(missing_docs)]
pub trait FixedHash<const N: usize>: Common {
    fn hash(input: &[u8; N]) -> [u8; 32];
    fn hash_many(inputs: &[[u8; N]], outputs: &mut [[u8; 32]]);
}

/// The inherent methods of a key-wrapping cipher, as a trait.
#[allow(missing_docs, clippy::missing_errors_doc)]
pub trait KeyWrap: WrapShort + Keyed {
    fn wrap(&self, ad: &[u8], secret: &[u8; 16]) -> [u8; 64];
    fn unwrap(&self, ad: &[u8], wrapped: &[u8; 64]) -> aead::Result<[u8; 16]>;
}

/// Implements [`FixedHash`] or [`KeyWrap`] for a listed type, if its kind needs one.
macro_rules! impl_kind {
    (fixed_hash $type:ty, $len:tt) => {
        impl FixedHash<$len> for $type {
            #[inline]
            fn hash(input: &[u8; $len]) -> [u8; 32] {
                Self::hash(input)
            }
            #[inline]
            fn hash_many(inputs: &[[u8; $len]], outputs: &mut [[u8; 32]]) {
                Self::hash_many(inputs, outputs);
            }
        }
    };
    (key_wrap $type:ty) => {
        impl KeyWrap for $type {
            #[inline]
            fn wrap(&self, ad: &[u8], secret: &[u8; 16]) -> [u8; 64] {
                self.wrap(ad, secret)
            }
            #[inline]
            fn unwrap(&self, ad: &[u8], wrapped: &[u8; 64]) -> aead::Result<[u8; 16]> {
                self.unwrap(ad, wrapped)
            }
        }
    };
    ($($other_kind:tt)+) => {};
}
pub(crate) use impl_kind;
