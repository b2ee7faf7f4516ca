//! The candidates that a search considers: the paper's shape, sampled or enumerated.

use crate::candidate::matrix::{Row, find_dependent_row, iterate_terms};
use crate::candidate::{Candidate, MAX_PERIOD, MAX_WORDS};
use crate::model::RangeError;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// The paper's limit on `s + r`, so that state and memory fit in 16 registers.
const MAX_REGISTERS: usize = 15;
const MAX_XORS: usize = 16;
const MAX_ENUMERATED_MEMORY: usize = 8;
/// How many draws a sample may take before the space counts as empty.
const MAX_DRAWS: usize = 1 << 20;

/// The parameters of a set of candidates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Space {
    /// `s`
    pub state_words: usize,
    /// `w`
    pub aes_words: usize,
    /// `m`
    pub message_words: usize,
    /// The largest `r`. Each candidate has from 1 to this many memory words.
    pub max_memory_words: usize,
    /// The number of rounds per block.
    pub period: usize,
    /// The largest XOR count.
    pub max_xors: usize,
    /// The largest diffusion time, or `None` to admit even an infinite one.
    pub max_diffusion: Option<usize>,
}

/// Why a space cannot be searched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpaceError {
    /// A parameter is out of range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// The limits exclude all candidates, or almost all.
    #[error("{MAX_DRAWS} draws gave no candidate within the XOR and diffusion limits of {0:?}")]
    Empty(Space),
}

impl Space {
    pub(super) fn check(&self) -> Result<(), RangeError> {
        let state_words = self.state_words;
        RangeError::check("the number of state words", state_words, 1, MAX_REGISTERS - 1)?;
        RangeError::check("the number of AES words", self.aes_words, 1, state_words)?;
        RangeError::check("the number of message words", self.message_words, 1, state_words)?;
        RangeError::check(
            "the number of memory words",
            self.max_memory_words,
            1,
            MAX_REGISTERS - state_words,
        )?;
        RangeError::check("the period", self.period, 1, MAX_PERIOD)?;
        RangeError::check("the XOR limit", self.max_xors, 1, MAX_XORS)
    }

    /// Candidate number `index` of the sequence for `seed`.
    pub(crate) fn sample(&self, seed: u64, index: u64) -> Result<Candidate, SpaceError> {
        // Scramble the seed, so that consecutive seeds do not give shifted copies of one sequence.
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ index).fork();
        let mut candidates = (0..MAX_DRAWS).filter_map(|_| self.draw_candidate(&mut rng));
        candidates.next().ok_or_else(|| SpaceError::Empty(self.clone()))
    }

    fn draw_candidate(&self, rng: &mut Rng) -> Option<Candidate> {
        let mut candidate = self.draw_state_update(rng)?;
        let memory_len = 1 + draw_index(rng, self.max_memory_words);
        candidate.q = draw_normal_form(rng, memory_len)?;

        let draw_term =
            |rng: &mut Rng, memory_len| match draw_index(rng, self.message_words + memory_len) {
                index if index < memory_len => 1 << index,
                index => 1 << (MAX_WORDS + index - memory_len),
            };
        // The first term of a row costs no XOR, unless it is added to a word without an AES round.
        for row in candidate.q.iter_mut().filter(|row| **row == 0) {
            *row = draw_term(rng, 0);
        }
        for (row, &is_aes) in candidate.v.iter_mut().zip(&candidate.aes) {
            if *row == 0 && (is_aes || rng.bool()) {
                *row = draw_term(rng, memory_len);
            }
        }
        // Only if all rows of `v` are pivots must they take more terms, or none would read memory.
        let first_free_row = self.message_words % self.state_words;
        for _ in 0..self.max_xors.checked_sub(candidate.xor_count())? {
            match draw_index(rng, memory_len + self.state_words - first_free_row) {
                row if row < memory_len => candidate.q[row] |= draw_term(rng, 0),
                row => candidate.v[first_free_row + row - memory_len] |= draw_term(rng, memory_len),
            }
        }
        self.contains(&candidate).then_some(candidate)
    }

    /// Draws `aes` and `L`, and sets the first rows of `v` to the message words.
    fn draw_state_update(&self, rng: &mut Rng) -> Option<Candidate> {
        let len = self.state_words;
        let mut aes: Vec<_> = (0..len).map(|i| i < self.aes_words).collect();
        let mut y: Vec<Row> = (0..len).map(|i| 1 << i).collect();
        rng.shuffle(&mut aes);
        rng.shuffle(&mut y);
        for _ in 0..rng.u8(1..=2) {
            y[draw_index(rng, len)] |= 1 << draw_index(rng, len);
        }
        let get_pivot = |i: usize| Row::from(i < self.message_words) << (MAX_WORDS + i);
        let candidate = Candidate {
            aes,
            y,
            v: (0..len).map(get_pivot).collect(),
            q: Vec::new(),
            period: self.period,
        };
        let is_in_time = |limit| candidate.diffusion_time().is_some_and(|time| time <= limit);
        let is_valid =
            find_dependent_row(&candidate.y).is_none() && self.max_diffusion.is_none_or(is_in_time);
        is_valid.then_some(candidate)
    }

    /// All candidates of a space with one state word.
    pub(super) fn enumerate(&self) -> Result<Vec<Candidate>, RangeError> {
        RangeError::check(
            "the number of state words of an exhaustive search",
            self.state_words,
            1,
            1,
        )?;
        RangeError::check(
            "the number of memory words of an exhaustive search",
            self.max_memory_words,
            1,
            MAX_ENUMERATED_MEMORY,
        )?;
        RangeError::check("the XOR limit of an exhaustive search", self.max_xors, 1, 6)?;
        let mut candidates = Vec::new();
        for memory_len in 1..=self.max_memory_words {
            let list_masks = |max_weight: usize| {
                (1..1 << memory_len)
                    .filter(move |mask: &Row| mask.count_ones() as usize <= max_weight)
            };
            for form in list_normal_forms(memory_len, 1) {
                for write_mask in list_masks(memory_len) {
                    let mut q = form.clone();
                    iterate_terms(write_mask).for_each(|row| q[row] |= 1 << MAX_WORDS);
                    let base = Candidate {
                        aes: vec![true],
                        y: vec![1],
                        v: vec![1 << MAX_WORDS],
                        q,
                        period: self.period,
                    };
                    let read_masks = list_masks(self.max_xors.saturating_sub(base.xor_count()));
                    candidates.extend(
                        read_masks
                            .map(|mask| Candidate { v: vec![base.v[0] | mask], ..base.clone() }),
                    );
                }
            }
        }
        candidates.retain(|candidate| self.contains(candidate));
        Ok(candidates)
    }

    fn contains(&self, candidate: &Candidate) -> bool {
        let is_memory_read = candidate.v.iter().any(|row| row % (1 << MAX_WORDS) != 0);
        let is_memory_written = candidate.q.iter().any(|row| row >> MAX_WORDS != 0);
        candidate.xor_count() <= self.max_xors
            && is_memory_read
            && is_memory_written
            && find_dependent_row(&candidate.q).is_none()
    }
}

