#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]
#![allow(missing_debug_implementations, reason = "the kernels' types hold secrets")]

mod aead;
mod dispatch;
mod dm;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod kwf;
mod md;
mod permutation;
mod stack;
mod tuning;

pub use crate::aead::cipher::{Cipher, Opp, OppMode, Otr, OtrMode, SizeFor};
pub use dm::Dm;
pub use kwf::Kwf;
pub use md::hasher::Md;
pub use permutation::Permutation;

/// What a primitive's crate needs to compile the modes. Not a stable interface.
#[doc(hidden)]
pub mod kernel {
    pub use crate::aead::cipher::ModeKernel;
    pub use crate::aead::queue::{Job, SingleCall, process_sub_batches};
    pub use crate::aead::{opp, otr, serial};
    pub use crate::dm::{DmKernel, hash_many, hash_one};
    pub use crate::kwf::{KwfKernel, unwrap_secret, wrap_secret};
    pub use crate::md::kernel::{MdState, absorb, finalize};
    pub use crate::md::{batch::finalize_many, hasher::MdKernel};
    pub use crate::permutation::kernel::{permute_many, permute_one, permute_round_range};
    pub use crate::permutation::rounds::{AesPermutation, Rounds, Tuning, group_size};
    pub use crate::permutation::states::*;
    pub use crate::stack::zeroize_kernel_stack;
    pub use crate::tuning::{SHORT_STACK_BYTES, remainder_sizes};

    pub use crypto_lanes::{FOR_SIZE, dispatch, inlined};
}
