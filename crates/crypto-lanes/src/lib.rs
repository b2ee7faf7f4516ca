#![no_std]
#![doc = include_str!("../README.md")]
#![allow(missing_debug_implementations, reason = "vectors hold secrets")]

#[cfg(any(feature = "testing", std_detection))]
extern crate std;

mod arch;
mod backend;
pub mod branchless;
mod byte_shuffle;
mod clmul;
mod constant_time;
mod dispatch;
mod group;
mod offset;
mod pair;
pub mod partial;
mod stack_vec;
#[cfg(feature = "testing")]
pub mod testing;
mod transpose;
mod u64_vector;
mod unroll;
mod vector;
mod zeroize;

#[cfg(arm_vectors)]
pub use arch::aarch64::{Neon, NeonAes, NeonSha3};
pub use arch::portable::Soft;
#[cfg(x86_vectors)]
pub use arch::x86_64::{AesNi, Avx2, Avx512, Vaes256};
pub use backend::{Backend, Cpu, backend};
pub use byte_shuffle::{ByteShuffle, HAS_BYTE_SHUFFLE, NibbleShuffle};
pub use clmul::carryless_product;
pub use constant_time::{declassify, declassify_byte, verify_tag};
pub use group::{GroupKernel, for_each_group};
pub use offset::Offset;
pub use pair::Pair;
pub use stack_vec::{StackArena, StackStorage, StackVec};
pub use transpose::{deinterleave, interleave};
pub use u64_vector::{Circuit, U64Vector};
pub use unroll::{FOR_SIZE, FOR_SPEED, array_of, unroll};
pub use vector::{AesKind, AesRound, Block, BlockVector, Simd, Vector};
pub use zeroize::{zeroize_slice, zeroize_stack};
