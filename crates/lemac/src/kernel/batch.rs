//! The assignment of a batch's messages to lanes.
//!
//! Jobs are sorted by length, and adjacent ones form a group. The shorter ones of a group start late,
//! so that all end together and no state leaves the registers. `crypto_batch::schedule_jobs` keeps
//! more lanes busy, but moving a state out of its lane and back costs as much as a whole packet.

use super::multi_buffer::{Group, Job};
use crate::spec::UhfSpec;
use crate::tuning::{CostModel, MAX_GROUP_LEN, MAX_GROUPED_BLOCKS};
use crypto_batch::MAX_CHUNK_LEN;
use crypto_lanes::{BlockVector, Simd, array_of, inlined, unroll};

/// Computes the tags of the jobs that are faster in groups. Returns a bit mask of the other indices.
#[inline(always)]
pub(crate) fn mac_groups<U: UhfSpec, S: Simd>(simd: S, jobs: &[Job<'_, U>]) -> u64 {
    const { assert!(MAX_CHUNK_LEN <= u64::BITS as usize) };
    let model = const { CostModel::new::<U>(S::BACKEND) };
    if const { CostModel::new::<U>(S::BACKEND).group_len == 0 } {
        return u64::MAX >> (64 - jobs.len());
    }
    // Its alignment also aligns the frame, so that no spilled vector crosses a cache line.
    #[repr(align(64))]
    struct Order([u8; MAX_CHUNK_LEN]);
    let mut order = Order(core::array::from_fn(|index| index as u8));
    let differences = jobs.iter().fold(0, |bits, job| bits | job.data.len() ^ jobs[0].data.len());
    if differences >= U::BLOCK_BYTES {
        simd.call_with_features(inlined!(|| sort_by_length(jobs, &mut order.0)));
    }

    let (mut pending, mut ungrouped) = (&order.0[..jobs.len()], 0);
    while let Some((&longest, others)) = pending.split_first() {
        let count = pending.len().min(model.group_len);
        // Unused lanes repeat the last job.
        let locate = |lane: usize| pending[(lane % model.group_len).min(count - 1)];
        let group: [_; MAX_GROUP_LEN] = array_of!(|lane| &jobs[usize::from(locate(lane))]);
        let (mut block_sum, block_max) = (0, group[0].count_blocks());
        unroll!(MAX_GROUP_LEN, |i| block_sum += usize::from(i < count) * group[i].count_blocks());
        if block_max < MAX_GROUPED_BLOCKS && model.is_group_faster(count, block_sum, block_max) {
            match const { CostModel::new::<U>(S::BACKEND).group_len / S::AesNative::BLOCKS } {
                1 => Group::<U, S, 1>::compute_tags(simd, &group, count),
                2 => Group::<U, S, 2>::compute_tags(simd, &group, count),
                _ => Group::<U, S, 4>::compute_tags(simd, &group, count),
            }
            pending = &pending[count..];
        } else {
            ungrouped |= 1 << longest;
            pending = others;
        }
    }
    ungrouped
}

/// Writes the indices of `jobs` by decreasing block count. A rank sort is quadratic, but it
/// vectorizes and has no branch to mispredict.
#[inline(always)]
fn sort_by_length<U: UhfSpec>(jobs: &[Job<'_, U>], order: &mut [u8; MAX_CHUNK_LEN]) {
    let mut keys = [-1; MAX_CHUNK_LEN];
    for (index, (key, job)) in keys.iter_mut().zip(jobs).enumerate() {
        *key = (job.count_blocks().min(MAX_GROUPED_BLOCKS) * MAX_CHUNK_LEN + index) as i32;
    }
    for (first_index, chunk) in (0..jobs.len()).step_by(8).zip(keys.as_chunks::<8>().0) {
        let mut ranks = [0u32; 8];
        for other in &keys[..jobs.len()] {
            unroll!(8, |lane| ranks[lane] += u32::from(*other > chunk[lane]));
        }
        // An unused key ranks after all jobs, where `order` is never read.
        unroll!(8, |lane| order[ranks[lane] as usize % MAX_CHUNK_LEN] = (first_index + lane) as u8);
    }
}
