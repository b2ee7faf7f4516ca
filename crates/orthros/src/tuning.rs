//! Thresholds and sizes that were measured. Block counts are break-even points of
//! `Orthros::encrypt_blocks`. aarch64 was not measured, and uses the values of `aesni`.

use crypto_lanes::{Backend, FOR_SPEED};

/// The number of blocks that the nibble kernel interleaves, to hide the latency of its shuffles.
pub(crate) const fn get_interleave_factor(backend: Backend) -> usize {
    match backend {
        _ if !FOR_SPEED => 1,
        Backend::Soft => 1,
        Backend::Avx2 | Backend::Avx512 => 4,
        _ => 2,
    }
}

/// The minimum block count for a bitsliced batch. Measured on Zen 5, and on Zen 3 for `avx2`.
pub(crate) const fn get_min_batch_blocks(backend: Backend) -> usize {
    match backend {
        Backend::Soft => 12,
        Backend::Avx512 if FOR_SPEED => 432,
        Backend::Avx2 if FOR_SPEED => 70,
        Backend::Avx2 | Backend::Avx512 => 72,
        _ => 42,
    }
}

/// Whether a batch that is at most half full holds both branches in each plane. That needs a blend
/// of 32-bit words in one instruction. Measured on Zen 3.
pub(crate) const fn has_half_batches(backend: Backend) -> bool {
    FOR_SPEED && matches!(backend, Backend::Avx2)
}

/// The minimum block count at which the eight-way bitsliced kernel beats nibbles, on Zen 5.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) const MIN_BITSLICED8_BLOCKS: usize = 5;

/// The most blocks of keystream that one kernel call computes into a stack buffer.
pub(crate) const MAX_BUFFERED_BLOCKS: usize = 32;

/// The minimum block count at which a kernel's register spills are zeroized. For four, that would cost
/// 6% on Zen 3.
pub(crate) const MIN_BLOCKS_TO_ZEROIZE_STACK: usize = 5;

// Upper bounds on stack use in an optimized build, in bytes, which the dead memory test checks.

/// The frames of the kernels for a few blocks, or those of GHASH.
pub(crate) const KERNEL_STACK_BYTES: usize = 640;

/// The frame of the kernel for many blocks, apart from its `Batch`.
pub(crate) const BITSLICED_STACK_BYTES: usize = if usize::BITS == 64 { 2048 } else { 512 };

/// The frames of a tag check, apart from those of the kernel for many blocks.
pub(crate) const TAG_CHECK_STACK_BYTES: usize = if usize::BITS == 64 { 4096 } else { 1536 };
