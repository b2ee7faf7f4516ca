//! The names of the ciphers.

use super::one_shot::Ascon;
use super::parameters::{Aead128, Masked, Truncated, V80pq, V128, V128a};
use aead::{Key, Nonce, Tag, consts::U16};

/// Ascon-AEAD128 of NIST SP 800-232. Key, nonce and tag have 16 bytes.
pub type AsconAead128 = Ascon<Aead128>;
/// A key of [`AsconAead128`].
pub type AsconAead128Key = Key<AsconAead128>;
/// A nonce of [`AsconAead128`].
pub type AsconAead128Nonce = Nonce<AsconAead128>;
/// A tag of [`AsconAead128`].
pub type AsconAead128Tag = Tag<AsconAead128>;

/// [`AsconAead128`] with only the first 8 to 16 bytes of its tag.
///
/// With `t` bits of tag, the claimed security is `t` bits. Use a key with one tag length only, and
/// replace it after 2<sup>t-64</sup> failed decryptions, the limit in the standard's November 2024
/// draft. For 8 bytes, that is after the first.
///
/// ```
/// use ascon_neon::{KeyInit, TruncatedAsconAead128, aead::consts::U8};
/// TruncatedAsconAead128::<U8>::new(&[7; 16].into());
/// ```
///
/// A shorter tag does not compile. Those of 4 to 7 bytes are under `hazmat`.
///
/// ```compile_fail,E0599
/// use ascon_neon::{KeyInit, TruncatedAsconAead128, aead::consts::U7};
/// TruncatedAsconAead128::<U7>::new(&[7; 16].into());
/// ```
pub type TruncatedAsconAead128<TagSize = U16> = Ascon<Truncated<TagSize>>;
/// A key of [`TruncatedAsconAead128`].
pub type TruncatedAsconAead128Key<TagSize = U16> = Key<TruncatedAsconAead128<TagSize>>;
/// A nonce of [`TruncatedAsconAead128`].
pub type TruncatedAsconAead128Nonce<TagSize = U16> = Nonce<TruncatedAsconAead128<TagSize>>;
/// A tag of [`TruncatedAsconAead128`].
pub type TruncatedAsconAead128Tag<TagSize = U16> = Tag<TruncatedAsconAead128<TagSize>>;

/// [`AsconAead128`] with the standard's nonce masking: the second half of a 32-byte key is XORed
/// into each nonce.
///
/// That keeps the claim at 128 bits when many keys are attacked at once, but only where context
/// commitment and related keys are no concern: exchanging the mask and the nonce produces the same
/// ciphertext. It is not a 256-bit cipher, and keys must be independent and random.
pub type MaskedAsconAead128 = Ascon<Masked>;

/// Ascon-128 of v1.2, for existing protocols. It does not interoperate with the standard.
pub type Ascon128 = Ascon<V128>;
/// Ascon-128a of v1.2, for existing protocols. It does not interoperate with the standard.
pub type Ascon128a = Ascon<V128a>;
/// Ascon-80pq of v1.2, with a 20-byte key, for existing protocols. It is not in the standard.
pub type Ascon80pq = Ascon<V80pq>;
