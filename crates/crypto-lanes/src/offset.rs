//! Array indices that need neither a bounds check nor scaling.

use core::marker::PhantomData;

/// An index into `[T; N]`, stored as a byte offset. An indirect access costs one extra load.
#[derive(Debug)]
pub struct Offset<T, const N: usize>(u16, PhantomData<fn() -> T>);

impl<T, const N: usize> Offset<T, N> {
    /// The offset of each index.
    ///
    /// # Panics
    /// If an index is out of bounds, or the array has more than 64 KiB.
    pub const fn from_indices(indices: &[u8; N]) -> [Self; N] {
        assert!(size_of::<[T; N]>() <= 1 << 16);
        let mut table = [const { Self(0, PhantomData) }; N];
        let mut i = 0;
        while i < N {
            assert!((indices[i] as usize) < N);
            table[i].0 = (indices[i] as usize * size_of::<T>()) as u16;
            i += 1;
        }
        table
    }

    /// The element of `array` at this index.
    #[inline(always)]
    pub fn get<'a>(&self, array: &'a [T; N]) -> &'a T {
        // SAFETY: `from_indices` makes only offsets of whole elements within the array.
        unsafe { &*array.as_ptr().byte_add(self.0.into()) }
    }
}
