//! Checks that a batch returns the results of single calls, in input order.

use crate::{Placement, calls::Buffers, for_each_backend};
use conformance::{Algorithm, Input, Output, Packet, XOF_LEN};
use simpira::SimpiraWide;
use std::iter::zip;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One packet of a batch. `output` starts as the result of the single call.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Item {
    pub input: Input,
    pub output: Output,
    is_in_place: bool,
}

impl Item {
    /// Runs the single call.
    pub fn new(algorithm: &Algorithm, input: Input, is_in_place: bool) -> Self {
        Self { output: algorithm.forward(&input), input, is_in_place }
    }
}

/// Places the associated data of each item, and the input that `get_input` selects.
fn make_buffers(items: &[Item], get_input: fn(&Item) -> &[u8], at: Placement) -> Vec<Buffers<'_>> {
    Vec::from_iter(items.iter().map(|i| Buffers::new(&i.input.ad, get_input(i), i.is_in_place, at)))
}

fn load_packets<'a>(items: &'a [Item], buffers: &'a mut [Buffers]) -> Vec<Packet<'a>> {
    let arguments = zip(items, buffers.iter_mut().map(Buffers::load_arguments));
    arguments
        .map(|(i, (ad, buffer))| Packet { input: &i.input, ad, buffer, tag: &i.output.tag })
        .collect()
}

/// Checks the batch encryption, MAC or hash of `items`.
pub fn check_forward_batch(algorithm: &Algorithm, items: &[Item], placement: Placement) {
    let mut buffers = make_buffers(items, |item| &item.input.message, placement);
    let expected = Vec::from_iter(items.iter().map(|item| item.output.tag.clone()).enumerate());
    for_each_backend(|| {
        assert!(algorithm.forward_batch.unwrap()(load_packets(items, &mut buffers)) == expected);
        zip(&buffers, items).for_each(|(b, i)| b.assert_output(algorithm, Some(&i.output.body)));
    });
}

/// Checks the batch decryption or verification of `items`, and returns which of them are accepted.
pub fn check_backward_batch(algorithm: &Algorithm, items: &[Item], at: Placement) -> Vec<bool> {
    let mut buffers = make_buffers(items, |item| &item.output.body, at);
    let expected = Vec::from_iter(items.iter().map(|Item { input, output, .. }| {
        let (accepted, message) = algorithm.backward(input, output).unwrap();
        accepted.then_some(if algorithm.has_body { message } else { Vec::new() })
    }));
    for_each_backend(|| {
        let (packets, mut results) = (load_packets(items, &mut buffers), Vec::new());
        algorithm.backward_batch.unwrap()(packets, &mut |i, m| results.push((i, m.map(Vec::from))));
        assert!(results.into_iter().eq(expected.iter().cloned().enumerate()));
        zip(&buffers, &expected).for_each(|(b, m)| b.assert_output(algorithm, m.as_deref()));
    });
    expected.iter().map(Option::is_some).collect()
}

/// Checks that a panic in the first callback leaves no plaintext of the last item, a forgery.
pub fn check_panicking_callback(algorithm: &Algorithm, items: &[Item]) {
    let mut buffers = make_buffers(items, |item| &item.output.body, Placement::Offset(0));
    for_each_backend(|| {
        let packets = load_packets(items, &mut buffers);
        let call = || algorithm.backward_batch.unwrap()(packets, &mut |_, _| panic!("callback"));
        assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
        buffers.last().unwrap().assert_output(algorithm, None);
    });
}

/// Checks `finalize_many` on a hash that has absorbed `prefix`.
pub fn check_prefixed_digests(algorithm: &Algorithm, prefix: &[u8], messages: &[Vec<u8>]) {
    let instance = algorithm.instantiate(&[]);
    let absorb = |message: &[u8]| {
        let mut state = instance.start(&[], &[]);
        state.update(&mut [prefix, message].concat());
        state
    };
    let expected = Vec::from_iter(messages.iter().map(|m| absorb(m).finalize(XOF_LEN)).enumerate());
    for_each_backend(|| assert_eq!(absorb(&[]).finalize_many(messages).unwrap(), expected));
}

/// Checks Simpira's batch calls on the consecutive states of `width` bytes in `input`.
pub fn check_simpira_batch(width: usize, input: &[u8], placement: Placement) {
    let mut expected = input.to_vec();
    expected.chunks_mut(width).for_each(|state| simpira::permute(state).unwrap());
    let mut states = placement.put(&expected);
    states.chunks_mut(width).for_each(|state| simpira::invert(state).unwrap());
    assert!(*states == *input, "single inverse at width {width}");
    for_each_backend(|| {
        simpira::permute_many(width, &mut states).unwrap();
        assert!(*states == expected, "width {width}");
        simpira::invert_many(width, &mut states).unwrap();
        assert!(*states == *input, "inverse at width {width}");
    });
}

/// Checks the sector calls against one call per sector under its documented tweak.
pub fn check_sectors(cipher: &SimpiraWide, first: u64, size: usize, input: &[u8]) {
    let (mut expected, mut sectors) = (input.to_vec(), input.to_vec());
    for (sector, number) in zip(expected.chunks_mut(size), first..=u64::MAX) {
        let tweak = [&number.to_le_bytes()[..], &[0; 23], &[0x80]].concat().try_into().unwrap();
        let plaintext = sector.to_vec();
        cipher.encrypt(&tweak, sector).unwrap();
        let mut decrypted = sector.to_vec();
        assert!(cipher.decrypt(&tweak, &mut decrypted).is_ok() && decrypted == plaintext);
    }
    for_each_backend(|| {
        cipher.encrypt_sectors(first, size, &mut sectors).unwrap();
        assert!(sectors == expected, "sector size {size}");
        cipher.decrypt_sectors(first, size, &mut sectors).unwrap();
        assert!(sectors == input, "decryption at sector size {size}");
    });
}
