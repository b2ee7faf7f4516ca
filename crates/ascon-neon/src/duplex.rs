//! The duplex construction on one state. Hashes and ciphers share it, one-shot or incremental.
#![allow(missing_debug_implementations, missing_docs, reason = "not exported, and holds secrets")]

use crate::format::{Block, Format, HashFormat, join_words, split_words};
use crate::format::{load_at, make_padding, make_prefix_mask, store_from};
use crate::permutation::backend::PermutationBackend;
use aead::inout::InOutBuf;
use core::{marker::PhantomData, ops::Range};
use crypto_lanes::{FOR_SIZE, array_of, inlined, zeroize_slice};

/// The direction of a cipher.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// The bytes that a duplex processes.
pub enum Data<'a> {
    /// Input whose output is discarded. Encrypting it is absorbing.
    Input(&'a [u8]),
    /// Input and output.
    InOut(InOutBuf<'a, 'a, u8>),
}

impl Data<'_> {
    #[inline(always)]
    fn input(&self) -> &[u8] {
        match self {
            Self::Input(bytes) => bytes,
            Self::InOut(buffer) => buffer.get_in(),
        }
    }
}

/// A word between calls, in the representation of the target's preferred backend.
type StoredWord = cfg_select! {
    all(interleaved, not(armv7_neon)) => crate::permutation::bit_interleaved::InterleavedWord,
    _ => u64,
};

/// A [`Duplex`] between calls, independent of the backend.
#[derive(Clone)]
pub struct DuplexState {
    words: [StoredWord; 5],
    /// A `u8` would leave padding bytes, which can hold stale secrets and are never zeroized.
    pub(crate) offset: usize,
}

#[allow(clippy::useless_conversion, clippy::assign_op_pattern, reason = "`StoredWord` varies")]
impl DuplexState {
    #[inline(always)]
    pub(crate) fn new(words: [u64; 5], offset: usize) -> Self {
        Self { words: array_of(|i| words[i].into()), offset }
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> [u64; 5] {
        array_of(|i| self.words[i].into())
    }

    /// Pads a hash's block and marks it as used, so that the next call permutes first.
    #[inline]
    pub(crate) fn pad_hash_block(&mut self) {
        let padding = u64::from(HashFormat::PADDING_BYTE) << (8 * self.offset);
        self.words[0] = self.words[0] ^ StoredWord::from(padding);
        self.offset = HashFormat::RATE;
    }

    #[inline]
    pub(crate) fn zeroize(&mut self) {
        self.offset = 0;
        zeroize_slice(&mut self.words);
    }
}

/// A state in the format `F`, on the backend `B`.
pub(crate) struct Duplex<F, B: PermutationBackend> {
    backend: B,
    pub(crate) state: [B::Word; 5],
    /// The bytes of the rate that have been used.
    offset: usize,
    format: PhantomData<F>,
}

impl<F: Format, B: PermutationBackend<Word: From<StoredWord> + Into<StoredWord>>> Duplex<F, B> {
    #[inline(always)]
    pub(crate) fn resume(backend: B, stored: &DuplexState) -> Self {
        Self { offset: stored.offset, ..Self::new(backend, array_of(|i| stored.words[i].into())) }
    }

    #[inline(always)]
    pub(crate) fn suspend(&self) -> DuplexState {
        DuplexState { words: array_of(|i| self.state[i].into()), offset: self.offset }
    }
}

impl<F: Format, B: PermutationBackend> Duplex<F, B> {
    #[inline(always)]
    pub(crate) fn new(backend: B, state: [B::Word; 5]) -> Self {
        Self { backend, state, offset: 0, format: PhantomData }
    }

    /// Permutes after each block that fills, so the rate is never left full.
    #[cfg_attr(not(for_size), inline(always))]
    pub(crate) fn process(&mut self, direction: Direction, mut data: Data<'_>) {
        if FOR_SIZE {
            return self.process_bytewise(direction, data);
        }
        let (mut position, data_len) = (0, data.input().len());
        if self.offset > 0 {
            position = data_len.min(F::RATE - self.offset);
            self.process_partial(direction, &mut data, 0..position);
            if self.offset < F::RATE {
                return;
            }
            self.permute(F::ROUND_COUNT);
        }
        let partial_len = (data_len - position) % F::RATE;
        if data_len - position >= F::RATE {
            if const { !F::IS_HASH } && direction == Direction::Decrypt {
                self.process_blocks::<true>(&mut data, position);
            } else {
                self.process_blocks::<false>(&mut data, position);
            }
        }
        // This is zero already, but LLVM cannot see that through the call above.
        self.offset = 0;
        if partial_len > 0 {
            self.process_partial(direction, &mut data, data_len - partial_len..data_len);
        }
    }

