//! The bare universal hashes, and LeMac-0. Both are easy to misuse.
//!
//! # The universal hashes
//!
//! Each MAC encrypts the 16-byte output of a keyed hash. That hash is **not a MAC**, and not a
//! general hash: nothing is claimed once an attacker sees an output or knows the key. It is for use
//! inside a mode that encrypts or masks it. Offering it alone is our choice, not the designers'.
//!
//! A hash uses the same subkeys as its MAC, so never use one key for both.
//!
//! # LeMac-0
//!
//! The algorithm printed in the 2024 paper reads its message memory one round too early. That lowers
//! the guaranteed number of active S-boxes from 26 to 25. The designers corrected it and named the
//! old form LeMac-0. Use it only to check old tags.

use crate::incremental::{IncrementalState, MacStream};
use crate::key::{MacKey, check_tag};
use crate::{dispatch::Variant, kernel::finalize::Request, spec};
use core::fmt;
use digest::common::{BlockSizeUser, KeySizeUser, ParBlocksSizeUser};
use digest::{Key, KeyInit, Reset, array::Array, consts::U16, consts::U64};
use universal_hash::{Block, ParBlocks, UhfBackend, UhfClosure};
use zeroize::ZeroizeOnDrop;

pub use universal_hash::{self, UniversalHash};

/// The universal hash inside LeMac.
pub type LeMacUhf = Uhf<spec::LeMac>;
/// The universal hash inside PetitMac.
pub type PetitMacUhf = Uhf<spec::PetitMac>;

/// An expanded LeMac-0 key, for any number of messages.
pub type LeMac0Key = MacKey<LeMac0Variant>;
/// Incremental LeMac-0 of one message. It owns its key.
pub type LeMac0 = MacStream<LeMac0Variant, LeMac0Key>;
/// [`LeMac0`] with a borrowed key, from [`MacKey::start`].
pub type LeMac0Ref<'k> = MacStream<LeMac0Variant, &'k LeMac0Key>;
/// The universal hash inside LeMac-0.
pub type LeMac0Uhf = Uhf<LeMac0Variant>;

/// LeMac as it was printed in 2024.
pub type LeMac0Variant = spec::LeMac<false>;

/// A universal hash with 16-byte blocks. Its output must stay secret.
///
/// [`UniversalHash::update_padded`] appends zeros, so messages that differ only in trailing
/// zeros have the same hash. [`Self::hash`] takes any length and distinguishes them.
///
/// ```
/// use lemac::KeyInit;
/// use lemac::hazmat::{LeMacUhf, UniversalHash};
///
/// let mut uhf = LeMacUhf::new(&[7; 16].into());
/// let one_shot = uhf.hash(&[1; 32]);
/// uhf.update(&[[1; 16].into(), [1; 16].into()]);
/// assert_eq!(uhf.finalize(), one_shot);
/// ```
#[derive(Clone)]
pub struct Uhf<V: Variant> {
    key: MacKey<V>,
    state: IncrementalState<V>,
}

impl<V: Variant> Uhf<V> {
    /// The hash of the blocks absorbed so far, if any, followed by `message`, of any length.
    #[inline]
    #[must_use]
    pub fn hash(&self, message: &[u8]) -> [u8; 16] {
        if self.state.buffered().is_empty() {
            return self.compute_hash(&self.state, message);
        }
        let mut state = self.state.clone();
        state.update(&self.key.subkeys, message);
        self.compute_hash(&state, state.buffered())
    }

    #[inline(always)]
    fn compute_hash(&self, state: &IncrementalState<V>, data: &[u8]) -> [u8; 16] {
        let request = state.build_request(&self.key, &[0; 16]);
        V::absorb_and_finalize(&Request { is_uhf_only: true, ..request }, data)
    }
}

impl<V: Variant> KeySizeUser for Uhf<V> {
    type KeySize = U16;
}

impl<V: Variant> KeyInit for Uhf<V> {
    fn new(key: &Key<Self>) -> Self {
        Self { key: MacKey::new(key), state: IncrementalState::new() }
    }
}

impl<V: Variant> BlockSizeUser for Uhf<V> {
    type BlockSize = U16;
}

impl<V: Variant> UniversalHash for Uhf<V> {
    fn update_with_backend(&mut self, f: impl UhfClosure<BlockSize = U16>) {
        f.call(self);
    }

    // The provided method would pass the last blocks one by one.
    fn update(&mut self, blocks: &[Block<Self>]) {
        self.state.update(&self.key.subkeys, Array::slice_as_flattened(blocks));
    }

    fn finalize(self) -> Block<Self> {
        self.compute_hash(&self.state, self.state.buffered()).into()
    }

    // The provided method would leave the hash on the stack after a mismatch.
    fn verify(self, expected: &Block<Self>) -> Result<(), universal_hash::Error> {
        check_tag(&mut self.compute_hash(&self.state, self.state.buffered()), expected)
            .map_err(|_| universal_hash::Error)
    }
}

impl<V: Variant> Reset for Uhf<V> {
    fn reset(&mut self) {
        self.state = IncrementalState::new();
    }
}

// The fields zeroize themselves.
impl<V: Variant> ZeroizeOnDrop for Uhf<V> {}

impl<V: Variant> fmt::Debug for Uhf<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Uhf {{ .. }}", V::NAME)
    }
}

impl<V: Variant> ParBlocksSizeUser for Uhf<V> {
    // Enough to amortize the loads and stores of the state.
    type ParBlocksSize = U64;
}

impl<V: Variant> UhfBackend for Uhf<V> {
    fn proc_block(&mut self, block: &Block<Self>) {
        self.update(core::slice::from_ref(block));
    }

    fn proc_par_blocks(&mut self, blocks: &ParBlocks<Self>) {
        self.update(blocks);
    }
}
