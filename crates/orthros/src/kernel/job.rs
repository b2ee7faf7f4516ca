//! The arguments of a kernel.

use super::round_keys::RoundKeys;
use crate::Block;
use cipher::InOutBuf;

pub(crate) struct Job<'a> {
    pub(crate) keys: &'a RoundKeys,
    /// With `None`, each block is replaced by its image. Otherwise it is XORed with the image of a
    /// big-endian counter, which starts at this value and wraps.
    pub(crate) counter: Option<u128>,
    pub(crate) blocks: InOutBuf<'a, 'a, Block>,
}

impl Job<'_> {
    /// The counter of block `index`.
    #[inline(always)]
    pub(super) fn get_counter(&self, index: usize) -> Option<u128> {
        Some(self.counter?.wrapping_add(index as u128))
    }

    /// The job for the `count` blocks from index `start`.
    #[inline(always)]
    pub(super) fn slice(&mut self, start: usize, count: usize) -> Job<'_> {
        let counter = self.get_counter(start);
        let blocks = self.blocks.reborrow().split_at(start).1.split_at(count).0;
        Job { keys: self.keys, counter, blocks }
    }
}
