//! Thresholds and buffer sizes of the modes, measured on AMD Zen 3. A permutation's group sizes are
//! in its `AesPermutation::TUNING`.

use crypto_lanes::{Backend, FOR_SIZE, FOR_SPEED};

/// The group sizes, in vectors, for the items that full groups of `group_size` leave. Half a group
/// is bound by latency, and so takes little longer than any smaller one.
pub const fn remainder_sizes(group_size: usize) -> &'static [usize] {
    match group_size {
        ..=2 => &[1],
        3..=4 => &[1, 2],
        5..=6 => &[1, 3],
        7..=8 => &[1, 4],
        _ => &[1, 5],
    }
}

/// An upper bound on the units (blocks, or OTR's pairs) that the bulk loop leaves to the queue.
pub(crate) const MAX_SHORT_UNITS: usize = if FOR_SPEED { 20 } else { 4 };

/// The vectors in the bulk loop's smallest group. That takes half of what a block costs in a queue,
/// once it is large enough to hide the latency of the rounds.
pub(crate) const fn min_bulk_size(group_size: usize, lane_count: usize) -> usize {
    match (group_size, lane_count) {
        (5.., 4) => remainder_sizes(group_size)[1],
        (5.., 2) => 4,
        _ => group_size,
    }
}

/// Whether an AEAD batch shares passes among its packets. Elsewhere one packet fills the vectors,
/// or code size matters more.
pub(crate) const INTERLEAVES_PACKETS: bool = FOR_SPEED && usize::BITS == 64;

/// At most `BATCH_BLOCK_BYTES / unit_len` packets share passes: 32 if a unit has 32 bytes.
pub(crate) const BATCH_BLOCK_BYTES: usize = 1024;

/// The bytes that the buffers of a kernel take for one packet: six blocks of 32 bytes for each unit
/// of OTR, and padding.
pub(crate) const SINGLE_STORAGE_BYTES: usize =
    if FOR_SIZE { 0 } else { 192 * MAX_SHORT_UNITS + 1024 };

/// The same for a batch, where OPP takes the most.
pub(crate) const BATCH_STORAGE_BYTES: usize = BATCH_BLOCK_BYTES * (3 * MAX_SHORT_UNITS + 4);

/// The bytes of stack that cover the kernel that unwraps a key, on x86 up to `vaes256`.
pub(crate) const KWF_STACK_BYTES: usize = 256;

/// The same for a kernel with several passes and no bulk loop.
pub const SHORT_STACK_BYTES: usize = 768;

/// The same for OPP on blocks of 64 bytes, which spills more.
pub(crate) const WIDE_STACK_BYTES: usize = 1280;

/// The same for any of them on the other backends with AES instructions, with a margin.
pub(crate) const UNMEASURED_STACK_BYTES: usize = 2048;

/// The same with a bulk loop.
pub(crate) const BULK_STACK_BYTES: usize = 7168;

/// The same for any kernel. Software AES on 64-bit words spills the most.
pub(crate) const MAX_STACK_BYTES: usize = if FOR_SPEED && usize::BITS == 64 {
    12288
} else if FOR_SPEED {
    4096
} else {
    2560
};

/// A lower bound in bytes on the input that runs `backend`'s bulk loop, for zeroizing the stack.
pub(crate) const fn min_bulk_len(backend: Backend) -> usize {
    if matches!(backend, Backend::Vaes256 | Backend::Avx512) { 256 } else { 128 }
}
