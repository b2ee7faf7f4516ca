//! The bare universal hashes.

use conformance::for_each_type;
use digest::common::BlockSizeUser;
use digest::{Reset, array::Array, consts::U16};
use lemac::KeyInit;
use lemac::hazmat::universal_hash::{Block, UhfBackend, UhfClosure};
use lemac::hazmat::{Uhf, UniversalHash};
use test_support::{for_each_backend, make_array, make_bytes};

#[test]
fn incremental_matches_one_shot() {
    for_each_type!(nonce_mac::<V>, |_| {
        let (initial, message) = (Uhf::<V>::new(&make_array(1)), make_bytes(2, 16 * 21 + 5));
        let (blocks, _) = Array::slice_as_chunks(&message);
        let long = make_bytes(3, 2500);
        for_each_backend(|| {
            let mut uhf = initial.clone();
            uhf.update_padded(&long[..128]);
            assert_eq!(uhf.hash(&long[128..]), initial.hash(&long));
            for count in 0..=blocks.len() {
                let mut uhf = initial.clone();
                uhf.update(&blocks[..count]);
                assert_eq!(uhf.hash(&message[16 * count..]), initial.hash(&message));
                assert_eq!(uhf.finalize(), initial.hash(&message[..16 * count]));
            }
        });
    });
}

#[test]
fn update_with_backend_matches_one_shot() {
    for_each_type!(nonce_mac::<V>, |_| {
        /// One block, all the whole batches that follow, then the rest.
        struct Feed<'a>(&'a [Block<Self>]);
        impl BlockSizeUser for Feed<'_> {
            type BlockSize = U16;
        }
        impl UhfClosure for Feed<'_> {
            fn call<B: UhfBackend<BlockSize = U16>>(self, backend: &mut B) {
                let (batches, rest) = Array::slice_as_chunks(&self.0[1..]);
                assert!(!batches.is_empty() && !rest.is_empty());
                backend.proc_block(&self.0[0]);
                batches.iter().for_each(|batch| backend.proc_par_blocks(batch));
                rest.iter().for_each(|block| backend.proc_block(block));
            }
        }
        let message = make_bytes(2, 16 * 135);
        for_each_backend(|| {
            let mut uhf = Uhf::<V>::new(&make_array(1));
            let expected = uhf.hash(&message);
            uhf.update_with_backend(Feed(Array::slice_as_chunks(&message).0));
            assert_eq!(uhf.finalize(), expected);
        });
    });
}

#[test]
fn clones_and_resets_keep_the_key() {
    for_each_type!(nonce_mac::<V>, |_| {
        let mut uhf = Box::new(Uhf::<V>::new(&make_array(1)));
        let (empty, padded) = (uhf.hash(&[]), uhf.hash(&[&[5; 65][..], &[0; 15]].concat()));
        uhf.update_padded(&[5; 65]);
        assert_eq!(uhf.finalize_reset(), padded);
        uhf.update_padded(&[6; 65]);
        assert!((*uhf).clone().verify(&padded.into()).is_err());
        uhf.reset();
        assert!(uhf.verify(&empty.into()).is_ok());
    });
}
