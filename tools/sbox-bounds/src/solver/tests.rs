//! Compares the prover with a plain SAT encoding, which has none of its shortcuts.

use super::*;
use crate::model::Symmetry;
use crate::search::Space;
use crate::{Branches, Counting, Design, End, MixModel, Precision, Trail};

fn list_minima(model: &Model, cap: usize) -> Vec<usize> {
    let mut prover = Prover::new(model, cap, None);
    (1..=model.rounds.len()).map(|rounds| prover.minimize(rounds).unwrap().active_sboxes).collect()
}

fn assert_shortcuts_keep_minima(design: &Design, round_count: usize, cap: usize) {
    let model = Model::new(design, round_count).unwrap();
    let mut plain =
        Model { symmetry: Symmetry::NotAes, structure: Structure::Unrelated, ..model.clone() };
    plain.rounds.iter_mut().for_each(|round| round.pairing = None);
    assert_eq!(list_minima(&model, cap), list_minima(&plain, cap), "{design:?}");
}

#[test]
fn shortcuts_keep_the_minima_of_random_candidates() {
    for index in 0..24 {
        let space = Space {
            state_words: 3,
            aes_words: 2,
            message_words: 1 + index % 2,
            max_memory_words: 2,
            period: 1 + index / 18,
            max_xors: 4,
            max_diffusion: None,
        };
        let candidate = space.sample(7, index as u64).unwrap();
        let precision = [Precision::Basic, Precision::Lin][index / 2 % 2];
        let end = [End::Open, End::Closed, End::State][index % 3];
        assert_shortcuts_keep_minima(&Design::Hash(candidate, precision, end), 5, 9);
    }
}

#[test]
fn shortcuts_keep_the_minima_of_the_other_designs() {
    for trail in [Trail::Differential, Trail::Linear] {
        for design in [
            Design::Areion256(trail, Counting::Separate),
            Design::Areion512(trail, Counting::Shared),
            Design::Simpira(trail, 3),
            Design::Orthros(trail, Branches::Second, MixModel::BranchNumber),
            Design::Orthros(trail, Branches::Both, MixModel::Relations),
        ] {
            assert_shortcuts_keep_minima(&design, 3, 10);
        }
    }
}
