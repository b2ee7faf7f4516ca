#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

#[cfg(feature = "alloc")]
extern crate alloc;

mod even_mansour;
mod gf2_256;
mod permutation;
mod tuning;
mod wide_aead;
mod wide_block;

#[cfg(feature = "alloc")]
pub use aead::Aead;
#[cfg(any(feature = "getrandom", feature = "rand_core"))]
pub use aead::Generate;
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, Nonce, Tag};
pub use cipher::{self, BlockCipherDecrypt, BlockCipherEncrypt};
pub use crypto_batch::{AeadMany, DigestMany, Open, Seal};
pub use crypto_lanes::backend;
pub use digest::{self, Digest};
pub use even_mansour::Simpira256Em;
pub use perm_modes::{Opp, Otr, Permutation};
pub use permutation::any_width::{
    InvalidWidth, MAX_WIDTH, Simpira, invert, invert_many, permute, permute_many,
};
pub use permutation::fixed_width::{
    Simpira128, Simpira256, Simpira384, Simpira512, Simpira768, Simpira1024,
};
pub use wide_aead::SimpiraAead;
pub use wide_block::{SimpiraWide, WideError};

use perm_modes::{Dm, Kwf, Md};

/// A hash of exactly 32 bytes, from the Simpira paper. It has an easy fixed point, and is not a
/// random oracle.
pub type Simpira256Dm = Dm<Simpira256>;

/// A hash of exactly 64 bytes to 32, from the Areion paper.
pub type Simpira512Dm = Dm<Simpira512>;

/// The Areion paper's general hash, on Simpira. It allows length extension, so use HMAC for a MAC.
///
/// # Panics
/// When the input reaches 2^61 bytes.
pub type Simpira512Md = Md<Simpira512>;

/// The Areion paper's key wrapping, on Simpira: a 16-byte key into 64 bytes, with no nonce.
pub type Simpira512Kwf = Kwf<Simpira512>;

/// OPP on Simpira: key, nonce and tag of 16 bytes. **A nonce must never repeat under one key.**
pub type Simpira256Opp = Opp<Simpira256>;

/// OTR on Simpira. Prefer [`Simpira256Opp`]: the handling of messages that are empty or not a
/// multiple of 64 bytes is **this project's own and unreviewed**.
pub type Simpira256Otr = Otr<Simpira256>;

/// Reduced rounds, and wrapping of short messages. Both are easy to misuse.
///
/// Rounds are the paper's: 6, 15, 21, 15, 15 and 18 for 1, 2, 3, 4, 6 and 8 blocks. Words never
/// move, so a state between rounds is laid out as in the paper. For one block, the final
/// InvMixColumns is part of the last round.
///
/// ```
/// use simpira::{Simpira512, hazmat::RoundRange};
///
/// let mut states = [[1; 64], [2; 64]];
/// Simpira512::permute_rounds(3..8, &mut states)?;
/// Simpira512::invert_rounds(3..8, &mut states)?;
/// assert_eq!(states, [[1; 64], [2; 64]]);
/// # Ok::<(), simpira::hazmat::InvalidRounds>(())
/// ```
#[cfg(feature = "hazmat")]
pub mod hazmat {
    use crate::{Simpira128, Simpira256, Simpira384, Simpira512, Simpira768, Simpira1024};
    use perm_modes::compile_kernels;
    pub use perm_modes::hazmat::{InvalidRounds, RoundRange, WrapShort};

    compile_kernels!(Simpira128, 1: RoundRange);
    compile_kernels!(Simpira256, 2: RoundRange);
    compile_kernels!(Simpira384, 3: RoundRange);
    compile_kernels!(Simpira512, 4: RoundRange);
    compile_kernels!(Simpira768, 6: RoundRange);
    compile_kernels!(Simpira1024, 8: RoundRange);
}
