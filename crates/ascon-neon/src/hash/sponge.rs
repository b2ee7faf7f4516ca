//! The state that the hash and both XOFs share.

use crate::duplex::DuplexState;
use crate::format::{Format, HashFormat, load_at};
use core::{array, fmt};
use digest::array::{Array, ArraySize};
use digest::common::hazmat::DeserializeStateError;

#[derive(Clone)]
pub(super) struct Sponge(pub(super) DuplexState);

impl Sponge {
    /// The five words, little-endian, then the input's offset in the first, and then zeros.
    pub(super) fn serialize<N: ArraySize>(&self) -> Array<u8, N> {
        let mut serialized = Array::<u8, N>::default();
        for (bytes, word) in serialized.as_chunks_mut().0.iter_mut().zip(self.0.words()) {
            *bytes = word.to_le_bytes();
        }
        serialized[40] = self.0.offset as u8;
        serialized
    }

    /// Also takes pending input after the offset, which it XORs into the first word.
    pub(super) fn deserialize(bytes: &[u8]) -> Result<Self, DeserializeStateError> {
        let (offset, pending) = (usize::from(bytes[40]), &bytes[41..]);
        if offset >= HashFormat::RATE || pending.iter().skip(offset).any(|&byte| byte != 0) {
            return Err(DeserializeStateError);
        }
        let mut words = array::from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]));
        words[0] ^= load_at(pending, 0) as u64;
        Ok(Self(DuplexState::new(words, offset)))
    }
}

impl fmt::Debug for Sponge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Present without the feature too, so that enabling it cannot change what compiles.
impl Drop for Sponge {
    #[inline]
    fn drop(&mut self) {
        if cfg!(feature = "zeroize") {
            self.0.zeroize();
        }
    }
}

/// Implements what the three functions have in common, on a struct whose one field is a `Sponge`.
/// With `default`, its initial state, it also implements `Default` and `Reset`.
macro_rules! impl_sponge_traits {
    (
        $name:ident, $title:literal, $(default = $initial_state:expr,)?
        $(#[$format_doc:meta])* serialized_size = $serialized_size:ty
    ) => {
        $(impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self(Sponge($crate::duplex::DuplexState::new($initial_state, 0)))
            }
        }

        impl digest::Reset for $name {
            #[inline]
            fn reset(&mut self) {
                *self = Self::default();
            }
        })?

        $(#[$format_doc])*
        impl SerializableState for $name {
            type SerializedStateSize = $serialized_size;

            fn serialize(&self) -> SerializedState<Self> {
                self.0.serialize()
            }

            fn deserialize(bytes: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
                Sponge::deserialize(bytes).map(Self)
            }
        }

        impl digest::HashMarker for $name {}

        impl digest::OutputSizeUser for $name {
            type OutputSize = digest::consts::U32;
        }

        impl digest::CollisionResistance for $name {
            type CollisionResistance = digest::consts::U16;
        }

        impl digest::Update for $name {
            #[inline]
            fn update(&mut self, data: &[u8]) {
                $crate::dispatch::absorb_bytes(&mut self.0.0, data);
            }
        }

        impl digest::common::AlgorithmName for $name {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str($title)
            }
        }

        #[cfg(feature = "zeroize")]
        impl zeroize::ZeroizeOnDrop for $name {}
    };
}
pub(super) use impl_sponge_traits;
