//! Inputs and checks that the suite, the fuzz targets and the interop tests share.
//!
//! A `check_*` function computes its expected values on the current backend, and tests every backend.
#![allow(clippy::missing_panics_doc, reason = "a panic is a test failure")]

mod batches;
mod calls;
mod placement;

pub use {batches::*, calls::*, placement::*};

use conformance::{ALGORITHMS, Algorithm, Input};
use crypto_lanes::{Backend, testing::with_backend};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng, TestRunner};
use std::fmt::Debug;

/// The algorithms that match `filter`. Prints each name, so that a failure identifies its algorithm.
pub fn select_algorithms(
    filter: fn(&Algorithm) -> bool,
) -> impl Iterator<Item = &'static Algorithm> {
    assert!(ALGORITHMS.iter().any(filter), "`filter` matches no algorithm");
    ALGORITHMS.iter().filter(move |a| filter(a)).inspect(|a| println!("{}", a.info.name))
}

/// Runs `test` on each backend, and prints the backend on which it panics.
pub fn for_each_backend(mut test: impl FnMut()) {
    struct PanicContext(Backend);
    impl Drop for PanicContext {
        fn drop(&mut self) {
            if std::thread::panicking() {
                println!("on backend {}", self.0.name());
            }
        }
    }
    for backend in Backend::available() {
        let _context = PanicContext(backend);
        with_backend(backend, || {
            assert_eq!(crypto_lanes::backend(), backend.name());
            test();
        });
    }
}

/// Asserts that `compute` returns the same value on every backend, and returns that value.
pub fn assert_backends_agree<T: PartialEq + Debug>(compute: impl Fn() -> T) -> T {
    let mut results = Vec::new();
    for_each_backend(|| {
        results.push(compute());
        assert_eq!(results.last(), results.first());
    });
    results.remove(0)
}

/// Runs `test` on `case_count` values from a fixed seed, and shrinks a failure.
pub fn check_property<S: Strategy>(case_count: u32, values: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases: case_count.div_ceil(read_stride() as u32),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&values, |value| {
        test(value);
        Ok(())
    });
    result.unwrap();
}

/// `len` bytes that depend only on `seed`.
pub fn make_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    let seed = [seed.to_le_bytes(), [0; 8], [0; 8], [0; 8]];
    TestRng::from_seed(RngAlgorithm::ChaCha, seed.as_flattened()).fill_bytes(&mut bytes);
    bytes
}

/// [`make_bytes`], as any array type.
pub fn make_array<A: AsMut<[u8]> + for<'a> TryFrom<&'a [u8], Error: Debug>>(seed: u64) -> A {
    make_bytes(seed, size_of::<A>()).as_slice().try_into().unwrap()
}

/// An input that depends only on `seed`, with the valid lengths nearest to `ad_len` and `len`.
pub fn make_input(algorithm: &Algorithm, seed: u64, ad_len: usize, len: usize) -> Input {
    let (ad_len, len) = (ad_len.min(algorithm.max_ad_len), algorithm.nearest_len(len));
    let lens = [algorithm.key_len, algorithm.nonce_len, ad_len, len];
    let mut rest = &*make_bytes(seed, lens.iter().sum());
    let [key, nonce, ad, message] = lens.map(|len| rest.split_off(..len).unwrap().to_vec());
    Input { key, nonce, ad, message }
}

/// The valid message lengths up to `max_len`, subject to `TEST_STRIDE`.
pub fn list_valid_lens(algorithm: &Algorithm, max_len: usize) -> impl Iterator<Item = usize> {
    apply_stride((0..=max_len).filter(|&len| (algorithm.accepts_len)(len)))
}

/// The message lengths at which a kernel changes its code path.
pub fn list_boundary_lens(Algorithm { info, .. }: &Algorithm) -> [usize; 6] {
    let block_len = info.block_len;
    [1, block_len, block_len + 1, 2 * block_len, 2 * block_len + 1, info.parallel_len + 1]
}

/// Mostly short lengths, with some up to `max_len`.
pub fn any_length(max_len: usize) -> impl Strategy<Value = usize> + Clone {
    prop_oneof![3 => 0..=100usize.min(max_len), 2 => 0..=400usize.min(max_len), 1 => 0..=max_len]
}

/// Every `TEST_STRIDE`-th item. The variable shortens runs under an emulator.
pub fn apply_stride<T>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    items.step_by(read_stride())
}

fn read_stride() -> usize {
    std::env::var("TEST_STRIDE").map_or(1, |n| n.parse().expect("TEST_STRIDE is an integer"))
}

/// The XOR of two slices, with the length of the shorter one.
pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}
