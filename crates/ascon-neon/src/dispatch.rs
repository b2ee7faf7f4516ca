//! The kernels' entry points, which select a backend.
//!
//! They are not generic, so they are compiled in this crate whatever the caller's tag size, and a
//! program links only those that it calls.

use crate::cipher::batch::process_jobs;
use crate::duplex::{Data, Direction, Duplex, DuplexState};
use crate::format::{Aead128Format, Format, HashFormat, V128Format, V128aFormat};
use crate::hash::batch::digest_messages;
use crate::tuning::{MIN_BATCH_LEN, SINGLE_STACK_BYTES};
use aead::array::ArraySize;
use aead::consts::{U16, U20, U32};
use crypto_batch::AeadJob;
use crypto_lanes::{zeroize_slice, zeroize_stack};

/// Evaluates `|backend| body` with the best `PermutationBackend`. `inline` is its `IS_INLINE`.
macro_rules! dispatch_single {
    (inline = $inline:expr, |$backend:ident| $body:expr) => {
        'dispatch: {
            #[cfg(armv7_neon)]
            if let Some($backend) = $crate::permutation::armv7::NeonBackend::detect() {
                break 'dispatch ($body);
            }
            break 'dispatch cfg_select! {
                interleaved => {{
                    let $backend = $crate::permutation::bit_interleaved::InterleavedBackend;
                    $body
                }}
                target_arch = "x86_64" => crypto_lanes::dispatch!(|simd| match {
                    Avx2 => dispatch_single!(@with simd, $inline, $backend, $body),
                    _ => dispatch_single!(@with simd, $inline, $backend, $body),
                }),
                _ => dispatch_single!(@with crypto_lanes::Soft, $inline, $backend, $body),
            };
        }
    };
    (@with $simd:expr, $inline:expr, $backend:ident, $body:expr) => {{
        let $backend = $crate::permutation::u64::U64Backend::<_, { $inline }>($simd);
        $body
    }};
}

/// Evaluates `|backend| body` with the best `VectorBackend`, and returns whether there was one. Two
/// SSE2 lanes lose to integers, so x86_64 needs AVX2.
macro_rules! dispatch_batch {
    (|$backend:ident| $body:expr) => {
        cfg_select! {
            armv7_neon => $crate::permutation::armv7::NeonBackend::detect().map(|scalar| {
                use {crypto_lanes::{Pair, Soft}, $crate::permutation::backend::VectorBackend};
                let $backend = VectorBackend::<Pair<u64>, _> { simd: Soft, scalar };
                $body
            }).is_some(),
            _ => crypto_lanes::dispatch!(|simd| match {
                // Both widths share the scalar kernels that are compiled for AVX2.
                Avx2 => crypto_lanes::dispatch!(|wide_simd| match {
                    Avx512 => dispatch_batch!(@with wide_simd, simd, Pair<Widest<Avx512>>, $backend, $body),
                    _ => dispatch_batch!(@with simd, simd, Pair<Widest<Avx2>>, $backend, $body),
                }),
                NeonSha3 => dispatch_batch!(@with simd, Soft, Pair<Widest<NeonSha3>>, $backend, $body),
                // Without SHA3, two lanes only match the integer units, which rotate for free. The
                // gain comes from using both at once.
                Neon => dispatch_batch!(@with simd, Soft, Pair<Widest<Neon>, Pair<u64>>, $backend, $body),
                _ => false,
            }),
        }
    };
    (@with $simd:expr, $scalar_simd:expr, $wide:ty, $backend:ident, $body:expr) => {{
        use {crypto_lanes::*, $crate::permutation::{backend::VectorBackend, u64::U64Backend}};
        type Widest<S> = <S as Simd>::Widest;
        let scalar = U64Backend::<_, false>($scalar_simd);
        let $backend = VectorBackend::<$wide, _> { simd: $simd, scalar };
        $body;
        true
    }};
}
#[cfg(feature = "hazmat")]
pub(crate) use {dispatch_batch, dispatch_single};

/// The kernels of one cipher.
pub trait Variant {
    type Key;
    type KeySize: ArraySize<ArrayType<u8> = Self::Key>;

    /// Processes a whole message, and writes its tag.
    fn process_one(direction: Direction, job: &mut AeadJob<Self::Key>);
    /// Processes a chunk of messages, and zeroizes the stack.
    fn process_batch(direction: Direction, jobs: &mut [AeadJob<Self::Key>]);

