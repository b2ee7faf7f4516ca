//! One variant that is mistaken for another.

use conformance::VectorFile;

const FAMILIES: &[&[&str]] = &[
    &["areion256", "simpira"],
    &["areion512", "simpira"],
    &["areion256-dm", "simpira256-dm"],
    &["areion512-dm", "simpira512-dm"],
    &["areion512-md", "simpira512-md", "ascon-hash256"],
    &["areion512-kwf", "simpira512-kwf"],
    &["areion256-opp", "areion256-otr", "areion512-opp", "simpira256-opp", "simpira256-otr"],
    &["lemac", "lemac-0", "petitmac"],
    &["lemac-uhf", "lemac-0-uhf", "petitmac-uhf"],
    &["ascon-aead128", "ascon-aead128-masked", "ascon-128", "ascon-128a", "ascon-80pq"],
    &["ascon-hash256", "ascon-xof128", "ascon-cxof128"],
];

#[test]
fn each_algorithm_fails_the_vectors_of_related_algorithms() {
    for family in FAMILIES {
        for &name in *family {
            let mut cases = VectorFile::named(name).cases();
            // A few bytes of an XOF could match by chance.
            cases.retain(|case| {
                case.input.len() < 200 && (!name.contains("xof") || case.output_len >= 8)
            });
            let fixed_len_cases = cases.iter_mut().filter(|case| case.output_len == 0);
            fixed_len_cases.for_each(|case| case.output_len = 32);
            assert!(!cases.is_empty());
            for &other in *family {
                let passed = cases.iter().filter(|case| VectorFile::named(other).passes(case));
                let expected = if other == name { cases.len() } else { 0 };
                assert_eq!(passed.count(), expected, "{other} on the vectors of {name}");
            }
        }
    }
}

#[test]
fn the_two_length_fields_differ_at_24_to_27_bytes() {
    let len32_file = VectorFile::named("areion512-md-len32");
    for case in VectorFile::named("areion512-md").cases() {
        assert_eq!(len32_file.passes(&case), !(24..=27).contains(&(case.input.len() % 32)));
    }
}
