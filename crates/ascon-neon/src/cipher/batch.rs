//! The AEAD mode on a chunk of messages, as passes. See [`super::mode`] for the steps.

use crate::duplex::Direction;
use crate::format::{Format, load_tail, make_padding, make_prefix_mask, xor_tail};
use crate::multi_buffer::Batch;
use crate::permutation::backend::{PermutationBackend, VectorBackend};
use crate::permutation::round::FULL_ROUND_COUNT;
use crypto_batch::AeadJob;
use crypto_lanes::{Simd, U64Vector};

/// Encrypts or decrypts each job, and writes its tag.
#[inline(never)]
pub(crate) fn process_jobs<F: Format, B: PermutationBackend<Word = u64>, const N: usize>(
    backend: VectorBackend<impl U64Vector<Simd: Simd<Widest: U64Vector>>, B>,
    direction: Direction,
    jobs: &mut [AeadJob<[u8; N]>],
) {
    let mut batch = Batch::<F, _, B>::new(backend, jobs.len());
    batch.for_each_state(|duplex, i| duplex.load_key_and_nonce(jobs[i].key, &jobs[i].nonce));
    batch.permute_all(FULL_ROUND_COUNT);
    batch.for_each_state(|duplex, i| duplex.xor_key_at_end(jobs[i].key));

    if jobs.iter().any(|job| job.ad.len() >= F::RATE) {
        batch.absorb_blocks(|i| jobs[i].ad);
    }
    batch.for_each_state(|duplex, i| {
        let (ad, tail_len) = (jobs[i].ad, jobs[i].ad.len() % F::RATE);
        if !ad.is_empty() {
            duplex.xor_rate(load_tail(ad, tail_len) | make_padding::<F>(tail_len));
        }
    });
    batch.permute_selected(|i| !jobs[i].ad.is_empty());
    batch.for_each_state(|duplex, _| duplex.separate_domains());

    batch.transform_blocks(direction, jobs);
    batch.for_each_state(|duplex, i| {
        let (key, message) = (jobs[i].key, jobs[i].buffer.get_out());
        let (tail_len, keystream) = (message.len() % F::RATE, duplex.read_rate());
        let mut plaintext = load_tail(message, tail_len);
        xor_tail(message, tail_len, keystream);
        if direction == Direction::Decrypt {
            plaintext ^= keystream & make_prefix_mask(tail_len);
        }
        duplex.xor_rate(plaintext | make_padding::<F>(tail_len));
        duplex.xor_key_after_rate(key);
    });

    batch.permute_all(FULL_ROUND_COUNT);
    batch.read_each_state(|duplex, i| {
        let job = &mut jobs[i];
        job.computed_tag[..16].copy_from_slice(&duplex.extract_tag(job.key));
    });
    batch.zeroize();
}
