//! OPP, the Offset Public Permutation mode.
//!
//! ```text
//! E(m, x) = P(x ^ m) ^ m
//! L = P(nonce || key);  m = gamma(L);  checksum = 0
//! for each whole block M:  C = E(m, M);  checksum ^= M;  m = phi(m)
//! if bytes M remain:       m = beta(m);  C = M ^ E(m, 0);  checksum ^= pad(M)
//! tag = E(beta(beta(m)), checksum) ^ hash_ad(L, ad)
//! ```
//!
//! Whole groups of blocks take the bulk loop: for Areion-256 on `avx2`, multiples of 192 bytes. For
//! the others and the tail, `process_one` minimizes the dependent passes, and `process_many` takes no
//! branch on their length. A `Queue` holds inputs of `P`, and its `permute` is one pass over them.

use super::block_refs::{
    count_row_states, encipher_refs, generate_mask_table, load_masks, sum_refs,
};
use super::bulk::{BulkUnits, process_bulk};
use super::lfsr::Mask;
use super::packet::{Blocks, copy_to_output, derive_base_mask, finish_tag, load_mask, start_tag};
use super::queue::{BlockWidth, Job, Queue, State, load_block, split_blocks, to_state};
use crate::permutation::rounds::{AesPermutation, Rounds};
use crate::tuning::BATCH_BLOCK_BYTES;
use aead::inout::InOutBuf;
use core::{hint::select_unpredictable, iter::zip, mem::replace};
use crypto_lanes::branchless::{load_tail, xor_tail};
use crypto_lanes::{BlockVector, StackArena, Vector, array_of, inlined, unroll};

/// Encrypts or decrypts one packet, and computes its tag.
///
/// Encryption knows the checksum from the start, so one pass after `L` takes everything. Decryption
/// inverts the blocks and makes the tail's keystream, and only then can encipher the checksum.
#[inline(always)]
pub fn process_one<P: AesPermutation<W>, S: BlockWidth<W>, const W: usize>(
    simd: S,
    job: &mut Job,
    decrypt: bool,
    mut arena: StackArena,
) {
    let max_blocks = BulkUnits::<P, S, W>::MAX_QUEUED;
    // The queue holds the associated data, the checksum, the whole blocks and then the tail's mask.
    let mut queue = Queue::<P, S, W>::new(simd, &mut arena, 2 * max_blocks + 1);
    let mut masks = arena.allocate::<S::Block>(max_blocks);
    let base = derive_base_mask::<P, S, W>(simd, job);
    let (ad_part, mut mask) = (queue.push_associated_data(base, job.ad), base.gamma());
    let (buffer, tag_index) = (job.buffer.reborrow(), queue.states.len());
    let (bulk_sum, message) = process_bulk_blocks::<P, S, W>(simd, &mut mask, buffer, decrypt);
    let (tail_len, first_index) = (message.len() % (16 * W), tag_index + 1);
    queue.push(bulk_sum);

    let mut checksum = S::Block::zero(simd);
    for block in split_blocks::<W>(message).0 {
        let block = load_block(simd, block);
        queue.push(block ^ mask.to_block());
        masks.push(mask.to_block());
        (checksum, mask) = (checksum ^ block, mask.phi());
    }
    let (mut keystream, mut padded) = (S::Block::zero(simd), S::Block::zero(simd));
    if tail_len > 0 {
        mask = mask.beta();
        keystream = mask.to_block();
        if decrypt {
            let state = Rounds::<P, W, false>::permute_state(simd, mask.to_state());
            keystream = keystream ^ BlockVector::from_blocks(inlined!(|i| state[i]));
        } else {
            queue.push(keystream);
        }
        padded = load_tail::<S::Block>(simd, message, tail_len)
            ^ S::Block::make_padding_vector::<1>(simd, tail_len);
    }
    let tag_mask: S::Block = mask.beta_squared().to_block();
    start_tag(ad_part ^ tag_mask, &mut job.computed_tag);
    if decrypt {
        queue.states[tag_index] =
            to_state(bulk_sum ^ tag_mask ^ padded ^ keystream.mask_prefix(simd, tail_len));
        queue.permute_dependent::<true>(first_index..queue.states.len());
    } else {
        queue.states[tag_index] = to_state(bulk_sum ^ tag_mask ^ padded ^ checksum);
        queue.permute();
    }

    // The tail goes first, since its loads would stall on the stores of the last block.
    if tail_len > 0 {
        if !decrypt {
            keystream = keystream ^ queue.get(first_index + masks.len());
        }
        xor_tail(simd, message, tail_len, keystream);
    }
    let mut checksum = S::Block::zero(simd);
    let results = zip(&queue.states[first_index..], &*masks);
    for (block, (result, &mask)) in zip(split_blocks::<W>(message).0, results) {
        let output = load_block(simd, result) ^ mask;
        (*block, checksum) = (to_state(output), checksum ^ output);
    }
    if decrypt {
        queue.xor_at(tag_index, checksum);
        queue.permute_dependent::<false>(0..first_index);
    }
    finish_tag(simd, &queue.states[..first_index], &mut job.computed_tag);
    queue.states.zeroize();
    masks.zeroize();
}

