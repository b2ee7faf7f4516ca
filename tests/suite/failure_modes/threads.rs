//! Types that cannot cross threads, and batches whose stack use depends on the caller's types.
//! The registry's bounds already require `Send` and `Sync` of every type that it lists.

use aead::KeyInit;
use areion::{Open, Seal};
use ascon_neon::{AsconXof128Reader, Encryptor, Started, Verifier, parameters::Aead128};
use conformance::for_each_type;
use crypto_lanes::{Backend, testing::with_backend};
use lemac::{MacKey, Message};
use std::{iter::zip, thread};
use test_support::{for_each_backend, make_array};

#[test]
fn packets_and_incremental_states_are_send_and_sync() {
    fn check<T: Send + Sync>() {}
    for_each_type!(aead::<A>, |_| check::<(Seal<A>, Open<A>)>());
    for_each_type!(nonce_mac::<V>, |_| check::<Message<MacKey<V>>>());
    check::<(lemac::LeMac, lemac::LeMacRef, lemac::PetitMac, lemac::PetitMacRef)>();
    check::<(Started<Aead128>, Encryptor<Aead128>, Verifier<Aead128>, AsconXof128Reader)>();
    check::<(orthros::Ctr<&orthros::Orthros>, simpira::SimpiraWide, simpira::SimpiraAead)>();
}

const ITEM_COUNT: usize = 5;

/// Callers pass these in a `Vec`, because an unoptimized iterator adapter copies each item repeatedly.
fn make_large_items() -> Vec<[u8; 32 << 10]> {
    vec![[1; _]; ITEM_COUNT]
}

/// Runs `call` on a stack of 256 KiB, and asserts that it reports a success for each item.
fn run_on_small_stack(call: impl FnOnce(&mut dyn FnMut(bool)) + Send) {
    let (builder, mut results) = (thread::Builder::new().stack_size(256 << 10), Vec::new());
    let backend = Backend::current();
    let run = || with_backend(backend, || call(&mut |is_ok| results.push(is_ok)));
    thread::scope(|scope| builder.spawn_scoped(scope, run).unwrap().join().unwrap());
    assert_eq!(results, [true; ITEM_COUNT]);
}

#[test]
fn aead_batches_with_large_labels_fit_a_small_stack() {
    for_each_type!(batch_aead::<A>, |_| for_each_backend(|| {
        let (cipher, mut frames) = (A::new(&make_array(1)), [[0; 100]; ITEM_COUNT]);
        let seals = frames.iter_mut().flat_map(|f| Seal::from_frame(&cipher, make_array(2), f, 4));
        let seals = Vec::from_iter(zip(make_large_items(), seals));
        run_on_small_stack(|report| A::encrypt_many(seals, |_, result| report(result.is_ok())));
        let opens = frames.iter_mut().flat_map(|f| Open::from_frame(&cipher, make_array(2), f, 4));
        let opens = Vec::from_iter(zip(make_large_items(), opens));
        run_on_small_stack(|report| A::decrypt_many(opens, |_, result| report(result.is_ok())));
    }));
}

#[test]
fn mac_batches_with_large_labels_fit_a_small_stack() {
    for_each_type!(nonce_mac::<V>, |_| for_each_backend(|| {
        let key = MacKey::<V>::new(&make_array(1));
        let message = Message { key: &key, nonce: [2; 16], data: &[3; 1500] };
        let tag = key.mac(&message.nonce, message.data);
        let items = Vec::from_iter(make_large_items().into_iter().map(|label| (label, message)));
        let tagged = Vec::from_iter(items.iter().map(|&(label, message)| (label, message, tag)));
        run_on_small_stack(|report| MacKey::mac_many(items, |_, found| report(found == tag)));
        run_on_small_stack(|report| MacKey::verify_many(tagged, |_, found| report(found.is_ok())));
    }));
}

#[test]
fn digest_batches_of_large_messages_fit_a_small_stack() {
    for_each_type!(hash::<D>, |_| for_each_backend(|| {
        let messages = make_large_items();
        let digest = D::digest(messages[0].as_slice());
        run_on_small_stack(|report| D::digest_many(messages, |_, found| report(found == digest)));
    }));
}
