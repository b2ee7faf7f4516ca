//! Nonces that are ignored or retained, degenerate keys, and keys that are printed.

use conformance::{Input, Output};
use test_support::{for_each_backend, make_bytes, make_input, select_algorithms};

#[test]
fn every_nonce_byte_affects_the_output_of_a_reused_key() {
    for algorithm in select_algorithms(|a| a.nonce_len > 0) {
        let input = make_input(algorithm, 1, 5, 20);
        for_each_backend(|| {
            let (reused, mut seen) = (algorithm.instantiate(&input.key), Vec::<Output>::new());
            for index in 0..=algorithm.nonce_len {
                let mut input = input.clone();
                input.nonce.get_mut(index).into_iter().for_each(|byte| *byte ^= 0x80);
                let mut body = input.message.clone();
                let tag = reused.forward(&input.nonce, &input.ad, (&mut *body).into()).unwrap();
                let output = Output { body, tag };
                assert_eq!(output, algorithm.forward(&input));
                assert!(!seen.contains(&output), "nonce byte {index}");
                assert!(output.tag.is_empty() || seen.iter().all(|o| o.tag != output.tag));
                seen.push(output);
            }
        });
    }
}

#[test]
fn debug_output_omits_the_key() {
    for algorithm in select_algorithms(|a| a.key_len > 0) {
        let [first, second] = [1, 2].map(|seed| {
            format!("{:?}", algorithm.instantiate(&make_bytes(seed, algorithm.key_len)))
        });
        assert_eq!(first, second);
        assert!(first.contains(" { .. }"), "{first}");
    }
}

#[test]
fn a_degenerate_key_is_rejected_or_still_binds_nonce_and_associated_data() {
    for algorithm in select_algorithms(|a| a.key_len > 0 && (a.nonce_len > 0 || a.max_ad_len > 0)) {
        for key_byte in [0, 0xff] {
            let input =
                Input { key: vec![key_byte; algorithm.key_len], ..make_input(algorithm, 1, 5, 40) };
            let (mut other_nonce, mut other_ad) = (input.clone(), input.clone());
            other_nonce.nonce.iter_mut().take(1).for_each(|byte| *byte ^= 1);
            other_ad.ad.iter_mut().take(1).for_each(|byte| *byte ^= 1);
            for_each_backend(|| {
                let output = algorithm.try_forward(&input);
                for modified in [&other_nonce, &other_ad].into_iter().filter(|x| **x != input) {
                    let is_bound = output.is_none() || algorithm.try_forward(modified) != output;
                    assert!(is_bound, "key bytes {key_byte:#04x}: {modified:?}");
                }
            });
        }
    }
}
