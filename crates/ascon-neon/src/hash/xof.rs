//! Ascon-XOF128, and the reader of both XOFs.

use super::sponge::{Sponge, impl_sponge_traits};
use crate::dispatch::squeeze_bytes;
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::{ExtendableOutput, ExtendableOutputReset, XofReader, consts::U41};

/// The initial value `0x0000_0800_00cc_0003` after its permutation.
const INITIAL_STATE: [u64; 5] = [
    0xda82_ce76_8d94_47eb,
    0xcc7c_e6c7_5f1e_f969,
    0xe750_8fd7_8008_5631,
    0x0ee0_ea53_416b_58cc,
    0xe054_7524_db6f_0bde,
];

/// Ascon-XOF128 of NIST SP 800-232, with output of any length. A short output is the start of a
/// longer one.
///
/// ```
/// use ascon_neon::{AsconXof128, ExtendableOutput, Update, XofReader};
///
/// let mut reader = AsconXof128::default().chain(b"seed").finalize_xof();
/// let (mut first, mut second) = ([0; 20], [0; 100]);
/// reader.read(&mut first);
/// reader.read(&mut second);
/// ```
#[derive(Clone, Debug)]
pub struct AsconXof128(Sponge);
impl_sponge_traits! {
    AsconXof128, "Ascon-XOF128", default = INITIAL_STATE,
    /// The format of `ascon-xof128`: five little-endian words, and the position in the first.
    serialized_size = U41
}

impl ExtendableOutput for AsconXof128 {
    type Reader = AsconXof128Reader;

    #[inline]
    fn finalize_xof(self) -> AsconXof128Reader {
        AsconXof128Reader::new(&self.0)
    }
}

impl ExtendableOutputReset for AsconXof128 {
    #[inline]
    fn finalize_xof_reset(&mut self) -> AsconXof128Reader {
        core::mem::take(self).finalize_xof()
    }
}

/// The output of [`AsconXof128`] or [`AsconCxof128`](crate::AsconCxof128).
#[derive(Clone, Debug)]
pub struct AsconXof128Reader(Sponge);

impl AsconXof128Reader {
    /// Copies the sponge, so that its owner still zeroizes the original.
    #[inline]
    pub(super) fn new(absorbed: &Sponge) -> Self {
        let mut sponge = absorbed.clone();
        sponge.0.pad_hash_block();
        Self(sponge)
    }
}

impl XofReader for AsconXof128Reader {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) {
        squeeze_bytes(&mut self.0.0, buffer);
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::ZeroizeOnDrop for AsconXof128Reader {}