    /// Starts an incremental message.
    fn start(state: &mut DuplexState, key: &Self::Key, nonce: &[u8; 16]);
    /// Processes part of the associated data or of the message.
    fn update(state: &mut DuplexState, direction: Direction, data: Data<'_>);
    /// Switches from the associated data to the message.
    fn end_ad(state: &mut DuplexState, has_ad: bool);
    /// Returns the tag of an incremental message.
    fn finish(state: &DuplexState, key: &Self::Key) -> [u8; 16];
}

/// Evaluates `|duplex| body` on a copy of `$state`, stores the result, and zeroizes a cipher's copy.
macro_rules! update_state {
    ($state:ident, $format:ty, |$duplex:ident| $body:expr) => {
        dispatch_single!(inline = <$format>::IS_HASH, |backend| {
            let mut $duplex = Duplex::<$format, _>::resume(backend, $state);
            $body;
            *$state = $duplex.suspend();
            if !<$format>::IS_HASH {
                zeroize_slice(&mut $duplex.state);
            }
        })
    };
}

/// A macro, because a generic `impl` would be compiled again in every user's crate.
macro_rules! define_variant {
    ($name:ident, $format:ty, $key_len:literal, $key_size:ty, inline = $inline:literal) => {
        #[allow(missing_debug_implementations, reason = "not exported")]
        pub enum $name {}

        impl Variant for $name {
            type Key = [u8; $key_len];
            type KeySize = $key_size;

            // Inlined into the driver, its frame would be out of the reach of `zeroize_stack`.
            #[inline(never)]
            fn process_one(direction: Direction, job: &mut AeadJob<Self::Key>) {
                dispatch_single!(inline = $inline, |backend| {
                    Duplex::<$format, _>::process_job(backend, direction, job)
                })
            }

            fn process_batch(direction: Direction, jobs: &mut [AeadJob<Self::Key>]) {
                let batch = &mut *jobs;
                let is_done = batch.len() >= MIN_BATCH_LEN
                    && dispatch_batch!(|backend| process_jobs::<$format, _, _>(
                        backend, direction, batch
                    ));
                if !is_done {
                    for job in jobs {
                        Self::process_one(direction, job);
                    }
                    zeroize_stack::<SINGLE_STACK_BYTES>();
                }
            }

            fn start(state: &mut DuplexState, key: &Self::Key, nonce: &[u8; 16]) {
                update_state!(state, $format, |duplex| duplex.initialize(key, nonce));
            }

            fn update(state: &mut DuplexState, direction: Direction, data: Data<'_>) {
                update_state!(state, $format, |duplex| duplex.process(direction, data));
            }

            fn end_ad(state: &mut DuplexState, has_ad: bool) {
                update_state!(state, $format, |duplex| duplex.end_ad(has_ad));
            }

            fn finish(state: &DuplexState, key: &Self::Key) -> [u8; 16] {
                dispatch_single!(inline = false, |backend| {
                    Duplex::<$format, _>::resume(backend, state).finalize(key)
                })
            }
        }
    };
}

// Inlining every permutation saves a short message 8%, but doubles a variant's compile time.
define_variant!(Standard, Aead128Format, 16, U16, inline = true);
define_variant!(StandardMasked, Aead128Format, 32, U32, inline = false);
define_variant!(Legacy128, V128Format, 16, U16, inline = false);
define_variant!(Legacy128a, V128aFormat, 16, U16, inline = false);
define_variant!(Legacy80pq, V128Format, 20, U20, inline = false);

pub(crate) fn absorb_bytes(state: &mut DuplexState, bytes: &[u8]) {
    update_state!(state, HashFormat, |duplex| duplex
        .process(Direction::Encrypt, Data::Input(bytes)));
}

pub(crate) fn squeeze_bytes(state: &mut DuplexState, output: &mut [u8]) {
    update_state!(state, HashFormat, |duplex| duplex.squeeze(output));
}

/// The minimum number of messages for [`digest_batch`]: `usize::MAX` without a batch backend.
pub(crate) fn get_min_digest_batch_len() -> usize {
    if dispatch_batch!(|backend| _ = backend) { MIN_BATCH_LEN } else { usize::MAX }
}

/// Hashes each message as if it followed what `prefix` has absorbed.
///
/// # Panics
/// Without a batch backend.
pub(crate) fn digest_batch(prefix: &DuplexState, messages: &[&[u8]], digests: &mut [[u8; 32]]) {
    let is_done = dispatch_batch!(|backend| digest_messages(backend, prefix, messages, digests));
    assert!(is_done, "`digest_batch` needs a batch backend");
}
