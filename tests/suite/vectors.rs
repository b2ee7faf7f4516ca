use conformance::{ALGORITHMS, SIZE_VARIANTS, VectorFile};
use test_support::*;

#[test]
fn every_vector_passes_on_every_backend() {
    for_each_backend(|| {
        for file in VectorFile::all() {
            assert!(file.run().unwrap() > 0);
        }
    });
}

#[test]
fn every_algorithm_has_vectors_for_its_key_length() {
    for algorithm in ALGORITHMS.iter().chain(&*SIZE_VARIANTS) {
        let cases = VectorFile::named(algorithm.info.vector_file).cases();
        assert!(cases.iter().any(|case| case.key.len() == algorithm.key_len), "{algorithm:?}");
    }
}

#[test]
fn a_modified_input_fails_its_check() {
    for file in VectorFile::all() {
        let mut case = file.cases().into_iter().find(|case| case.input.len() >= 16).unwrap();
        case.input[0] ^= 1;
        case.output_len = case.output_len.max(1);
        assert!(!file.passes(&case), "{}", file.name);
    }
}

#[test]
fn each_file_matches_single_calls_as_one_batch() {
    for algorithm in select_algorithms(|a| a.forward_batch.is_some()) {
        let cases = VectorFile::named(algorithm.info.vector_file).cases();
        let inputs = cases.iter().filter_map(|case| case.to_input(algorithm));
        let items = Vec::from_iter(inputs.map(|input| Item::new(algorithm, input, true)));
        assert!(items.len() > 4);
        check_forward_batch(algorithm, &items, Placement::Offset(0));
    }
}
