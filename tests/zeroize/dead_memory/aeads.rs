//! The cases that every AEAD shares.

use crate::heap::assert_no_plaintext_is_freed;
use crate::stack::{Report, Run};
use aead::{Aead, AeadInOut, KeyInit, Nonce, Tag, inout::InOutBuf};
use crypto_batch::{AeadMany, Open, Seal};
use std::any::type_name;

const AD: &[u8] = &[0xad; 45];
const MESSAGE_LENS: [usize; 4] = [20, 128, 1500, 5000];

/// Returns the masks of a key, a nonce and a message length, or nothing for a mode without masks.
pub(crate) type Masks = fn(&[u8], &[u8], usize) -> Vec<u8>;

/// The [`Masks`] of a mode without masks.
pub(crate) const NO_MASKS: Masks = |_, _, _| Vec::new();

/// Returns every 64-bit word of the masks of OPP and OTR on a permutation of `WIDTH` bytes.
///
/// Any whole mask leads back to `L`, which the inverse permutation turns into the key. A search
/// for single words also finds masks that are stored as halves or as overlapping windows.
pub(crate) fn derive_masks<const WIDTH: usize>(
    permute: fn(&mut [u8; WIDTH]),
    key: &[u8],
    nonce: &[u8],
    message_len: usize,
) -> Vec<u8> {
    let mut state = [0; WIDTH];
    state[WIDTH - key.len()..].copy_from_slice(key);
    state.iter_mut().zip(nonce).for_each(|(byte, nonce_byte)| *byte ^= nonce_byte);
    permute(&mut state);

    let mut words: Vec<u64> = state.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    for index in 0..message_len / WIDTH + 8 {
        words.push(match WIDTH {
            32 => words[index].rotate_left(3) ^ words[index + 3] >> 5,
            _ => words[index].rotate_left(29) ^ words[index + 1] << 9,
        });
    }
    let apply_beta = |words: &[u64]| words.array_windows().map(|[a, b]| a ^ b).collect::<Vec<_>>();
    let gamma: Vec<u64> = words.array_windows().map(|[a, b, c]| a ^ b ^ c).collect();
    let sequences = [apply_beta(&words), apply_beta(&gamma), words, gamma];
    sequences.concat().into_iter().flat_map(u64::to_le_bytes).collect()
}

/// A packet under its own key, already encrypted.
struct Packet<A: AeadInOut> {
    cipher: Box<A>,
    nonce: Nonce<A>,
    plaintext: Vec<u8>,
    ciphertext: Vec<u8>,
    tag: Tag<A>,
}

impl<A: AeadInOut + KeyInit> Packet<A> {
    /// The tag of a forged packet has a bit flipped in each byte, and the right tag is a secret.
    fn new(run: &mut Run, masks: Masks, len: usize, is_forged: bool) -> Self {
        let key = run.generate_secret("key", size_of::<aead::Key<A>>());
        let (cipher, nonce) = (run.expand_key::<A>(&key), Nonce::<A>::from_fn(|i| i as u8));
        run.add_secret("mask", &masks(&key, &nonce, len));
        let plaintext = run.generate_secret("plaintext", len);
        let mut ciphertext = plaintext.clone();
        let mut tag = cipher.encrypt_inout_detached(&nonce, AD, (&mut *ciphertext).into()).unwrap();
        if is_forged {
            run.add_secret("expected tag", &tag);
            tag.iter_mut().for_each(|byte| *byte ^= 1);
        }
        run.add_output(&ciphertext);
        run.add_output(&tag);
        Self { cipher, nonce, plaintext, ciphertext, tag }
    }
}