/// The same on every platform, which `Rng::usize` is not.
fn draw_index(rng: &mut Rng, len: usize) -> usize {
    rng.u32(..len as u32) as usize
}

/// A polynomial over GF(2), in which bit `i` is the coefficient of `X^i`.
type Polynomial = u32;

fn is_divisible(mut dividend: Polynomial, divisor: Polynomial) -> bool {
    while let Some(shift) = dividend.bit_width().checked_sub(divisor.bit_width()) {
        dividend ^= divisor << shift;
    }
    dividend == 0
}

/// Appends the companion matrix of `polynomial` to a block diagonal matrix.
fn append_companion(rows: &mut Vec<Row>, polynomial: Polynomial) {
    let (offset, degree) = (rows.len(), polynomial.ilog2());
    rows.extend(
        (0..degree).map(|i| ((1 << i >> 1) | (polynomial >> i & 1) << (degree - 1)) << offset),
    );
}

/// The Frobenius normal forms of size `len` whose polynomials are multiples of `divisor`.
fn list_normal_forms(len: usize, divisor: Polynomial) -> Vec<Vec<Row>> {
    if len == 0 {
        return vec![Vec::new()];
    }
    let mut forms = Vec::new();
    for last in (2..2 << len).filter(|&polynomial| is_divisible(polynomial, divisor)) {
        for mut rows in list_normal_forms(len - last.ilog2() as usize, last) {
            append_companion(&mut rows, last);
            forms.push(rows);
        }
    }
    forms
}

/// Draws a Frobenius normal form, or fails. Sparse polynomials are likelier, as they cost fewer XORs.
fn draw_normal_form(rng: &mut Rng, len: usize) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    let mut previous = 0;
    while rows.len() < len {
        let degree = 1 + draw_index(rng, len - rows.len());
        let mut polynomial = 1 << degree;
        while rng.bool() {
            polynomial |= 1 << draw_index(rng, degree);
        }
        if !is_divisible(previous, polynomial) {
            return None;
        }
        append_companion(&mut rows, polynomial);
        previous = polynomial;
    }
    Some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normal_forms_are_as_many_as_similarity_classes() {
        // The numbers of similarity classes of binary matrices of sizes 1 to 5.
        let counts = [1, 2, 3, 4, 5].map(|len| list_normal_forms(len, 1).len());
        assert_eq!(counts, [2, 6, 14, 34, 74]);
    }

    #[test]
    fn drawn_normal_forms_are_exactly_the_listed_ones() {
        let mut rng = Rng::with_seed(1);
        let drawn: std::collections::BTreeSet<_> =
            (0..20_000).filter_map(|_| draw_normal_form(&mut rng, 4)).collect();
        assert_eq!(drawn, list_normal_forms(4, 1).into_iter().collect());
    }
}
