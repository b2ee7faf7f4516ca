//! The permutation at a width chosen by the caller.

use super::fixed_width::{Simpira128, Simpira256, Simpira384, Simpira512, Simpira768, Simpira1024};
use super::large_width::permute_large;
use core::fmt;
use perm_modes::Permutation;

/// The widest state in bytes: 65,536 blocks, which is the designers' advice.
pub const MAX_WIDTH: usize = 1 << 20;

/// A width is not a multiple of 16 from 16 to [`MAX_WIDTH`] bytes, or does not divide the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidWidth;

impl fmt::Display for InvalidWidth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the width must divide the buffer and be a multiple of 16 from 16 to {MAX_WIDTH}")
    }
}

impl core::error::Error for InvalidWidth {}

/// Permutes one state, as wide as the slice.
///
/// # Errors
/// If the length is not a multiple of 16 from 16 to [`MAX_WIDTH`]. The state is then untouched.
pub fn permute(state: &mut [u8]) -> Result<(), InvalidWidth> {
    permute_many(state.len(), state)
}

/// Inverts [`permute`].
///
/// # Errors
/// As for [`permute`].
pub fn invert(state: &mut [u8]) -> Result<(), InvalidWidth> {
    invert_many(state.len(), state)
}

/// Permutes consecutive states of `width` bytes each, several at a time.
///
/// # Errors
/// If `width` is not a multiple of 16 from 16 to [`MAX_WIDTH`], or does not divide the length of
/// `states`. The states are then untouched.
pub fn permute_many(width: usize, states: &mut [u8]) -> Result<(), InvalidWidth> {
    permute_states(count_blocks(width, states)?, states, false);
    Ok(())
}

/// Inverts [`permute_many`].
///
/// # Errors
/// As for [`permute_many`].
pub fn invert_many(width: usize, states: &mut [u8]) -> Result<(), InvalidWidth> {
    permute_states(count_blocks(width, states)?, states, true);
    Ok(())
}

pub(crate) fn count_blocks(width: usize, states: &[u8]) -> Result<usize, InvalidWidth> {
    let valid = (16..=MAX_WIDTH).contains(&width)
        && width.is_multiple_of(16)
        && (states.len() == width || states.len().is_multiple_of(width));
    if valid { Ok(width / 16) } else { Err(InvalidWidth) }
}

#[inline]
pub(crate) fn permute_states(block_count: usize, states: &mut [u8], inverse: bool) {
    #[inline]
    fn permute_fixed<P: Permutation<State = [u8; N]>, const N: usize>(
        states: &mut [u8],
        inverse: bool,
    ) {
        let (states, _) = states.as_chunks_mut();
        if inverse { P::invert_many(states) } else { P::permute_many(states) }
    }
    match block_count {
        1 => permute_fixed::<Simpira128, 16>(states, inverse),
        2 => permute_fixed::<Simpira256, 32>(states, inverse),
        3 => permute_fixed::<Simpira384, 48>(states, inverse),
        4 => permute_fixed::<Simpira512, 64>(states, inverse),
        6 => permute_fixed::<Simpira768, 96>(states, inverse),
        8 => permute_fixed::<Simpira1024, 128>(states, inverse),
        _ => permute_large(block_count, states, inverse),
    }
}

/// The permutation of `B` blocks, from 1 to 65,536. Using another width does not compile.
///
/// ```
/// use simpira::{Permutation, Simpira};
/// Simpira::<5>::permute(&mut [[0; 16]; 5]);
/// ```
/// ```compile_fail,E0080
/// use simpira::{Permutation, Simpira};
/// Simpira::<0>::permute(&mut []);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Simpira<const B: usize>;

impl<const B: usize> Simpira<B> {
    #[inline]
    fn permute_states(states: &mut [[[u8; 16]; B]], inverse: bool) {
        const { assert!(B >= 1 && B <= MAX_WIDTH / 16, "Simpira has 1 to 65,536 blocks") };
        permute_states(B, states.as_flattened_mut().as_flattened_mut(), inverse);
    }
}

impl<const B: usize> Permutation for Simpira<B> {
    type State = [[u8; 16]; B];
    const NAME: &'static str = "Simpira";

    #[inline]
    fn permute(state: &mut Self::State) {
        Self::permute_states(core::slice::from_mut(state), false);
    }

    #[inline]
    fn invert(state: &mut Self::State) {
        Self::permute_states(core::slice::from_mut(state), true);
    }

    #[inline]
    fn permute_many(states: &mut [Self::State]) {
        Self::permute_states(states, false);
    }

    #[inline]
    fn invert_many(states: &mut [Self::State]) {
        Self::permute_states(states, true);
    }
}
