//! Ascon-CXOF128.

use super::sponge::{Sponge, impl_sponge_traits};
use super::xof::AsconXof128Reader;
use crate::{dispatch::absorb_bytes, duplex::DuplexState};
use core::fmt;
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::{ExtendableOutput, TryCustomizedInit, consts::U41};

/// The initial value `0x0000_0800_00cc_0004` after its permutation.
const INITIAL_STATE: [u64; 5] = [
    0x6755_27c2_a0e8_de03,
    0x43d1_2d7d_c037_7bbc,
    0xe990_1dec_426e_81b5,
    0x2ab1_4907_7207_80b6,
    0x8f3f_1d02_d432_bc46,
];

const MAX_CUSTOMIZATION_LEN: usize = 256;

/// Ascon-CXOF128 of NIST SP 800-232: an XOF with a customization string of up to 256 bytes, which
/// keeps its uses apart. Even with an empty string it is not [`AsconXof128`](crate::AsconXof128).
///
/// ```
/// use ascon_neon::{AsconCxof128, ExtendableOutput, TryCustomizedInit, Update};
///
/// let customized = AsconCxof128::try_new_customized(b"file names")?;
/// let mut output = [0; 40];
/// customized.clone().chain(b"notes.txt").finalize_xof_into(&mut output);
///
/// assert!(AsconCxof128::try_new_customized(&[0; 257]).is_err());
/// # Ok::<(), ascon_neon::InvalidCustomizationError>(())
/// ```
///
/// To start again with the same string, keep a clone, as above. There is no `Reset`, because a
/// serialized state does not hold the string, and a reset would lose it:
///
/// ```compile_fail,E0277
/// fn restart(xof: &mut ascon_neon::AsconCxof128) {
///     ascon_neon::digest::Reset::reset(xof);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct AsconCxof128(Sponge);
impl_sponge_traits! {
    AsconCxof128, "Ascon-CXOF128",
    /// The same format as that of [`AsconXof128`](crate::AsconXof128).
    serialized_size = U41
}

impl TryCustomizedInit for AsconCxof128 {
    type Error = InvalidCustomizationError;

    fn try_new_customized(customization: &[u8]) -> Result<Self, InvalidCustomizationError> {
        if customization.len() > MAX_CUSTOMIZATION_LEN {
            return Err(InvalidCustomizationError);
        }
        let mut sponge = Sponge(DuplexState::new(INITIAL_STATE, 0));
        absorb_bytes(&mut sponge.0, &(8 * customization.len() as u64).to_le_bytes());
        absorb_bytes(&mut sponge.0, customization);
        sponge.0.pad_hash_block();
        // This permutes the padded block.
        absorb_bytes(&mut sponge.0, &[]);
        Ok(Self(sponge))
    }
}

impl ExtendableOutput for AsconCxof128 {
    type Reader = AsconXof128Reader;

    #[inline]
    fn finalize_xof(self) -> AsconXof128Reader {
        AsconXof128Reader::new(&self.0)
    }
}

/// The customization string of an [`AsconCxof128`] had more than 256 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InvalidCustomizationError;

impl fmt::Display for InvalidCustomizationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an Ascon-CXOF128 customization string has at most {MAX_CUSTOMIZATION_LEN} bytes")
    }
}

impl core::error::Error for InvalidCustomizationError {}
