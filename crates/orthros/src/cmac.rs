//! CMAC, from the `cmac` crate. `OrthrosCmac` adds strict tag checks and `ZeroizeOnDrop`.

use crate::{Block, Orthros, tuning::TAG_CHECK_STACK_BYTES};
use cmac::block_api::CmacCore;
use crypto_lanes::{verify_tag, zeroize_stack};
use digest::{CtOutput, FixedOutputReset, Mac, MacError, Reset, Update};
use zeroize::ZeroizeOnDrop;

/// The shortest truncated tag, in bytes.
const MIN_TAG_LEN: usize = 8;

digest::buffer_fixed!(
    /// CMAC over [`Orthros`], with a 16-byte tag. Keep to 2^48 blocks for a key.
    ///
    /// For many messages, keep one value and use the `_reset` methods of [`Mac`]. They reset
    /// the state whether or not the tag is valid. The `verify_truncated_*` methods reject tags of fewer
    /// than 8 bytes.
    ///
    /// ```
    /// use orthros::{KeyInit, Mac, OrthrosCmac};
    ///
    /// let mut mac = OrthrosCmac::new(&[7; 16].into());
    /// mac.update(b"message");
    /// let tag = mac.finalize_reset().into_bytes();
    ///
    /// mac.update(b"message");
    /// assert!(mac.verify_reset(&tag).is_ok());
    /// ```
    #[derive(Clone)]
    pub struct OrthrosCmac(CmacCore<Orthros>);
    impl: InnerInit OutputSizeUser Update FixedOutput FixedOutputReset Reset;
);

impl OrthrosCmac {
    /// Resets the state, and compares `tag` with bytes `start..` of the computed tag.
    fn check_tag(&mut self, tag: &[u8], start: usize, min_len: usize) -> Result<(), MacError> {
        // Out of line, so that its frame can be zeroized.
        #[inline(never)]
        fn compare(mac: &mut OrthrosCmac, tag: &[u8], start: usize) -> bool {
            let computed = mac.finalize_fixed_reset();
            computed.get(start..start + tag.len()).is_some_and(|computed| verify_tag(computed, tag))
        }
        if compare(self, tag, start) && tag.len() >= min_len {
            return Ok(());
        }
        zeroize_stack::<TAG_CHECK_STACK_BYTES>();
        Err(MacError)
    }
}

// The implementation that `MacMarker` provides accepts a truncated tag of one byte, and keeps the
// input when `verify_slice_reset` gets a tag of the wrong length.
impl Mac for OrthrosCmac {
    fn update(&mut self, data: &[u8]) {
        Update::update(self, data);
    }

    #[inline]
    fn chain_update(self, data: impl AsRef<[u8]>) -> Self {
        self.chain(data)
    }

    #[inline]
    fn finalize(mut self) -> CtOutput<Self> {
        self.finalize_reset()
    }

    fn finalize_reset(&mut self) -> CtOutput<Self> {
        self.finalize_fixed_reset().into()
    }

    fn reset(&mut self) {
        Reset::reset(self);
    }

    #[inline]
    fn verify(mut self, tag: &Block) -> Result<(), MacError> {
        self.verify_slice_reset(tag)
    }

    fn verify_reset(&mut self, tag: &Block) -> Result<(), MacError> {
        self.verify_slice_reset(tag)
    }

    #[inline]
    fn verify_slice(mut self, tag: &[u8]) -> Result<(), MacError> {
        self.verify_slice_reset(tag)
    }

    fn verify_slice_reset(&mut self, tag: &[u8]) -> Result<(), MacError> {
        self.check_tag(tag, 0, 16)
    }

    #[inline]
    fn verify_truncated_left(mut self, tag: &[u8]) -> Result<(), MacError> {
        self.check_tag(tag, 0, MIN_TAG_LEN)
    }

    #[inline]
    fn verify_truncated_right(mut self, tag: &[u8]) -> Result<(), MacError> {
        self.check_tag(tag, 16_usize.saturating_sub(tag.len()), MIN_TAG_LEN)
    }
}

impl_name_traits!(OrthrosCmac, "OrthrosCmac");

impl ZeroizeOnDrop for OrthrosCmac {}
