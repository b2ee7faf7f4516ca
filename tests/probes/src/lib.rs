//! A caller for each interface of each registry entry, with no allocator. The programs in `bin/`
//! link them for microcontrollers, run them on a small stack, count their instructions, and check
//! that they run in constant time.
#![no_std]

mod calls;

use areion::{AeadMany, Permutation};
use ascon_neon::{Ascon, parameters::Parameters};
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyIvInit, StreamCipher};
use core::{borrow::Borrow, fmt, hint::black_box};
use digest::{ExtendableOutputReset, Mac};
use lemac::{MacKey, Variant, hazmat::Uhf};
use registry::*;
use {Interface::*, calls::*};

/// Calls an algorithm in each direction, with a secret key and secret data.
pub type ProbeFn = fn(key: &[u8; 32], data: &mut [u8]);

/// The calls that a probe makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Interface {
    Single,
    Batch,
    Incremental,
}

/// One interface of one algorithm. It displays as `LeMac/Batch`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Probe {
    pub algorithm: &'static str,
    pub interface: Interface,
    pub run: ProbeFn,
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{:?}", self.algorithm, self.interface)
    }
}

/// A branch and an address that depend on the key. Every constant-time check must detect it.
pub const LEAKY: ProbeFn = |key, _| {
    for _ in 0..key[0] {
        black_box(black_box(&[0u8; 256])[usize::from(key[1])]);
    }
};

/// RustCrypto's Ascon-AEAD128, as a baseline for code size.
pub const ASCON_BASELINE: ProbeFn = call_aead::<ascon_aead::AsconAead128>;

/// Passes every probe to `on_probe`.
pub fn for_each_probe(on_probe: &mut dyn FnMut(Probe)) {
    for_each_main_probe(on_probe);
    visit_size_variants(&mut Collector(on_probe));
}

/// Omits the size variants, which share their kernels with other entries.
pub fn for_each_main_probe(on_probe: &mut dyn FnMut(Probe)) {
    visit(&mut Collector(on_probe));
}

/// Receives the probes of a [`Collector`].
pub trait Sink {
    /// Restricts the probes, at compile time, to the single calls of this algorithm.
    const NAME_FILTER: Option<&str> = None;

    /// Receives one probe.
    fn accept(&mut self, probe: Probe);
}

impl Sink for &mut dyn FnMut(Probe) {
    fn accept(&mut self, probe: Probe) {
        self(probe);
    }
}

/// The registry visitor that creates the probes.
#[derive(Debug)]
pub struct Collector<S>(pub S);

impl<S: Sink> Collector<S> {
    /// Always inlined, so that a probe that is filtered out is not linked.
    #[inline(always)]
    fn add(&mut self, info: Info, interface: Interface, run: ProbeFn) {
        if S::NAME_FILTER.is_none() || matches!(interface, Single) {
            self.0.accept(Probe { algorithm: info.name, interface, run });
        }
    }
}

impl<S: Sink> Visitor for Collector<S> {
    const NAME_FILTER: Option<&str> = S::NAME_FILTER;

    fn permutation<P: Permutation<State = [u8; N]>, const N: usize>(&mut self, info: Info) {
        self.add(info, Single, |key, _| {
            let mut state = repeat_key(key);
            P::permute(black_box(&mut state));
            P::invert(black_box(&mut state));
        });
        self.add(info, Batch, |_, data| {
            P::permute_many(data.as_chunks_mut().0);
            P::invert_many(data.as_chunks_mut().0);
        });
    }

    fn simpira_any_width(&mut self, info: Info) {
        self.add(info, Single, |_, data| {
            let state = data.as_chunks_mut::<16>().0.as_flattened_mut();
            black_box((simpira::permute(state).is_ok(), simpira::invert(state).is_ok()));
        });
        self.add(info, Batch, |_, data| {
            for_each_width(data, |width, states| {
                black_box(simpira::permute_many(width, states).is_ok());
                black_box(simpira::invert_many(width, states).is_ok());
            })
        });
    }

    fn fixed_hash<H: FixedHash<N>, const N: usize>(&mut self, info: Info) {
        self.add(info, Single, |key, _| _ = black_box(H::hash(&repeat_key(key))));
        self.add(info, Batch, |_, data| {
            for inputs in data.as_chunks().0.chunks(BATCH_LEN) {
                H::hash_many(inputs, black_box(&mut [[0; 32]; BATCH_LEN][..inputs.len()]));
            }
        });
    }

