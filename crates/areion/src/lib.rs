#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

mod rounds;

#[cfg(feature = "alloc")]
pub use aead::Aead;
#[cfg(any(feature = "getrandom", feature = "rand_core"))]
pub use aead::Generate;
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, Nonce, Tag};
pub use crypto_batch::{AeadMany, DigestMany, Open, Seal};
pub use crypto_lanes::backend;
pub use digest::{self, Digest};
pub use perm_modes::{Opp, Otr, Permutation};
pub use rounds::{Areion256, Areion512};

use perm_modes::{Dm, Kwf, Md, compile_kernels};

// Implements each mode's kernel trait, for states of 2 and 4 words. See `perm_modes::dispatch`.
compile_kernels!(Areion256, 2: Permutation, Dm, Opp, Otr);
compile_kernels!(Areion512, 4: Permutation, Dm, Md, Kwf, Opp);

/// A hash of exactly 32 bytes. It is claimed to resist preimages, but **not collisions**.
pub type Areion256Dm = Dm<Areion256>;

/// A hash of exactly 64 bytes to 32. It is claimed to resist preimages, but **not collisions**.
pub type Areion512Dm = Dm<Areion512>;

/// The general hash, as the paper defines it. It allows length extension, so use HMAC for a MAC.
///
/// # Panics
/// When the input reaches 2^61 bytes.
pub type Areion512Md = Md<Areion512>;

/// The general hash as the designers' libraries compute it, with a 4-byte length field.
///
/// It differs from [`Areion512Md`] when the length is 24 to 27 bytes past a multiple of 32, and from
/// 2^29 bytes (512 MiB) on, where the field wraps around. Use it only to match those libraries.
///
/// # Panics
/// When the input reaches 2^61 bytes.
pub type Areion512MdLen32 = Md<Areion512, 4>;

/// The AEAD to pick: key, nonce and tag of 16 bytes. **A nonce must never repeat under one key.**
///
/// [`Opp`] also takes keys and tags of 32 bytes, and no other sizes.
///
/// ```
/// use areion::{Areion256, KeyInit, Opp, aead::consts::*};
/// Opp::<Areion256, U32, U32>::new(&[1; 32].into());
/// ```
/// ```compile_fail,E0277
/// use areion::{Areion256, KeyInit, Opp, aead::consts::*};
/// let _: Opp<Areion256, U32, U8> = KeyInit::new(&[1; 32].into());
/// ```
pub type Areion256Opp = Opp<Areion256>;

/// OPP on the wide permutation, as in the designers' libraries. Key and tag have 16 bytes only.
///
/// ```compile_fail,E0277
/// use areion::{Areion512, KeyInit, Opp, aead::consts::*};
/// let _: Opp<Areion512, U32, U16> = KeyInit::new(&[1; 32].into());
/// ```
pub type Areion512Opp = Opp<Areion512>;

/// An AEAD that needs no inverse permutation. Prefer [`Areion256Opp`]: the handling of messages
/// that are empty or not a multiple of 64 bytes is **this project's own and unreviewed**.
pub type Areion256Otr = Otr<Areion256>;

/// Wraps a 16-byte key into 64 bytes, with no nonce.
///
/// ```
/// use areion::{Areion512Kwf, KeyInit};
///
/// let kwf = Areion512Kwf::new(&[1; 16].into());
/// let wrapped = kwf.wrap(b"slot 7", &[2; 16]);
/// assert_eq!(kwf.unwrap(b"slot 7", &wrapped), Ok([2; 16]));
/// assert!(kwf.unwrap(b"slot 8", &wrapped).is_err());
/// ```
pub type Areion512Kwf = Kwf<Areion512>;

/// Reduced rounds, and wrapping of short messages. Both are easy to misuse.
///
/// ```
/// use areion::{Areion256, Permutation, hazmat::RoundRange};
///
/// let (mut halves, mut whole) = ([[7; 32]], [7; 32]);
/// Areion256::permute_rounds(0..5, &mut halves)?;
/// Areion256::permute_rounds(5..10, &mut halves)?;
/// Areion256::permute(&mut whole);
/// assert_eq!(halves, [whole]);
/// # Ok::<(), areion::hazmat::InvalidRounds>(())
/// ```
#[cfg(feature = "hazmat")]
pub mod hazmat {
    use crate::{Areion256, Areion512};
    pub use perm_modes::hazmat::{InvalidRounds, RoundRange, WrapShort};

    perm_modes::compile_kernels!(Areion256, 2: RoundRange);
    perm_modes::compile_kernels!(Areion512, 4: RoundRange);
}
