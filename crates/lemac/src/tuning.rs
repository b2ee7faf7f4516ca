//! Thresholds and cost models. None of them changes a result.

use crate::spec::{State, UhfSpec};
use crypto_lanes::{Backend, FOR_SIZE, FOR_SPEED, Simd};

/// The blocks in one iteration of the loop on x86. After four steps, LeMac's message memory is back
/// in the same registers, unless the state and one block need more registers than there are.
pub(crate) const fn get_unroll_factor<U: UhfSpec, S: Simd>() -> usize {
    if size_of::<State<U>>() + U::BLOCK_BYTES > 16 * S::REGISTER_COUNT { 2 } else { 4 }
}

/// Whether the loop for long input reloads the message memory from the input, which frees three of
/// LeMac's 17 registers. Otherwise LLVM spills words on the critical path. Without AVX, that loop's
/// register copies cost more than the spills.
#[inline(always)]
pub(crate) const fn reloads_message_memory<U: UhfSpec>(backend: Backend) -> bool {
    FOR_SPEED && !U::IS_SERIAL && matches!(backend, Backend::Avx2 | Backend::Vaes256)
}

/// The length in bytes from which a one-shot call gains from that loop, which avoids spills only in
/// a function of its own. Measured on Zen 5.
pub(crate) const MIN_RELOADING_LEN: usize = 2048;

/// The most messages in a group, on any backend.
pub(crate) const MAX_GROUP_LEN: usize = 8;
/// A message of this many blocks is never grouped, so its block count may saturate in a sort key.
pub(crate) const MAX_GROUPED_BLOCKS: usize = 1 << 22;

/// The bytes of stack to zeroize after a single call with AES instructions. This and the next two
/// cover the frames of optimized builds, as `tests/zeroize` checks.
pub(crate) const SINGLE_STACK_BYTES: usize = 1152;
/// The same after a batch with AES instructions.
pub(crate) const fn get_batch_stack_bytes<U: UhfSpec>() -> usize {
    if U::IS_SERIAL { 2688 } else { 1408 }
}
/// The same after any call with software AES.
pub(crate) const SOFTWARE_STACK_BYTES: usize = if cfg!(target_os = "none") { 2048 } else { 8192 };

/// When a group of messages is faster than single calls.
///
/// The unit is the time of one block in a single call, on Zen 5. Arm uses the costs of `aesni`.
#[derive(Clone, Copy)]
pub(crate) struct CostModel {
    /// The most messages in a group. It is 0 where groups never gain.
    pub(crate) group_len: usize,
    /// The finalization of a single call.
    finalization: usize,
    /// Two blocks of a group's longest message, however many lanes are idle.
    block_pair: usize,
    /// The setup and finalization of a group.
    group_overhead: usize,
}

impl CostModel {
    #[inline(always)]
    pub(crate) const fn new<U: UhfSpec>(backend: Backend) -> Self {
        let sliced_lanes = usize::BITS as usize / 16;
        let (group_len, finalization, block_pair, group_overhead) = match (U::IS_SERIAL, backend) {
            _ if FOR_SIZE => (0, 0, 0, 0),
            (false, Backend::Avx512) => (4, 15, 3, 42),
            (false, Backend::Vaes256) => (2, 15, 3, 28),
            (false, Backend::Soft) => (sliced_lanes, 8, sliced_lanes + 1, 4 * sliced_lanes),
            (false, _) => (0, 0, 0, 0),
            (true, Backend::Avx512) => (8, 8, 4, 36),
            (true, Backend::Vaes256) => (8, 8, 5, 64),
            (true, Backend::Soft) => (sliced_lanes, 30, 3, 45),
            (true, Backend::Neon) => (2, 30, 3, 50),
            // Serial rounds need several messages to saturate even 128-bit AES units.
            (true, _) => (4, 8, 5, 56),
        };
        Self { group_len, finalization, block_pair, group_overhead }
    }

    /// Whether a group of `count` messages is faster, given the sum and maximum of their block counts.
    #[inline(always)]
    pub(crate) fn is_group_faster(self, count: usize, block_sum: usize, block_max: usize) -> bool {
        let group_cost = block_max * self.block_pair / 2 + self.group_overhead;
        block_sum + count * self.finalization >= group_cost
    }

    /// Whether a message of `block_count` blocks and `other_count` more like it are worth buffering.
    #[inline(always)]
    pub(crate) fn is_batch_faster(self, block_count: usize, other_count: usize) -> bool {
        // Only a batch of several groups amortizes the cost of buffering.
        let buffering = if other_count < self.group_len { self.finalization / 2 } else { 0 };
        let count = self.group_len.min(other_count.saturating_add(1));
        let model = Self { finalization: self.finalization - buffering, ..self };
        self.group_len > 0 && model.is_group_faster(count, count * block_count, block_count)
    }
}