    fn hash<D: Hash>(&mut self, info: Info) {
        self.add(info, Single, |_, data| _ = black_box(D::digest(data)));
        self.add(info, Batch, |key, data| {
            D::digest_many(split_batch(data), |_, digest| _ = black_box(digest));
            D::new_with_prefix(&key[..5])
                .finalize_many(split_batch(data), |_, digest| _ = black_box(digest));
        });
    }

    fn xof<X: ExtendableOutputReset + Default>(&mut self, info: Info) {
        self.add(info, Single, |key, data| X::digest_xof(key, data));
    }

    fn customized_xof<X: CustomizedXof>(&mut self, info: Info) {
        self.add(info, Single, |key, data| {
            if let Ok(xof) = X::try_new_customized(key) {
                xof.finalize_xof_into(data);
            }
        });
    }

    fn aead<A: Aead>(&mut self, info: Info) {
        self.add(info, Single, call_aead::<A>);
    }

    fn batch_aead<A: Aead + AeadMany>(&mut self, info: Info) {
        self.aead::<A>(info);
        self.add(info, Batch, call_aead_many::<A>);
    }

    fn ascon_aead<A: Aead + AeadMany + Borrow<Ascon<P>>, P: Parameters>(&mut self, info: Info) {
        self.batch_aead::<A>(info);
        self.add(info, Incremental, |key, data| {
            call_ascon_incremental(make_keyed::<A>(key).borrow(), data)
        });
    }

    fn simpira_aead(&mut self, info: Info) {
        self.add(info, Single, call_simpira_aead);
    }

    fn simpira_wide(&mut self, info: Info) {
        self.add(info, Single, call_simpira_wide);
        self.add(info, Batch, call_simpira_sectors);
    }

    fn key_wrap<W: KeyWrap>(&mut self, info: Info) {
        self.add(info, Single, call_key_wrap::<W>);
    }

    fn prf<C: BlockCipherEncrypt + Keyed>(&mut self, info: Info) {
        self.add(info, Single, |key, _| {
            make_keyed::<C>(key).encrypt_block(black_box(&mut Array::from_fn(|i| key[i])));
        });
        self.add(info, Batch, |key, data| {
            make_keyed::<C>(key).encrypt_blocks(Array::slice_as_chunks_mut(data).0);
        });
    }

    fn block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + Keyed>(&mut self, info: Info) {
        self.add(info, Single, |key, _| {
            let (cipher, mut block) = (make_keyed::<C>(key), Array::from_fn(|i| key[i]));
            cipher.encrypt_block(black_box(&mut block));
            cipher.decrypt_block(black_box(&mut block));
        });
        self.add(info, Batch, |key, data| {
            let (cipher, (blocks, _)) = (make_keyed::<C>(key), Array::slice_as_chunks_mut(data));
            cipher.encrypt_blocks(blocks);
            cipher.decrypt_blocks(blocks);
        });
    }

    fn stream_cipher<C: KeyIvInit + StreamCipher>(&mut self, info: Info) {
        self.add(info, Single, |key, data| {
            C::new(&Array::from_fn(|i| key[i]), &Default::default()).apply_keystream(data);
        });
    }

    fn mac<M: Mac + Keyed>(&mut self, info: Info) {
        self.add(info, Single, |key, data| {
            _ = black_box(make_keyed::<M>(key).chain_update(data).finalize())
        });
    }

    fn nonce_mac<V: Variant>(&mut self, info: Info) {
        self.add(info, Single, |key, data| {
            let (key, nonce) = (make_keyed::<MacKey<V>>(key), black_box(&[1; 16]));
            black_box(key.verify(nonce, data, &key.mac(nonce, data)).is_ok());
        });
        self.add(info, Batch, call_mac_many::<V>);
        self.add(info, Incremental, |key, data| {
            let (key, nonce) = (make_keyed::<MacKey<V>>(key), black_box(&[1; 16]));
            black_box(split_batch(data).fold(key.start(nonce), Mac::chain_update).finalize());
        });
    }

    fn universal_hash<V: Variant>(&mut self, info: Info) {
        self.add(info, Single, |key, data| _ = black_box(make_keyed::<Uhf<V>>(key).hash(data)));
    }
}
