use super::{DIRECTIONS, SINGLE_CALLS, Table};
use crate::calls::{self, get_ad, keyed, new_key, split_message, to_array};
use crate::case::{Axis, Section::Encryption};
use crate::{baselines::Baselines, benchmark::Burst, subject::Subject};
use aead::{Tag, inout::InOutBuf};
use ascon_neon::{Ascon, parameters::Parameters};
use crypto_batch::{AeadMany, Open, Seal};
use registry::{Aead, Info, KeyWrap, Visitor};
use simpira::SimpiraAead;
use std::{borrow::Borrow, hint::black_box};

pub(super) struct Aeads<'a>(pub(super) &'a mut Table, pub(super) &'a Baselines);

impl Aeads<'_> {
    fn add_one_shot_calls(&mut self, info: Info, [encrypt, decrypt]: [Subject; 2]) {
        let baselines =
            if info.name.contains("Ascon") { &self.1.ascon_aead } else { &self.1.aeads };
        // A packet's blocks, and one each for the base mask, the associated data and the tag.
        let count_rounds = move |len: usize| (len.div_ceil(info.block_len) + 3) * info.aes_rounds;
        let case = self.0.add("encrypt", &encrypt, &baselines[0]);
        case.messages(&[64, 1500, 16384]).aes_rounds(count_rounds).latency(&[16, 64]);
        let case = self.0.add("decrypt", &decrypt, &baselines[1]);
        case.messages(&[64, 1500, 16384]).aes_rounds(count_rounds);
    }
}

