//! The baselines that are built on the `aes` crate.

use crate::calls::{keyed, unkeyed};
use crate::subject::Subject;
use aes::{Aes128Enc, Block, hazmat};
use cipher::{InnerIvInit, StreamCipher, StreamCipherCore};
use hctr2_rs::Hctr2_128;
use std::hint::black_box;

/// It has no in-place call, so it writes to another buffer.
pub(super) fn hctr2() -> super::Directions {
    let (cipher, [mut ciphertext, mut decrypted]) = (Hctr2_128::new(&[1; 16]), [[0; 512]; 2]);
    cipher.encrypt(&[2; 512], &[3], &mut ciphertext).unwrap();
    cipher.decrypt(&ciphertext, &[3], &mut decrypted).unwrap();
    assert!(ciphertext != decrypted && decrypted == [2; 512], "HCTR2 fails a round trip");
    [Hctr2_128::encrypt, Hctr2_128::decrypt].map(|call| {
        let new_key = |bytes: &[u8; 64]| (Hctr2_128::new(&bytes[..16]), Vec::new());
        let subject = Subject::per_packet(new_key, move |(cipher, output), tweak, sector, _| {
            output.resize(sector.len(), 0);
            call(cipher, sector, tweak, output).unwrap();
        });
        vec![subject.filter_sizes(|size| size >= 16).named("HCTR2", "HCTR2")]
    })
}

pub(crate) fn ctr() -> Subject {
    let ctr = keyed::<Aes128Enc, _>(|key, nonce, buffer, _| {
        let core = ctr::CtrCore::inner_iv_init(&*key, nonce.into());
        ctr::Ctr128BE::from_core(core).apply_keystream(buffer);
    });
    ctr.named("AES-CTR (ctr)", "AES")
}

/// AES-128-CTR on 1.5 times the bytes, as it has 20 rounds per 32 bytes where Areion has 30.
pub(crate) fn ctr_with_equal_rounds() -> Subject {
    let ctr = keyed::<Aes128Enc, _>(|key, nonce, buffer, _| {
        ctr::CtrCore::<_, ctr::flavors::Ctr32BE>::inner_iv_init(&*key, nonce.into())
            .apply_keystream_partial(buffer.into());
    });
    ctr.adapted(|workload| workload.size += workload.size / 2).named("AES-CTR, equal rounds", "AES")
}

/// The rounds of Areion-256, one call at a time. The constants do not affect the cost.
pub(crate) fn areion_on_hazmat() -> Subject {
    let permute = unkeyed(|state| {
        let [a, b] = Block::slice_as_chunks_mut(state).0 else { unreachable!() };
        for _ in 0..10 {
            let mut mixed = *a;
            hazmat::cipher_round(&mut mixed, black_box(&[3; 16].into()));
            hazmat::cipher_round(&mut mixed, b);
            hazmat::cipher_round(a, &[0; 16].into());
            hazmat::inv_mix_columns(a);
            (*a, *b) = (mixed, *a);
        }
    });
    permute.filter_sizes(|size| size == 32).named("Areion on aes::hazmat", "AES")
}
