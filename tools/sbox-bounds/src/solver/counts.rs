//! A relaxation that knows only how many cells, columns and diagonals of each word are active.
//!
//! Every pattern has a solution here, and all patterns that differ in positions share one.

use super::formula::{Formula, Literal};
use super::totalizer::Sum;
use crate::model::{Constraint, Model, Round, Word, ZERO};
use std::collections::BTreeSet;

/// A number in unary: literal `k` is true if and only if it is at least `k`. The first literal is
/// always true and the last always false.
type Unary = Vec<Literal>;

struct Counts {
    cells: Unary,
    columns: Unary,
    diagonals: Unary,
}

pub(super) struct CountEncoding {
    pub formula: Formula,
    words: Vec<Counts>,
    /// Cell counts saturate at this value, so sums of them can be too low.
    pub max_cells: usize,
}

impl CountEncoding {
    pub(super) fn new(formula: Formula, cap: usize) -> Self {
        // The clauses of an XOR grow quadratically, and few trails below `cap` have denser words.
        let max_cells = (cap * 3 / 8).clamp(4, 16);
        let mut encoding = Self { formula, words: Vec::new(), max_cells };
        encoding.allocate_word(&[]);
        encoding.formula.add_clause([!encoding.get_at_least(ZERO, 1)]);
        encoding
    }

    pub(super) fn add_round(&mut self, round: &Round) {
        while self.words.len() < round.word_count {
            self.allocate_word(&round.constraints);
        }
        let Self { formula, words, max_cells } = self;
        // A set, as an XOR and that of its preimages relate the same counts.
        let mut line_counts = BTreeSet::new();
        for constraint in &round.constraints {
            match *constraint {
                Constraint::Xor(operands) => {
                    let counts = operands.map(|word| &words[word]);
                    require_triangle(formula, counts.map(|word| &word.cells), *max_cells);
                    line_counts.insert(counts.map(|word| &word.columns));
                    line_counts.insert(counts.map(|word| &word.diagonals));
                }
                Constraint::Mds(input, output) => {
                    let (input, output) = (&words[input], &words[output]);
                    for columns in 1..=4 {
                        for cells in columns..=4 * columns {
                            formula.add_clause([
                                !output.columns[columns],
                                input.cells[cells + 1],
                                output.cells[5 * columns - cells],
                            ]);
                        }
                    }
                }
                Constraint::ShiftRows(input, output) => {
                    for (&a, &b) in words[input].cells.iter().zip(&words[output].cells) {
                        formula.add_clause([!a, b]);
                        formula.add_clause([a, !b]);
                    }
                }
                Constraint::BranchNumber(..) | Constraint::Invertible(_) => {}
            }
        }
        for counts in line_counts {
            require_triangle(formula, counts, 4);
        }
    }

    /// ShiftRows turns diagonals into columns, so words that it connects share that count.
    fn allocate_word(&mut self, constraints: &[Constraint]) {
        let Self { formula, words, max_cells } = self;
        let (mut columns, mut diagonals) = (None, None);
        for constraint in constraints {
            if let Constraint::Mds(input, output) | Constraint::ShiftRows(input, output) =
                *constraint
                && input.max(output) == words.len()
            {
                if input < output {
                    columns = Some(words[input].diagonals.clone());
                } else {
                    diagonals = Some(words[output].columns.clone());
                }
            }
        }
        let shared = columns.as_ref().or(diagonals.as_ref());
        let is_active = shared.map_or_else(|| formula.allocate_literal(), |count| count[1]);
        let [columns, diagonals] = [columns, diagonals]
            .map(|count| count.unwrap_or_else(|| allocate_unary(formula, is_active, 4)));
        let mut cells = allocate_unary(formula, is_active, *max_cells);
        // A saturated count may stand for any larger one.
        cells.splice(*max_cells..*max_cells, vec![cells[*max_cells]; 16 - *max_cells]);
        for i in 1..=4 {
            formula.add_clause([!columns[i], cells[i]]);
            formula.add_clause([!diagonals[i], cells[i]]);
            // A column and a diagonal have one cell in common.
            for j in (1..=4).filter(|j| i * j < *max_cells) {
                formula.add_clause([!cells[i * j + 1], columns[i + 1], diagonals[j + 1]]);
            }
        }
        words.push(Counts { cells, columns, diagonals });
    }

    pub(super) fn constrain_input(&mut self, model: &Model) {
        self.formula.add_clause(model.inputs.iter().map(|&word| self.words[word].cells[1]));
    }

    /// The number of active cells of `word`.
    pub(super) fn count_word(&mut self, word: Word) -> Sum {
        let max_value = if word == ZERO { 0 } else { self.max_cells };
        self.formula.add_unary(&self.words[word].cells[1..][..max_value])
    }

    /// The literal for "`word` has at least `cell_count` active cells".
    pub(super) fn get_at_least(&self, word: Word, cell_count: usize) -> Literal {
        self.words[word].cells[cell_count]
    }

    /// A literal that makes `words` inactive.
    pub(super) fn encode_inactive(&mut self, words: &[Word]) -> Literal {
        self.formula.encode_none(words.iter().map(|&word| self.words[word].cells[1]))
    }

    /// The number of active cells of `word` in the last solution.
    pub(super) fn read_cell_count(&self, word: Word) -> usize {
        self.words[word].cells[1..=self.max_cells]
            .partition_point(|&literal| self.formula.get_value(literal))
    }
}

fn allocate_unary(formula: &mut Formula, is_nonzero: Literal, max_value: usize) -> Unary {
    let mut literals = vec![formula.true_literal, is_nonzero];
    for value in 2..=max_value {
        literals.push(formula.allocate_literal());
        formula.add_clause([!literals[value], literals[value - 1]]);
    }
    literals.push(!formula.true_literal);
    literals
}

/// Requires that each count, capped at `max_value`, is at most the sum of the other two.
fn require_triangle(formula: &mut Formula, [a, b, c]: [&Unary; 3], max_value: usize) {
    for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
        for total in 1..=max_value {
            for i in 1..=total {
                formula.add_clause([!a[total], b[i], c[total + 1 - i]]);
            }
        }
    }
}
