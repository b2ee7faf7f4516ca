//! The list of algorithms that drives the suite, the vector files, the fuzz targets, the probes, the
//! interop tests and the benchmarks. Each of those implements [`Visitor`] and calls [`visit`].
#![no_std]

mod kinds;

pub use kinds::*;

use aead::consts::*;
use areion::{Areion256, Opp, Otr};
use ascon_neon::{TruncatedAsconAead128 as Truncated, hazmat::ShortTagAsconAead128 as ShortTag};
use simpira::Simpira256;

/// The properties of an algorithm that its type does not express.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    /// The public type's name. A suffix such as `K32T32` gives a key or tag length in bytes.
    pub name: &'static str,
    /// The name of its file in `vectors/`, which also selects its reference model.
    pub vector_file: &'static str,
    /// The block length or rate, in bytes.
    pub block_len: usize,
    /// The AES rounds per block; 0 if it is not AES-based, or if the count depends on the width.
    pub aes_rounds: usize,
    /// The most bytes that any backend processes in one step. Tests cover twice this length.
    pub parallel_len: usize,
}

/// Defines a function that calls one [`Visitor`] method per line. The line's arguments are the fields
/// of [`Info`], in order.
macro_rules! define_list {
    ($(#[$attribute:meta])* $function:ident {
        $($name:ident: $kind:ident $(<$type:ty $(, $argument:tt)?>)?
            ($vector_file:literal, $block_len:expr, $aes_rounds:expr, $parallel_len:expr);)+
    }) => {
        $(impl_kind!($kind $($type $(, $argument)?)?);)+

        $(#[$attribute])*
        pub fn $function<V: Visitor>(visitor: &mut V) {
            $(if const { matches_filter(V::NAME_FILTER, stringify!($name)) } {
                visitor.$kind$(::<$type $(, $argument)?>)?(Info {
                    name: stringify!($name),
                    vector_file: $vector_file,
                    block_len: $block_len,
                    aes_rounds: $aes_rounds,
                    parallel_len: $parallel_len,
                });
            })+
        }
    };
}

define_list! {
    /// Visits every algorithm.
    visit {
        Areion256: permutation<Areion256, _>("areion256", 32, 30, 40 * 32);
        Areion512: permutation<areion::Areion512, _>("areion512", 64, 75, 40 * 64);
        Areion256Dm: fixed_hash<areion::Areion256Dm, 32>("areion256-dm", 32, 30, 40 * 32);
        Areion512Dm: fixed_hash<areion::Areion512Dm, 64>("areion512-dm", 64, 75, 40 * 64);
        Areion512Md: md_hash<areion::Areion512Md>("areion512-md", 32, 75, 64);
        Areion512MdLen32: md_hash<areion::Areion512MdLen32>("areion512-md-len32", 32, 75, 64);
        Areion512Kwf: key_wrap<areion::Areion512Kwf>("areion512-kwf", 16, 75, 16);
        Areion256Opp: batch_aead<areion::Areion256Opp>("areion256-opp", 32, 30, 40 * 32);
        Areion256OppK32T32: batch_aead<Opp<Areion256, U32, U32>>("areion256-opp", 32, 30, 8 * 32);
        Areion512Opp: batch_aead<areion::Areion512Opp>("areion512-opp", 64, 75, 24 * 64);
        Areion256Otr: batch_aead<areion::Areion256Otr>("areion256-otr", 32, 30, 48 * 32);
        Areion256OtrK32T32: batch_aead<Otr<Areion256, U32, U32>>("areion256-otr", 32, 30, 64);

        Simpira128: permutation<simpira::Simpira128, _>("simpira", 16, 12, 40 * 16);
        Simpira256: permutation<Simpira256, _>("simpira", 32, 30, 40 * 32);
        Simpira384: permutation<simpira::Simpira384, _>("simpira", 48, 42, 40 * 48);
        Simpira512: permutation<simpira::Simpira512, _>("simpira", 64, 60, 40 * 64);
        Simpira768: permutation<simpira::Simpira768, _>("simpira", 96, 90, 40 * 96);
        Simpira1024: permutation<simpira::Simpira1024, _>("simpira", 128, 144, 40 * 128);
        Simpira: simpira_any_width("simpira", 16, 0, 20 * 16);
        Simpira256Em: block_cipher<simpira::Simpira256Em>("simpira256-em", 32, 30, 40 * 32);
        SimpiraWide: simpira_wide("simpira-wide", 16, 0, 10 * 16);
        SimpiraAead: simpira_aead("simpira-aead", 16, 0, 10 * 16);
        Simpira256Dm: fixed_hash<simpira::Simpira256Dm, 32>("simpira256-dm", 32, 30, 40 * 32);
        Simpira512Dm: fixed_hash<simpira::Simpira512Dm, 64>("simpira512-dm", 64, 60, 40 * 64);
        Simpira512Md: md_hash<simpira::Simpira512Md>("simpira512-md", 32, 60, 64);
        Simpira512Kwf: key_wrap<simpira::Simpira512Kwf>("simpira512-kwf", 16, 60, 16);
        Simpira256Opp: batch_aead<simpira::Simpira256Opp>("simpira256-opp", 32, 30, 40 * 32);
        Simpira256Otr: batch_aead<simpira::Simpira256Otr>("simpira256-otr", 32, 30, 80 * 32);

        LeMac: nonce_mac<lemac::variant::LeMac>("lemac", 64, 8, 9 * 64);
        LeMac0: nonce_mac<lemac::hazmat::LeMac0Variant>("lemac-0", 64, 8, 9 * 64);
        PetitMac: nonce_mac<lemac::variant::PetitMac>("petitmac", 16, 2, 9 * 16);
        LeMacUhf: universal_hash<lemac::variant::LeMac>("lemac-uhf", 64, 8, 9 * 64);
        LeMac0Uhf: universal_hash<lemac::hazmat::LeMac0Variant>("lemac-0-uhf", 64, 8, 9 * 64);
        PetitMacUhf: universal_hash<lemac::variant::PetitMac>("petitmac-uhf", 16, 2, 9 * 16);

        AsconAead128: ascon_aead<ascon_neon::AsconAead128, _>("ascon-aead128", 16, 0, 32);
        TruncatedAsconAead128T9: ascon_aead<Truncated<U9>, _>("ascon-aead128-truncated", 16, 0, 32);
        ShortTagAsconAead128T4: ascon_aead<ShortTag<U4>, _>("ascon-aead128-truncated", 16, 0, 32);
        MaskedAsconAead128: ascon_aead<ascon_neon::MaskedAsconAead128, _>("ascon-aead128-masked", 16, 0, 32);
        Ascon128: ascon_aead<ascon_neon::Ascon128, _>("ascon-128", 8, 0, 32);
        Ascon128a: ascon_aead<ascon_neon::Ascon128a, _>("ascon-128a", 16, 0, 32);
        Ascon80pq: ascon_aead<ascon_neon::Ascon80pq, _>("ascon-80pq", 8, 0, 32);
        AsconHash256: hash<ascon_neon::AsconHash256>("ascon-hash256", 8, 0, 32);
        AsconXof128: xof<ascon_neon::AsconXof128>("ascon-xof128", 8, 0, 32);
        AsconCxof128: customized_xof<ascon_neon::AsconCxof128>("ascon-cxof128", 8, 0, 32);

        // The reference model is too slow for full bitsliced batches; `suite/orthros` covers those.
        Orthros: prf<orthros::Orthros>("orthros", 16, 0, 24 * 16);
        OrthrosCtr: stream_cipher<orthros::OrthrosCtr>("orthros-ctr", 16, 0, 264);
        OrthrosCmac: mac<orthros::OrthrosCmac>("orthros-cmac", 16, 0, 32);
        OrthrosGcm: aead<orthros::OrthrosGcm>("orthros-gcm", 16, 0, 264);
    }
}

define_list! {
    /// Visits the remaining key and tag lengths, which share their kernels with an entry of [`visit`].
    visit_size_variants {
        Areion256OppK16T32: batch_aead<Opp<Areion256, U16, U32>>("areion256-opp", 32, 30, 64);
        Areion256OppK32T16: batch_aead<Opp<Areion256, U32, U16>>("areion256-opp", 32, 30, 64);
        Areion256OtrK16T32: batch_aead<Otr<Areion256, U16, U32>>("areion256-otr", 32, 30, 64);
        Areion256OtrK32T16: batch_aead<Otr<Areion256, U32, U16>>("areion256-otr", 32, 30, 64);
        Simpira256OppK16T32: batch_aead<Opp<Simpira256, U16, U32>>("simpira256-opp", 32, 30, 64);
        Simpira256OppK32T16: batch_aead<Opp<Simpira256, U32, U16>>("simpira256-opp", 32, 30, 64);
        Simpira256OppK32T32: batch_aead<Opp<Simpira256, U32, U32>>("simpira256-opp", 32, 30, 64);
        Simpira256OtrK16T32: batch_aead<Otr<Simpira256, U16, U32>>("simpira256-otr", 32, 30, 64);
        Simpira256OtrK32T16: batch_aead<Otr<Simpira256, U32, U16>>("simpira256-otr", 32, 30, 64);
        Simpira256OtrK32T32: batch_aead<Otr<Simpira256, U32, U32>>("simpira256-otr", 32, 30, 64);

        ShortTagAsconAead128T5: aead<ShortTag<U5>>("ascon-aead128-truncated", 16, 0, 32);
        ShortTagAsconAead128T6: aead<ShortTag<U6>>("ascon-aead128-truncated", 16, 0, 32);
        ShortTagAsconAead128T7: aead<ShortTag<U7>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T8: aead<Truncated<U8>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T10: aead<Truncated<U10>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T11: aead<Truncated<U11>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T12: aead<Truncated<U12>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T13: batch_aead<Truncated<U13>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T14: aead<Truncated<U14>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T15: aead<Truncated<U15>>("ascon-aead128-truncated", 16, 0, 32);
        TruncatedAsconAead128T16: aead<Truncated<U16>>("ascon-aead128-truncated", 16, 0, 32);
    }
}

const fn matches_filter(filter: Option<&str>, name: &str) -> bool {
    match filter {
        Some(filter) => filter.eq_ignore_ascii_case(name),
        None => true,
    }
}
