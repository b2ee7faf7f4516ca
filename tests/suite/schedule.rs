//! `crypto-batch`: the multi-buffer scheduler, and chunking.

use crypto_batch::{MAX_CHUNK_LEN, Slot, process_in_chunks, schedule_jobs};
use proptest::collection::vec;
use std::iter::zip;
use test_support::{any_length, check_property};

#[test]
fn every_step_runs_once_and_no_lane_idles_while_a_job_is_pending() {
    check_property(300, (1..=32usize, vec(any_length(1000), 0..=64)), |(lane_count, steps)| {
        let mut completed = vec![0; steps.len()];
        let advance = |slots: &[Slot], step_count| {
            let unfinished = zip(&completed, &steps).filter(|(done, all)| done < all).count();
            assert_eq!(slots.len(), unfinished.min(lane_count));
            assert!(step_count > 0);
            for slot in slots {
                assert_eq!(slot.completed_steps, completed[slot.job_index]);
                completed[slot.job_index] += step_count;
            }
        };
        schedule_jobs(lane_count, steps.len(), |job| steps[job], advance);
        assert_eq!(completed, steps);
    });
}

#[test]
fn a_long_last_job_runs_concurrently_with_the_short_ones() {
    let mut total_steps = 0;
    let count_steps = |job| if job == 63 { 21 } else { 1 };
    schedule_jobs(4, 64, count_steps, |_, step_count| total_steps += step_count);
    assert_eq!(total_steps, 21);
}

/// Squares numbers whose contexts have `PADDING` extra bytes, and returns the longest chunk.
fn square_in_chunks<const PADDING: usize>(count: usize) -> usize {
    let (mut results, mut max_chunk_len) = (Vec::new(), 0);
    process_in_chunks(
        (0..count).map(|i| ((i.to_string(), [0u8; PADDING]), i)),
        |contexts, jobs| {
            assert!(!jobs.is_empty() && contexts.len() == jobs.len());
            max_chunk_len = max_chunk_len.max(jobs.len());
            jobs.iter_mut().for_each(|job| *job *= *job);
        },
        |(label, _), job| results.push((label, *job)),
    );
    assert!(results.into_iter().eq((0..count).map(|i| (i.to_string(), i * i))));
    max_chunk_len
}

#[test]
fn chunks_preserve_order_and_shrink_for_large_items() {
    for count in [0, 1, MAX_CHUNK_LEN - 1, MAX_CHUNK_LEN, MAX_CHUNK_LEN + 1, 3 * MAX_CHUNK_LEN] {
        assert_eq!(square_in_chunks::<0>(count), count.min(MAX_CHUNK_LEN));
        assert_eq!(square_in_chunks::<1024>(count), count.min(MAX_CHUNK_LEN / 4));
        assert_eq!(square_in_chunks::<2048>(count), count.min(1));
    }
}
