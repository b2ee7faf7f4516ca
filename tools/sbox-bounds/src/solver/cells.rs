//! The exact encoding, with one variable per cell.

use super::formula::{Formula, Literal};
use super::totalizer::Sum;
use crate::candidate::matrix::iterate_terms;
use crate::model::{Cell, Constraint, Model, Round, Symmetry, Word};
use std::array;

pub(super) struct CellEncoding {
    pub formula: Formula,
    words: Vec<[Literal; 16]>,
}

/// The index of the cell that ShiftRows moves to `index`.
fn get_source_index(index: usize) -> usize {
    5 * index % 16
}

impl CellEncoding {
    pub(super) fn new(formula: Formula) -> Self {
        Self { words: vec![[!formula.true_literal; 16]], formula }
    }

    pub(super) fn add_round(&mut self, round: &Round) {
        let Self { formula, words } = self;
        words.resize_with(round.word_count, || array::from_fn(|_| formula.allocate_literal()));
        for constraint in &round.constraints {
            let get_ends = |input: Word, output: Word| -> [_; 16] {
                array::from_fn(|i| [words[input][get_source_index(i)], words[output][i]])
            };
            match *constraint {
                Constraint::Xor(operands) => {
                    let groups: [_; 16] = array::from_fn(|i| operands.map(|word| words[word][i]));
                    require_branch_number(formula, groups.as_flattened(), 3, 2);
                }
                Constraint::Mds(input, output) => {
                    require_branch_number(formula, get_ends(input, output).as_flattened(), 8, 5);
                }
                Constraint::ShiftRows(input, output) => {
                    require_branch_number(formula, get_ends(input, output).as_flattened(), 2, 2);
                }
                Constraint::Invertible(groups) => {
                    let [a, b] = groups.map(|cells| cells.map(|(word, i)| words[word][i]));
                    for i in 0..4 {
                        formula.add_clause(a.into_iter().chain([!b[i]]));
                        formula.add_clause(b.into_iter().chain([!a[i]]));
                    }
                }
                Constraint::BranchNumber(ref cells, branch_number) => {
                    let cells: Vec<_> = cells.iter().map(|&(word, i)| words[word][i]).collect();
                    require_branch_number(formula, &cells, cells.len(), branch_number);
                }
            }
        }
    }

    /// Requires an input that is active, and lexicographically largest among its symmetric images.
    pub(super) fn constrain_input(&mut self, model: &Model) {
        let Self { formula, words } = self;
        formula.add_clause(model.inputs.iter().flat_map(|&word| words[word]));
        for images in list_symmetries(model.symmetry) {
            let mut is_prefix_equal = formula.true_literal;
            for word in model.inputs.iter().map(|&word| words[word]) {
                for (cell, image) in word.into_iter().zip(images.map(|index| word[index])) {
                    let next = formula.allocate_literal();
                    formula.add_clause([!is_prefix_equal, cell, !image]);
                    formula.add_clause([!is_prefix_equal, cell, next]);
                    formula.add_clause([!is_prefix_equal, !image, next]);
                    is_prefix_equal = next;
                }
            }
        }
    }

    pub(super) fn count_cells(&mut self, cells: &[Cell]) -> Sum {
        let terms = cells.iter().map(|&(word, i)| self.formula.add_unary(&[self.words[word][i]]));
        let terms: Vec<_> = terms.collect();
        self.formula.add_sum(&terms)
    }

    /// The number of active cells of `word`, summed by diagonals.
    pub(super) fn count_word(&mut self, word: Word) -> Sum {
        self.count_cells(&array::from_fn::<_, 16, _>(|i| (word, get_source_index(i))))
    }

    /// A literal that makes `words` inactive.
    pub(super) fn encode_inactive(&mut self, words: &[Word]) -> Literal {
        self.formula.encode_none(words.iter().flat_map(|&word| self.words[word]))
    }

    /// The active cells of each word in the last solution.
    pub(super) fn read_masks(&self) -> Vec<u16> {
        let push_bit =
            |mask: u16, &cell: &Literal| mask << 1 | u16::from(self.formula.get_value(cell));
        self.words.iter().map(|cells| cells.iter().rfold(0, push_bit)).collect()
    }
}

/// Requires that each group of `group_len` cells has no active one, or at least `branch_number`.
fn require_branch_number(
    formula: &mut Formula,
    cells: &[Literal],
    group_len: usize,
    branch_number: usize,
) {
    for group in cells.chunks(group_len) {
        if branch_number == 2 {
            for negated in 0..group_len {
                formula.add_clause((0..group_len).map(|i| group[i] ^ (i == negated)));
            }
            continue;
        }
        let is_inactive = formula.encode_none(group.iter().copied());
        // At least `k` of `n` cells are active if every subset of `n - k + 1` has an active one.
        let subset_len = (group_len - branch_number + 1) as u32;
        for subset in (0u32..1 << group_len).filter(|subset| subset.count_ones() == subset_len) {
            formula.add_clause(iterate_terms(subset).map(|i| group[i]).chain([is_inactive]));
        }
    }
}

/// The image of each cell index, under each symmetry except the identity.
fn list_symmetries(symmetry: Symmetry) -> impl Iterator<Item = [usize; 16]> {
    let maps = (0..256).map(|digits| array::from_fn::<usize, 4, _>(|i| digits >> (2 * i) & 3));
    let permutations = maps.filter(|map| (0..4).all(|i| map.contains(&i)) && !map.is_sorted());
    let selected = permutations.filter(move |map| match symmetry {
        Symmetry::Permutations => true,
        Symmetry::Affine => map[0].abs_diff(map[2]) == 2,
        Symmetry::NotAes => false,
    });
    selected.map(|map| {
        array::from_fn(|index| {
            let (column, row) = (index / 4, index % 4);
            let diagonal = (4 + column - row) % 4;
            4 * map[column] + (4 + map[column] - map[diagonal]) % 4
        })
    })
}
