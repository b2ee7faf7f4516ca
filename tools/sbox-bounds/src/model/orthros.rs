//! The nibble model of Orthros. The 32 nibbles of a branch are two words.

use super::builder::Builder;
use super::{Cell, Constraint, Model, Pairing, Structure, Symmetry, Trail, Word};

/// For each branch, the index to which each nibble moves.
const NIBBLE_PERMUTATIONS: [[usize; 32]; 2] = [
    [
        10, 27, 5, 1, 30, 23, 16, 13, 21, 31, 6, 14, 0, 25, 11, 18, 15, 28, 19, 24, 7, 8, 22, 3, 4,
        29, 9, 2, 26, 20, 12, 17,
    ],
    [
        26, 13, 7, 11, 29, 0, 17, 21, 23, 5, 18, 25, 12, 10, 28, 2, 14, 19, 24, 22, 1, 8, 4, 31,
        15, 6, 27, 9, 16, 30, 20, 3,
    ],
];

/// The branches of Orthros that a model covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branches {
    /// Branch 1.
    First,
    /// Branch 2.
    Second,
    /// Both, with a common input difference or a common output mask.
    Both,
}

/// What the model knows of Orthros's MixColumns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MixModel {
    /// The 14 linear relations of weight 4 between the inputs and outputs of a column.
    Relations,
    /// Only that it is invertible and has branch number 4.
    BranchNumber,
}

type State = [Word; 2];

pub(super) fn build_model(
    trail: Trail,
    branches: Branches,
    mix: MixModel,
    round_count: usize,
) -> Model {
    let (indices, structure) = match branches {
        Branches::First => (0..1, Structure::Iterated),
        Branches::Second => (1..2, Structure::Iterated),
        Branches::Both => (0..2, Structure::PrefixClosed),
    };
    let mut builder = Builder::new();
    let input = [builder.allocate_word(), builder.allocate_word()];
    let mut states = [input; 2];
    for round in 0..round_count {
        let mut columns = Vec::new();
        for branch in indices.clone() {
            if round > 0 {
                let next = [builder.allocate_word(), builder.allocate_word()];
                // Masks propagate backwards, from the output that the branches share. The matrix
                // is a symmetric involution, so they satisfy the same relations as differences.
                columns.extend(match trail {
                    Trail::Differential => list_columns(branch, states[branch], next),
                    Trail::Linear => list_columns(branch, next, states[branch]),
                });
                states[branch] = next;
            }
            for (half, word) in ["high", "low"].into_iter().zip(states[branch]) {
                builder.count_sboxes(format!("{} {half}", branch + 1), word);
            }
        }
        for &[inputs, outputs] in &columns {
            builder.round.constraints.extend(list_column_constraints(inputs, outputs, mix));
        }
        let groups = columns.iter().map(|column| column.concat()).collect();
        builder.round.pairing = (round > 0).then_some(Pairing::Cells(groups));
        builder.finish_round();
    }
    builder.finish(input.to_vec(), Symmetry::NotAes, structure)
}

/// The input and output nibbles of each MixColumns between two S-box layers.
fn list_columns(branch: usize, before: State, after: State) -> [[[Cell; 4]; 2]; 8] {
    let mut columns = [[[(0, 0); 4]; 2]; 8];
    for (source, &target) in NIBBLE_PERMUTATIONS[branch].iter().enumerate() {
        let [inputs, outputs] = &mut columns[target / 4];
        inputs[target % 4] = (before[source / 16], source % 16);
        outputs[target % 4] = (after[target / 16], target % 16);
    }
    columns
}

fn list_column_constraints(a: [Cell; 4], b: [Cell; 4], mix: MixModel) -> Vec<Constraint> {
    if mix == MixModel::BranchNumber {
        return vec![Constraint::BranchNumber([a, b].concat(), 4), Constraint::Invertible([a, b])];
    }
    // Each output is the XOR of the other three inputs, and conversely.
    let mut relations = Vec::new();
    for i in 0..4 {
        for (mut cells, other) in [(a, b), (b, a)] {
            cells[i] = other[i];
            relations.push(cells);
        }
        relations.extend((0..i).map(|j| [a[i], a[j], b[i], b[j]]));
    }
    relations.into_iter().map(|cells| Constraint::BranchNumber(cells.to_vec(), 2)).collect()
}
