//! Merkle–Damgård on many messages, one in each lane.

use super::kernel::{MdState, pad_tail};
use crate::dm::compress_group;
use crate::permutation::rounds::{AesPermutation, group_size};
use crate::permutation::states::{gather_states, scatter_states};
use core::marker::PhantomData;
use crypto_batch::{MAX_CHUNK_LEN, Slot, schedule_jobs};
use crypto_lanes::branchless::{get_or, load_tail};
use crypto_lanes::{
    BlockVector, GroupKernel, Simd, StackStorage, Vector, array_of, for_each_group, inlined, unroll,
};

type Block = [u8; 32];

/// The blocks of one message: those that lie whole in the caller's memory, then the buffered ones.
#[repr(align(32))]
struct Job<'a> {
    buffered: [Block; 2],
    body: &'a [Block],
    block_count: usize,
}

impl Job<'_> {
    #[inline(always)]
    fn get_block(&self, index: usize) -> &Block {
        get_or(self.body, index, &self.buffered[index.wrapping_sub(self.body.len()) % 2])
    }
}

/// Computes the digest of each message, as if it followed what `prefix` has absorbed.
#[inline(always)]
pub fn finalize_many<P: AesPermutation<4>, S: Simd>(
    simd: S,
    prefix: &MdState,
    field_len: usize,
    messages: &[&[u8]],
    digests: &mut [Block],
) {
    let mut storage = StackStorage::<{ MAX_CHUNK_LEN * size_of::<Job>() }>::default();
    digests.fill(prefix.chaining_value);

    // The prefix's buffered bytes and a message's first `fill_len` bytes share a block.
    let fill_len = (32 - prefix.buffered_len()) % 32;
    if fill_len > 0 {
        let mut jobs = storage.as_vec();
        for message in messages {
            let (block_count, first) =
                (usize::from(message.len() >= fill_len), join_first_block(prefix, message));
            jobs.push(Job { buffered: [first; 2], body: &[], block_count });
        }
        compress_jobs::<P, S>(simd, &jobs, digests);
    }

    let mut jobs = storage.as_vec();
    for message in messages {
        let (body, tail) = match message.get(fill_len..).map(<[u8]>::as_chunks) {
            Some((body, tail)) => (body, load_tail(simd, message, tail.len())),
            None => (&[][..], S::V256::load(simd, &join_first_block(prefix, message))),
        };
        let (padding, count) = pad_tail(simd, tail, prefix.len + message.len() as u64, field_len);
        let mut buffered = [[0; 32]; 2];
        unroll!(2, |index| padding[index].store(&mut buffered[index]));
        jobs.push(Job { buffered, body, block_count: body.len() + count });
    }
    compress_jobs::<P, S>(simd, &jobs, digests);
    if cfg!(feature = "zeroize") {
        jobs.zeroize();
    }
}

/// The prefix's buffered bytes, and as much of `message` as fits after them.
fn join_first_block(prefix: &MdState, message: &[u8]) -> Block {
    let mut block = prefix.buffer;
    let free = &mut block[prefix.buffered_len()..];
    let len = free.len().min(message.len());
    free[..len].copy_from_slice(&message[..len]);
    block
}

/// Compresses each job's blocks into its chaining value in `values`.
#[inline(always)]
fn compress_jobs<P: AesPermutation<4>, S: Simd>(simd: S, jobs: &[Job], values: &mut [Block]) {
    simd.call_with_features(inlined!(move || {
        let lane_count = LaneKernel::<P, S>::GROUP_SIZE * S::AesNative::BLOCKS;
        let count_blocks = inlined!(|index: usize| jobs[index].block_count);
        let compress_slots = inlined!(|slots: &[Slot], step_count| {
            let permutation = PhantomData::<P>;
            let mut kernel = LaneKernel { simd, jobs, values, slots, step_count, permutation };
            // One full group with spare lanes takes half as long as two smaller groups in turn.
            let count = if 2 * slots.len() > lane_count { lane_count } else { slots.len() };
            for_each_group(&mut kernel, count);
        });
        schedule_jobs(lane_count, jobs.len(), count_blocks, compress_slots);
    }));
}

/// Compresses the next `step_count` blocks of each job in `slots`.
struct LaneKernel<'a, P, S> {
    simd: S,
    jobs: &'a [Job<'a>],
    values: &'a mut [Block],
    slots: &'a [Slot],
    step_count: usize,
    permutation: PhantomData<P>,
}

impl<P: AesPermutation<4>, S: Simd> GroupKernel for LaneKernel<'_, P, S> {
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    // The feed-forward doubles the live words, so the group is a power of two and at most 4.
    const GROUP_SIZE: usize = 1 << (group_size::<P, S, 4>(false).ilog2());
    const REMAINDER_SIZES: &'static [usize] = &[1, 2];

    /// One group takes all the slots. Spare lanes repeat the last job.
    #[inline(always)]
    fn process_group<const G: usize>(&mut self, _: usize, _: usize) {
        let Self { simd, jobs, slots, .. } = *self;
        let get_slot = inlined!(|index: usize, lane: usize| {
            slots[(index * Self::LANE_COUNT + lane % Self::LANE_COUNT).min(slots.len() - 1)]
        });
        let slots: [[Slot; 4]; G] = array_of!(|index| array_of!(|lane| get_slot(index, lane)));
        let mut values: [[S::AesNative; 2]; G] = array_of!(|index| {
            gather_states(simd, inlined!(|lane| &self.values[slots[index][lane].job_index]))
        });
        for step in 0..self.step_count {
            let inputs = array_of!(|index| {
                let get_block = inlined!(|lane: usize| {
                    let Slot { job_index, completed_steps } = slots[index][lane];
                    &jobs[job_index].get_block(completed_steps + step)[..]
                });
                let [m0, m1] = gather_states(simd, get_block);
                [m0, m1, values[index][0], values[index][1]]
            });
            values = compress_group::<P, S::AesNative, 4, G>(simd, inputs);
        }
        unroll!(G, |index| {
            let get_offset = inlined!(|lane: usize| 32 * slots[index][lane].job_index);
            scatter_states(values[index], self.values.as_flattened_mut(), get_offset);
        });
    }
}
