//! Runs a candidate on bytes. This is an interpreter for checks, not a MAC.

use crate::candidate::matrix::{Row, iterate_terms};
use crate::candidate::{Candidate, select_operands};
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128, hazmat};
use std::io::{self, Read};

/// An AES state. Its little-endian bytes are in the order of FIPS 197.
pub(crate) type Word = u128;

/// The state and the memory of a candidate.
#[derive(Clone, Debug)]
pub(crate) struct Interpreter<'c> {
    candidate: &'c Candidate,
    pub state: Vec<Word>,
    pub memory: Vec<Word>,
}

impl<'c> Interpreter<'c> {
    pub(crate) fn new(candidate: &'c Candidate, state: &[Word]) -> Self {
        Self { candidate, state: state.into(), memory: vec![0; candidate.memory_len()] }
    }

    /// Applies the rounds of one period to a block of `16m` bytes.
    pub(crate) fn absorb_block(&mut self, block: &[u8]) {
        self.apply_round(&read_words(block));
        for _ in 1..self.candidate.period {
            self.apply_round(&[]);
        }
    }

    /// An empty `block` stands for zero words.
    fn apply_round(&mut self, block: &[Word]) {
        let Candidate { aes, y, v, q, .. } = self.candidate;
        let sum_state = |&row: &Row| iterate_terms(row).fold(0, |sum, i| sum ^ self.state[i]);
        let sum_inputs =
            |&row: &Row| select_operands(row, &self.memory, block).fold(0, |sum, word| sum ^ word);
        let y: Vec<_> = y.iter().map(sum_state).collect();
        for (i, word) in self.state.iter_mut().enumerate() {
            *word = if aes[i] { apply_aes_round(y[i]) } else { y[i] } ^ sum_inputs(&v[i]);
        }
        self.memory = q.iter().map(sum_inputs).collect();
    }
}

pub(crate) fn read_words(bytes: &[u8]) -> Vec<Word> {
    bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes).collect()
}

fn apply_aes_round(word: Word) -> Word {
    let mut block = word.to_le_bytes().into();
    hazmat::cipher_round(&mut block, &[0; 16].into());
    Word::from_le_bytes(block.into())
}

impl Candidate {
    /// Hashes `message` with the key schedule, padding and finalization of LeMac and PetitMac.
    ///
    /// The family defines none of those. If zero blocks empty the memory within `r` rounds, `r` of
    /// them follow the padding, as in LeMac. Otherwise the memory is folded with the state, as in
    /// PetitMac.
    ///
    /// # Errors
    ///
    /// If reading fails.
    pub fn hash(&self, key: &[u8; 16], message: impl Read) -> io::Result<[u8; 16]> {
        let cipher = Aes128::new(key.into());
        let derive_subkey = |index: usize| {
            let mut block = (index as Word).to_le_bytes().into();
            cipher.encrypt_block(&mut block);
            Word::from_le_bytes(block.into())
        };
        let subkey_count = 2 * self.state_len() + self.memory_len() + 9;
        let subkeys: Vec<_> = (0..subkey_count).map(derive_subkey).collect();
        let (initial_state, fold_keys) = subkeys.split_at(self.state_len());

        let mut interpreter = Interpreter::new(self, initial_state);
        let block_bytes = 16 * self.block_len();
        let mut padded = io::BufReader::new(message).chain([1].as_slice());
        let mut block = Vec::new();
        while padded.by_ref().take(block_bytes as u64).read_to_end(&mut block)? > 0 {
            block.resize(block_bytes, 0);
            interpreter.absorb_block(&block);
            block.clear();
        }
        if self.is_memory_nilpotent() {
            for _ in 0..self.memory_len() {
                interpreter.absorb_block(&vec![0; block_bytes]);
            }
        } else {
            interpreter.state.append(&mut interpreter.memory);
        }

        let mut hash = 0;
        for (&word, keys) in interpreter.state.iter().zip(fold_keys.windows(10)) {
            hash ^= keys.iter().fold(word, |word, key| apply_aes_round(word ^ key));
        }
        Ok(hash.to_le_bytes())
    }

    /// Whether any memory becomes zero after `r` rounds without a message.
    fn is_memory_nilpotent(&self) -> bool {
        // Each bit position is an independent copy of the memory, so this tries a whole basis.
        let mut interpreter = Interpreter::new(self, &vec![0; self.state_len()]);
        interpreter.memory = (0..self.memory_len()).map(|i| 1 << i).collect();
        for _ in 0..self.memory_len() {
            interpreter.apply_round(&[]);
        }
        interpreter.memory.iter().all(|&word| word == 0)
    }
}
