//! Incremental processing of one message, for devices that cannot buffer it.

use super::{one_shot::Ascon, parameters::Parameters};
use crate::dispatch::Variant;
use crate::duplex::{Data, Direction, DuplexState};
use aead::{Error, Nonce, Result, Tag, array::typenum::Unsigned, inout::InOutBuf};
use core::fmt;
use crypto_batch::AeadKernel;
use crypto_lanes::verify_tag;
use zeroize::ZeroizeOnDrop;

/// What every stage of a message holds.
pub(crate) struct IncrementalState<'k, P: Parameters> {
    cipher: &'k Ascon<P>,
    duplex: DuplexState,
}

impl<P: Parameters> IncrementalState<'_, P> {
    #[inline]
    pub(crate) fn update(&mut self, direction: Direction, data: Data<'_>) {
        P::Variant::update(&mut self.duplex, direction, data);
    }

    #[inline]
    pub(crate) fn verify(&self, received_tag: &Tag<Ascon<P>>) -> Result<()> {
        if self.is_authentic(received_tag) {
            return Ok(());
        }
        Ascon::<P>::zeroize_stack();
        Err(Error)
    }

    /// Out of line, so that `zeroize_stack` reaches the computed tag, which authenticates a forgery.
    #[inline(never)]
    fn is_authentic(&self, received_tag: &Tag<Ascon<P>>) -> bool {
        let computed_tag = P::Variant::finish(&self.duplex, self.cipher.key());
        verify_tag(&computed_tag[..P::TagSize::USIZE], received_tag)
    }
}

impl<P: Parameters> Drop for IncrementalState<'_, P> {
    #[inline]
    fn drop(&mut self) {
        self.duplex.zeroize();
    }
}

/// Implements what every stage has. A derived `Debug` would show the state.
macro_rules! impl_stage_traits {
    ($name:ident) => {
        impl<P: Parameters> fmt::Debug for $name<'_, P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }

        impl<P: Parameters> ZeroizeOnDrop for $name<'_, P> {}
    };
}
#[cfg(feature = "hazmat")]
pub(crate) use impl_stage_traits;

impl<P: Parameters> Ascon<P> {
    /// Starts an incremental message, whose parts may have any sizes. The ciphertext and the tag
    /// are those of the one-shot call.
    ///
    /// ```
    /// use ascon_neon::{AeadInOut, AsconAead128, KeyInit};
    ///
    /// let cipher = AsconAead128::new(&[7; 16].into());
    /// let nonce = [1; 16].into(); // never twice under one key
    /// let mut message = *b"21.5 degrees, 48% humidity";
    ///
    /// let mut started = cipher.start(&nonce);
    /// started.update_ad(b"sensor ");
    /// started.update_ad(b"12");
    /// let mut encryptor = started.encryptor();
    /// for part in message.chunks_mut(10) {
    ///     encryptor.update(part);
    /// }
    /// let tag = encryptor.finish();
    ///
    /// cipher.decrypt_inout_detached(&nonce, b"sensor 12", (&mut message[..]).into(), &tag)?;
    /// assert_eq!(&message, b"21.5 degrees, 48% humidity");
    /// # Ok::<(), ascon_neon::Error>(())
    /// ```
    #[inline]
    pub fn start(&self, nonce: &Nonce<Self>) -> Started<'_, P> {
        let mut duplex = DuplexState::new([0; 5], 0);
        P::Variant::start(&mut duplex, self.key(), &nonce.0);
        Started { state: IncrementalState { cipher: self, duplex }, has_ad: false }
    }
}

/// A message that is taking its associated data. [`Ascon::start`] makes it.
///
/// No stage of a message can be cloned, as that would use its nonce twice:
///
/// ```compile_fail,E0599
/// use ascon_neon::{AsconAead128, KeyInit};
/// let cipher = AsconAead128::new(&[7; 16].into());
/// cipher.start(&[1; 16].into()).clone();
/// ```
#[must_use]
pub struct Started<'k, P: Parameters> {
    state: IncrementalState<'k, P>,
    has_ad: bool,
}
impl_stage_traits!(Started);

impl<'k, P: Parameters> Started<'k, P> {
    /// Takes the next part of associated data.
    #[inline]
    pub fn update_ad(&mut self, ad: &[u8]) {
        self.has_ad |= !ad.is_empty();
        self.state.update(Direction::Encrypt, Data::Input(ad));
    }

    /// Ends the associated data, to encrypt the message.
    #[inline]
    pub fn encryptor(self) -> Encryptor<'k, P> {
        Encryptor(self.end_ad())
    }

    /// Ends the associated data, to check a ciphertext without releasing any plaintext.
    #[inline]
    pub fn verifier(self) -> Verifier<'k, P> {
        Verifier(self.end_ad())
    }

    #[inline]
    pub(crate) fn end_ad(mut self) -> IncrementalState<'k, P> {
        P::Variant::end_ad(&mut self.state.duplex, self.has_ad);
        self.state
    }
}

/// Encrypts a message incrementally. [`Started::encryptor`] makes it.
///
/// ```compile_fail,E0599
/// use ascon_neon::{AsconAead128, KeyInit};
/// let cipher = AsconAead128::new(&[7; 16].into());
/// cipher.start(&[1; 16].into()).encryptor().clone(); // would use the nonce twice
/// ```
#[must_use = "the receiver needs the tag from `finish`"]
pub struct Encryptor<'k, P: Parameters>(IncrementalState<'k, P>);
impl_stage_traits!(Encryptor);

impl<P: Parameters> Encryptor<'_, P> {
    /// Encrypts the next part in place. Nothing is buffered.
    #[inline]
    pub fn update(&mut self, part: &mut [u8]) {
        self.update_inout(part.into());
    }

    /// Encrypts the next part from one buffer to another.
    #[inline]
    pub fn update_inout(&mut self, mut part: InOutBuf<'_, '_, u8>) {
        self.0.update(Direction::Encrypt, Data::InOut(part.reborrow()));
    }

    /// Ends the message, and returns its tag.
    #[inline]
    #[must_use]
    pub fn finish(self) -> Tag<Ascon<P>> {
        let tag = P::Variant::finish(&self.0.duplex, self.0.cipher.key());
        Tag::<Ascon<P>>::from_fn(|i| tag[i])
    }
}

/// Checks a ciphertext incrementally, and releases no plaintext. [`Started::verifier`] makes it.
#[must_use = "nothing is checked until `finish`"]
pub struct Verifier<'k, P: Parameters>(IncrementalState<'k, P>);
impl_stage_traits!(Verifier);

impl<P: Parameters> Verifier<'_, P> {
    /// Takes the next part of ciphertext.
    #[inline]
    pub fn update(&mut self, ciphertext: &[u8]) {
        self.0.update(Direction::Decrypt, Data::Input(ciphertext));
    }

    /// Ends the message, and checks its tag in constant time.
    ///
    /// # Errors
    /// If the tag, the nonce, the associated data or the ciphertext is not authentic.
    #[inline]
    pub fn finish(self, tag: &Tag<Ascon<P>>) -> Result<()> {
        self.0.verify(tag)
    }
}
