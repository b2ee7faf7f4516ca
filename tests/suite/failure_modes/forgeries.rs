//! Tags that are not fully verified, and the contents of buffers after a failed check.

use conformance::{Algorithm, Input, Output};
use test_support::*;

fn assert_rejected(algorithm: &Algorithm, input: &Input, forged: &Output) {
    check_backward(algorithm, input, forged, false, Placement::Offset(0));
}

#[test]
fn a_failed_check_restores_the_ciphertext_or_zeroes_a_separate_output() {
    for algorithm in select_algorithms(|a| a.authenticates && a.has_body) {
        let lens = [0, 8, 9, 16, 17, 32, 33, 63, 64, 65];
        for len in list_boundary_lens(algorithm).into_iter().chain(lens) {
            let input = make_input(algorithm, 5, 13, len);
            let mut forged = algorithm.forward(&input);
            forged.tag[0] ^= 1;
            assert_rejected(algorithm, &input, &forged);
        }
    }
}

#[test]
fn every_bit_is_authenticated() {
    for algorithm in select_algorithms(|a| a.authenticates) {
        for len in [0, 33] {
            let input = make_input(algorithm, 9, len, len);
            let output = algorithm.forward(&input);
            check_backward(algorithm, &input, &output, true, Placement::Offset(0));
            let fields = [&input.key, &input.nonce, &input.ad, &output.body, &output.tag];
            for (index, field) in fields.into_iter().enumerate() {
                for bit in apply_stride(0..8 * field.len()) {
                    let mut forged = fields.map(Vec::clone);
                    forged[index][bit / 8] ^= 1 << (bit % 8);
                    let [key, nonce, ad, body, tag] = forged;
                    let input = Input { key, nonce, ad, message: Vec::new() };
                    assert_rejected(algorithm, &input, &Output { body, tag });
                }
            }
        }
    }
}

/// With an empty message, this also covers every ciphertext below the minimum length.
#[test]
fn empty_short_and_long_tags_are_rejected() {
    for algorithm in select_algorithms(|a| a.authenticates) {
        for len in [0, 5] {
            let input = make_input(algorithm, 3, 4, len);
            let (instance, valid) = (algorithm.instantiate(&input.key), algorithm.forward(&input));
            for_each_backend(|| {
                for tag_len in 0..=2 * valid.tag.len() {
                    let tag = valid.tag.repeat(2)[..tag_len].to_vec();
                    let received = Output { tag, ..valid.clone() };
                    let accepted = instance.verify_slice(&input.nonce, &input.ad, &received);
                    assert_eq!(accepted, received == valid, "tag_len {tag_len}");
                }
            });
        }
    }
}

#[test]
fn appended_padding_bytes_are_rejected() {
    for algorithm in select_algorithms(|a| a.authenticates && !a.has_body) {
        let input = make_input(algorithm, 4, 0, 33);
        for appended in [0, 1, 0x80] {
            let mut forged = algorithm.forward(&input);
            forged.body.push(appended);
            assert_rejected(algorithm, &input, &forged);
        }
    }
}
