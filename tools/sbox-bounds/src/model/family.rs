//! The model of a member of the LeMac family.

use super::builder::Builder;
use super::{Constraint, Model, Pairing, Structure, Symmetry, Word, ZERO};
use crate::candidate::matrix::iterate_terms;
use crate::candidate::{Candidate, select_operands};
use serde::{Deserialize, Serialize};

/// Which patterns of a hash the model excludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Those that violate an XOR or the branch number of MixColumns.
    Basic,
    /// Also those that violate an XOR when it is moved before MixColumns and ShiftRows.
    Lin,
}

/// What is inactive after the last round of a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// Nothing: the minimum is a lower bound for every message length.
    Open,
    /// The state and the memory: the minimum covers collisions within the round count.
    Closed,
    /// The state, as in the paper.
    State,
}

/// A word and its preimage under MixColumns and ShiftRows, which is [`ZERO`] in the basic model.
#[derive(Clone, Copy)]
struct Operand {
    word: Word,
    preimage: Word,
}

const ZERO_OPERAND: Operand = Operand { word: ZERO, preimage: ZERO };

pub(super) fn build_model(
    candidate: &Candidate,
    precision: Precision,
    end: End,
    round_count: usize,
) -> Model {
    let mut builder = Builder::new();
    let mut state = vec![ZERO; candidate.state_len()];
    let mut memory = vec![ZERO_OPERAND; candidate.memory_len()];
    let mut inputs = Vec::new();
    let mut previous_sbox_inputs = state.clone();
    for round in 0..round_count {
        let block_len = if round % candidate.period == 0 { candidate.block_len() } else { 0 };
        let block: Vec<_> = (0..block_len).map(|i| read_word(&mut builder, i, precision)).collect();
        if round == 0 {
            inputs.extend(block.iter().map(|operand| operand.word));
        }
        let evaluate_row = |builder: &mut Builder, row| {
            let operands = select_operands(row, &memory, &block);
            operands.fold(ZERO_OPERAND, |sum, &operand| add_operands(builder, sum, operand))
        };

        let mut sbox_inputs = vec![ZERO; state.len()];
        let mut next_state = Vec::new();
        for (i, &is_aes) in candidate.aes.iter().enumerate() {
            let y = iterate_terms(candidate.y[i]).fold(ZERO, |sum, j| builder.xor(sum, state[j]));
            let v = evaluate_row(&mut builder, candidate.v[i]);
            next_state.push(if is_aes {
                builder.count_sboxes(format!("y{i}"), y);
                sbox_inputs[i] = y;
                let preimage = if precision == Precision::Lin { y } else { ZERO };
                let output = Operand { word: builder.apply_round(y), preimage };
                add_operands(&mut builder, output, v).word
            } else {
                builder.xor(y, v.word)
            });
        }
        memory = candidate.q.iter().map(|&row| evaluate_row(&mut builder, row)).collect();
        state = next_state;
        builder.round.pairing = Some(pair_words(candidate, previous_sbox_inputs, &sbox_inputs));
        previous_sbox_inputs = sbox_inputs;

        if end != End::Open {
            builder.round.inactive_at_end.extend(&state);
        }
        if end == End::Closed {
            builder.round.inactive_at_end.extend(memory.iter().map(|operand| operand.word));
        }
        builder.finish_round();
    }
    let structure = match end {
        End::Open => Structure::PrefixClosed,
        End::Closed => Structure::Extensible,
        End::State => Structure::Unrelated,
    };
    builder.finish(inputs, Symmetry::Permutations, structure)
}

/// Pairs each S-box input with one of the previous round whose output it reads, where there is one.
fn pair_words(candidate: &Candidate, mut previous: Vec<Word>, current: &[Word]) -> Pairing {
    let mut pairs = Vec::new();
    for (&row, &word) in candidate.y.iter().zip(current) {
        let source = iterate_terms(row).filter(|&j| previous[j] != ZERO).last();
        pairs.push([source.map_or(ZERO, |j| std::mem::replace(&mut previous[j], ZERO)), word]);
    }
    pairs.extend(previous.into_iter().map(|word| [word, ZERO]));
    pairs.retain(|&pair| pair != [ZERO; 2]);
    Pairing::Words(pairs)
}

fn read_word(builder: &mut Builder, index: usize, precision: Precision) -> Operand {
    let word = builder.allocate_word();
    builder.round.message.push((format!("m{index}"), word));
    let preimage = if precision == Precision::Lin { builder.invert_round(word) } else { ZERO };
    Operand { word, preimage }
}

fn add_operands(builder: &mut Builder, a: Operand, b: Operand) -> Operand {
    let word = builder.xor(a.word, b.word);
    let preimage = builder.xor(a.preimage, b.preimage);
    // Otherwise the model is basic, or the sum is an operand and already has this constraint.
    if a.preimage != ZERO && b.preimage != ZERO {
        builder.round.constraints.push(Constraint::Mds(preimage, word));
    }
    Operand { word, preimage }
}
