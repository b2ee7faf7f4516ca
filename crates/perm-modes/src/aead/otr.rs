//! OTR, the Offset Two-Round mode. The handling of the final `r` bytes is this project's own.
//!
//! ```text
//! E(m, x) = P(x ^ m) ^ m
//! L = P(nonce || key);  m = gamma(L);  checksum = 0
//! for each pair M1, M2:  C1 = E(m, M1) ^ M2;  C2 = E(beta(m), C1) ^ M1;  checksum ^= M2;  m = phi(m)
//! r = 0:        k = 3
//! r <= 32:      C = E(m, 0) ^ M;  checksum ^= pad(M);  k = 4, or 5 if r = 32
//! r > 32:       Z = E(m, M1);  C2 = Z ^ M2;  C1 = E(beta(m), pad(C2)) ^ M1;  checksum ^= Z ^ pad(C2);  k = 6
//! tag = E(beta^k(m), checksum) ^ hash_ad(L, ad)
//! ```
//!
//! Decryption runs the same two Feistel rounds with the masks in the opposite order. Whole groups of
//! pairs take the bulk loop, and the rest of every packet goes through one queue for each round.

use super::bulk::{BulkMode, BulkState, BulkUnits, process_bulk};
use super::lfsr::Mask;
use super::packet::{copy_to_output, derive_base_mask, finish_tag, load_mask};
use super::queue::{Job, Queue, State, load_block, split_blocks, to_state};
use crate::permutation::rounds::AesPermutation;
use crate::permutation::states::{load_states, store_states, xor_states};
use crate::tuning::BATCH_BLOCK_BYTES;
use aead::inout::InOutBuf;
use crypto_lanes::branchless::{load_tail, xor_tail};
use crypto_lanes::{BlockVector, Simd, StackArena, Vector, inlined};

const BLOCK_LEN: usize = 32;
const PAIR_LEN: usize = 64;

/// What is left to do for a job after the bulk loop.
struct Packet<'a> {
    /// The remainder of the message, to be processed in place.
    message: &'a mut [u8],
    /// The XOR of the parts of the tag that are known.
    tag: &'a mut [u8; 32],
    /// The index of the checksum in the queue of tags.
    tag_index: usize,
}