impl Visitor for Aeads<'_> {
    fn aead<A: Aead>(&mut self, info: Info) {
        self.0.select_keyed::<A>(info, Encryption);
        self.add_one_shot_calls(info, calls::aead::<A>());
        let new_state = |bytes: &[u8; 64]| (new_key::<A>(bytes), Vec::new());
        let encrypt = Subject::per_packet(new_state, |(key, output), nonce, input, _| {
            key.encrypt_inout_detached(to_array(nonce), get_ad(), to_inout(input, output)).unwrap()
        });
        let decrypt = Subject::per_packet(new_state, |(key, output), nonce, input, tag| {
            let (nonce, buffer) = (to_array(nonce), to_inout(input, output));
            key.decrypt_inout_detached(nonce, get_ad(), buffer, to_array(tag)).unwrap()
        });
        let [_, decrypt] = calls::aead::<A>()[0].paired_with(decrypt);
        let ad_only = ("associated data", calls::authenticate_ad::<A>());
        self.0.add_forms("encrypt", &[("to another buffer", encrypt), ad_only]);
        self.0.add_forms("decrypt", &[("to another buffer", decrypt)]);
    }

    fn batch_aead<A: Aead + AeadMany>(&mut self, info: Info) {
        self.aead::<A>(info);
        let encrypt = Subject::per_batch(new_key::<A>, encrypt_many);
        let subjects = encrypt.paired_with(Subject::per_batch(new_key::<A>, decrypt_many));
        let sizes = [64, if info.name.contains("Ascon") { 1024 } else { 1500 }];
        for (verb, subject) in DIRECTIONS.into_iter().zip(&subjects) {
            let single = self.0.get_case(&format!("{} {verb}", info.name)).clone();
            let case = self.0.add(&format!("{verb}_many"), subject, &single.baselines);
            case.against_ours(SINGLE_CALLS, &single.subject).batches(&sizes);
            case.count_aes_rounds = single.count_aes_rounds;
        }
    }

    /// Incremental decryption is timed as the verification pass, which releases no plaintext.
    fn ascon_aead<A: Aead + AeadMany + Borrow<Ascon<P>>, P: Parameters>(&mut self, info: Info) {
        self.batch_aead::<A>(info);
        let encrypt = keyed::<A, _>(|key, nonce, buffer, _| {
            let mut started = Borrow::<Ascon<P>>::borrow(key).start(to_array(nonce));
            started.update_ad(get_ad());
            let mut encryptor = started.encryptor();
            buffer.chunks_mut(100).for_each(|chunk| encryptor.update(chunk));
            encryptor.finish()
        });
        let subjects = encrypt.paired_with(keyed::<A, _>(|key, nonce, buffer, tag| {
            let mut started = Borrow::<Ascon<P>>::borrow(key).start(to_array(nonce));
            started.update_ad(get_ad());
            let mut verifier = started.verifier();
            split_message(buffer).for_each(|chunk| verifier.update(chunk));
            verifier.finish(to_array(tag)).unwrap()
        }));
        let forms = ["encrypt, incremental, 100-byte chunks", "decrypt, incremental"];
        for (i, one_shot) in calls::aead::<A>().iter().enumerate() {
            let case = self.0.add(forms[i], &subjects[i], &self.1.ascon_aead[i]);
            case.against_ours(super::ONE_SHOT, one_shot).sweep(Axis::Length, 1, 1);
        }
    }

    fn simpira_aead(&mut self, info: Info) {
        /// The most that a ciphertext is longer than its message.
        const EXTRA_LEN: usize = 32;
        let encrypt = keyed::<SimpiraAead, _>(|key, nonce, buffer, _| {
            key.encrypt_slice(nonce.into(), get_ad(), buffer, buffer.len() - EXTRA_LEN).unwrap();
        });
        let subjects = encrypt.paired_with(keyed::<SimpiraAead, _>(|key, nonce, buffer, _| {
            let len = SimpiraAead::ciphertext_len(buffer.len() - EXTRA_LEN).unwrap();
            key.decrypt_slice(nonce.into(), get_ad(), &mut buffer[..len]).unwrap();
        }));
        let subjects = subjects.map(|subject| {
            let subject = subject.adapted(|workload| workload.extra_len = EXTRA_LEN);
            subject.filter_sizes(|size| size <= SimpiraAead::MAX_MESSAGE_LEN)
        });
        self.0.select_keyed::<SimpiraAead>(info, Encryption);
        self.add_one_shot_calls(info, subjects);
    }

    /// The buffer is the associated data, and the nonce is the secret.
    fn key_wrap<W: KeyWrap>(&mut self, info: Info) {
        let wrap = keyed::<W, _>(|key, secret, ad, _| key.wrap(ad, secret));
        let unwrap = keyed::<W, _>(|key, _, ad, tag| _ = black_box(key.unwrap(ad, tag).unwrap()));
        let (table, subjects) =
            (self.0.select_keyed::<W>(info, Encryption), wrap.paired_with(unwrap));
        for (i, verb) in ["wrap", "unwrap"].into_iter().enumerate() {
            let usual = subjects[i].adapted(|workload| workload.size = get_ad().len());
            table
                .add(verb, &usual.filter_sizes(|size| size == 16), &self.1.aeads[i])
                .fixed(&[16], 1);
            let operation = format!("{verb}, associated data");
            table.add(&operation, &subjects[i], &self.1.hashes).sweep(Axis::Length, 1, 1);
        }
    }
}

fn to_inout<'a>(input: &'a [u8], output: &'a mut Vec<u8>) -> InOutBuf<'a, 'a, u8> {
    output.resize(input.len(), 0);
    InOutBuf::new(input, output).unwrap()
}

fn encrypt_many<A: AeadMany>(keys: &[A], burst: Burst<'_>) {
    let ad = get_ad();
    let seals = burst.zip().map(|(packet, buffer, tag)| {
        let (cipher, nonce) = (&keys[packet.key_index], to_array(&packet.nonce).clone());
        let tag = (&mut tag[..size_of::<Tag<A>>()]).try_into().unwrap();
        ((), Seal { cipher, nonce, ad, buffer: buffer.into(), tag })
    });
    A::encrypt_many(seals, |(), result| result.unwrap());
}

fn decrypt_many<A: AeadMany>(keys: &[A], burst: Burst<'_>) {
    let ad = get_ad();
    let opens = burst.zip().map(|(packet, buffer, tag)| {
        let (cipher, nonce) = (&keys[packet.key_index], to_array(&packet.nonce).clone());
        ((), Open { cipher, nonce, ad, buffer: buffer.into(), tag: to_array(tag).clone() })
    });
    A::decrypt_many(opens, |(), result| _ = result.unwrap());
}
