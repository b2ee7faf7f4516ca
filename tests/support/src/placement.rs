//! Buffers at chosen alignments, or adjacent to a guard page.

use proptest::prelude::*;
use region::Protection;
use std::ops::{Deref, DerefMut};
use std::{any::Any, ptr};

/// The location of a buffer.
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// At this offset in an allocation, and extending to its end.
    Offset(usize),
    /// Immediately before an inaccessible page.
    BeforeGuardPage,
    /// Immediately after an inaccessible page.
    AfterGuardPage,
}

impl Placement {
    /// Mostly offsets.
    pub fn any() -> impl Strategy<Value = Self> {
        prop_oneof![4 => (0..64usize).prop_map(Self::Offset), 1 => Just(Self::BeforeGuardPage)]
    }

    /// Copies `bytes` to this location.
    pub fn put(self, bytes: &[u8]) -> PlacedBuffer {
        let (page_size, len) = (region::page::size(), bytes.len());
        let capacity = len.max(1).next_multiple_of(page_size);
        let offset = match self {
            Self::Offset(offset) => {
                let mut vector = [&vec![0; offset], bytes].concat();
                return PlacedBuffer { bytes: &raw mut vector[offset..], _owner: Box::new(vector) };
            }
            Self::BeforeGuardPage => capacity - len,
            Self::AfterGuardPage => 0,
        };
        let mut pages = region::alloc(capacity + 2 * page_size, Protection::NONE).unwrap();
        let start = pages.as_mut_ptr::<u8>().wrapping_add(page_size);
        // SAFETY: the range lies within the new pages, which nothing else refers to.
        unsafe { region::protect(start, capacity, Protection::READ_WRITE) }.unwrap();
        let range = ptr::slice_from_raw_parts_mut(start.wrapping_add(offset), len);
        let mut buffer = PlacedBuffer { bytes: range, _owner: Box::new(pages) };
        buffer.copy_from_slice(bytes);
        buffer
    }
}

/// The result of [`Placement::put`].
#[derive(Debug)]
pub struct PlacedBuffer {
    bytes: *mut [u8],
    _owner: Box<dyn Any>,
}

impl Deref for PlacedBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: `_owner` keeps the range accessible, and it is borrowed with `self`.
        unsafe { &*self.bytes }
    }
}

impl DerefMut for PlacedBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.bytes }
    }
}