/// Encrypts or decrypts each job, and computes its tag. Unless `BATCH`, there is one job, whose `L`
/// stays in registers.
#[inline(always)]
pub fn process_jobs<P: AesPermutation<2>, S: Simd, const BATCH: bool>(
    simd: S,
    jobs: &mut [Job],
    decrypt: bool,
    mut arena: StackArena,
) {
    let max_jobs = if BATCH { BATCH_BLOCK_BYTES / PAIR_LEN } else { 1 };
    let max_units = max_jobs * BulkUnits::<P, S, 2>::MIN[0];
    let mut bases = Queue::<P, S, 2>::new(simd, &mut arena, max_jobs);
    // The inputs of the first round. The second round's follow the associated data and checksums in `tags`.
    let mut blocks = Queue::<P, S, 2>::new(simd, &mut arena, max_units);
    let mut tags = Queue::<P, S, 2>::new(simd, &mut arena, 2 * max_units + max_jobs);
    let (mut masks, mut packets) = (arena.allocate(max_units), arena.allocate(max_jobs));
    if BATCH {
        bases.derive_base_masks(jobs);
    }

    // Queue the first round of each pair and of the final bytes, and keep the masks of both rounds.
    for (index, job) in jobs.iter_mut().enumerate() {
        let base = if BATCH {
            load_mask(simd, bases.states[index].as_flattened())
        } else {
            derive_base_mask::<P, S, 2>(simd, job)
        };
        let (ad_part, mut mask) = (tags.push_associated_data(base, job.ad), base.gamma());
        let count = BulkUnits::<P, S, 2>::round_down(false, job.buffer.len() / PAIR_LEN);
        let (buffer, remainder) = job.buffer.reborrow().split_at(PAIR_LEN * count);
        let mut checksum = match count {
            0 => S::V256::zero(simd),
            _ => process_bulk::<P, S, _, 2>(simd, &mut mask, count, Pairs { buffer, decrypt }),
        };
        let mut queue_unit = inlined!(|mask: Mask<S, 2>, block: S::V256, swaps_masks: bool| {
            let (plain, beta) = (mask.to_block::<S::V256>(), mask.beta().to_block());
            let [first, second] = if swaps_masks { [beta, plain] } else { [plain, beta] };
            blocks.push(block ^ first);
            masks.push([first, second]);
        });
        let (pairs, last) = remainder.get_in().as_chunks::<PAIR_LEN>();
        for pair in pairs {
            queue_unit(mask, Vector::load(simd, pair), decrypt);
            mask = mask.phi();
        }
        let mut tag_mask = mask.beta_squared();
        if last.is_empty() {
            tag_mask = tag_mask.beta();
        } else {
            let (m1, tail) = last.split_at(if last.len() > BLOCK_LEN { BLOCK_LEN } else { 0 });
            let padded = load_tail::<S::V256>(simd, remainder.get_in(), tail.len())
                ^ S::V256::make_padding_vector::<1>(simd, tail.len());
            (checksum, tag_mask) = (checksum ^ padded, tag_mask.beta_squared());
            if !m1.is_empty() {
                queue_unit(mask, if decrypt { padded } else { Vector::load(simd, m1) }, decrypt);
                tag_mask = tag_mask.beta_squared();
            } else {
                queue_unit(mask, Vector::zero(simd), false);
                tag_mask = if tail.len() == BLOCK_LEN { tag_mask.beta() } else { tag_mask };
            }
        }
        let tag_mask: S::V256 = tag_mask.to_block();
        (ad_part ^ tag_mask).store(&mut job.computed_tag);
        let (message, tag_index) = (copy_to_output(remainder), tags.states.len());
        packets.push(Packet { message, tag: &mut job.computed_tag, tag_index });
        tags.push(checksum ^ tag_mask);
    }
    blocks.permute();

    // Apply the first round, and queue the second. Encryption now has its checksums, so the second
    // round shares the pass of the tags.
    let (mut unit, first_index) = (0, tags.states.len());
    for packet in &mut *packets {
        let mut checksum = S::V256::zero(simd);
        let (pairs, m1, tail_len) = split_message(packet.message);
        for [first, second] in pairs {
            let ([first_mask, second_mask], x2) = (masks[unit], load_block(simd, second));
            let y1 = blocks.get(unit) ^ first_mask ^ x2;
            tags.push(y1 ^ second_mask);
            (*first, *second) = (to_state(y1), to_state(load_block(simd, first)));
            (checksum, unit) = (if decrypt { checksum } else { checksum ^ x2 }, unit + 1);
        }
        if tail_len > 0 {
            let ([first_mask, second_mask], has_m1) = (masks[unit], m1.is_some());
            let enciphered = blocks.get(unit) ^ first_mask;
            if decrypt && let Some(m1) = m1 {
                let plaintext = enciphered ^ load_block(simd, m1);
                *m1 = to_state(plaintext);
                tags.push(plaintext ^ second_mask);
            } else {
                // The checksum has the padded input so far.
                let keystream = enciphered.mask_prefix(simd, tail_len);
                let input = xor_tail(simd, packet.message, tail_len, keystream);
                if has_m1 {
                    let padding = S::V256::make_padding_vector::<1>(simd, tail_len);
                    tags.push(input ^ keystream ^ padding ^ second_mask);
                    checksum = checksum ^ keystream ^ enciphered;
                } else if decrypt {
                    checksum = keystream;
                }
            }
            unit += 1;
        }
        if !decrypt || tail_len > 0 {
            tags.xor_at(packet.tag_index, checksum);
        }
    }
    tags.permute_range::<false>(if decrypt { first_index } else { 0 }..tags.states.len());

    // Apply the second round.
    let (mut unit, mut result_index) = (0, first_index);
    for packet in &mut *packets {
        let mut checksum = S::V256::zero(simd);
        let (pairs, m1, tail_len) = split_message(packet.message);
        for [_, second] in pairs {
            let y2 = tags.get(result_index) ^ masks[unit][1] ^ load_block(simd, second);
            (*second, checksum) = (to_state(y2), checksum ^ y2);
            (unit, result_index) = (unit + 1, result_index + 1);
        }
        if let Some(m1) = m1 {
            let enciphered = tags.get(result_index) ^ masks[unit][1];
            if decrypt {
                xor_tail(simd, packet.message, tail_len, enciphered);
                checksum = checksum ^ enciphered;
            } else {
                *m1 = to_state(enciphered ^ load_block(simd, m1));
            }
            result_index += 1;
        }
        unit += usize::from(tail_len > 0);
        if decrypt {
            tags.xor_at(packet.tag_index, checksum);
        }
    }

    if decrypt {
        tags.permute_range::<false>(0..first_index);
    }
    let mut start = 0;
    for Packet { tag, tag_index, .. } in &mut *packets {
        finish_tag(simd, &tags.states[start..*tag_index + 1], tag);
        start = *tag_index + 1;
    }
    masks.zeroize();
    bases.states.zeroize();
    tags.states.zeroize();
    blocks.states.zeroize();
}

