//! Operations on words that record their constraints.

use super::{Constraint, Model, Round, Structure, Symmetry, Word, ZERO};

/// Operations on [`ZERO`] allocate nothing, which keeps the first rounds of a hash small.
pub(super) struct Builder {
    rounds: Vec<Round>,
    /// The round under construction.
    pub round: Round,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self { rounds: Vec::new(), round: Round { word_count: ZERO + 1, ..Round::default() } }
    }

    pub(super) fn allocate_word(&mut self) -> Word {
        self.round.word_count += 1;
        self.round.word_count - 1
    }

    /// A chain of these admits the same patterns as one constraint on all operands.
    pub(super) fn xor(&mut self, a: Word, b: Word) -> Word {
        match (a, b) {
            (ZERO, operand) | (operand, ZERO) => operand,
            _ => self.derive_word(a, |sum| Constraint::Xor([a, b, sum])),
        }
    }

    /// The pattern after an AES round.
    pub(super) fn apply_round(&mut self, input: Word) -> Word {
        self.derive_word(input, |output| Constraint::Mds(input, output))
    }

    /// The pattern before an AES round.
    pub(super) fn invert_round(&mut self, output: Word) -> Word {
        self.derive_word(output, |input| Constraint::Mds(input, output))
    }

    pub(super) fn shift_rows(&mut self, input: Word) -> Word {
        self.derive_word(input, |output| Constraint::ShiftRows(input, output))
    }

    fn derive_word(&mut self, source: Word, relate: impl FnOnce(Word) -> Constraint) -> Word {
        if source == ZERO {
            return ZERO;
        }
        let word = self.allocate_word();
        self.round.constraints.push(relate(word));
        word
    }

    pub(super) fn count_sboxes(&mut self, label: impl Into<String>, input: Word) {
        self.round.sbox_inputs.push((label.into(), input));
    }

    pub(super) fn finish_round(&mut self) {
        let next = Round { word_count: self.round.word_count, ..Round::default() };
        self.rounds.push(std::mem::replace(&mut self.round, next));
    }

    pub(super) fn finish(
        self,
        inputs: Vec<Word>,
        symmetry: Symmetry,
        structure: Structure,
    ) -> Model {
        Model { inputs, symmetry, rounds: self.rounds, structure }
    }
}
