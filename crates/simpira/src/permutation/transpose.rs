//! Word `i` of several wide states at once, in place in the caller's memory.
//!
//! Gathering a word from every state would cost more than the AES rounds that use it. So the states
//! are first transposed in squares, of as many words as there are states. A word of them all is
//! then one run of bytes. The squares start on a cache line, and the few words at the edges are copied
//! to the stack.

use core::{array::from_fn, ops::Range};
use crypto_lanes::{
    BlockVector, Simd, StackStorage, StackVec, array_of, deinterleave, inlined, unroll,
};
use perm_modes::kernel::{gather_states, scatter_states};

/// Room for the words at the edges, 3 before the first square and 15 after the last, in four vectors each.
pub(super) type EdgeStorage =
    StackStorage<{ if crypto_lanes::FOR_SPEED { 18 * 4 * 64 } else { 0 } }>;

/// One word of each state in a group.
pub(super) type Word<V, const G: usize> = [<V as BlockVector>::AesRound; G];

pub(super) struct Transposed<'a, V: BlockVector, const G: usize> {
    pub(super) simd: V::Simd,
    pub(super) block_count: usize,
    states: &'a mut [u8],
    edges: StackVec<'a, [[u8; 64]; G]>,
    /// The first word in a square, and the number of words in all squares.
    first: usize,
    transposed_count: usize,
}

impl<'a, V: BlockVector, const G: usize> Transposed<'a, V, G> {
    const STATE_COUNT: usize = G * V::BLOCKS;

    /// Rearranges `G` vectors of states, until [`Self::restore`].
    #[inline(always)]
    pub(super) fn new(
        simd: V::Simd,
        block_count: usize,
        states: &'a mut [u8],
        storage: &'a mut EdgeStorage,
    ) -> Self {
        let mut edges = storage.as_vec();
        let first = states.as_ptr().addr().wrapping_neg() % V::BYTES / 16;
        let transposed_count = (block_count - first) / Self::STATE_COUNT * Self::STATE_COUNT;
        let edge_count = if Self::STATE_COUNT == 1 { 0 } else { block_count - transposed_count };
        for i in (0..edge_count).map(|i| if i < first { i } else { i + transposed_count }) {
            let mut edge = [[0; 64]; G];
            unroll!(G, |g| {
                let offset = inlined!(|lane| 16 * ((g * V::BLOCKS + lane) * block_count + i));
                let [word]: [V; 1] = gather_states(simd, inlined!(|lane| &states[offset(lane)..]));
                word.store(&mut edge.as_flattened_mut()[g * V::BYTES..]);
            });
            edges.push(edge);
        }
        let mut words = Self { simd, block_count, states, edges, first, transposed_count };
        words.transpose();
        words
    }

    #[inline(always)]
    pub(super) fn restore(mut self) {
        self.transpose();
        let Self { simd, block_count, first, transposed_count, .. } = self;
        for (i, edge) in self.edges.iter().enumerate().filter(|_| Self::STATE_COUNT > 1) {
            let i = if i < first { i } else { i + transposed_count };
            unroll!(G, |g| {
                let offset = inlined!(|lane| 16 * ((g * V::BLOCKS + lane) * block_count + i));
                let word = V::load(simd, &edge.as_flattened()[g * V::BYTES..]);
                scatter_states([word], self.states, offset);
            });
        }
        self.edges.zeroize();
    }

    #[inline(always)]
    fn transpose(&mut self) {
        let transpose_by_tiles = const {
            match V::BLOCKS {
                1 => Self::transpose_by_tiles::<1>,
                2 => Self::transpose_by_tiles::<2>,
                _ => Self::transpose_by_tiles::<4>,
            }
        };
        if const { Self::STATE_COUNT > 1 } && self.transposed_count > 0 {
            let Self { simd, block_count, first, transposed_count, .. } = *self;
            transpose_by_tiles(simd, self.states, block_count, first..first + transposed_count);
        }
    }

    /// A tile is `N` vectors, one below the other. Mirrored tiles are transposed and swapped.
    #[inline(always)]
    fn transpose_by_tiles<const N: usize>(
        simd: V::Simd,
        states: &mut [u8],
        block_count: usize,
        words: Range<usize>,
    ) {
        simd.call_with_features(inlined!(move || {
            let (width, start, len, side) =
                (16 * block_count, 16 * words.start, 16 * words.len(), 16 * Self::STATE_COUNT);
            let mut rows = states.chunks_exact_mut(width).map(|row| &mut row[start..][..len]);
            let mut bands: [[_; N]; G] =
                from_fn(|_| from_fn(|_| rows.next().expect("the group is full")));

            // Cutting each row to `len` lets one bounds check serve them all.
            let load_tile = inlined!(|band: &[&mut [u8]; N], offset: usize| -> [V; N] {
                deinterleave(array_of!(|i| V::load(simd, &band[i][..len][offset..])))
            });
            let store_tile = inlined!(|tile: [V; N], band: &mut [&mut [u8]; N], offset: usize| {
                unroll!(N, |i| tile[i].store(&mut band[i][..len][offset..]));
            });

            // Squares are the inner loop. In sectors of 4 KiB, the tiles of one square look like the
            // same address to the CPU, and a load would wait for the stores before it.
            for column in 0..G {
                let (earlier, [band, ..]) = bands.split_at_mut(column) else { unreachable!() };
                for (row, mirror) in earlier.iter_mut().enumerate() {
                    for square in (0..len / side).map(|i| i * side) {
                        let offsets = (square + row * V::BYTES, square + column * V::BYTES);
                        let tiles = (load_tile(band, offsets.0), load_tile(mirror, offsets.1));
                        store_tile(tiles.0, mirror, offsets.1);
                        store_tile(tiles.1, band, offsets.0);
                    }
                }
                for square in (0..len / side).map(|i| i * side).filter(|_| N > 1) {
                    let offset = square + column * V::BYTES;
                    store_tile(load_tile(band, offset), band, offset);
                }
            }
        }));
    }

    /// The bytes that hold word `i` of every state.
    #[inline(always)]
    pub(super) fn get_word(&mut self, i: usize) -> &mut [u8] {
        let in_squares = i.wrapping_sub(self.first);
        if Self::STATE_COUNT == 1 || in_squares < self.transposed_count {
            let offset = 16 * (in_squares % Self::STATE_COUNT * (self.block_count - 1) + i);
            &mut self.states[offset..offset + G * V::BYTES]
        } else {
            let edge = &mut self.edges[if i < self.first { i } else { i - self.transposed_count }];
            &mut edge.as_flattened_mut()[..G * V::BYTES]
        }
    }
}

#[inline(always)]
pub(super) fn load_word<V: BlockVector, const G: usize>(simd: V::Simd, bytes: &[u8]) -> Word<V, G> {
    array_of!(|g| V::load(simd, &bytes[g * V::BYTES..]).to_aes())
}

#[inline(always)]
pub(super) fn store_word<V: BlockVector, const G: usize>(word: Word<V, G>, bytes: &mut [u8]) {
    unroll!(G, |g| V::from_aes(word[g]).store(&mut bytes[g * V::BYTES..]));
}
