//! The AEAD mode on one state.
//!
//! ```text
//! S = p12(IV || K || nonce) ^ (0* || K)
//! for each block A of pad(ad), unless ad is empty:    S = p(S ^ A)
//! S ^= domain separation bit
//! for each block P of pad(plaintext):                 S ^= P;  C = rate(S);  S = p(S), unless last
//! tag = last 16 bytes of p12(S ^ (0^rate || K || 0*)) ^ last 16 bytes of K
//! ```
//!
//! The key's length `N` selects its layout: 16 bytes, 20 for Ascon-80pq, or 32 for a 16-byte key and
//! a nonce mask. The steps between permutations are separate functions, which batches share.
//!
//! `black_box(key)` makes a step load the key again. A copy that stayed in registers across a
//! permutation would be spilled to the stack.

use crate::duplex::{Data, Direction, Duplex};
use crate::format::Format;
use crate::permutation::{backend::PermutationBackend, round::FULL_ROUND_COUNT};
use core::hint::black_box;
use crypto_batch::AeadJob;
use crypto_lanes::zeroize_slice;

impl<F: Format, B: PermutationBackend> Duplex<F, B> {
    /// Encrypts or decrypts a whole message, and writes its tag.
    #[cfg_attr(not(for_size), inline(always))]
    pub(crate) fn process_job<const N: usize>(
        backend: B,
        direction: Direction,
        job: &mut AeadJob<[u8; N]>,
    ) {
        let mut duplex = Self::new(backend, [Default::default(); 5]);
        duplex.initialize(job.key, &job.nonce);
        if !job.ad.is_empty() {
            duplex.process(Direction::Encrypt, Data::Input(job.ad));
        }
        duplex.end_ad(!job.ad.is_empty());
        duplex.process(direction, Data::InOut(job.buffer.reborrow()));
        job.computed_tag[..16].copy_from_slice(&duplex.finalize(job.key));
    }

    #[inline(always)]
    pub(crate) fn initialize<const N: usize>(&mut self, key: &[u8; N], nonce: &[u8; 16]) {
        self.load_key_and_nonce(key, nonce);
        self.permute(FULL_ROUND_COUNT);
        self.xor_key_at_end(black_box(key));
    }

    #[inline(always)]
    pub(crate) fn end_ad(&mut self, has_ad: bool) {
        if has_ad {
            self.pad();
            self.permute(F::ROUND_COUNT);
        }
        self.separate_domains();
    }

    /// Returns the tag, and zeroizes the state, whose inverse permutation would reveal the key.
    #[inline(always)]
    pub(crate) fn finalize<const N: usize>(&mut self, key: &[u8; N]) -> [u8; 16] {
        self.pad();
        self.xor_key_after_rate(black_box(key));
        self.permute(FULL_ROUND_COUNT);
        let tag = self.extract_tag(black_box(key));
        // Zeroizing a state that is in registers would only force it into memory.
        if !B::IS_INLINE {
            zeroize_slice(&mut self.state);
        }
        tag
    }

    /// `S = IV || K || nonce`
    #[inline(always)]
    pub(crate) fn load_key_and_nonce<const N: usize>(&mut self, key: &[u8; N], nonce: &[u8; 16]) {
        // In v1.2: the bits of the key and of the rate, and both round counts.
        let legacy_iv = [(8 * N) as u8, 8 * F::RATE as u8, 12, F::ROUND_COUNT as u8, 0, 0, 0, 0];
        let iv = if F::IS_LEGACY { u64::from_be_bytes(legacy_iv) } else { 0x0000_1000_808c_0001 };
        let mask = if N == 32 { read_key_block(key, 16) } else { 0 };
        self.state = [Default::default(); 5];
        self.state[0] = (iv | read_key_head(key)).into();
        Self::xor_block(&mut self.state[1..3], read_key_tail(key));
        Self::xor_block(&mut self.state[3..], u128::from_le_bytes(*nonce) ^ mask);
    }

    #[inline(always)]
    pub(crate) fn xor_key_at_end<const N: usize>(&mut self, key: &[u8; N]) {
        if N == 20 {
            B::xor_word(&mut self.state[2], read_key_head(key));
        }
        Self::xor_block(&mut self.state[3..], read_key_tail(key));
    }

    #[inline(always)]
    pub(crate) fn separate_domains(&mut self) {
        B::xor_word(&mut self.state[4], if F::IS_LEGACY { 1 } else { 1 << 63 });
    }

    #[inline(always)]
    pub(crate) fn xor_key_after_rate<const N: usize>(&mut self, key: &[u8; N]) {
        let capacity = &mut self.state[F::RATE / 8..];
        Self::xor_block(&mut capacity[..2], read_key_block(key, 0));
        if N == 20 {
            Self::xor_block(&mut capacity[2..3], read_key_tail(key) >> 96);
        }
    }

    #[inline(always)]
    pub(crate) fn extract_tag<const N: usize>(&self, key: &[u8; N]) -> [u8; 16] {
        (Self::read_block(&self.state[3..]) ^ read_key_tail(key)).to_le_bytes()
    }
}

/// The 4 bytes of an Ascon-80pq key that precede its last 16, and otherwise zero.
#[inline(always)]
fn read_key_head<const N: usize>(key: &[u8; N]) -> u64 {
    if N == 20 { (read_key_block(key, 0) as u32).swap_bytes().into() } else { 0 }
}

/// The last 16 bytes of the key, without a nonce mask.
#[inline(always)]
fn read_key_tail<const N: usize>(key: &[u8; N]) -> u128 {
    read_key_block(key, if N == 20 { 4 } else { 0 })
}

#[inline(always)]
fn read_key_block(key: &[u8], start: usize) -> u128 {
    u128::from_le_bytes(*key[start..].first_chunk().expect("`key` has 16 bytes from `start`"))
}