/// Checks the single calls of `A`. See [`Report::check_buffers`] for `limit`.
pub(crate) fn check_calls<A: AeadInOut + KeyInit>(report: &mut Report, masks: Masks, limit: usize) {
    for len in MESSAGE_LENS {
        let format_name = |call| format!("{} {call} of {len} bytes", type_name::<A>());
        report.check_buffers(&format_name("encryption"), limit, |run| {
            let Packet { cipher, nonce, mut plaintext, tag, .. } =
                Packet::<A>::new(run, masks, len, false);
            let buffer = plaintext.as_mut_slice().into();
            assert_eq!(run.call(|| cipher.encrypt_inout_detached(&nonce, AD, buffer)), Ok(tag));
        });
        let decrypt = |is_forged, is_in_place| {
            move |run: &mut Run| {
                let Packet { cipher, nonce, mut ciphertext, tag, .. } =
                    Packet::<A>::new(run, masks, len, is_forged);
                let mut output = vec![0; len];
                let buffer = match is_in_place {
                    true => ciphertext.as_mut_slice().into(),
                    false => InOutBuf::new(&ciphertext, &mut output).unwrap(),
                };
                let result = run.call(|| cipher.decrypt_inout_detached(&nonce, AD, buffer, &tag));
                assert_eq!(result.is_err(), is_forged);
            }
        };
        report.check_buffers(&format_name("decryption"), limit, decrypt(false, true));
        report.check_stack(&format_name("failed decryption in place"), decrypt(true, true));
        report.check_stack(&format_name("failed decryption"), decrypt(true, false));
    }

    let (cipher, nonce) = (A::new(&aead::Key::<A>::from_fn(|_| 1)), Nonce::<A>::default());
    assert_no_plaintext_is_freed(|buffer| {
        cipher.encrypt_in_place(&nonce, AD, buffer).unwrap();
        *buffer.last_mut().unwrap() ^= 1;
        assert!(cipher.decrypt(&nonce, aead::Payload { msg: buffer, aad: AD }).is_err());
    });
}

/// The message lengths of the batches: one short, one long, a few, and more than one chunk.
pub(crate) fn list_batches() -> [Vec<usize>; 4] {
    let mixed = (0..70).map(|index| if index == 9 { 5000 } else { index * 37 % 300 });
    [vec![64], vec![5000], vec![128, 20, 1500], mixed.collect()]
}

/// Checks the batch calls of `A`.
pub(crate) fn check_batches<A: AeadMany + KeyInit>(report: &mut Report, masks: Masks) {
    for lens in list_batches() {
        let format_name = |call| format!("{} {call} of {} packets", type_name::<A>(), lens.len());
        let generate_packets = |run: &mut Run, is_forged: fn(usize) -> bool| -> Vec<Packet<A>> {
            let generate = |(index, &len)| Packet::new(run, masks, len, is_forged(index));
            lens.iter().enumerate().map(generate).collect()
        };
        report.check_stack(&format_name("encrypt_many"), |run| {
            let (mut packets, mut ok_count) = (generate_packets(run, |_| false), 0);
            let items = packets.iter_mut().map(|p| {
                let (nonce, buffer) = (p.nonce.clone(), p.plaintext.as_mut_slice().into());
                ((), Seal { cipher: &*p.cipher, nonce, ad: AD, buffer, tag: &mut p.tag })
            });
            run.call(|| A::encrypt_many(items, |(), result| ok_count += result.iter().count()));
            assert_eq!(ok_count, lens.len());
        });
        let decrypt = |is_forged: fn(usize) -> bool| {
            move |run: &mut Run| {
                let (mut packets, mut failures) = (generate_packets(run, is_forged), Vec::new());
                let items = packets.iter_mut().map(|p| {
                    let (nonce, buffer) = (p.nonce.clone(), p.ciphertext.as_mut_slice().into());
                    ((), Open { cipher: &*p.cipher, nonce, ad: AD, buffer, tag: p.tag.clone() })
                });
                failures.reserve(items.len());
                run.call(|| A::decrypt_many(items, |(), result| failures.push(result.is_err())));
                assert_eq!(failures, (0..packets.len()).map(is_forged).collect::<Vec<_>>());
            }
        };
        report.check_stack(&format_name("decrypt_many"), decrypt(|_| false));
        report.check_stack(&format_name("failed decrypt_many"), decrypt(|index| index % 3 == 0));
    }
}
