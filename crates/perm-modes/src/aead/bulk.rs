//! The loop for long runs of blocks. It works on the caller's memory, and generates masks on the
//! scalar units while the AES units run rounds.

use super::lfsr::{Mask, MaskLfsr};
use super::queue::BlockWidth;
use crate::permutation::rounds::{AesPermutation, Rounds, group_size};
use crate::tuning::{MAX_SHORT_UNITS, min_bulk_size};

use core::hint::{black_box, cold_path};
use core::marker::PhantomData;
use core::sync::atomic::{Ordering, compiler_fence};
use crypto_lanes::{
    BlockVector, GroupKernel, Simd, StackStorage, StackVec, Vector, array_of, for_each_group,
    inlined, unroll,
};

/// An LFSR word and the next one. With each word stored twice like this, the masks of neighbouring
/// lanes are one plain load. A shuffle would compete with AES for its execution unit.
type WordPair = [[u8; 8]; 2];

/// One block in each lane.
type Vectors<S, const W: usize> = [<S as Simd>::AesNative; W];

/// Room for the masks of the largest group.
type MaskStorage = StackStorage<{ (2 * MAX_SHORT_UNITS + 8) * size_of::<WordPair>() }>;

/// A mode's work on a group of units: blocks, or OTR's pairs.
pub(crate) trait BulkMode<P: AesPermutation<W>, S: Simd, const W: usize> {
    /// Whether it uses the inverse permutation.
    const INVERSE: bool = false;

    /// Processes `G` vectors of units, from unit number `start` on.
    fn process_group<const G: usize>(&mut self, start: usize, state: &mut BulkState<P, S, W>);
}

/// The numbers of units in the loop's groups. Arrays have the forward direction, and then the inverse.
pub(crate) struct BulkUnits<P, S, const W: usize>(PhantomData<(P, S)>);

impl<P: AesPermutation<W>, S: Simd, const W: usize> BulkUnits<P, S, W> {
    const FULL: [usize; 2] = [Self::count(false)[0], Self::count(true)[0]];
    /// The smallest group. The loop leaves fewer units than this.
    pub(crate) const MIN: [usize; 2] = [Self::count(false)[1], Self::count(true)[1]];
    /// The most units that the loop leaves in either direction, with a tail.
    pub(crate) const MAX_QUEUED: usize = Self::MIN[(Self::MIN[1] > Self::MIN[0]) as usize];

    const fn count(inverse: bool) -> [usize; 2] {
        let (size, lane_count) = (group_size::<P, S, W>(inverse), S::AesNative::BLOCKS);
        [size * lane_count, min_bulk_size(size, lane_count) * lane_count]
    }

    /// How many of `count` units the loop takes: full groups, and then one smaller group.
    #[inline(always)]
    pub(crate) fn round_down(inverse: bool, count: usize) -> usize {
        let min_count = if inverse { Self::MIN[1] } else { Self::MIN[0] };
        if count < min_count {
            return 0;
        }
        // Short packets then pay for no register spill around the call of the loop.
        cold_path();
        let rest = if inverse { count % Self::FULL[1] } else { count % Self::FULL[0] };
        count - if rest >= min_count { rest - min_count } else { rest }
    }
}

/// Runs `mode` out of line over `count` units, which is a result of [`BulkUnits::round_down`].
/// Advances `mask` past them, and returns their checksum.
#[inline(always)]
pub(super) fn process_bulk<P: AesPermutation<W>, S: BlockWidth<W>, M, const W: usize>(
    simd: S,
    mask: &mut Mask<S, W>,
    count: usize,
    mode: M,
) -> S::Block
where
    M: BulkMode<P, S, W>,
{
    let first_mask = mask.to_state();
    let (next_mask, checksum) = simd.call_with_features(inlined!(move || {
        let full_count = const { BulkUnits::<P, S, W>::FULL[M::INVERSE as usize] };
        let (mut storage, mut checksum) = (<[MaskStorage; 2]>::default(), [Vector::zero(simd); W]);
        // Once their addresses escape, LLVM loads masks again where it would spill them, and keeps
        // the checksum out of the registers between groups.
        let ([current, next], checksum) = black_box((&mut storage, &mut checksum));
        let (lfsr, current, next) =
            (MaskLfsr::scalar_from_state(first_mask), current.as_vec(), next.as_vec());
        let permutation = PhantomData;
        let mut state =
            BulkState { simd, lfsr, current, next, unit_count: 0, checksum, permutation };
        state.restart_masks();
        state.generate_masks(full_count);
        for_each_group(&mut BulkKernel(&mut state, mode), count);

        let next_mask = state.xor_masks(state.unit_count, [Vector::zero(simd); W]);
        // A smaller last group leaves the masks of a full one beyond the vectors' lengths.
        state.current.zeroize_slots(full_count + 2 * W - 1);
        state.next.zeroize_slots(full_count + 2 * W - 1);
        (next_mask, S::Block::from_blocks(inlined!(|i| state.checksum[i].reduce_xor())))
    }));
    *mask = MaskLfsr::from_state(next_mask);
    checksum
}

struct BulkKernel<'a, 's, P, S: Simd, M, const W: usize>(&'a mut BulkState<'s, P, S, W>, M);

