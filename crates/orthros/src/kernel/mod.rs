//! The kernels, and the choice between them by block count.
//!
//! | Blocks | Rounds | Layouts |
//! |---|---|---|
//! | a few | `nibble_rounds` | `nibble_shuffle`, `nibble_avx512`, `nibble_packed` |
//! | a packet, on AVX-512 | `bitsliced8` | its own |
//! | many | `bitsliced` | `planes` |

mod benes;
mod bitsliced;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod bitsliced8;
pub(crate) mod job;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod nibble_avx512;
pub(crate) mod nibble_packed;
pub(crate) mod nibble_rounds;
#[allow(dead_code, reason = "some targets have no byte shuffle")]
pub(crate) mod nibble_shuffle;
mod nibbles;
mod planes;
pub(crate) mod round_keys;
#[cfg(feature = "hazmat")]
pub(crate) mod round_range;
mod transpose;

use crate::tuning;
use crypto_lanes::{Backend, Simd, Vector, for_each_group, inlined};
use {job::Job, nibble_rounds::NibbleKernel, nibbles::Nibbles, planes::Bitslicing};

#[inline(always)]
pub(crate) fn process_job<N: Nibbles>(simd: N::Simd, job: &mut Job<'_>) {
    let mut rest_count = job.blocks.len() % N::Bitslicing::BATCH_BLOCKS;
    if rest_count >= const { tuning::get_min_batch_blocks(N::Simd::BACKEND) } {
        rest_count %= N::Bitslicing::ROW_BLOCKS;
    }
    let batched_count = job.blocks.len() - rest_count;
    if batched_count > 0 {
        let batched = job.slice(0, batched_count);
        // Out of line, so that short calls do not pay for its large stack frame.
        simd.call_with_features(inlined!(move || {
            bitsliced::process_job::<N::Bitslicing>(simd, batched)
        }));
    }
    let rest = job.slice(batched_count, rest_count);
    // This kernel is too large for a build that is not optimized for speed.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if crypto_lanes::FOR_SPEED
        && rest_count >= tuning::MIN_BITSLICED8_BLOCKS
        && let Some(avx512) = N::get_avx512_token(simd)
    {
        return bitsliced8::process_job(avx512, rest);
    }
    if const { matches!(N::Simd::BACKEND, Backend::Avx2) } {
        // An aligned local aligns the frame. Unaligned register spills cost 17% on Zen 3.
        zeroize::optimization_barrier(&<N::Simd as Simd>::Widest::zero(simd));
    }
    let kernel = &mut NibbleKernel::<N> { simd, job: rest };
    simd.outline_if_unoptimized(inlined!(|| for_each_group(kernel, rest_count)));
}