/// [`process_one`] for many packets. Each pass takes one step of all of them.
#[inline(always)]
pub fn process_many<P: AesPermutation<W>, S: BlockWidth<W>, const W: usize>(
    simd: S,
    jobs: &mut [Job],
    decrypt: bool,
    mut arena: StackArena,
) {
    let (max_jobs, max_blocks) = (BATCH_BLOCK_BYTES / (16 * W), BulkUnits::<P, S, W>::MAX_QUEUED);
    // One state for each packet: first its `L`, and then its tail's mask.
    let mut bases = Queue::<P, S, W>::new(simd, &mut arena, max_jobs);
    let mut tail_masks = arena.allocate(max_jobs);
    // For each packet, the index of its checksum in `tags`, and the end of its blocks in `refs`.
    let mut indices = arena.allocate(max_jobs);
    let mut tags = Queue::<P, S, W>::new(simd, &mut arena, max_jobs * (max_blocks + 1));
    let mut mask_table = arena.allocate(max_jobs * count_row_states::<W>(max_blocks + 3));
    let (mut refs, mut prefix_sums) =
        (arena.allocate(max_jobs * max_blocks), arena.allocate(max_jobs * max_blocks));

    // 1. Derive each `L` in one pass. Tabulate the masks of `max_count` blocks, and three or four
    // more for the tail and the tag, so that loops have one trip count, which is predictable.
    let lens = jobs.iter().map(|job| job.buffer.len());
    let (max_len, length_bits) = lens.fold((0, 0), |(max, bits), len| (len.max(max), bits | len));
    let max_remainder = BulkUnits::<P, S, W>::MIN[usize::from(decrypt)] - 1;
    let max_count = (max_len / (16 * W)).min(max_remainder);
    let has_tails = length_bits % (16 * W) != 0;
    bases.derive_base_masks(jobs);
    let row_len = count_row_states::<W>(max_count + 3 + usize::from(has_tails));
    let lfsr_count = if S::AES_KIND.is_software() { 2 } else { 2 * S::AesNative::BLOCKS };
    bases.pad(jobs.len().next_multiple_of(lfsr_count), lfsr_count);
    // In software, wide vectors gain nothing and compile slowly.
    if const { S::AES_KIND.is_software() } {
        generate_mask_table::<S::V128, W>(simd, &bases.states, row_len, &mut mask_table);
    } else {
        generate_mask_table::<S::AesNative, W>(simd, &bases.states, row_len, &mut mask_table);
    }

    // 2. List in `refs` the whole blocks that the bulk loop does not take. Queue the associated
    // data, the tails' masks and the tags' masks.
    let mut rows = mask_table.as_flattened().as_flattened();
    for (job, base) in zip(&mut *jobs, &mut *bases.states) {
        let row = &rows[..16 * W * row_len];
        rows = &rows[row.len()..];
        let ad_part = tags.push_associated_data(load_mask(simd, base.as_flattened()), job.ad);
        let (mut buffer, mut checksum) = (job.buffer.reborrow(), S::Block::zero(simd));
        let (len, mut count) = (buffer.len(), buffer.len() / (16 * W));
        // The words of the masks that follow the last whole block's.
        let states_after_bulk: [State<W>; 2];
        let last_words = if count <= max_remainder {
            &row[8 * count..]
        } else {
            // The bulk loop takes the last blocks, so that the table has the masks of the others.
            count -= BulkUnits::<P, S, W>::round_down(decrypt, count);
            let (mut mask, (first, rest)) =
                (load_mask(simd, &row[8 * count..]), buffer.split_at(16 * W * count));
            buffer = first;
            checksum = process_bulk_blocks::<P, S, W>(simd, &mut mask, rest, decrypt).0;
            states_after_bulk = array_of!(|_| {
                let state = to_state(mask.to_block::<S::Block>());
                unroll!(W, |_| mask = mask.phi().phi());
                state
            });
            states_after_bulk.as_flattened().as_flattened()
        };
        refs.extend_zipped(split_blocks(copy_to_output(buffer)).0, row, max_blocks - 1);

        // `beta` squared is `1 + phi^2`. A tail adds one more `beta`.
        let [m0, m1, m2] = load_masks::<S::Block, _>(simd, last_words);
        let mut tag_mask = m0 ^ m2;
        if has_tails {
            let (words, zeros) = (&last_words[..16 * W + 24], &[0; 88][..16 * W + 24]);
            let words = select_unpredictable(len % (16 * W) > 0, words, zeros);
            let [_, m1_if_tail, _, m3_if_tail] = load_masks::<S::Block, _>(simd, words);
            tag_mask = tag_mask ^ m1_if_tail ^ m3_if_tail;
            // With no tail, the padding is beyond the block.
            checksum = checksum
                ^ S::Block::make_padding_vector::<1>(simd, len.wrapping_sub(1) % (16 * W) + 1);
            *base = to_state(m0 ^ m1);
            tail_masks.push(m0 ^ m1);
        }
        start_tag(ad_part ^ tag_mask, &mut job.computed_tag);
        indices.push((tags.states.len(), refs.len()));
        tags.push(checksum ^ tag_mask);
    }

    // 3. Encipher the listed blocks in place, and sum their plaintext.
    if decrypt {
        encipher_refs::<P, S, W, true>(simd, &mut refs);
    }
    sum_refs::<S::Block, W>(simd, &refs, &mut prefix_sums);
    if !decrypt {
        encipher_refs::<P, S, W, false>(simd, &mut refs);
    }

    // 4. XOR the keystream into the tails, and complete the checksums.
    bases.permute_range::<false>(0..tail_masks.len());
    let mut previous_sum = S::Block::zero(simd);
    for (index, (job, &(tag_index, refs_end))) in zip(&mut *jobs, &*indices).enumerate() {
        let mut checksum = replace(&mut previous_sum, prefix_sums[refs_end]) ^ previous_sum;
        if let Some(&tail_mask) = tail_masks.get(index) {
            let (message, keystream) = (job.buffer.get_out(), bases.get(index) ^ tail_mask);
            let tail_len = message.len() % (16 * W);
            let input = xor_tail(simd, message, tail_len, keystream);
            checksum = checksum ^ input;
            if decrypt {
                checksum = checksum ^ keystream.mask_prefix(simd, tail_len);
            }
        }
        tags.xor_at(tag_index, checksum);
    }

    // 5. Encipher the checksums and the associated data, and combine them into the tags.
    tags.permute();
    let mut start = 0;
    for (job, &(tag_index, _)) in zip(jobs, &*indices) {
        finish_tag(simd, &tags.states[start..tag_index + 1], &mut job.computed_tag);
        start = tag_index + 1;
    }
    bases.states.zeroize();
    tags.states.zeroize();
    mask_table.zeroize();
    tail_masks.zeroize();
    prefix_sums.zeroize();
}

/// Runs the bulk loop over the whole groups at the start of `buffer`, and advances `mask` past them.
/// Returns their checksum, and the remainder to be processed in place.
#[inline(always)]
fn process_bulk_blocks<'a, P: AesPermutation<W>, S: BlockWidth<W>, const W: usize>(
    simd: S,
    mask: &mut Mask<S, W>,
    buffer: InOutBuf<'a, 'a, u8>,
    decrypt: bool,
) -> (S::Block, &'a mut [u8]) {
    let count = BulkUnits::<P, S, W>::round_down(decrypt, buffer.len() / (16 * W));
    let (blocks, remainder) = buffer.split_at(16 * W * count);
    let checksum = match decrypt {
        _ if count == 0 => Vector::zero(simd),
        true => process_bulk::<P, S, _, W>(simd, mask, count, Blocks::<true>::Message(blocks)),
        false => process_bulk::<P, S, _, W>(simd, mask, count, Blocks::<false>::Message(blocks)),
    };
    (checksum, copy_to_output(remainder))
}
