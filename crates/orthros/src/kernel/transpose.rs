//! Transposition from blocks to bit planes and back.
//!
//! The blocks come in eight groups. One pass sorts the bytes of each group by their index in the
//! block. Another transposes bits across the groups. Each pass fits in sixteen registers.

use super::planes::{Batch, Bitslicing, swap_bits};
use crypto_lanes::{Vector, array_of, unroll};

/// Entry `i` has the bits of each byte whose group number has bit `i`. Group 0 is the top bit.
const GROUP_MASKS: [u32; 3] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f];

impl<B: Bitslicing> Batch<B> {
    /// The side of the squares of [`Bitslicing::transpose_bytes`].
    const SIDE: usize = B::Plane::BYTES / B::ROW_BLOCKS;

    /// Bitslices the rows in `spare` into `state`.
    #[inline(always)]
    pub(super) fn transpose_to_planes(&mut self) {
        for (group, rows) in self.spare.as_chunks::<16>().0.iter().enumerate() {
            let bytes = B::transpose_bytes(array_of!(|i| rows[Self::get_row_index(i)]));
            unroll!(16, |i| self.state[8 * i + group] = bytes[i]);
        }
        self.transpose_bits();
    }

    /// Undoes [`Self::transpose_to_planes`], and overwrites `state`.
    #[inline(always)]
    pub(super) fn transpose_to_rows(&mut self) {
        self.transpose_bits();
        for (group, rows) in self.spare.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let blocks = B::transpose_bytes(array_of!(|i| self.state[8 * i + group]));
            unroll!(16, |i| rows[Self::get_row_index(i)] = blocks[i]);
        }
    }

    /// The plane in which each block has bit `bit` of its own index. The top three are its group.
    #[inline(always)]
    pub(super) fn load_index_plane(&self, bit: usize) -> B::Plane {
        let planes = &const {
            let indices = make_table!(64, |i| i % Self::SIDE * B::ROW_BLOCKS + i / Self::SIDE);
            make_table!(6, |bit| make_table!(64, |i| (indices[i] >> bit & 1) as u8 * 0xff))
        };
        match bit.checked_sub(B::Plane::BYTES.ilog2() as usize) {
            None => Vector::load(self.simd, &planes[bit]),
            Some(group_bit) => Vector::splat_u32(self.simd, GROUP_MASKS[group_bit]),
        }
    }

    /// Where a block is wider than a register, a square takes the same part of consecutive blocks.
    #[inline(always)]
    fn get_row_index(i: usize) -> usize {
        i % Self::SIDE * (16 / Self::SIDE) + i / Self::SIDE
    }

    #[inline(always)]
    fn transpose_bits(&mut self) {
        for square in self.state.as_chunks_mut::<8>().0 {
            let mut x: [_; 8] = array_of!(|i| square[i]);
            unroll!(24, |n| {
                let (stage, i) = (n / 8, n % 8);
                let (step, mask) = (1 << stage, Vector::splat_u32(self.simd, GROUP_MASKS[stage]));
                if i & step == 0 {
                    (x[i], x[i | step]) = swap_bits(x[i], x[i | step], step as u32, mask);
                }
            });
            unroll!(8, |i| square[i] = x[i]);
        }
    }
}
