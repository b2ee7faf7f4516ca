//! Buffering an iterator's items on the stack, so that kernels take slices.

use arrayvec::ArrayVec;
use core::iter::zip;

/// The most items that are buffered at once. It is small on targets without vector units.
pub const MAX_CHUNK_LEN: usize = cfg_select! {
    any(target_arch = "x86_64", target_arch = "aarch64") => 64,
    all(target_arch = "arm", not(target_os = "none")) => 64,
    _ => 8,
};

/// The most stack that a chunk of several items takes, whatever the caller's types.
const MAX_CHUNK_BYTES: usize = 384 * MAX_CHUNK_LEN;

/// The chunk length for items that are too large for [`MAX_CHUNK_LEN`].
const SHORT_CHUNK_LEN: usize = MAX_CHUNK_LEN / 4;

const fn fits_in_chunk<Item>(chunk_len: usize) -> bool {
    size_of::<Item>() <= MAX_CHUNK_BYTES / chunk_len
}

/// Whether `items` may yield `min_len` items, and they are small enough to buffer.
#[inline(always)]
pub fn is_worth_buffering<I: Iterator>(items: &I, min_len: usize) -> bool {
    (const { fits_in_chunk::<I::Item>(SHORT_CHUNK_LEN) })
        && items.size_hint().1.is_none_or(|max_len| max_len >= min_len)
}

/// Calls `kernel` on chunks of 1 to [`MAX_CHUNK_LEN`] items, and after each chunk calls `on_result`
/// for its items in order. Large items get shorter chunks, which bounds the stack.
///
/// `Job` is the kernel's input and output. `Context` is whatever else `on_result` needs.
#[inline]
pub fn process_in_chunks<Context, Job>(
    mut items: impl Iterator<Item = (Context, Job)>,
    mut kernel: impl FnMut(&mut [Context], &mut [Job]),
    mut on_result: impl FnMut(Context, &mut Job),
) {
    if const { fits_in_chunk::<(Context, Job)>(MAX_CHUNK_LEN) } {
        process_with_capacity::<_, _, MAX_CHUNK_LEN>(items, kernel, on_result);
    } else if const { fits_in_chunk::<(Context, Job)>(SHORT_CHUNK_LEN) } {
        process_with_capacity::<_, _, SHORT_CHUNK_LEN>(items, kernel, on_result);
    } else {
        for (mut context, mut job) in &mut items {
            kernel(core::slice::from_mut(&mut context), core::slice::from_mut(&mut job));
            on_result(context, &mut job);
        }
    }
}

#[inline]
fn process_with_capacity<Context, Job, const CAPACITY: usize>(
    mut items: impl Iterator<Item = (Context, Job)>,
    mut kernel: impl FnMut(&mut [Context], &mut [Job]),
    mut on_result: impl FnMut(Context, &mut Job),
) {
    loop {
        let mut contexts = ArrayVec::<Context, CAPACITY>::new();
        let mut jobs = ArrayVec::<Job, CAPACITY>::new();
        for (context, job) in items.by_ref().take(CAPACITY) {
            contexts.push(context);
            jobs.push(job);
        }
        if !jobs.is_empty() {
            kernel(&mut contexts, &mut jobs);
        }
        for (context, job) in zip(contexts.drain(..), &mut jobs) {
            on_result(context, job);
        }
        if !jobs.is_full() {
            return;
        }
    }
}
