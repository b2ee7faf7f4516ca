//! Multi-buffer scheduling: assigning jobs of different lengths to SIMD lanes.

use core::hint::select_unpredictable;

/// A job in a lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// The job's index in the batch.
    pub job_index: usize,
    /// How many of its steps have run.
    pub completed_steps: usize,
}

const MAX_LANE_COUNT: usize = 32;

/// Runs jobs on `lane_count` lanes. Job `j` is a chain of `count_steps(j)` steps, such as blocks to
/// absorb.
///
/// `advance(slots, n)` must run the next `n` steps of every job in `slots`. It gets at least one
/// slot and one step, and no job twice. A lane that finishes takes the next job, so `slots` is
/// shorter than `lane_count` only when no job is pending. Long jobs start first.
///
/// # Panics
/// If `job_count` exceeds 64, or `lane_count` is not in `1..=32`.
#[inline(always)]
pub fn schedule_jobs(
    lane_count: usize,
    job_count: usize,
    count_steps: impl Fn(usize) -> usize,
    mut advance: impl FnMut(&[Slot], usize),
) {
    assert!(job_count <= 64 && (1..=MAX_LANE_COUNT).contains(&lane_count));
    let mut pending = classify_jobs(job_count, &count_steps);
    let mut slots = [Slot::default(); MAX_LANE_COUNT];
    let (mut busy_count, mut min_remaining) = (0, usize::MAX);
    loop {
        while busy_count < lane_count && pending[0] | pending[1] | pending[2] != 0 {
            while pending[0] == 0 {
                pending = [pending[1], pending[2], 0];
            }
            let job_index = pending[0].trailing_zeros() as usize;
            pending[0] &= pending[0] - 1;
            slots[busy_count] = Slot { job_index, completed_steps: 0 };
            min_remaining = min_remaining.min(count_steps(job_index));
            busy_count += 1;
        }
        if busy_count == 0 {
            return;
        }
        let step_count = core::mem::replace(&mut min_remaining, usize::MAX);
        advance(&slots[..busy_count], step_count);

        for lane in 0..core::mem::take(&mut busy_count) {
            let mut slot = slots[lane];
            slot.completed_steps += step_count;
            let remaining = count_steps(slot.job_index) - slot.completed_steps;
            // Which lanes finish is unpredictable, so this takes no branch on it.
            slots[busy_count] = slot;
            busy_count += usize::from(remaining > 0);
            min_remaining =
                min_remaining.min(select_unpredictable(remaining > 0, remaining, usize::MAX));
        }
    }
}

/// Returns bit sets of the long, medium and short jobs that have any steps. That schedules nearly as
/// well as sorting, at a fraction of the cost.
#[inline(always)]
fn classify_jobs(job_count: usize, count_steps: impl Fn(usize) -> usize) -> [u64; 3] {
    let (mut shortest, mut longest) = (usize::MAX, 0);
    for job in 0..job_count {
        (shortest, longest) = (shortest.min(count_steps(job)), longest.max(count_steps(job)));
    }
    if shortest > longest / 2 {
        return [((1u128 << job_count) - 1) as u64, 0, 0];
    }
    let mut above = [0; 3];
    for job in 0..job_count {
        for (set, threshold) in above.iter_mut().zip([longest / 2, longest / 8, 0]) {
            *set |= u64::from(count_steps(job) > threshold) << job;
        }
    }
    [above[0], above[1] & !above[0], above[2] & !above[1]]
}
