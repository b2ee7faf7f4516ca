//! Zeroizing secrets in buffers and in dead stack frames.

/// Sets each item to its default, in stores that the compiler must keep.
///
/// `Zeroize` would write a byte at a time, which takes as long as a short message.
#[inline]
pub fn zeroize_slice<T: Copy + Default>(secrets: &mut [T]) {
    secrets.fill(T::default());
    zeroize::optimization_barrier(secrets);
}

/// Zeroizes `BYTES` bytes of stack below the caller's frame.
///
/// Call it after an out-of-line kernel returns, from the function that called the kernel. It
/// overwrites the kernel's dead frames, and so the register spills that no buffer covers.
#[inline(never)]
pub fn zeroize_stack<const BYTES: usize>() {
    // `mut` prevents the promotion of the array to a constant.
    let mut frame = [0u8; BYTES];
    zeroize::optimization_barrier(frame.as_mut_slice());
}
