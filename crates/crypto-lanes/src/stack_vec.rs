//! A vector on the stack that costs nothing until it is written.
//!
//! Zeroing a kernel's buffers would cost more than a short message. `ArrayVec` avoids that, but
//! keeps its length beside the items, where the compiler must reload it after every write.

use crate::vector::Block;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// `BYTES` uninitialized bytes, aligned to a cache line.
#[repr(align(64))]
pub struct StackStorage<const BYTES: usize>([MaybeUninit<u8>; BYTES]);

impl<const BYTES: usize> Default for StackStorage<BYTES> {
    #[inline(always)]
    fn default() -> Self {
        Self([const { MaybeUninit::uninit() }; BYTES])
    }
}

impl<const BYTES: usize> StackStorage<BYTES> {
    /// An empty vector in this storage. Its items are never dropped.
    #[inline(always)]
    pub fn as_vec<T>(&mut self) -> StackVec<'_, T> {
        self.as_arena().allocate(const { BYTES / size_of::<T>() })
    }

    /// This storage, to be divided among several vectors.
    #[inline(always)]
    pub fn as_arena(&mut self) -> StackArena<'_> {
        StackArena(&mut self.0)
    }
}

/// The unused part of a [`StackStorage`]. It starts on a cache line.
pub struct StackArena<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> StackArena<'a> {
    /// An empty vector with room for `capacity` items.
    ///
    /// # Panics
    /// If the storage is too small.
    #[inline(always)]
    pub fn allocate<'v, T>(&mut self, capacity: usize) -> StackVec<'v, T>
    where
        'a: 'v,
    {
        const { assert!(align_of::<T>() <= 64) };
        let len = capacity.strict_mul(size_of::<T>());
        let (bytes, rest) = core::mem::take(&mut self.0).split_at_mut(len);
        let padding_len = (len.wrapping_neg() % 64).min(rest.len());
        self.0 = &mut rest[padding_len..];
        let slots = bytes.as_mut_ptr().cast();
        // SAFETY: the slots are aligned and fill `bytes`, and `MaybeUninit` allows any bytes.
        StackVec { slots: unsafe { core::slice::from_raw_parts_mut(slots, capacity) }, len: 0 }
    }
}

/// A vector that grows within a [`StackStorage`], and dereferences to a slice.
pub struct StackVec<'a, T> {
    /// The first `len` are initialized.
    slots: &'a mut [MaybeUninit<T>],
    len: usize,
}

impl<T> StackVec<'_, T> {
    /// Appends `item`. Panics if the storage is full.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.slots[self.len].write(item);
        self.len += 1;
    }

    /// Appends `item(0)` to `item(count - 1)`, with one bounds check. Panics if they do not fit.
    #[inline(always)]
    pub fn extend_with(&mut self, count: usize, mut item: impl FnMut(usize) -> T) {
        let slots = &mut self.slots[self.len..][..count];
        #[allow(clippy::needless_range_loop, reason = "an iterator takes longer to compile")]
        for index in 0..count {
            slots[index].write(item(index));
        }
        self.len += count;
    }

    /// Appends a matrix of `(row_count, column_count)` items in row-major order, computed a column
    /// at a time: `item(state, row)` for each row, with `next_column(state)` between columns.
    /// Panics if they do not fit.
    #[inline(always)]
    pub fn extend_by_columns<S>(
        &mut self,
        (row_count, column_count): (usize, usize),
        state: &mut S,
        next_column: impl Fn(&mut S),
        item: impl Fn(&S, usize) -> T,
    ) {
        let count = row_count.saturating_mul(column_count);
        let slots = &mut self.slots[self.len..][..count];
        for column in 0..column_count {
            if column > 0 {
                next_column(state);
            }
            for row in 0..row_count {
                // SAFETY: the index is below `row_count * column_count`.
                unsafe { slots.get_unchecked_mut(row * column_count + column) }
                    .write(item(state, row));
            }
        }
        self.len += count;
    }

    /// Shortens the vector to at most `len` items.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Zeroizes the first `count` slots, whether or not they are in use, and empties the vector.
    #[inline(always)]
    pub fn zeroize_slots(&mut self, count: usize) {
        // SAFETY: the slice has `count` slots, and they need not hold valid items.
        unsafe { self.slots[..count].as_mut_ptr().write_bytes(0, count) };
        self.len = 0;
        zeroize::optimization_barrier(self.slots);
    }

    /// Zeroizes the items, and empties the vector.
    #[inline(always)]
    pub fn zeroize(&mut self) {
        // A constant count is a few stores. For short vectors, that is faster than a loop or `memset`.
        let min_count = const { 192 / size_of::<T>() }.min(self.slots.len());
        match self.len {
            0 => {}
            len if len <= min_count => self.zeroize_slots(min_count),
            len => self.zeroize_slots(len),
        }
    }
}

/// Holds a mutable reference to a block of `W` words, and a shared one.
impl<'a, const W: usize> StackVec<'_, (&'a mut [Block; W], &'a [Block; W])> {
    /// Appends each of `blocks`, paired with the window on `words` that starts 8 bytes after the
    /// last one's. This does not branch on `blocks.len()`: it writes `max_count` slots.
    ///
    /// # Panics
    /// If `blocks` has more than `max_count` items, or `words` or the storage is too short.
    #[inline(always)]
    pub fn extend_zipped(
        &mut self,
        blocks: &'a mut [[Block; W]],
        words: &'a [u8],
        max_count: usize,
    ) {
        let slots = &mut self.slots[self.len..self.len + max_count];
        assert!(blocks.len() <= max_count);
        assert!(8 * blocks.len() + 16 * W <= words.len());
        let (count, first) = (blocks.len(), blocks.as_mut_ptr());
        for (index, slot) in slots.iter_mut().enumerate() {
            let (slot, window) = (slot.as_mut_ptr(), words.as_ptr().wrapping_add(8 * index));
            // SAFETY: the slot is writable, and a pointer has the layout of a reference. Only the
            // slots whose pointers are in bounds are counted in `len`.
            unsafe {
                (&raw mut (*slot).0).cast::<*mut [Block; W]>().write(first.wrapping_add(index));
                (&raw mut (*slot).1).cast::<*const u8>().write(window);
            }
        }
        self.len += count;
    }
}

impl<T> Deref for StackVec<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` slots are initialized.
        unsafe { core::slice::from_raw_parts(self.slots.as_ptr().cast(), self.len) }
    }
}

impl<T> DerefMut for StackVec<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` slots are initialized.
        unsafe { core::slice::from_raw_parts_mut(self.slots.as_mut_ptr().cast(), self.len) }
    }
}
