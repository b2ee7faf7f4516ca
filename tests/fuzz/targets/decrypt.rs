//! Every backend accepts exactly the packet that was sent, in place and out of place.

#![cfg_attr(fuzzing, no_main)]

use conformance::{Input, Output};
use fuzz::Source;
use test_support::{Placement, check_backward, check_forward, for_each_backend};

fuzz::define_target!(check_decryption);

/// A forgery of a 4-byte tag passes with probability 2^-32. A real bug recurs under another seed.
fn check_decryption(source: &mut Source) {
    let algorithm = source.choose_algorithm(|a| a.authenticates);
    let has_ad = algorithm.max_ad_len > 0;
    // The key is random and is never mutated: nothing is claimed for weak or related keys.
    let key = source.generate_bytes(algorithm.key_len);
    let nonce = source.next_bytes(algorithm.nonce_len);
    let ad = if has_ad { source.next_message() } else { Vec::new() };
    let mut message = source.next_message();
    message.truncate(algorithm.nearest_len(message.len()));
    let sent_input = Input { key, nonce, ad, message };
    let sent = algorithm.forward(&sent_input);
    check_forward(algorithm, &sent_input, &sent, Placement::Offset(0));

    let (mut input, mut body) = (sent_input.clone(), [&*sent.body, &sent.tag].concat());
    for _ in 0..source.next_int(3) {
        match source.next_int(4) {
            0 => source.mutate(&mut input.nonce),
            1 if has_ad => source.mutate_or_resize(&mut input.ad),
            1 | 2 => source.mutate_or_resize(&mut body),
            3 => body = source.next_message(),
            _ => body = source.take_remaining().to_vec(),
        }
    }

    let received = Output { tag: body.split_off(body.len().saturating_sub(sent.tag.len())), body };
    let is_valid = input == sent_input && received == sent;
    let verify =
        || algorithm.instantiate(&input.key).verify_slice(&input.nonce, &input.ad, &received);
    for_each_backend(|| assert_eq!(verify(), is_valid, "{}", algorithm.info.name));
    if received.tag.len() == sent.tag.len() {
        check_backward(algorithm, &input, &received, is_valid, Placement::Offset(0));
    }
}
