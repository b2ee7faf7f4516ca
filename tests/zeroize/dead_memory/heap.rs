//! A global allocator that searches each block for plaintext as it is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

const PLAINTEXT: [u8; 16] = *b"watched sentinel";

thread_local! {
    static LEAK_COUNT: Cell<usize> = const { Cell::new(0) };
}

/// The provided `realloc` always moves the block, as the system's may.
struct SearchingAllocator;

#[global_allocator]
static ALLOCATOR: SearchingAllocator = SearchingAllocator;

// SAFETY: every block comes from `System` and returns to it with its layout.
unsafe impl GlobalAlloc for SearchingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's guarantees are the same. Zeroing removes earlier plaintext.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and `alloc` initialized it.
        let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
        if bytes.starts_with(&PLAINTEXT) {
            LEAK_COUNT.set(LEAK_COUNT.get() + 1);
        }
        // SAFETY: the caller's guarantees are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Passes `f` a vector of plaintext with no spare capacity.
///
/// # Panics
/// If `f` frees a block that holds the plaintext.
#[track_caller]
pub(crate) fn assert_no_plaintext_is_freed(f: impl FnOnce(&mut Vec<u8>)) {
    let mut buffer = PLAINTEXT.repeat(4);
    assert_eq!(buffer.capacity(), buffer.len());
    LEAK_COUNT.set(0);
    f(std::hint::black_box(&mut buffer));
    assert_eq!(LEAK_COUNT.get(), 0, "a freed block holds plaintext");
}

#[test]
#[should_panic = "a freed block holds plaintext"]
fn control_that_grows_the_vector_fails() {
    assert_no_plaintext_is_freed(|buffer| buffer.push(0));
}
