//! Selects the data layouts of the backend in use, and calls a kernel with them.
//!
//! Orthros uses no AES instruction, so backends that differ only in those share their code.

#[allow(unused_imports, reason = "some targets have no byte shuffle")]
use crate::kernel::nibble_shuffle::NibblesShuffle;
use crate::kernel::{self, job::Job, nibble_packed::NibblesPacked, round_keys::RoundKeys};
use crate::{Block, tuning};
use cipher::{InOut, InOutBuf};

/// Calls `kernel::<N>(simd, arguments)`, where `N` is the backend's `Nibbles`.
macro_rules! dispatch_kernel {
    ($($kernel:ident)::+ ($($argument:expr),*)) => {
        crypto_lanes::dispatch!(|simd| match {
            Avx512 => $($kernel)::+::<kernel::nibble_avx512::NibblesAvx512>(simd, $($argument),*),
            Avx2 => $($kernel)::+::<NibblesShuffle<_, 2>>(simd, $($argument),*),
            AesNi | NeonSha3 | Neon => $($kernel)::+::<NibblesShuffle<_, 4>>(simd, $($argument),*),
            _ => $($kernel)::+::<NibblesPacked>(simd, $($argument),*),
        })
    };
}

pub(crate) fn expand_key(key: &[u8; 16]) -> RoundKeys {
    dispatch_kernel!(kernel::round_keys::expand_key(key))
}

/// Evaluates Orthros on one block.
pub(crate) fn evaluate_block(keys: &RoundKeys, block: InOut<'_, '_, Block>) {
    dispatch_kernel!(kernel::nibble_rounds::evaluate_block(keys, block));
}

/// Runs the kernels on `job`. The caller must zeroize the stack.
// By reference: a copy would read recent narrow stores with one wide load. That defeats store
// forwarding, and keeps short calls from overlapping.
pub(crate) fn process_job(job: &mut Job<'_>) {
    dispatch_kernel!(kernel::process_job(job));
}

/// Runs the [`Job`] with these fields, and zeroizes the stack unless it has only a few blocks.
#[inline]
pub(crate) fn process_blocks(keys: &RoundKeys, counter: Option<u128>, blocks: InOutBuf<Block>) {
    let block_count = blocks.len();
    process_job(&mut Job { keys, counter, blocks });
    if block_count >= tuning::MIN_BLOCKS_TO_ZEROIZE_STACK {
        crypto_lanes::zeroize_stack::<{ tuning::KERNEL_STACK_BYTES }>();
    }
}

/// Applies `rounds`, or their inverse, to both branches of each state.
#[cfg(feature = "hazmat")]
pub(crate) fn apply_round_range(
    keys: &RoundKeys,
    rounds: core::ops::Range<usize>,
    is_inverse: bool,
    states: &mut [[[u8; 16]; 2]],
) {
    dispatch_kernel!(kernel::round_range::apply_round_range(keys, rounds, is_inverse, states));
}
