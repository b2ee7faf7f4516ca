use super::get_batch_blocks;
use cipher::{BlockCipherEncrypt, KeyInit};
use crypto_lanes::{Backend, testing::with_backend};
use orthros::{Block, Orthros};
use proptest::prelude::*;
use test_support::*;

fn make_blocks(seed: u64, count: usize) -> Vec<Block> {
    Block::slice_as_chunks(&make_bytes(seed, 16 * count)).0.to_vec()
}

fn evaluate_serially(prf: &Orthros, blocks: &[Block]) -> Vec<Block> {
    let mut images = blocks.to_vec();
    images.iter_mut().for_each(|block| prf.encrypt_block(block));
    images
}

#[test]
fn kernels_agree_at_every_count() {
    let (prf, input) = (Orthros::new(&make_array(1)), make_blocks(2, 2 * get_batch_blocks() + 1));
    let expected = with_backend(Backend::Soft, || evaluate_serially(&prf, &input));
    for_each_backend(|| {
        for count in apply_stride(0..=2 * get_batch_blocks() + 1) {
            let mut output = input[..count].to_vec();
            prf.encrypt_blocks(&mut output);
            let (output, expected) = (Block::slice_as_flattened(&output), &expected[..count]);
            assert!(output == Block::slice_as_flattened(expected), "{count} blocks");
        }
    });
}

#[test]
fn kernels_agree_for_any_key_and_alignment() {
    let counts = prop_oneof![0..12usize, 0..=2 * get_batch_blocks()];
    let cases = (any::<u64>(), counts, [Placement::any(), Placement::any()]);
    check_property(32, cases, |(seed, count, placements)| {
        let input = make_blocks(seed ^ 1, count);
        let expected = evaluate_serially(&Orthros::new(&make_array(seed)), &input);
        for_each_backend(|| {
            let prf = Orthros::new(&make_array(seed));
            let input = placements[0].put(Block::slice_as_flattened(&input));
            let mut output = placements[1].put(&vec![0xaa; 16 * count]);
            let output = Block::slice_as_chunks_mut(&mut output).0;
            prf.encrypt_blocks_b2b(Block::slice_as_chunks(&input).0, output).unwrap();
            assert_eq!(output, expected);
        });
    });
}

#[test]
fn a_borrowed_key_batches_through_the_cipher_backend() {
    let (prf, input) = (Orthros::new(&make_array(3)), make_blocks(4, 512 + 100));
    let expected = evaluate_serially(&prf, &input);
    for_each_backend(|| {
        let mut output = input.clone();
        <&Orthros>::encrypt_blocks(&&prf, &mut output);
        assert_eq!(output, expected);
    });
}

#[test]
fn a_key_expanded_on_one_backend_works_on_every_other() {
    let input = make_blocks(5, 3);
    let expected = evaluate_serially(&Orthros::new(&make_array(6)), &input);
    for backend in Backend::available() {
        let prf = with_backend(backend, || Orthros::new(&make_array(6)));
        for_each_backend(|| assert_eq!(evaluate_serially(&prf, &input), expected));
    }
}
