//! The permutations. `any_width` chooses between `fixed_width`, in registers, and `large_width`, in memory.

pub(crate) mod any_width;
mod feistel;
pub(crate) mod fixed_width;
mod large_width;
mod transpose;
