//! Decodes the fuzzer's input into a test case.

use conformance::{ALGORITHMS, Algorithm, SIZE_VARIANTS};
use std::iter::repeat_with;

/// Two full chunks of a batch and a short third one.
const MAX_BATCH_LEN: usize = 2 * crypto_batch::MAX_CHUNK_LEN + 12;
const MAX_MESSAGE_LEN: usize = 4096;

/// A source of values. The input's first bytes seed a generator, which supplies the contents of
/// messages and keys, and all values past the input's end. So a short input can reach a large batch.
pub struct Source<'a> {
    input: &'a [u8],
    seed: u64,
}

impl<'a> Source<'a> {
    /// Reads from the fuzzer's `input`.
    pub fn new(input: &'a [u8]) -> Self {
        let (seed, input) = input.split_at(input.len().min(4));
        Self { input, seed: seed.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)) }
    }

    /// The top byte of a linear congruential generator, with Knuth's multiplier.
    fn generate_byte(&mut self) -> u8 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 56) as u8
    }

    /// Pseudorandom bytes.
    pub fn generate_bytes(&mut self, len: usize) -> Vec<u8> {
        repeat_with(|| self.generate_byte()).take(len).collect()
    }

    /// Any byte.
    pub fn next_byte(&mut self) -> u8 {
        self.input.split_off_first().copied().unwrap_or_else(|| self.generate_byte())
    }

    /// Either value.
    pub fn next_bool(&mut self) -> bool {
        self.next_byte() & 1 == 1
    }

    /// An integer in `0..=max`. It consumes as many bytes as `max` has.
    pub fn next_int(&mut self, max: usize) -> usize {
        let byte_count = (usize::BITS - max.leading_zeros()).div_ceil(8);
        (0..byte_count).fold(0, |value, _| value << 8 | usize::from(self.next_byte())) % (max + 1)
    }

    /// An integer in `0..=max`, roughly log-uniform.
    pub fn next_len(&mut self, max: usize) -> usize {
        let shift = self.next_int((max / 16).checked_ilog2().unwrap_or(0) as usize);
        self.next_int(max >> shift)
    }

    /// Any word, but often one just below a power of two, where counters overflow.
    pub fn next_u64(&mut self) -> u64 {
        if self.next_bool() {
            u64::from_le_bytes([(); 8].map(|()| self.next_byte()))
        } else {
            (u64::MAX >> self.next_int(63)).saturating_sub(self.next_byte().into())
        }
    }

    /// The number of items in a batch.
    pub fn next_batch_len(&mut self) -> usize {
        self.next_len(MAX_BATCH_LEN)
    }

    /// Pseudorandom bytes, or occasionally one repeated byte, which can resemble padding.
    pub fn next_bytes(&mut self, len: usize) -> Vec<u8> {
        if self.next_int(7) == 7 { vec![self.next_byte(); len] } else { self.generate_bytes(len) }
    }

    /// A message of any length.
    pub fn next_message(&mut self) -> Vec<u8> {
        let len = self.next_len(MAX_MESSAGE_LEN);
        self.next_bytes(len)
    }

    /// Messages of equal, similar or unrelated lengths, since a batch schedules each mix differently.
    pub fn next_messages(&mut self, count: usize) -> Vec<Vec<u8>> {
        let max_len = self.next_len(MAX_MESSAGE_LEN);
        let spread = *self.choose(&[0, max_len.min(40), max_len]);
        let next = || {
            let len = max_len - self.next_int(spread);
            self.next_bytes(len)
        };
        repeat_with(next).take(count).collect()
    }

    /// One of `options`, which must not be empty.
    pub fn choose<'o, T>(&mut self, options: &'o [T]) -> &'o T {
        &options[self.next_int(options.len() - 1)]
    }

    /// A registry entry that matches `filter`.
    pub fn choose_algorithm(&mut self, filter: fn(&Algorithm) -> bool) -> &'static Algorithm {
        let matches =
            Vec::from_iter(ALGORITHMS.iter().chain(&*SIZE_VARIANTS).filter(|a| filter(a)));
        matches[self.next_int(matches.len() - 1)]
    }

    /// The rest of the fuzzer's input, verbatim.
    pub fn take_remaining(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.input)
    }

    /// XORs one byte or swaps two blocks, which may leave `bytes` unchanged.
    pub fn mutate(&mut self, bytes: &mut [u8]) {
        let Some(last) = bytes.len().checked_sub(1) else { return };
        if self.next_bool() {
            bytes[self.next_int(last)] ^= self.next_byte();
        } else {
            let mut blocks = Vec::from_iter(bytes.chunks_exact_mut(*self.choose(&[8, 16, 32, 64])));
            if let Some(last) = blocks.len().checked_sub(1)
                && let Ok([a, b]) =
                    blocks.get_disjoint_mut([self.next_int(last), self.next_int(last)])
            {
                a.swap_with_slice(b);
            }
        }
    }

    /// Calls [`Self::mutate`], or replaces a range of `bytes` with one of another length.
    pub fn mutate_or_resize(&mut self, bytes: &mut Vec<u8>) {
        if self.next_bool() {
            return self.mutate(bytes);
        }
        // Most edits are near the end, where padding and tags are.
        let end = bytes.len() - self.next_len(bytes.len());
        let start = end - self.next_len(end);
        let inserted_len = self.next_len(64);
        bytes.splice(start..end, self.next_bytes(inserted_len));
    }
}
