//! The bare permutation.

use crate::models::ascon as model;
use ascon_neon::hazmat::{ROUNDS, State, invert, invert_many, permute, permute_many};
use test_support::{for_each_backend, make_bytes};

fn make_states(count: usize) -> Vec<State> {
    let bytes = make_bytes(count as u64, 40 * count);
    let words: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    words.as_chunks().0.to_vec()
}

#[test]
fn every_range_of_rounds_equals_the_model_and_inverts() {
    let start = make_states(1)[0];
    for rounds in (0..=ROUNDS).flat_map(|end| (0..=end).map(move |first| first..end)) {
        let expected = model::permute(start, rounds.clone());
        for_each_backend(|| {
            let mut state = start;
            permute(&mut state, rounds.clone());
            assert_eq!(state, expected, "{rounds:?}");
            invert(&mut state, rounds.clone());
            assert_eq!(state, start, "{rounds:?}");
        });
    }
}

#[test]
fn batches_equal_single_states() {
    for count in 0..=42 {
        let (start, rounds) = (make_states(count), count % 5..ROUNDS - count % 7);
        let mut expected = start.clone();
        expected.iter_mut().for_each(|state| permute(state, rounds.clone()));
        for_each_backend(|| {
            let mut batch = start.clone();
            permute_many(&mut batch, rounds.clone());
            assert_eq!(batch, expected);
            invert_many(&mut batch, rounds.clone());
            assert_eq!(batch, start);
        });
    }
}

#[test]
#[should_panic = "`rounds` 5..17 is not a range in 0..16"]
fn a_seventeenth_round_is_rejected() {
    permute(&mut [0; 5], 5..17);
}
