//! Counter keystream for any number of bytes, shared by CTR and GCM.
//!
//! A kernel call has a high latency, so a short message takes only one: its partial block, and the
//! block that masks a GCM tag, are computed with the rest into a buffer on the stack.

use crate::tuning::{KERNEL_STACK_BYTES, MAX_BUFFERED_BLOCKS, MIN_BLOCKS_TO_ZEROIZE_STACK};
use crate::{Block, Orthros, dispatch, kernel::job::Job};
use cipher::{InOutBuf, consts::U16};
use crypto_lanes::{FOR_SIZE, partial, zeroize_slice, zeroize_stack};

/// The keystream of one message, which follows `PREFIX` blocks for the caller's own use.
///
/// It zeroizes its buffer and the dead stack frames on drop, so it must not be moved once started.
// An aligned buffer keeps the unaligned `memset` out of firmware.
#[repr(C)]
pub(crate) struct Keystream<'a, const PREFIX: usize> {
    buffer: [Block; MAX_BUFFERED_BLOCKS],
    prf: &'a Orthros,
    first_counter: u128,
    buffered_count: usize,
}

impl<'a, const PREFIX: usize> Keystream<'a, PREFIX> {
    const MAX_SHORT_LEN: usize = 16 * (MAX_BUFFERED_BLOCKS - PREFIX);

    #[inline]
    pub(crate) fn new(prf: &'a Orthros, first_counter: u128) -> Self {
        Self { prf, first_counter, buffer: [Block::default(); _], buffered_count: 0 }
    }

    /// Prepares for a message of `len` bytes.
    #[inline]
    pub(crate) fn start(&mut self, len: usize) {
        let message_blocks = if len <= Self::MAX_SHORT_LEN { len.div_ceil(16) } else { 0 };
        self.append_blocks(0, PREFIX + message_blocks);
    }

    /// The blocks before the message's keystream, once started.
    #[inline]
    pub(crate) fn prefix(&self) -> &[Block] {
        &self.buffer[..PREFIX]
    }

    /// XORs the message whose length [`Self::start`] was given. If that ends in a partial block,
    /// returns the whole keystream of that block.
    #[inline]
    pub(crate) fn apply(&mut self, message: InOutBuf<'_, '_, u8>) -> Option<&Block> {
        let is_short = message.len() <= Self::MAX_SHORT_LEN;
        let (blocks, tail) = message.into_chunks::<U16>();
        if is_short {
            for (mut block, keystream) in blocks.into_iter().zip(&self.buffer[PREFIX..]) {
                block.xor_in2out(keystream);
            }
        } else {
            self.append_blocks(PREFIX + blocks.len(), usize::from(!tail.is_empty()));
            let counter = Some(self.first_counter.wrapping_add(PREFIX as u128));
            dispatch::process_blocks(&self.prf.0, counter, blocks);
        }
        if tail.is_empty() {
            return None;
        }
        let last_block = &self.buffer[self.buffered_count - 1];
        xor_partial(tail, last_block, 0);
        Some(last_block)
    }

    /// Appends `count` blocks to the buffer, starting with block `first_index` of the keystream.
    #[inline]
    fn append_blocks(&mut self, first_index: usize, count: usize) {
        let counter = Some(self.first_counter.wrapping_add(first_index as u128));
        let blocks = self.buffer[self.buffered_count..][..count].as_mut().into();
        dispatch::process_job(&mut Job { keys: &self.prf.0, counter, blocks });
        self.buffered_count += count;
    }
}

impl<const PREFIX: usize> Drop for Keystream<'_, PREFIX> {
    #[inline]
    fn drop(&mut self) {
        zeroize_slice(Block::slice_as_flattened_mut(&mut self.buffer[..self.buffered_count]));
        // GCM has a prefix. Its hash has used the same stack as the kernel, so one pass covers both.
        if PREFIX > 0 || self.buffered_count >= MIN_BLOCKS_TO_ZEROIZE_STACK {
            zeroize_stack::<KERNEL_STACK_BYTES>();
        }
    }
}

/// XORs `bytes` with `keystream[offset..]`, which must be at least as long.
#[inline]
pub(crate) fn xor_partial(bytes: InOutBuf<'_, '_, u8>, keystream: &Block, offset: usize) {
    if FOR_SIZE {
        for (mut byte, keystream) in bytes.into_iter().zip(keystream.iter().skip(offset)) {
            *byte.get_out() = byte.get_in() ^ keystream;
        }
        return;
    }
    let keystream = u128::from_le_bytes(keystream.0) >> (8 * offset);
    let [low, high] = partial::load(bytes.get_in());
    partial::store([low ^ keystream as u64, high ^ (keystream >> 64) as u64], bytes.into_out());
}
