//! Results that depend on a buffer's address or on aliasing, and out-of-bounds accesses.

use conformance::{Algorithm, Input};
use test_support::*;

fn check_placement(algorithm: &Algorithm, input: &Input, placement: Placement) {
    let output = algorithm.forward(input);
    check_forward(algorithm, input, &output, placement);
    check_backward(algorithm, input, &output, true, placement);
}

#[test]
fn output_is_independent_of_alignment() {
    for algorithm in select_algorithms(|_| true) {
        let lens =
            [0, 5, 33, 63, 65, algorithm.info.block_len + 1, algorithm.info.parallel_len + 1];
        for offset in apply_stride(0..64) {
            let input = make_input(algorithm, 1, offset * 5, lens[offset % 7]);
            check_placement(algorithm, &input, Placement::Offset(offset));
        }
    }
}

/// A guard page detects masked and overlapping accesses, which sanitizers miss.
#[test]
fn no_access_is_out_of_bounds() {
    for algorithm in select_algorithms(|_| true) {
        let long_lens =
            [255, 257, 511, 777, algorithm.info.parallel_len + 1, 2049, 8192 + 7 * 16 + 5];
        let lens = list_valid_lens(algorithm, 130).chain(apply_stride(long_lens.into_iter()));
        let empties = [(0, 0), (0, 7), (7, 0)].into_iter().filter(|_| (algorithm.accepts_len)(0));
        for (ad_len, len) in lens.map(|n| (n * 3 % 131 + n / 2048 * 1000, n)).chain(empties) {
            let input = make_input(algorithm, 2, ad_len, len);
            check_placement(algorithm, &input, Placement::BeforeGuardPage);
            check_placement(algorithm, &input, Placement::AfterGuardPage);
        }
    }
}

/// Whether the kernel can read the byte at `address`. Unlike a search of `/proc/self/maps`, this is
/// reliable while other threads map memory.
#[cfg(unix)]
fn is_readable(address: *const u8) -> bool {
    let (_reader, writer) = std::io::pipe().unwrap();
    // SAFETY: `write` fails with `EFAULT` on an inaccessible address.
    unsafe { libc::write(std::os::fd::AsRawFd::as_raw_fd(&writer), address.cast(), 1) == 1 }
}

#[test]
#[cfg(unix)]
fn guard_pages_are_unreadable() {
    for len in [0, 1, 4096, 5000] {
        let before = Placement::BeforeGuardPage.put(&vec![1; len]);
        let after = Placement::AfterGuardPage.put(&vec![1; len]);
        let (end, start) = (before.as_ptr_range().end, after.as_ptr());
        assert!(is_readable(end.wrapping_sub(1)) && !is_readable(end));
        assert!(is_readable(start) && !is_readable(start.wrapping_sub(1)));
    }
}
