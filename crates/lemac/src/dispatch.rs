//! The entry points of each algorithm: the only code that selects a backend.

use crate::kernel::finalize::{self, Request};
use crate::kernel::{absorb::absorb, batch, key_schedule, multi_buffer::Job};
use crate::spec::{LeMac, PetitMac, State, UhfSpec};
use crate::{array::Array, tuning};
use crypto_lanes::{Backend, Block, Vector, dispatch, zeroize_slice, zeroize_stack};

/// One of the algorithms of this crate. No other type can implement this trait.
pub trait Variant: UhfSpec<State<Block>: Send + Sync, Input<Block>: Send + Sync> {
    #[doc(hidden)]
    fn expand_key(key: &Block) -> Self::Subkeys;

    /// Absorbs the whole blocks of `data` into `state`, which starts from `key` if `is_initial`.
    #[doc(hidden)]
    fn absorb(key: &Self::Subkeys, state: &mut State<Self>, is_initial: bool, data: &[u8]);

    /// Absorbs `data`, of any length, as the end of a message, and returns the tag or hash.
    #[doc(hidden)]
    fn absorb_and_finalize(request: &Request<'_, Self>, data: &[u8]) -> Block;

    /// Computes the tags of 1 to `MAX_CHUNK_LEN` jobs, and zeroizes the stack.
    #[doc(hidden)]
    fn mac_batch(jobs: &[Job<'_, Self>]);
}

/// A blanket impl would be generic, so every dependent crate would compile the kernels again.
macro_rules! impl_variant {
    ($spec:ty) => {
        impl Variant for $spec {
            fn expand_key(key: &Block) -> Self::Subkeys {
                dispatch!(|simd| key_schedule::expand_key::<Self, _>(simd, key))
            }

            fn absorb(key: &Self::Subkeys, state: &mut State<Self>, is_initial: bool, data: &[u8]) {
                dispatch!(|simd| {
                    let stored = (!is_initial).then_some(&*state);
                    let words = absorb::<Self, _, false>(simd, key, stored, data);
                    for (word, bytes) in words.iter().zip(state) {
                        word.store(bytes);
                    }
                })
            }

            fn absorb_and_finalize(request: &Request<'_, Self>, data: &[u8]) -> Block {
                // Kilobytes of input take a loop that spills fewer registers.
                if data.len() >= tuning::MIN_RELOADING_LEN
                    && tuning::reloads_message_memory::<Self>(Backend::current())
                {
                    return finalize_long_message(request, data);
                }
                dispatch!(|simd| finalize::absorb_and_finalize(simd, request, data))
            }

            fn mac_batch(jobs: &[Job<'_, Self>]) {
                mac_ungrouped(jobs, dispatch!(|simd| batch::mac_groups(simd, jobs)));
                zeroize_kernel_stack::<{ tuning::get_batch_stack_bytes::<$spec>() }>();
            }
        }
    };
}
impl_variant!(LeMac);
#[cfg(feature = "hazmat")]
impl_variant!(LeMac<false>);
impl_variant!(PetitMac);

/// Passes the whole blocks of a long message to `absorb`, which has the faster loop.
#[inline(never)]
fn finalize_long_message<V: Variant>(request: &Request<'_, V>, data: &[u8]) -> Block {
    let (blocks, tail) = data.split_at(data.len() - data.len() % V::BLOCK_BYTES);
    let mut state = request.state.copied().unwrap_or(Array::repeat([0; 16]));
    V::absorb(request.subkeys, &mut state, request.state.is_none(), blocks);
    let result = V::absorb_and_finalize(&Request { state: Some(&state), ..*request }, tail);
    zeroize_slice(state.as_mut());
    result
}

/// Makes a single call for each job whose bit is set in `index_mask`. It is out of line, so that its
/// copies of the tags are in the stack that the caller zeroizes.
#[inline(never)]
fn mac_ungrouped<V: Variant>(jobs: &[Job<'_, V>], mut index_mask: u64) {
    while index_mask != 0 {
        let job = &jobs[index_mask.trailing_zeros() as usize];
        let request = Request::from_initial_state(job.subkeys, &job.nonce_then_tag.get());
        job.nonce_then_tag.set(V::absorb_and_finalize(&request, job.data));
        index_mask &= index_mask - 1;
    }
}

/// Zeroizes the dead frames of the kernel that the caller just called: `BYTES` with AES instructions.
#[inline(always)]
pub(crate) fn zeroize_kernel_stack<const BYTES: usize>() {
    match Backend::current() {
        Backend::Soft | Backend::Neon => zeroize_stack::<{ tuning::SOFTWARE_STACK_BYTES }>(),
        _ => zeroize_stack::<BYTES>(),
    }
}
