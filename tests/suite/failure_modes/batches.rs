//! Batches that differ from single calls, or in which one packet affects another.

use areion::DigestMany;
use conformance::{Algorithm, Input, Output, for_each_type};
use proptest::{collection::vec, prelude::*};
use std::iter::zip;
use test_support::*;

#[derive(Clone, Copy, Debug)]
struct Shape {
    key_seed: u64,
    ad_len: usize,
    len: usize,
    is_forged: bool,
}

fn make_items(algorithm: &Algorithm, shapes: &[Shape]) -> Vec<Item> {
    Vec::from_iter(zip(100.., shapes).map(|(seed, shape)| {
        let key = make_input(algorithm, shape.key_seed, 0, 0).key;
        let input = Input { key, ..make_input(algorithm, seed, shape.ad_len, shape.len) };
        Item::new(algorithm, input, seed % 2 == 1)
    }))
}

fn check_batch(algorithm: &Algorithm, shapes: &[Shape], placement: Placement) {
    let mut items = make_items(algorithm, shapes);
    check_forward_batch(algorithm, &items, placement);
    if algorithm.authenticates {
        // A forgery has one bit of its nonce, body or tag flipped.
        for (i, item) in items.iter_mut().enumerate().filter(|&(i, _)| shapes[i].is_forged) {
            let (nonce, Output { body, tag }) = (&mut item.input.nonce, &mut item.output);
            let index = i * 37 % (nonce.len() + body.len() + tag.len());
            *nonce.iter_mut().chain(body).chain(tag).nth(index).unwrap() ^= 1 << (i % 8);
        }
        let accepted = check_backward_batch(algorithm, &items, placement);
        assert_eq!(accepted, Vec::from_iter(shapes.iter().map(|shape| !shape.is_forged)));
    }
}

#[test]
fn random_batches_match_single_calls_and_forgeries_fail_independently() {
    let any_shape = |key_count: u64, lens: BoxedStrategy<usize>| {
        (0..key_count, any_length(300), lens, prop::bool::weighted(0.1)).prop_map(
            |(key_seed, ad_len, len, is_forged)| Shape { key_seed, ad_len, len, is_forged },
        )
    };
    let batches = prop_oneof![
        vec(any_shape(4, any_length(3000).boxed()), 0..10),
        vec(any_shape(4, any_length(2500).boxed()), 0..140),
        vec(any_shape(1, any_length(600).boxed()), 0..70),
        vec(any_shape(2, (250..262usize).boxed()), 0..40),
        (any_shape(1, any_length(2500).boxed()), 0..70usize).prop_map(|(shape, n)| vec![shape; n]),
    ];
    for algorithm in select_algorithms(|a| a.forward_batch.is_some()) {
        check_property(24, (&batches, Placement::any()), |(shapes, placement)| {
            check_batch(algorithm, &shapes, placement)
        });
    }
}

#[test]
fn every_batch_size_matches_single_calls() {
    let uniform = Shape { key_seed: 0, ad_len: 13, len: 70, is_forged: false };
    let mixed =
        |i| Shape { key_seed: i as u64 % 3, ad_len: 13, len: 50 * (i % 7), is_forged: i % 5 == 0 };
    for algorithm in select_algorithms(|a| a.forward_batch.is_some()) {
        for count in apply_stride((0..=17).chain([63, 64, 65, 129])) {
            check_batch(algorithm, &vec![uniform; count], Placement::Offset(0));
            check_batch(algorithm, &Vec::from_iter((0..count).map(mixed)), Placement::Offset(1));
        }
    }
}

#[test]
fn every_length_matches_single_calls_next_to_a_guard_page() {
    let make_shape = |len| Shape {
        key_seed: len as u64 / 2 % 4,
        ad_len: len % 67,
        len,
        is_forged: len % 9 == 0,
    };
    let shapes = Vec::from_iter(apply_stride(0..=257).map(make_shape));
    for algorithm in select_algorithms(|a| a.forward_batch.is_some()) {
        for placement in [Placement::BeforeGuardPage, Placement::AfterGuardPage] {
            check_batch(algorithm, &shapes, placement);
            check_batch(algorithm, &[Shape { is_forged: false, ..shapes[0] }; 9], placement);
        }
    }
}

#[test]
fn a_panicking_callback_leaves_no_unverified_plaintext() {
    let shape = Shape { key_seed: 0, ad_len: 0, len: 40, is_forged: true };
    for algorithm in select_algorithms(|a| a.has_body && a.backward_batch.is_some()) {
        for count in [1, 2, 5] {
            let mut items = make_items(algorithm, &vec![shape; count]);
            items[count - 1].output.tag[0] ^= 1;
            check_panicking_callback(algorithm, &items);
        }
    }
}

#[test]
fn finalize_many_matches_single_calls_after_any_prefix() {
    for hash in select_algorithms(|a| a.key_len == 0 && a.forward_batch.is_some()) {
        let lens = (0..=2 * hash.info.block_len + 9).chain([300]);
        let messages = Vec::from_iter(lens.map(|len| make_bytes(len as u64, len)));
        for prefix_len in apply_stride(0..=2 * hash.info.block_len) {
            for count in [1, 2, messages.len()] {
                check_prefixed_digests(hash, &make_bytes(99, prefix_len), &messages[..count]);
            }
        }
    }
}

#[test]
fn digest_many_accepts_messages_by_value() {
    fn check<D: DigestMany, const LEN: usize>() {
        let mut digests = Vec::new();
        D::digest_many((0..20).map(|i| [i; LEN]), |i, digest| digests.push((i, digest)));
        assert!(digests.into_iter().eq((0..20).map(|i| D::digest([i; LEN])).enumerate()));
    }
    for_each_type!(hash::<D>, |_| check::<D, 1000>());
    for_each_type!(hash::<D>, |_| check::<D, 5000>());
}
