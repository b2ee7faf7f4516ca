//! The vectors that batches use, against plain integers.

use crypto_lanes::{Pair, Simd, U64Vector, dispatch};
use test_support::{for_each_backend, make_array};

fn apply_operations<W: U64Vector>([a, b, c]: [W; 3]) -> [W; 9] {
    let [low, high, mixed] = [a.rotate_right(1), a.rotate_right(63), a.xor_rotations::<1, 61>()];
    [a ^ b, a | b, a & !b, a.xor3(b, c), a.xor_and_not(b, c), low, high, mixed, a.swap_bytes()]
}

fn check_vector<W: U64Vector>(simd: W::Simd) {
    let make_word =
        |input: u64, lane: usize| u64::from_le_bytes(make_array(input << 8 | lane as u64));
    let make_words = |input| Vec::from_iter((0..W::LANES).map(|lane| make_word(input, lane)));
    let to_words = |vector: W| {
        let mut words = vec![0; W::LANES];
        vector.store_words(&mut words);
        words
    };
    let [a, b, c] = [0, 1, 2].map(|input| W::load_words(simd, &make_words(input)));
    let results = apply_operations([a, b, c]).map(to_words);
    for lane in 0..W::LANES {
        let expected = apply_operations([0, 1, 2].map(|input| make_word(input, lane)));
        assert_eq!(results.each_ref().map(|words| words[lane]), expected);
    }

    let make_block = |lane| u128::from(make_word(0, lane)) | u128::from(make_word(1, lane)) << 64;
    assert_eq!(W::gather_halves(simd, make_block).map(to_words), [0, 1].map(make_words));
    let mut scattered = Vec::new();
    W::scatter_halves([a, b], |lane, block| scattered.push((lane, block)));
    assert!(scattered.into_iter().eq((0..W::LANES).map(make_block).enumerate()));
}

fn check_register<S: Simd<Widest: U64Vector>>(simd: S) {
    check_vector::<S::Widest>(simd);
    check_vector::<Pair<S::Widest>>(simd);
}

#[test]
fn each_lane_matches_an_integer() {
    for_each_backend(|| {
        dispatch!(|simd| match {
            Avx512 | Avx2 | NeonSha3 | Neon => check_register(simd),
            _ => check_register(simd),
        });
    });
}