    /// [`Self::process`] in the least code.
    #[inline(always)]
    fn process_bytewise(&mut self, direction: Direction, mut data: Data<'_>) {
        let mut position = 0;
        loop {
            let mut block = [0; 16];
            let keystream = if F::IS_HASH { 0 } else { self.read_rate() }.to_le_bytes();
            while self.offset < F::RATE
                && let Some(&input) = data.input().get(position)
            {
                let output = input ^ keystream[self.offset];
                if let Data::InOut(buffer) = &mut data {
                    buffer.get_out()[position] = output;
                }
                block[self.offset] = if direction == Direction::Encrypt { input } else { output };
                (position, self.offset) = (position + 1, self.offset + 1);
            }
            self.xor_rate(u128::from_le_bytes(block));
            if self.offset < F::RATE {
                return;
            }
            self.permute(F::ROUND_COUNT);
        }
    }

    /// Processes the whole blocks from `position` on. Each case has a loop without branches.
    #[inline(always)]
    fn process_blocks<const DECRYPT: bool>(&mut self, data: &mut Data, position: usize) {
        match data {
            Data::Input(bytes) => self.for_each_block(
                Block::<F>::slice_as_chunks(&bytes[position..]).0,
                |duplex, block| _ = duplex.process_block(DECRYPT, *block),
            ),
            _ if const { F::IS_HASH } => unreachable!("a hash only absorbs"),
            Data::InOut(buffer) => self.for_each_block(
                buffer.reborrow().split_at(position).1.into_chunks().0,
                |duplex, mut block| {
                    *block.get_out() = duplex.process_block(DECRYPT, *block.get_in())
                },
            ),
        }
    }

    /// Calls `process` and permutes for each of `blocks`. The loop has its rounds unrolled, so it is
    /// out of line, and compiled once for each `process`.
    #[inline(always)]
    pub(crate) fn for_each_block<I: IntoIterator>(
        &mut self,
        blocks: I,
        process: impl Fn(&mut Self, I::Item),
    ) {
        self.backend.call_outlined(inlined!(move || {
            let mut duplex = Self::new(self.backend, self.state);
            for block in blocks {
                process(&mut duplex, block);
                self.backend.permute_inline(&mut duplex.state, F::ROUND_COUNT);
            }
            self.state = duplex.state;
        }));
    }

    #[inline(always)]
    pub(crate) fn process_block(&mut self, is_decrypting: bool, block: Block<F>) -> Block<F> {
        let input = F::load_block(block);
        let output = self.read_rate() ^ input;
        self.xor_rate(if is_decrypting { output } else { input });
        F::make_block(output)
    }

    /// Processes `range` of `data`, which must fit the unused bytes of the rate.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn process_partial(&mut self, direction: Direction, data: &mut Data, range: Range<usize>) {
        let (len, offset) = (range.len(), self.offset);
        let input = load_at(&data.input()[range.clone()], offset);
        let output = self.read_rate() ^ input;
        if let Data::InOut(buffer) = data {
            store_from(output, offset, &mut buffer.get_out()[range]);
        }
        self.xor_rate(match direction {
            Direction::Encrypt => input,
            Direction::Decrypt => output & make_prefix_mask(len) << (8 * offset),
        });
        self.offset = offset + len;
    }

    /// Pads the current block.
    #[cfg_attr(not(for_size), inline(always))]
    pub(crate) fn pad(&mut self) {
        self.xor_rate(make_padding::<F>(self.offset));
    }

    /// Starts a new block.
    #[inline(always)]
    pub(crate) fn permute(&mut self, round_count: usize) {
        self.backend.permute(&mut self.state, round_count);
        self.offset = 0;
    }

    /// Permutes only when it needs another block, so the rate may be left full.
    #[inline(always)]
    pub(crate) fn squeeze(&mut self, mut output: &mut [u8]) {
        while !output.is_empty() {
            if self.offset == F::RATE {
                self.backend.permute_inline(&mut self.state, F::ROUND_COUNT);
                self.offset = 0;
            }
            let len = output.len().min(F::RATE - self.offset);
            let (bytes, remainder) = output.split_at_mut(len);
            store_from(self.read_rate(), self.offset, bytes);
            self.offset += len;
            output = remainder;
        }
    }

    #[inline(always)]
    pub(crate) fn read_rate(&self) -> u128 {
        Self::read_block(&self.state[..F::RATE / 8])
    }

    #[inline(always)]
    pub(crate) fn xor_rate(&mut self, block: u128) {
        Self::xor_block(&mut self.state[..F::RATE / 8], block);
    }

    /// The block in the first one or two of `words`.
    #[cfg_attr(not(for_size), inline(always))]
    pub(crate) fn read_block(words: &[B::Word]) -> u128 {
        let high = if words.len() > 1 { F::convert_byte_order(words[1].into()) } else { 0 };
        join_words([F::convert_byte_order(words[0].into()), high])
    }

    /// XORs `block` into the first one or two of `words`.
    #[cfg_attr(not(for_size), inline(always))]
    pub(crate) fn xor_block(words: &mut [B::Word], block: u128) {
        let [low, high] = split_words(block);
        B::xor_word(&mut words[0], F::convert_byte_order(low));
        if words.len() > 1 {
            B::xor_word(&mut words[1], F::convert_byte_order(high));
        }
    }
}
