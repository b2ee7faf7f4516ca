//! OPP and OTR with one call of the permutation for each block, for builds that optimize for size.
//! Both directions share the code, which follows the pseudocode in `opp` and `otr` line by line.

use super::lfsr::MaskLfsr;
use super::queue::Job;
use crate::permutation::Permutation;
use aead::inout::InOutBuf;
use core::{iter::zip, marker::PhantomData};

/// A mask of `N` bytes, or `W` 16-byte words, for the permutation `P`.
struct SerialMask<P, const W: usize, const N: usize>(MaskLfsr<u64, W>, PhantomData<P>);

impl<P: Permutation<State = [u8; N]>, const W: usize, const N: usize> SerialMask<P, W, N> {
    /// Writes `hash_ad(L, ad)` to the job's tag, and returns `gamma(L)`.
    #[inline(always)]
    fn start(job: &mut Job) -> Self {
        let mut state = [0; N];
        xor_bytes(&mut state, &job.nonce);
        xor_bytes(&mut state, &job.key[0]);
        xor_bytes(&mut state[N - 16..], &job.key[1]);
        P::permute(&mut state);
        let mut base = MaskLfsr([[0; 2]; W]);
        for (word, bytes) in base.0.as_flattened_mut().iter_mut().zip(state.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }

        let mut mask = Self(base, PhantomData);
        for bytes in job.ad.chunks(N) {
            if bytes.len() < N {
                mask.apply_beta();
            }
            xor_bytes(&mut job.computed_tag, &mask.encipher(bytes, false));
            mask.apply_phi();
        }
        // gamma(L) = L ^ phi(beta(L))
        mask.0 = base;
        mask.apply_beta();
        mask.apply_phi();
        mask.xor(&base);
        mask
    }

    #[inline(never)]
    fn xor(&mut self, other: &MaskLfsr<u64, W>) {
        zip(self.0.0.as_flattened_mut(), other.words()).for_each(|(word, other)| *word ^= other);
    }

    #[inline(never)]
    fn apply_phi(&mut self) {
        let mut carry = self.0.compute_next_word();
        for word in self.0.0.as_flattened_mut().iter_mut().rev() {
            carry = core::mem::replace(word, carry);
        }
    }

    #[inline(never)]
    fn apply_beta(&mut self) {
        let previous = self.0;
        self.apply_phi();
        self.xor(&previous);
    }

    /// `E(mask, pad(bytes))`, or its inverse. Empty `bytes` stand for a block of zeros.
    #[inline(never)]
    fn encipher(&self, bytes: &[u8], inverse: bool) -> [u8; N] {
        let mut block = [0; N];
        xor_padded(&mut block, bytes);
        for pass in 0..2 {
            for (bytes, word) in block.as_chunks_mut::<8>().0.iter_mut().zip(self.0.words()) {
                xor_bytes(bytes, &word.to_le_bytes());
            }
            match pass {
                0 if inverse => P::invert(&mut block),
                0 => P::permute(&mut block),
                _ => {}
            }
        }
        block
    }

    /// Adds `E(beta^power(mask), checksum)` to `tag`.
    #[inline(always)]
    fn finish(mut self, power: usize, checksum: &[u8; N], tag: &mut [u8; 32]) {
        for _ in 0..power {
            self.apply_beta();
        }
        xor_bytes(tag, &self.encipher(checksum, false));
    }
}

/// `into_out_with_copied_in` would link `memmove`, which is a quarter of the whole program.
#[inline(always)]
fn copy_to_output<'a>(buffer: &'a mut InOutBuf<u8>) -> &'a mut [u8] {
    for mut byte in buffer.reborrow() {
        *byte.get_out() = *byte.get_in();
    }
    buffer.get_out()
}

/// XORs as many bytes as both slices have.
#[inline(never)]
fn xor_bytes(target: &mut [u8], source: &[u8]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target ^= source);
}

/// XORs `pad(bytes)` into `block`, unless `bytes` is empty.
#[inline(never)]
fn xor_padded(block: &mut [u8], bytes: &[u8]) {
    xor_bytes(block, bytes);
    if let Some(padding) = block.get_mut(bytes.len()) {
        *padding ^= u8::from(!bytes.is_empty());
    }
}

/// Encrypts `job` with OPP, or decrypts it, and computes its tag.
#[inline(always)]
pub fn process_opp<P: Permutation<State = [u8; N]>, const W: usize, const N: usize>(
    job: &mut Job,
    decrypt: bool,
) {
    let (mut mask, mut checksum) = (SerialMask::<P, W, N>::start(job), [0; N]);
    for bytes in copy_to_output(&mut job.buffer).chunks_mut(N) {
        if !decrypt {
            xor_padded(&mut checksum, bytes);
        }
        if let Some(block) = bytes.as_mut_array() {
            *block = mask.encipher(block, decrypt);
            mask.apply_phi();
        } else {
            mask.apply_beta();
            xor_bytes(bytes, &mask.encipher(&[], false));
        }
        if decrypt {
            xor_padded(&mut checksum, bytes);
        }
    }
    mask.finish(2, &checksum, &mut job.computed_tag);
}

/// Encrypts `job` with OTR, or decrypts it, and computes its tag.
#[inline(always)]
pub fn process_otr<P: Permutation<State = [u8; N]>, const W: usize, const N: usize>(
    job: &mut Job,
    decrypt: bool,
) {
    let (mut mask, mut checksum, mut power) = (SerialMask::<P, W, N>::start(job), [0; N], 3);
    for bytes in copy_to_output(&mut job.buffer).chunks_mut(2 * N) {
        let len = bytes.len();
        let (first, second) = bytes.split_at_mut(if len > N { N } else { 0 });
        let mut beta = SerialMask::<P, W, N>(mask.0, PhantomData);
        beta.apply_beta();

        // The second block takes the place of the first in a whole pair's ciphertext.
        if decrypt {
            if len == 2 * N {
                first.swap_with_slice(second);
            }
            xor_bytes(first, &beta.encipher(second, false));
        }
        let z = mask.encipher(first, false);
        // The checksum takes the plaintext, except for the `C2` of a final block and tail.
        if decrypt == (len > N && len < 2 * N) {
            xor_padded(&mut checksum, second);
            xor_bytes(second, &z);
        } else {
            xor_bytes(second, &z);
            xor_padded(&mut checksum, second);
        }
        if !decrypt {
            xor_bytes(first, &beta.encipher(second, false));
        }

        if len == 2 * N {
            if !decrypt {
                first.swap_with_slice(second);
            }
            mask.apply_phi();
        } else if len > N {
            xor_bytes(&mut checksum, &z);
            power = 6;
        } else {
            power = 4 + len / N;
        }
    }
    mask.finish(power, &checksum, &mut job.computed_tag);
}
