//! Thresholds and sizes. Timings are from a Zen 3, and stack depths from Rust 1.100.

/// Fewer messages than this are processed individually: moving them into lanes costs more than it
/// saves.
pub(crate) const MIN_BATCH_LEN: usize = 3;

/// The most messages that finish in integer registers once no other is pending. `is_fused` is
/// whether the vector has three-input operations; without them, two lanes lose to two scalar runs.
pub(crate) const fn max_scalar_jobs(is_fused: bool) -> usize {
    if is_fused { 1 } else { 2 }
}

/// The lanes of the target's widest batch backend.
pub(crate) const MAX_LANE_COUNT: usize = if cfg!(target_arch = "x86_64") { 16 } else { 4 };

/// The bytes of stack to zeroize below the caller of a single-message kernel.
pub(crate) const SINGLE_STACK_BYTES: usize =
    if cfg!(target_os = "none") && usize::BITS == 32 { 448 } else { 768 };

/// The bytes of stack to zeroize below a batch's states. `tests/zeroize` checks both depths.
pub(crate) const BATCH_STACK_BYTES: usize = 1536;
