//! The type parameters of [`Ascon`](crate::Ascon). Most programs need only its aliases, such as
//! [`AsconAead128`](crate::AsconAead128).

use crate::dispatch::{Legacy80pq, Legacy128, Legacy128a, Standard, StandardMasked, Variant};
use aead::array::ArraySize;
use aead::consts::{U8, U9, U10, U11, U12, U13, U14, U15, U16};

/// A cipher with its options. This trait is sealed.
pub trait Parameters: sealed::Sealed {}
impl<P: sealed::Sealed> Parameters for P {}

pub(crate) mod sealed {
    pub trait Sealed: Clone + 'static {
        type Variant: super::Variant;
        type TagSize: super::ArraySize;
        const NAME: &'static str;
    }
}

/// The tag sizes of [`TruncatedAsconAead128`](crate::TruncatedAsconAead128): `U8` to `U16`.
// This needs no seal: every `ArraySize` belongs to `typenum`, so the orphan rule forbids other impls.
#[diagnostic::on_unimplemented(
    message = "this Ascon tag must have 8 to 16 bytes",
    note = "tags of 4 to 7 bytes are `hazmat::ShortTagAsconAead128`; the standard allows none shorter"
)]
pub trait TagSize: ArraySize {}

macro_rules! impl_tag_size {
    ($name:ident: $($size:ty)*) => { $(impl $name for $size {})* };
}
impl_tag_size!(TagSize: U8 U9 U10 U11 U12 U13 U14 U15 U16);

macro_rules! define_parameters {
    ($(
        $(#[$doc:meta])*
        $name:ident $(<$size:ident: $bound:ident>)?, $title:literal, $variant:ty, $tag_size:ty;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name$(<$size>)?(core::marker::PhantomData<($($size,)?)>);

        impl$(<$size: $bound>)? $crate::cipher::parameters::sealed::Sealed for $name$(<$size>)? {
            type Variant = $variant;
            type TagSize = $tag_size;
            const NAME: &'static str = $title;
        }
    )*};
}
#[cfg(feature = "hazmat")]
pub(crate) use {define_parameters, impl_tag_size};

define_parameters! {
    /// Ascon-AEAD128.
    Aead128, "Ascon-AEAD128", Standard, U16;
    /// Ascon-AEAD128 with a tag of `N` bytes.
    Truncated<N: TagSize>, "Ascon-AEAD128 (truncated tag)", Standard, N;
    /// Ascon-AEAD128 with nonce masking.
    Masked, "Ascon-AEAD128 (masked nonce)", StandardMasked, U16;
    /// Ascon-128 of v1.2.
    V128, "Ascon-128", Legacy128, U16;
    /// Ascon-128a of v1.2.
    V128a, "Ascon-128a", Legacy128a, U16;
    /// Ascon-80pq of v1.2.
    V80pq, "Ascon-80pq", Legacy80pq, U16;
}
