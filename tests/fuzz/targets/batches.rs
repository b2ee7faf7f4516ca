//! On every backend, a batch returns the results of single calls on `soft`, in input order.

#![cfg_attr(fuzzing, no_main)]

use conformance::{Input, Output};
use fuzz::Source;
use simpira::{KeyInit, MAX_WIDTH, SimpiraWide, WideError};
use std::iter::zip;
use test_support::*;

fuzz::define_target!(check_batch);

fn check_batch(source: &mut Source) {
    match source.next_int(11) {
        0 => check_wide_block_cipher(source),
        1 => {
            let (width, states) = next_states(source, 16);
            check_simpira_batch(width, &states, Placement::Offset(0));
        }
        2 => {
            let hash = source.choose_algorithm(|a| a.key_len == 0 && a.forward_batch.is_some());
            let (prefix, count) = (source.next_message(), source.next_batch_len());
            check_prefixed_digests(hash, &prefix, &source.next_messages(count));
        }
        3 | 4 => check_blocks(source),
        _ => check_packets(source),
    }
}

/// AEADs, MACs and hashes, with forgeries among the packets that are verified.
fn check_packets(source: &mut Source) {
    let algorithm = source.choose_algorithm(|a| a.forward_batch.is_some());
    let (key_count, count) = (*source.choose(&[1, 2, 5, 64]), source.next_batch_len());
    let keys = Vec::from_iter((0..key_count).map(|_| source.next_bytes(algorithm.key_len)));
    let mut items = Vec::new();
    for (mut ad, message) in zip(source.next_messages(count), source.next_messages(count)) {
        ad.truncate(algorithm.max_ad_len);
        let (key, nonce) = (source.choose(&keys).clone(), source.next_bytes(algorithm.nonce_len));
        items.push(Item::new(algorithm, Input { key, nonce, ad, message }, source.next_bool()));
    }
    check_forward_batch(algorithm, &items, Placement::Offset(0));

    let forgery_rate = source.next_byte();
    for Item { input, output, .. } in &mut items {
        match (source.next_byte() < forgery_rate).then(|| source.next_int(3)) {
            Some(0) => source.mutate(&mut input.nonce),
            Some(1) => source.mutate_or_resize(&mut input.ad),
            Some(2) => source.mutate_or_resize(&mut output.body),
            Some(_) => source.mutate(&mut output.tag),
            None => {}
        }
    }
    if algorithm.authenticates {
        check_backward_batch(algorithm, &items, Placement::Offset(0));
    }
}

/// Permutations, fixed-size hashes and block ciphers.
fn check_blocks(source: &mut Source) {
    let algorithm = source.choose_algorithm(|a| a.is_blockwise);
    let (key, block_len) = (source.next_bytes(algorithm.key_len), algorithm.info.block_len);
    let len = source.next_batch_len() * block_len;
    let input = Input { key, nonce: Vec::new(), ad: Vec::new(), message: source.next_bytes(len) };
    let mut expected = Output { body: Vec::new(), tag: Vec::new() };
    for block in input.message.chunks(block_len) {
        let output = algorithm.forward(&Input { message: block.to_vec(), ..input.clone() });
        expected.body.extend(output.body);
        expected.tag.extend(output.tag);
    }
    check_forward(algorithm, &input, &expected, Placement::Offset(0));
    check_backward(algorithm, &input, &expected, true, Placement::Offset(0));
}

/// A Simpira width of at least `min_width` bytes, and consecutive states of that width.
fn next_states(source: &mut Source, min_width: usize) -> (usize, Vec<u8>) {
    let max_width = if source.next_byte() == u8::MAX { MAX_WIDTH } else { 4096 };
    let width = min_width + 16 * source.next_len((max_width - min_width) / 16);
    // Limits the total length, and so the time per case.
    let count = source.next_batch_len().min(usize::div_ceil(1 << 16, width));
    (width, source.next_bytes(count * width))
}

fn check_wide_block_cipher(source: &mut Source) {
    let mut key = source.generate_bytes(32);
    key[0] |= 1; // Encryption rejects the all-zero key.
    let cipher = SimpiraWide::new_from_slice(&key).unwrap();
    let (first, (size, sectors)) = (source.next_u64(), next_states(source, 32));
    if first.checked_add((sectors.len() / size).saturating_sub(1) as u64).is_some() {
        return check_sectors(&cipher, first, size, &sectors);
    }
    for call in [SimpiraWide::encrypt_sectors, SimpiraWide::decrypt_sectors] {
        let mut buffer = sectors.clone();
        assert_eq!(call(&cipher, first, size, &mut buffer), Err(WideError::SectorOverflow));
        assert!(buffer == sectors, "a rejected call modified the buffer");
    }
}
