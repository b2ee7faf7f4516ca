//! CTR mode. The `ctr` crate would pass anything shorter than a batch one block at a time, and
//! the wrapper of `cipher` would give a partial block a kernel call of its own.

use crate::keystream::{Keystream, xor_partial};
use crate::{Block, Orthros, dispatch};
use cipher::{InOutBuf, InnerIvInit, IvSizeUser, common::InnerUser, consts::U16};
use cipher::{OverflowError, SeekNum, StreamCipher, StreamCipherError, StreamCipherSeek};
use core::borrow::Borrow;
use zeroize::ZeroizeOnDrop;

/// CTR mode over [`Orthros`]. It hides data but does not authenticate it.
///
/// The 16-byte nonce is the first counter block. It counts as one big-endian number, and wraps.
/// The keystream ends after 2^128 - 1 bytes, so it never repeats itself.
///
/// **Ranges of counters must never overlap under one key**: the nonces `n` and `n + 1` share all
/// but one block of their keystream.
///
/// ```
/// use orthros::{KeyIvInit, OrthrosCtr, StreamCipher, StreamCipherSeek};
///
/// let mut stream = OrthrosCtr::new(&[7; 16].into(), &(1_u128 << 64).to_be_bytes().into());
/// let mut data = *b"any part can be read alone";
/// stream.apply_keystream(&mut data);
///
/// stream.seek(21);
/// stream.apply_keystream(&mut data[21..]);
/// assert_eq!(&data[21..], b"alone");
/// ```
///
/// A clone would repeat the keystream, so the type is not `Clone`:
///
/// ```compile_fail,E0277
/// fn needs_clone<T: Clone>() {}
/// needs_clone::<orthros::OrthrosCtr>();
/// ```
pub type OrthrosCtr = Ctr<Orthros>;

impl Orthros {
    /// An [`OrthrosCtr`] that borrows this key, which saves expanding it for each message.
    #[inline]
    pub fn ctr(&self, nonce: &Block) -> Ctr<&Self> {
        Ctr::inner_iv_init(self, nonce)
    }
}

/// [`OrthrosCtr`] over any `K` that owns, borrows or shares an [`Orthros`].
pub struct Ctr<K> {
    prf: K,
    nonce: u128,
    /// In bytes.
    position: u128,
    /// The keystream of the block that `position` is in, unless it is at the start of one.
    current_block: Block,
}

impl<K: Borrow<Orthros>> Ctr<K> {
    /// Applies the keystream from a block boundary.
    #[inline]
    fn apply_aligned(&mut self, data: InOutBuf<'_, '_, u8>) {
        let (prf, counter) = (self.prf.borrow(), self.nonce.wrapping_add(self.position / 16));
        self.position = self.position.wrapping_add(data.len() as u128);
        if data.len().is_multiple_of(16) {
            dispatch::process_blocks(&prf.0, Some(counter), data.into_chunks().0);
        } else {
            let mut keystream = Keystream::<0>::new(prf, counter);
            keystream.start(data.len());
            self.current_block = keystream.apply(data).copied().unwrap_or_default();
        }
    }
}

impl<K> IvSizeUser for Ctr<K> {
    type IvSize = U16;
}

impl<K> InnerUser for Ctr<K> {
    type Inner = K;
}

impl<K: Borrow<Orthros>> InnerIvInit for Ctr<K> {
    #[inline]
    fn inner_iv_init(prf: K, nonce: &Block) -> Self {
        let nonce = u128::from_be_bytes(nonce.0);
        Self { prf, nonce, position: 0, current_block: Block::default() }
    }
}

impl<K: Borrow<Orthros>> StreamCipher for Ctr<K> {
    #[inline]
    fn check_remaining(&self, len: usize) -> Result<(), StreamCipherError> {
        self.position.checked_add(len as u128).map(drop).ok_or(StreamCipherError)
    }

    #[inline]
    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        let used = (self.position % 16) as usize;
        let buffered = data.len().min((16 - used) % 16);
        let (head, rest) = data.split_at(buffered);
        xor_partial(head, &self.current_block, used);
        self.position = self.position.wrapping_add(buffered as u128);
        if !rest.is_empty() {
            self.apply_aligned(rest);
        }
    }

    #[inline]
    fn unchecked_write_keystream(&mut self, output: &mut [u8]) {
        output.fill(0);
        self.unchecked_apply_keystream(output);
    }
}

// `SeekNum` gets a block size of 1. With a larger one it overflows in the last block that `T` can
// address, and panics on a negative position.
impl<K: Borrow<Orthros>> StreamCipherSeek for Ctr<K> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        T::from_block_byte(self.position, 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _) = position.into_block_byte::<u128>(1)?;
        let offset = position % 16;
        self.position = position - offset;
        let mut skipped = [0; 16];
        self.unchecked_apply_keystream(&mut skipped[..offset as usize]);
        crypto_lanes::zeroize_slice(&mut skipped);
        Ok(())
    }
}

impl_name_traits!(Ctr<K>, "OrthrosCtr");

impl<K> Drop for Ctr<K> {
    #[inline]
    fn drop(&mut self) {
        crypto_lanes::zeroize_slice(&mut self.current_block);
    }
}

impl<K: ZeroizeOnDrop> ZeroizeOnDrop for Ctr<K> {}
