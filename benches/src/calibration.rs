//! Loops that measure the CPU: the length of a cycle, and the throughput of the AES units.

use crate::calls::unkeyed;
use crate::subject::Subject;
use crypto_lanes::{AesRound, BlockVector, Simd, Vector, array_of, dispatch, unroll};
use std::hint::black_box;

/// A call, and the cycles that it takes: a chain of 64-bit multiplications, at three cycles each.
pub(crate) fn multiplication_chain() -> (Subject, usize) {
    const STEP_COUNT: usize = 1024;
    let multiply = unkeyed(|buffer| {
        let seed = u64::from(buffer[0]);
        buffer[0] = (0..STEP_COUNT).fold(seed, |x, _| x.wrapping_mul(x)).to_be_bytes()[0];
    });
    (multiply, 3 * STEP_COUNT)
}

/// A call, and the AES block rounds that it does, all independent and at the backend's full width.
/// The count is 0 on a backend without AES instructions.
pub(crate) fn independent_aes_rounds() -> (Subject, usize) {
    let run = || dispatch!(|simd| run_independent_rounds(simd));
    (unkeyed(move |_| _ = run()), run())
}

#[inline(always)]
fn run_independent_rounds<S: Simd>(simd: S) -> usize {
    const CHAIN_COUNT: usize = 12;
    const STEP_COUNT: usize = 2048;
    if S::AES_KIND.is_software() {
        return 0;
    }
    let key = S::AesNative::splat_u32(simd, black_box(1)).to_aes();
    let mut chains = black_box([key; CHAIN_COUNT]);
    let mut x: [_; CHAIN_COUNT] = array_of!(|i| chains[i]);
    for _ in 0..STEP_COUNT / 4 {
        unroll!(4, |_| {
            for x in &mut x {
                *x = x.round(key);
            }
        });
    }
    chains = x;
    black_box(&chains);
    CHAIN_COUNT * STEP_COUNT * S::AesNative::BLOCKS
}

/// As many AES instructions as one LeMac has with four lanes, in chains no deeper, with no message,
/// XOR or shuffle. It accepts no workload on a backend without AES instructions.
pub(crate) fn lemac_rounds_only() -> Subject {
    let rounds =
        unkeyed(|message| dispatch!(|simd| run_lemac_rounds(simd, message.len() / 64 + 1)));
    rounds.filter_sizes(|_| independent_aes_rounds().1 > 0)
}

/// Chains join through the key operand, which is free.
#[inline(always)]
fn run_lemac_rounds<S: Simd>(simd: S, block_count: usize) -> [u8; 16] {
    #[inline(always)]
    fn rounds<V: BlockVector, const N: usize>(x: V, key: V) -> V {
        let mut x = x.to_aes();
        unroll!(N, |_| x = x.round(key.to_aes()));
        V::from_aes(x)
    }
    if S::AES_KIND.is_software() {
        return [0; 16];
    }
    let seeds = black_box(&[[0; 16]; 9]);
    let [mut x @ .., key]: [S::V128; 9] = array_of!(|i| Vector::load(simd, &seeds[i]));
    for _ in 0..block_count {
        x = array_of!(|i| rounds::<_, 1>(x[i], key));
    }
    // The zero blocks take 20 instructions, the finalization 30, and the tag 10.
    let [a, b, c, d]: [_; 4] =
        array_of!(|i| rounds::<_, 1>(rounds::<_, 2>(x[i], key), rounds::<_, 2>(x[4 + i], key)));
    let [a, b, c] = [rounds::<_, 10>(a, d), rounds::<_, 10>(b, key), rounds::<_, 10>(c, key)];
    let mut tag = [0; 16];
    rounds::<_, 9>(rounds::<_, 1>(a, b), c).store(&mut tag);
    tag
}