impl<P: AesPermutation<W>, S: Simd, M: BulkMode<P, S, W>, const W: usize> GroupKernel
    for BulkKernel<'_, '_, P, S, M, W>
{
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    const GROUP_SIZE: usize = group_size::<P, S, W>(M::INVERSE);
    const REMAINDER_SIZES: &'static [usize] =
        &[min_bulk_size(Self::GROUP_SIZE, Self::LANE_COUNT) % Self::GROUP_SIZE];

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, _: usize) {
        let Self(state, mode) = self;
        core::mem::swap(&mut state.current, &mut state.next);
        state.unit_count = G * Self::LANE_COUNT;
        state.current.truncate(state.unit_count + 2 * W - 1);
        assert!(state.current.len() == state.unit_count + 2 * W - 1);
        state.restart_masks();
        mode.process_group::<G>(start, state);
    }
}

/// The masks and the checksum of the bulk loop.
pub(crate) struct BulkState<'a, P, S: Simd, const W: usize> {
    pub(crate) simd: S,
    lfsr: MaskLfsr<u64, W>,
    /// The mask of the group's unit `i` starts at `current[i]`.
    current: StackVec<'a, WordPair>,
    /// The next group's masks are stored a group early, since a vector load stalls on recent scalar stores.
    next: StackVec<'a, WordPair>,
    /// The units in the group.
    unit_count: usize,
    checksum: &'a mut Vectors<S, W>,
    permutation: PhantomData<P>,
}

impl<P: AesPermutation<W>, S: Simd, const W: usize> BulkState<'_, P, S, W> {
    /// Starts `next` with the LFSR's present mask.
    #[inline(always)]
    fn restart_masks(&mut self) {
        self.next.truncate(0);
        let words = self.lfsr.words();
        self.next.extend_with(2 * W - 1, inlined!(|index| make_word_pair(&words[index..])));
    }

    /// Appends `count` masks to `next`.
    #[inline(always)]
    fn generate_masks(&mut self, count: usize) {
        let generate_pair = inlined!(|_| {
            self.lfsr = self.lfsr.phi();
            make_word_pair(&self.lfsr.words()[2 * W - 2..])
        });
        self.next.extend_with(count, generate_pair);
    }

    /// XORs into `blocks` the masks of the group's units from `unit_index` on, one in each lane.
    #[inline(always)]
    fn xor_masks<V: BlockVector<Simd = S>>(&self, unit_index: usize, blocks: [V; W]) -> [V; W] {
        let (simd, words) = (self.simd, &*self.current);
        simd.call_with_inline_hint(inlined!(move || {
            let bytes = words[unit_index..][..2 * W - 2 + V::BLOCKS].as_flattened().as_flattened();
            array_of!(|i| blocks[i] ^ V::load(simd, &bytes[32 * i..]))
        }))
    }

    /// XORs the units' masks into vector `index` of the group, or `beta` of them if `uses_beta`.
    #[inline(always)]
    fn mask_vector(&self, uses_beta: bool, index: usize, blocks: Vectors<S, W>) -> Vectors<S, W> {
        let masked = self.xor_masks(index * S::AesNative::BLOCKS, blocks);
        if uses_beta { self.xor_masks(index * S::AesNative::BLOCKS + 1, masked) } else { masked }
    }

    /// Computes `P(block ^ mask) ^ mask`, or the inverse, on the vectors that `load` returns, and
    /// passes them to `store`. Both get `data`, the checksum and the vector's index.
    ///
    /// A group's first call also generates the next group's masks.
    #[inline(always)]
    pub(crate) fn encipher_group<D, const G: usize, const INVERSE: bool>(
        &mut self,
        uses_beta: bool,
        data: &mut D,
        load: impl Fn(&mut D, &mut Checksum<S, W>, usize) -> Vectors<S, W>,
        store: impl Fn(&mut D, &mut Checksum<S, W>, usize, Vectors<S, W>),
    ) {
        let missing_count = G * S::AesNative::BLOCKS + 2 * W - 1 - self.next.len();
        let iteration_count = Rounds::<P, W, INVERSE>::ITERATION_COUNT - 2;
        self.generate_masks(missing_count % iteration_count);
        let (simd, mut checksum) = (self.simd, Checksum(self.simd, *self.checksum));
        Rounds::<P, W, INVERSE>::permute_pipelined::<_, _, G>(
            simd,
            &mut (&mut *self, data, &mut checksum),
            inlined!(|(state, data, checksum), index| {
                state.mask_vector(uses_beta, index, load(data, checksum, index))
            }),
            inlined!(|(state, ..)| state.generate_masks(missing_count / iteration_count)),
            inlined!(|(state, data, checksum), index, blocks| {
                store(data, checksum, index, state.mask_vector(uses_beta, index, blocks));
            }),
        );
        *self.checksum = checksum.1;
    }
}

/// The XOR of blocks, with one partial sum in each lane.
pub(crate) struct Checksum<S: Simd, const W: usize>(S, Vectors<S, W>);

impl<S: Simd, const W: usize> Checksum<S, W> {
    /// The barrier makes LLVM add each block at once, where it would keep all of a group's alive.
    #[inline(always)]
    pub(crate) fn add(&mut self, blocks: Vectors<S, W>) {
        let Self(simd, sums) = self;
        simd.call_with_inline_hint(inlined!(move || {
            unroll!(W, |i| sums[i] = (sums[i] ^ blocks[i]).scheduling_barrier());
        }));
    }
}

#[inline(always)]
fn make_word_pair(words: &[u64]) -> WordPair {
    // LLVM would otherwise collect the words in a vector, with shuffles.
    compiler_fence(Ordering::SeqCst);
    [words[0].to_le_bytes(), words[1].to_le_bytes()]
}
