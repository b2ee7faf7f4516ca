use orthros::hazmat::{InvalidRounds, ROUNDS, State, invert_rounds, permute_rounds};
use orthros::{KeyInit, Orthros};
use std::ops::Range;
use test_support::{assert_backends_agree, for_each_backend, make_array, make_bytes};

fn make_states(count: usize) -> Vec<State> {
    make_bytes(1, 32 * count).as_chunks::<16>().0.as_chunks().0.to_vec()
}

#[test]
fn intermediate_values_of_the_second_published_vector() {
    let expected: [(usize, [u128; 2]); 4] = [
        (1, [0xdc0ab4148a994222651f96a90da9758f, 0x615687e92029173d0c70d51c3ec180b4]),
        (4, [0x2ee608cb964e53fe8214a07c531ced09, 0x7e07916f871723870aac8477e0aac395]),
        (5, [0xb33c0614651ee52579c943806bb8c1c8, 0xc5c81ed30e3bbf48e4aaec766a77af8a]),
        (12, [0xa650192b85ea4f44c36b31fcc6e2167f, 0x429ed9fbf2490f594f26364a13fb7820]),
    ];
    for_each_backend(|| {
        let prf = Orthros::new(&0x4a2be60e3db6abe0c03eaec66fd05d0c_u128.to_be_bytes().into());
        for (rounds, branches) in expected {
            let mut state = [[0xa947436710924ccd47f2d571deea8f05_u128.to_be_bytes(); 2]];
            permute_rounds(&prf, 0..rounds, &mut state).unwrap();
            assert_eq!(state[0].map(u128::from_be_bytes), branches);
        }
    });
}

#[test]
fn every_range_equals_its_single_rounds_and_inverts() {
    let (prf, input) = (Orthros::new(&make_array(2)), make_states(11));
    for range in (0..=ROUNDS).flat_map(|end| (0..=end).map(move |start| start..end)) {
        let mut expected = input.clone();
        for state in expected.chunks_mut(1) {
            range.clone().for_each(|round| permute_rounds(&prf, round..round + 1, state).unwrap());
        }
        let output = assert_backends_agree(|| {
            let mut states = input.clone();
            permute_rounds(&prf, range.clone(), &mut states).unwrap();
            let output = states.clone();
            invert_rounds(&prf, range.clone(), &mut states).unwrap();
            assert_eq!(states, input, "{range:?}");
            output
        });
        assert_eq!(output, expected, "{range:?}");
    }
}

#[test]
fn a_range_out_of_bounds_changes_nothing() {
    let (prf, mut output) = (Orthros::new(&make_array(3)), make_states(2));
    for (start, end) in [(0, 13), (13, 13), (5, 4), (0, usize::MAX)] {
        for call in [permute_rounds, invert_rounds] {
            assert_eq!(call(&prf, Range { start, end }, &mut output), Err(InvalidRounds));
        }
    }
    assert_eq!(output, make_states(2));
}
