//! Every algorithm of the registry behind one byte-oriented interface, and the files of `vectors/`.
//!
//! The suite and the fuzz targets are written against [`Algorithm`]. The speed report runs the
//! vector files before it times anything.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/batches.md")]
struct Batches;

#[cfg(doctest)]
#[doc = include_str!("../../docs/migrating.md")]
struct Migrating;

mod adapters;
mod algorithm;
mod vectors;

pub use adapters::{ALGORITHMS, SIZE_VARIANTS};
pub use algorithm::*;
pub use vectors::{Case, VectorFile};

/// Runs a block once for each registry entry of one kind, for tests that need the concrete type:
/// `for_each_type!(hash::<D>, |info| { … })`. Prints each name, so that a failure identifies it.
#[macro_export]
macro_rules! for_each_type {
    (@visit $kind:ident[$($generics:tt)*], |$info:pat_param| $body:expr) => {{
        struct Counter(usize);
        impl registry::Visitor for Counter {
            fn $kind<$($generics)*>(&mut self, info: registry::Info) {
                println!("{}", info.name);
                self.0 += 1;
                let $info = info;
                $body
            }
        }
        let mut counter = Counter(0);
        registry::visit(&mut counter);
        assert_ne!(counter.0, 0, "the registry has no `{}` entry", stringify!($kind));
    }};
    (fixed_hash::<$type:ident, $len:ident>, $($closure:tt)+) => {
        for_each_type!(@visit fixed_hash[$type: registry::FixedHash<$len>, const $len: usize], $($closure)+)
    };
    (hash::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit hash[$type: registry::Hash], $($closure)+) };
    (md_hash::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit md_hash[$type: registry::Hash + digest::block_api::EagerHash], $($closure)+) };
    (aead::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit aead[$type: registry::Aead], $($closure)+) };
    (batch_aead::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit batch_aead[$type: registry::Aead + areion::AeadMany], $($closure)+) };
    (key_wrap::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit key_wrap[$type: registry::KeyWrap], $($closure)+) };
    (prf::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit prf[$type: cipher::BlockCipherEncrypt + registry::Keyed], $($closure)+) };
    (nonce_mac::<$type:ident>, $($closure:tt)+) => { for_each_type!(@visit nonce_mac[$type: lemac::Variant], $($closure)+) };
}
