//! Incremental decryption.

use crate::cipher::incremental::{IncrementalState, Started, impl_stage_traits};
use crate::cipher::{one_shot::Ascon, parameters::Parameters};
use crate::duplex::{Data, Direction};
use aead::{Result, Tag, inout::InOutBuf};
use core::fmt;
use zeroize::ZeroizeOnDrop;

/// Adds [`decryptor`](Self::decryptor) to [`Started`].
pub trait DecryptInPieces<'k, P: Parameters> {
    /// Ends the associated data, to decrypt the message, releasing plaintext before the tag is checked.
    fn decryptor(self) -> Decryptor<'k, P>;
}

impl<'k, P: Parameters> DecryptInPieces<'k, P> for Started<'k, P> {
    #[inline]
    fn decryptor(self) -> Decryptor<'k, P> {
        Decryptor(self.end_ad())
    }
}

/// Decrypts a message incrementally. **Its output is not authentic until [`finish`](Self::finish)
/// succeeds**, and an attacker who sees the output for forged input can decrypt real messages.
///
/// Check the ciphertext with a [`Verifier`](crate::Verifier) first. Then decrypt it to memory that
/// nothing acts on, and check again, as it may have changed between the two passes. If that
/// fails, erase the output. The `boot_loader` example does all this.
///
/// Without [`DecryptInPieces`] in scope there is no way to get one:
///
/// ```compile_fail,E0599
/// use ascon_neon::{AsconAead128, KeyInit};
/// let cipher = AsconAead128::new(&[7; 16].into());
/// cipher.start(&[1; 16].into()).decryptor();
/// ```
#[must_use = "nothing is checked until `finish`"]
pub struct Decryptor<'k, P: Parameters>(IncrementalState<'k, P>);
impl_stage_traits!(Decryptor);

impl<P: Parameters> Decryptor<'_, P> {
    /// Decrypts the next part in place.
    #[inline]
    pub fn update(&mut self, part: &mut [u8]) {
        self.update_inout(part.into());
    }

    /// Decrypts the next part from one buffer to another.
    #[inline]
    pub fn update_inout(&mut self, mut part: InOutBuf<'_, '_, u8>) {
        self.0.update(Direction::Decrypt, Data::InOut(part.reborrow()));
    }

    /// Ends the message, and checks its tag in constant time.
    ///
    /// # Errors
    /// If the message is not authentic. Earlier parts are out of this call's reach, so the caller
    /// must erase them. To keep the ciphertext, decrypt with [`update_inout`](Self::update_inout).
    #[inline]
    pub fn finish(self, tag: &Tag<Ascon<P>>) -> Result<()> {
        self.0.verify(tag)
    }
}
