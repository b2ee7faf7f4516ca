//! Tags of 4 to 7 bytes.

use crate::cipher::parameters::{define_parameters, impl_tag_size};
use crate::{cipher::one_shot::Ascon, dispatch::Standard};
use aead::array::ArraySize;
use aead::consts::{U4, U5, U6, U7};

/// Ascon-AEAD128 with only the first 4 to 7 bytes of its tag.
///
/// The standard allows these only after a risk analysis: a blind forgery of a `t`-bit tag succeeds
/// once in 2<sup>t</sup> tries. Replace the key after the first failed decryption.
/// Use a key with one tag length only.
///
/// ```
/// use ascon_neon::{KeyInit, aead::consts::U4, hazmat::ShortTagAsconAead128};
/// ShortTagAsconAead128::<U4>::new(&[7; 16].into());
/// ```
///
/// A shorter tag does not compile:
///
/// ```compile_fail,E0599
/// use ascon_neon::{KeyInit, aead::consts::U3, hazmat::ShortTagAsconAead128};
/// ShortTagAsconAead128::<U3>::new(&[7; 16].into());
/// ```
pub type ShortTagAsconAead128<TagSize> = Ascon<ShortTag<TagSize>>;

define_parameters! {
    /// The parameters of [`ShortTagAsconAead128`].
    ShortTag<N: ShortTagSize>, "Ascon-AEAD128 (short tag)", Standard, N;
}

/// The tag sizes of [`ShortTagAsconAead128`]: `U4` to `U7`.
#[diagnostic::on_unimplemented(
    message = "this Ascon tag must have 4 to 7 bytes",
    note = "longer tags are `TruncatedAsconAead128`; the standard allows none shorter"
)]
pub trait ShortTagSize: ArraySize {}
impl_tag_size!(ShortTagSize: U4 U5 U6 U7);
