//! Results that depend on how a message is split, or on a clone or reset of the state.

use conformance::{Algorithm, Input, Output, XOF_LEN};
use proptest::{collection::vec, prelude::*};
use test_support::*;

/// Processes chunks of `lens` bytes, and then the remainder.
fn process_chunks(
    algorithm: &Algorithm,
    input: &Input,
    lens: &[usize],
    placement: Placement,
) -> Output {
    let instance = algorithm.instantiate(&input.key);
    let mut state = instance.start(&input.nonce, &input.ad);
    let (mut body, mut rest) = (Vec::new(), &*input.message);
    for &len in lens.iter().chain(&[usize::MAX]) {
        let mut chunk = placement.put(rest.split_off(..len.min(rest.len())).unwrap());
        state.update(&mut chunk);
        body.extend(&*chunk);
    }
    Output { body, tag: state.finalize(XOF_LEN) }
}

#[test]
fn every_split_matches_one_shot() {
    for algorithm in select_algorithms(|a| a.is_incremental) {
        // A MAC only buffers its first 112 or 272 bytes, in the memory that later holds the state.
        let is_mac = algorithm.info.name.contains("Mac");
        let mac_lens = [111, 112, 113, 271, 272, 273, 400].into_iter().filter(|_| is_mac);
        for len in mac_lens.chain([0, 63, 64, 65, 321, 2 * algorithm.info.block_len + 1]) {
            let input = make_input(algorithm, 1, 5, len);
            let expected = algorithm.forward(&input);
            let split =
                |lens: &[usize]| process_chunks(algorithm, &input, lens, Placement::Offset(0));
            for_each_backend(|| {
                for index in apply_stride(0..=len) {
                    assert_eq!(split(&[index, 0]), expected, "split at {index} of {len}");
                }
                assert_eq!(split(&vec![1; len]), expected);
            });
        }
    }
}

#[test]
fn random_chunks_match_one_shot() {
    let shapes = (any::<u64>(), vec(any_length(2500), 0..6), Placement::any());
    for algorithm in select_algorithms(|a| a.is_incremental) {
        check_property(48, &shapes, |(seed, lens, placement)| {
            let input = make_input(algorithm, seed, 5, lens.iter().sum());
            let expected = algorithm.forward(&input);
            for_each_backend(|| {
                assert!(process_chunks(algorithm, &input, &lens, placement) == expected)
            });
        });
    }
}

#[test]
fn a_copied_state_continues_and_a_reset_state_restarts() {
    let mut reset_count = 0;
    for algorithm in select_algorithms(|a| a.is_incremental) {
        let block_len = algorithm.info.block_len;
        let input = make_input(algorithm, 2, 5, 3 * block_len);
        let (instance, expected) =
            (algorithm.instantiate(&input.key), algorithm.forward(&input).tag);
        for index in [0, 1, block_len, block_len + 1] {
            let (front, back) = input.message.split_at(index);
            let front_tag =
                algorithm.forward(&Input { message: front.to_vec(), ..input.clone() }).tag;
            for_each_backend(|| {
                let mut state = instance.start(&input.nonce, &input.ad);
                state.update(&mut front.to_vec());
                // Each state, with the input that it has yet to process.
                let loaded = algorithm.deserialize.map(|load| load(&state.serialize()).unwrap());
                let copies = state.try_clone().into_iter().chain(loaded);
                let mut states = Vec::from_iter(copies.map(|copy| (copy, back)));
                if let Some((mut finalized, mut reset)) = state.try_clone().zip(state.try_clone())
                    && let Some(tag) = finalized.finalize_reset()
                {
                    assert_eq!(tag, front_tag);
                    reset.reset();
                    states.extend([(finalized, &*input.message), (reset, &input.message)]);
                    reset_count += 1;
                }
                for (mut state, rest) in states.into_iter().chain([(state, back)]) {
                    state.update(&mut rest.to_vec());
                    assert_eq!(state.finalize(XOF_LEN), expected);
                }
            });
        }
    }
    assert_ne!(reset_count, 0);
}
