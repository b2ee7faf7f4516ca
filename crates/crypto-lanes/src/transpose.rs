//! Transposition of blocks between vectors.

use crate::vector::BlockVector;
use crate::{array_of, inlined};

/// The even and the odd blocks of two vectors.
const UNZIP: [[usize; 4]; 2] = [[0, 2, 4, 6], [1, 3, 5, 7]];
/// Undoes `UNZIP`, for vectors of four blocks.
const ZIP: [[usize; 4]; 2] = [[0, 4, 1, 5], [2, 6, 3, 7]];

/// Takes consecutive states of `W` blocks, in memory order, and returns word `i` of every
/// state in vector `i`. With `W` equal to the number of lanes, this is a transposition.
#[inline(always)]
pub fn deinterleave<V: BlockVector, const W: usize>(x: [V; W]) -> [V; W] {
    if const { V::BLOCKS == 1 } {
        x
    } else if const { W.is_multiple_of(V::BLOCKS) } {
        let square_count = W / V::BLOCKS;
        transpose_squares(array_of!(|i| x[i % V::BLOCKS * square_count + i / V::BLOCKS]))
    } else if const { W == 2 } {
        array_of!(|i| x[0].select_blocks(x[1], &UNZIP[i]))
    } else {
        permute_blocks(x, |word, lane| lane * W + word)
    }
}

/// Undoes [`deinterleave`].
#[inline(always)]
pub fn interleave<V: BlockVector, const W: usize>(x: [V; W]) -> [V; W] {
    if const { V::BLOCKS == 1 } {
        x
    } else if const { W.is_multiple_of(V::BLOCKS) } {
        let (x, square_count) = (transpose_squares(x), W / V::BLOCKS);
        array_of!(|i| x[i % square_count * V::BLOCKS + i / square_count])
    } else if const { W == 2 } {
        array_of!(|i| x[0].select_blocks(x[1], &ZIP[i]))
    } else {
        permute_blocks(x, |vector, lane| {
            let position = vector * V::BLOCKS + lane;
            position % W * V::BLOCKS + position / W
        })
    }
}

/// Transposes each group of `V::BLOCKS` consecutive vectors.
#[inline(always)]
fn transpose_squares<V: BlockVector, const W: usize>(x: [V; W]) -> [V; W] {
    let unzip = inlined!(|x: [V; W]| array_of!(|i| {
        let n = V::BLOCKS;
        let (row, first) = (i % n, i / n * n + 2 * i % n);
        x[first].select_blocks(x[first + 1], &UNZIP[2 * row / n])
    }));
    if const { V::BLOCKS == 4 } { unzip(unzip(x)) } else { unzip(x) }
}

/// Lane `j` of vector `i` becomes block number `source(i, j)` of `x`.
#[inline(always)]
fn permute_blocks<V: BlockVector, const W: usize>(
    x: [V; W],
    source: impl Fn(usize, usize) -> usize,
) -> [V; W] {
    array_of!(|i| {
        let get_block = inlined!(|index: usize| x[index / V::BLOCKS].block(index % V::BLOCKS));
        V::from_blocks(inlined!(|lane| get_block(source(i, lane))))
    })
}
