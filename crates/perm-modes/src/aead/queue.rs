//! The stack buffers in which the blocks of any packets wait to share a pass through the permutation.

use crate::permutation::kernel::permute_many;
use crate::permutation::rounds::{AesPermutation, Rounds};
use crate::permutation::states::{load_states, store_states};
use crate::stack::zeroize_mode_stack;
use crate::tuning::{BATCH_BLOCK_BYTES, BATCH_STORAGE_BYTES, SINGLE_STORAGE_BYTES};
use core::{marker::PhantomData, ops::Range};
use crypto_lanes::{
    BlockVector, FOR_SPEED, Simd, StackArena, StackStorage, StackVec, Vector, inlined,
};

/// One packet. A 16-byte key is the same key as 16 zeros followed by it.
pub type Job<'k, 'b> = crypto_batch::AeadJob<'k, 'b, [[u8; 16]; 2]>;

/// The arguments of a kernel for one packet, beside its job. Two pointers are passed in registers.
pub struct SingleCall {
    /// The direction.
    pub decrypt: bool,
    /// The buffers are in the caller's frame, so that the kernel's own is small and quick to zeroize.
    pub storage: StackStorage<SINGLE_STORAGE_BYTES>,
}

/// Calls `kernel` on as many jobs at a time as its buffers hold, and then zeroizes its stack frames.
#[inline(always)]
pub fn process_sub_batches(
    jobs: &mut [Job],
    unit_len: usize,
    kernel: impl Fn(&mut [Job], &mut StackStorage<BATCH_STORAGE_BYTES>),
) {
    let mut storage = StackStorage::default();
    for jobs in jobs.chunks_mut(BATCH_BLOCK_BYTES / unit_len) {
        kernel(jobs, &mut storage);
    }
    // The OR of the lengths is an upper bound, and cheaper than their maximum.
    let max_len = jobs.iter().fold(0, |bits, job| bits | job.ad.len() | job.buffer.len());
    zeroize_mode_stack(unit_len, max_len);
}

/// A backend with a vector that holds one block of `W` words.
pub trait BlockWidth<const W: usize>: Simd {
    /// That vector. Unlike `crypto_lanes::Block`, it has `16 * W` bytes.
    type Block: BlockVector<Simd = Self>;
}

impl<S: Simd> BlockWidth<2> for S {
    type Block = S::V256;
}

impl<S: Simd> BlockWidth<4> for S {
    type Block = S::V512;
}

/// A block in registers.
pub(crate) type Block<S, const W: usize> = <S as BlockWidth<W>>::Block;

/// One block of the mode, which is one state of the permutation.
pub(crate) type State<const W: usize> = [[u8; 16]; W];

#[inline(always)]
pub(crate) fn load_block<S: BlockWidth<W>, const W: usize>(simd: S, state: &State<W>) -> S::Block {
    Vector::load(simd, state.as_flattened())
}

#[inline(always)]
pub(crate) fn to_state<B: BlockVector, const W: usize>(block: B) -> State<W> {
    let mut state = [[0; 16]; W];
    block.store(state.as_flattened_mut());
    state
}

/// Splits `message` into whole blocks and a tail.
#[inline(always)]
pub(crate) fn split_blocks<const W: usize>(message: &mut [u8]) -> (&mut [State<W>], &mut [u8]) {
    let (blocks, tail) = message.split_at_mut(message.len() / (16 * W) * (16 * W));
    (blocks.as_chunks_mut().0.as_chunks_mut().0, tail)
}

/// Inputs of `P`, which [`Self::permute`] replaces by its outputs. The mode XORs the masks.
pub(crate) struct Queue<'a, P, S, const W: usize> {
    pub(crate) simd: S,
    pub(crate) states: StackVec<'a, State<W>>,
    permutation: PhantomData<P>,
}

impl<'a, P: AesPermutation<W>, S: BlockWidth<W>, const W: usize> Queue<'a, P, S, W> {
    /// An empty queue with room for `capacity` blocks, and for padding.
    #[inline(always)]
    pub(crate) fn new<'s: 'a>(simd: S, arena: &mut StackArena<'s>, capacity: usize) -> Self {
        Self { simd, states: arena.allocate(capacity + 8), permutation: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, block: S::Block) {
        self.states.push(to_state(block));
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> S::Block {
        load_block(self.simd, &self.states[index])
    }

    /// XORs `block` into the one at `index`.
    #[inline(always)]
    pub(crate) fn xor_at(&mut self, index: usize, block: S::Block) {
        self.states[index] = to_state(self.get(index) ^ block);
    }

    /// Appends fewer than `limit` zero blocks, with no branch, so that the queue has at least `len`.
    #[inline(always)]
    pub(crate) fn pad(&mut self, len: usize, limit: usize) {
        let len = if limit > 1 { len.max(self.states.len()) } else { usize::MAX };
        self.states.extend_with(limit - 1, inlined!(|_| [[0; 16]; W]));
        self.states.truncate(len);
    }

    /// Permutes all the blocks.
    #[inline(always)]
    pub(crate) fn permute(&mut self) {
        self.permute_range::<false>(0..self.states.len());
    }

    /// Permutes the blocks in `range`, or inverts that if `INVERSE`. This may overwrite the next few:
    /// it takes whole vectors, since `get` would stall on the narrower stores of a partial one.
    #[inline(always)]
    pub(crate) fn permute_range<const INVERSE: bool>(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            let (simd, bytes) = (self.simd, self.slice_vectors(range, S::AesNative::BLOCKS));
            permute_many::<P, _, W, INVERSE>(simd, bytes);
        }
    }

    /// [`Self::permute_range`] for a pass that the next one waits for. One or two blocks of 32 bytes
    /// stay inline and in a vector of their size, which has less latency.
    #[inline(always)]
    pub(crate) fn permute_dependent<const INVERSE: bool>(&mut self, range: Range<usize>) {
        if const { W == 2 && FOR_SPEED && !S::AES_KIND.is_software() && S::AesNative::BLOCKS >= 2 }
            && let 1..=2 = range.len()
        {
            let (simd, bytes) = (self.simd, self.slice_vectors(range, 2));
            let pair: [S::V256; W] = load_states(simd, bytes);
            return store_states(simd, Rounds::<P, W, INVERSE>::permute_state(simd, pair), bytes);
        }
        self.permute_range::<INVERSE>(range);
    }

    /// The blocks in `range`, rounded up to a multiple of `lane_count`.
    #[inline(always)]
    fn slice_vectors(&mut self, range: Range<usize>, lane_count: usize) -> &mut [u8] {
        let end = range.start + range.len().next_multiple_of(lane_count);
        self.pad(end, lane_count);
        self.states[range.start..end].as_flattened_mut().as_flattened_mut()
    }
}