/// Splits `message` into whole pairs, the final `M1` if more than a block follows them, and the
/// length of the tail.
#[inline(always)]
fn split_message(message: &mut [u8]) -> (&mut [[State<2>; 2]], Option<&mut State<2>>, usize) {
    let (pairs, last) = message.split_at_mut(message.len() / PAIR_LEN * PAIR_LEN);
    let (m1, tail) = last.split_at_mut(if last.len() > BLOCK_LEN { BLOCK_LEN } else { 0 });
    (split_blocks(pairs).0.as_chunks_mut().0, split_blocks(m1).0.first_mut(), tail.len())
}

/// The bulk loop's view of a message.
struct Pairs<'a> {
    buffer: InOutBuf<'a, 'a, u8>,
    decrypt: bool,
}

impl<P: AesPermutation<2>, S: Simd> BulkMode<P, S, 2> for Pairs<'_> {
    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, state: &mut BulkState<P, S, 2>) {
        let (simd, decrypt, vector_len) = (state.simd, self.decrypt, 4 * S::AesNative::BYTES);
        let rest = self.buffer.reborrow().split_at(PAIR_LEN * start).1;
        let mut buffer = rest.split_at(G * vector_len).0;
        // Each pair's `x1` and `x2`. The first round replaces `x2` by `y1`.
        let mut pairs = [[[S::AesNative::zero(simd); 2]; 2]; G];
        state.encipher_group::<_, G, false>(
            decrypt,
            &mut pairs,
            inlined!(|pairs, checksum, index| {
                let [a, b, c, d] = load_states(simd, &buffer.get_in()[index * vector_len..]);
                pairs[index] = [[a, b], [c, d]];
                if !decrypt {
                    checksum.add([c, d]);
                }
                [a, b]
            }),
            inlined!(|pairs, _, index, z| pairs[index][1] = xor_states(z, pairs[index][1])),
        );
        state.encipher_group::<_, G, false>(
            !decrypt,
            &mut buffer,
            inlined!(|_, _, index| pairs[index][1]),
            inlined!(|buffer, checksum, index, enciphered| {
                let ([a, b], [c, d]) = (pairs[index][1], xor_states(enciphered, pairs[index][0]));
                store_states(simd, [a, b, c, d], &mut buffer.get_out()[index * vector_len..]);
                if decrypt {
                    checksum.add([c, d]);
                }
            }),
        );
    }
}
