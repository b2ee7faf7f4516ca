//! Backends that disagree with the reference model, and arithmetic overflow.

use crate::models::run_model;
use conformance::{Algorithm, Input};
use test_support::*;

pub(crate) fn assert_matches_model(algorithm: &Algorithm, input: &Input) {
    let (expected, len) = (run_model(algorithm, input), input.message.len());
    let (body, tag) = match algorithm.has_body {
        true => expected.split_at(len),
        false => (&*input.message, &*expected),
    };
    for_each_backend(|| {
        let output = algorithm.forward(input);
        assert!(output.body == body, "wrong body for {len} bytes");
        assert!(tag.starts_with(&output.tag), "wrong tag for {len} bytes");
        assert_eq!(output.tag.is_empty(), tag.is_empty());
        if let Some((accepted, message)) = algorithm.backward(input, &output) {
            assert!(accepted && message == input.message, "wrong inverse for {len} bytes");
        }
    });
}

fn check_every_length(algorithm: &Algorithm) {
    for len in list_valid_lens(algorithm, 2 * algorithm.info.parallel_len + 1) {
        assert_matches_model(algorithm, &make_input(algorithm, len as u64, len * 7 % 300, len));
    }
}

// Two tests, so that they run in parallel.

#[test]
fn aeads_match_their_models_at_every_length() {
    select_algorithms(|a| a.has_body && a.authenticates).for_each(check_every_length);
}

#[test]
fn other_algorithms_match_their_models_at_every_length() {
    select_algorithms(|a| !(a.has_body && a.authenticates)).for_each(check_every_length);
}

#[test]
fn associated_data_of_every_length_matches_the_model() {
    for algorithm in select_algorithms(|a| a.max_ad_len > 0) {
        let long_lens = (1..=12).map(|i| i * algorithm.info.parallel_len / 5 + i);
        for ad_len in apply_stride((0..70).chain(long_lens)) {
            assert_matches_model(algorithm, &make_input(algorithm, 1, ad_len, ad_len % 3 * 11));
        }
    }
}

/// LeMac switches to another loop at 2 KiB.
#[test]
fn long_messages_match_the_model() {
    for algorithm in select_algorithms(|_| true) {
        for len in [2047, 2048, 2049, 2112, 2239] {
            assert_matches_model(algorithm, &make_input(algorithm, 2, 13, len));
        }
    }
}

/// The tests are built with overflow checks.
#[test]
fn all_ones_inputs_do_not_overflow() {
    for algorithm in select_algorithms(|_| true) {
        for len in list_boundary_lens(algorithm) {
            let mut input = make_input(algorithm, 0, len, len);
            let Input { key, nonce, ad, message } = &mut input;
            [key, nonce, ad, message].into_iter().for_each(|bytes| bytes.fill(0xff));
            assert_matches_model(algorithm, &input);
        }
    }
}
