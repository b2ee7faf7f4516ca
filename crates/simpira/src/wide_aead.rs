//! Authenticated encryption by enciphering the message together with a block of zeros.
//!
//! ```text
//! C = SimpiraWide(key, tweak = hash(nonce, ad), message || 80 || zeros || a block of zeros)
//! ```

use crate::gf2_256::load_element;
use crate::permutation::any_width::MAX_WIDTH;
use crate::permutation::fixed_width::{Simpira256, Simpira512};
use crate::tuning::MAX_MOVED_LEN;
use crate::wide_block::SimpiraWide;
use aead::consts::{U16, U32};
use aead::{
    AeadCore, AeadInOut, Buffer, Error, Key, KeyInit, KeySizeUser, Nonce, Result, TagPosition,
};
use core::fmt;
use crypto_lanes::{
    BlockVector, Simd, StackStorage, Vector, declassify, declassify_byte, dispatch, zeroize_slice,
};
use ctutils::CtEq;
use perm_modes::Opp;
use perm_modes::kernel::{Rounds, load_states, store_states};
use zeroize::ZeroizeOnDrop;

/// An AEAD in which every byte of the ciphertext depends on the whole message.
///
/// The idea is the Simpira paper's. **Every detail is this project's own and unreviewed**, and it
/// matches no other implementation. It aims at 128-bit security, with a 32-byte key and a 16-byte
/// nonce. Do not repeat nonces; one that is repeated should show only whether the associated data
/// and message were repeated too.
///
/// The ciphertext is 17 to 32 bytes longer than the message, and has no separate tag. So this type
/// has `Aead` and in-place methods of its own, but not `AeadInOut`:
///
/// ```compile_fail,E0277
/// fn detached(_: impl simpira::AeadInOut) {}
/// detached(<simpira::SimpiraAead as simpira::KeyInit>::new(&[1; 32].into()));
/// ```
///
/// Without an allocator:
///
/// ```
/// use simpira::{KeyInit, SimpiraAead};
///
/// let (cipher, nonce) = (SimpiraAead::new(&[1; 32].into()), [2; 16].into());
/// let mut buffer = [0; 64];
/// buffer[..5].copy_from_slice(b"token");
/// let sealed = cipher.encrypt_slice(&nonce, b"header", &mut buffer, 5)?;
/// assert_eq!(sealed.len(), 32);
/// assert_eq!(cipher.decrypt_slice(&nonce, b"header", sealed)?, b"token");
/// # Ok::<(), simpira::Error>(())
/// ```
#[derive(Clone)]
pub struct SimpiraAead(SimpiraWide);

impl SimpiraAead {
    /// The longest message: 1,048,559 bytes.
    pub const MAX_MESSAGE_LEN: usize = MAX_WIDTH - 17;

    /// The length of a message's ciphertext, or `None` if the message is too long.
    #[must_use]
    pub const fn ciphertext_len(message_len: usize) -> Option<usize> {
        if message_len <= Self::MAX_MESSAGE_LEN { Some(message_len / 16 * 16 + 32) } else { None }
    }

    /// Encrypts the first `message_len` bytes of `buffer`, and returns the part that is now the ciphertext.
    ///
    /// # Errors
    /// If the message is too long, the buffer too short for its ciphertext, or the key all zeros.
    /// The buffer is then untouched.
    pub fn encrypt_slice<'b>(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &'b mut [u8],
        message_len: usize,
    ) -> Result<&'b mut [u8]> {
        self.0.reject_zero_key().map_err(|_| Error)?;
        let len = Self::ciphertext_len(message_len).ok_or(Error)?;
        let padded = buffer.get_mut(..len).ok_or(Error)?;
        padded[message_len..].fill(0);
        padded[message_len] = 0x80;
        self.encipher(&hash_tweak(&nonce.0, ad), padded)?;
        Ok(padded)
    }

    /// Decrypts `buffer`, and returns the part that is now the message.
    ///
    /// # Errors
    /// If the check fails, or no ciphertext has this length. The buffer then holds its input again.
    pub fn decrypt_slice<'b>(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &'b mut [u8],
    ) -> Result<&'b mut [u8]> {
        let tweak = hash_tweak(&nonce.0, ad);
        self.0.decrypt(&tweak, buffer).map_err(|_| Error)?;
        if let Some(len) = verify_padding(buffer) {
            return Ok(&mut buffer[..len]);
        }
        // This also zeroizes the stack that `verify_padding` used.
        self.encipher(&tweak, buffer)?;
        Err(Error)
    }

    /// `SimpiraWide::encrypt` under any key, which restoring a rejected ciphertext needs.
    fn encipher(&self, tweak: &[u8; 32], data: &mut [u8]) -> Result<()> {
        self.0.process_sectors(load_element(tweak), data.len(), data, false).map_err(|_| Error)
    }

    /// Replaces the message in `buffer` by its ciphertext.
    ///
    /// # Errors
    /// If the message is too long, the buffer cannot grow, or the key is all zeros. The buffer then
    /// holds the message.
    pub fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        let len = buffer.len();
        self.0.reject_zero_key().map_err(|_| Error)?;
        self.grow_buffer(nonce, buffer)?;
        self.encrypt_slice(nonce, ad, buffer.as_mut(), len).map(drop)
    }

    /// Extends `buffer` while it holds no plaintext, since growing may free its allocation.
    /// A short message moves to the stack meanwhile, and a long one is encrypted under a derived key.
    fn grow_buffer(&self, nonce: &Nonce<Self>, buffer: &mut dyn Buffer) -> Result<()> {
        let len = buffer.len();
        let padding = &[0; 32][..Self::ciphertext_len(len).ok_or(Error)? - len];
        if len <= MAX_MOVED_LEN {
            let mut storage = StackStorage::<MAX_MOVED_LEN>::default();
            let (mut moved, message) = (storage.as_vec(), &mut buffer.as_mut()[..len]);
            moved.extend_with(len, |index| message[index]);
            zeroize_slice(message);
            let result = buffer.extend_from_slice(padding);
            buffer.as_mut()[..len].copy_from_slice(&moved);
            zeroize_slice(&mut moved);
            return result;
        }
        // `hash_tweak` sets the top bit, so no message uses this tweak.
        let mut key = Key::<Self>::default();
        self.encipher(&[1; 32], &mut key)?;
        let cipher = Opp::<Simpira256, U32>::new(&key);
        zeroize_slice(&mut key);
        let tag = cipher.encrypt_inout_detached(nonce, &[], buffer.as_mut().into())?;
        let result = buffer.extend_from_slice(padding);
        let message = &mut buffer.as_mut()[..len];
        cipher.decrypt_inout_detached(nonce, &[], message.into(), &tag).and(result)
    }

    /// Replaces the ciphertext in `buffer` by its message.
    ///
    /// # Errors
    /// As for [`Self::decrypt_slice`].
    pub fn decrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        let len = self.decrypt_slice(nonce, ad, buffer.as_mut())?.len();
        buffer.truncate(len);
        Ok(())
    }
}

/// Checks the padding and the block of zeros in constant time, with one outcome for both.
/// Returns the length of the message.
#[inline(never)]
fn verify_padding(padded: &[u8]) -> Option<usize> {
    let [.., last, zeros] = padded.as_chunks::<16>().0 else { return None };
    let (word, zeros) = (u128::from_le_bytes(*last), u128::from_le_bytes(*zeros));

    // All bits from the highest set one down. That bit must top a byte that is otherwise clear.
    let smeared = [1, 2, 4, 8, 16, 32, 64].iter().fold(word, |x, shift| x | x >> shift);
    let highest = smeared ^ smeared >> 1;
    let misplaced = highest & u128::from_le_bytes([0x7f; 16]);
    let rest_of_byte = (word ^ highest) & (smeared ^ smeared >> 8);
    let missing = !smeared & 1;
    if !declassify((zeros | misplaced | rest_of_byte | missing).ct_eq(&0)) {
        return None;
    }
    // The length of a message that passed is public.
    let used = declassify_byte((smeared.count_ones() / 8) as u8);
    Some(padded.len() + usize::from(used) - 33)
}

fn hash_tweak(nonce: &[u8; 16], ad: &[u8]) -> [u8; 32] {
    dispatch!(|simd| absorb_sponge(simd, nonce, ad))
}

/// Hashes the nonce and the associated data with a sponge on four blocks.
#[inline(always)]
fn absorb_sponge<S: Simd>(simd: S, nonce: &[u8; 16], ad: &[u8]) -> [u8; 32] {
    let [mut c, mut d] = load_states(simd, b"Simpira-AEAD tweak v1\0\0\0\0\0\0\0\0\0\0\0");
    let (mut a, mut b) = (S::V128::load(simd, nonce), S::V128::zero(simd));
    let (words, tail) = ad.as_chunks::<16>();
    let padded_tail = S::V128::load_padded::<0x80>(simd, tail);
    for i in 0..(words.len() + 1) | 1 {
        let word = match words.get(i) {
            Some(word) => S::V128::load(simd, word),
            None if i == words.len() => padded_tail,
            None => S::V128::zero(simd),
        };
        if i.is_multiple_of(2) {
            [a, b, c, d] = Rounds::<Simpira512, 4, false>::permute_state(simd, [a, b ^ word, c, d]);
        } else {
            a = a ^ word;
        }
    }
    // Setting the top bit keeps the tweak from being zero.
    let (b, mut tweak) = (S::V128::from_words(simd, &[b.word(0), b.word(1) | 1 << 63]), [0; 32]);
    store_states(simd, [a, b], &mut tweak);
    tweak
}

impl KeySizeUser for SimpiraAead {
    type KeySize = U32;
}

impl KeyInit for SimpiraAead {
    fn new(key: &Key<Self>) -> Self {
        Self(SimpiraWide::new(key))
    }
}

impl AeadCore for SimpiraAead {
    type NonceSize = U16;
    /// The most that a ciphertext is longer than its message.
    type TagSize = U32;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

#[cfg(feature = "alloc")]
impl aead::Aead for SimpiraAead {
    fn encrypt<'msg, 'aad>(
        &self,
        nonce: &Nonce<Self>,
        plaintext: impl Into<aead::Payload<'msg, 'aad>>,
    ) -> Result<alloc::vec::Vec<u8>> {
        let aead::Payload { msg, aad } = plaintext.into();
        self.0.reject_zero_key().map_err(|_| Error)?;
        let len = Self::ciphertext_len(msg.len()).ok_or(Error)?;
        let mut buffer = [msg, &[0; 32][..len - msg.len()]].concat();
        self.encrypt_slice(nonce, aad, &mut buffer, msg.len())?;
        Ok(buffer)
    }

    fn decrypt<'msg, 'aad>(
        &self,
        nonce: &Nonce<Self>,
        ciphertext: impl Into<aead::Payload<'msg, 'aad>>,
    ) -> Result<alloc::vec::Vec<u8>> {
        let aead::Payload { msg, aad } = ciphertext.into();
        if msg.len() > MAX_WIDTH {
            return Err(Error);
        }
        let mut buffer = msg.to_vec();
        self.decrypt_in_place(nonce, aad, &mut buffer)?;
        Ok(buffer)
    }
}

impl ZeroizeOnDrop for SimpiraAead {}

impl fmt::Debug for SimpiraAead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimpiraAead").finish_non_exhaustive()
    }
}
