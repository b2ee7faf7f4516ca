//! The steps of a packet that OPP and OTR share: its base mask, its associated data and its tag.
//!
//! ```text
//! hash_ad(L, ad):  m = L; s = 0
//!     for each whole block a:  s ^= E(m, a); m = phi(m)
//!     if bytes a remain:       s ^= E(beta(m), pad(a))
//! ```

use super::bulk::{BulkMode, BulkState, BulkUnits, process_bulk};
use super::lfsr::{Mask, MaskLfsr};
use super::queue::{BlockWidth, Job, Queue, State};
use crate::permutation::rounds::{AesPermutation, Rounds};
use crate::permutation::states::{load_states, store_states};
use aead::inout::InOutBuf;
use core::{hint::cold_path, ptr};
use crypto_lanes::{BlockVector, Simd, Vector, inlined};

/// Returns the output of `buffer`, after copying the input there if that is separate.
#[inline(always)]
pub(crate) fn copy_to_output<'a>(mut buffer: InOutBuf<'_, 'a, u8>) -> &'a mut [u8] {
    if ptr::eq(buffer.get_in().as_ptr(), buffer.get_out().as_ptr()) {
        return buffer.into_out();
    }
    cold_path();
    buffer.into_out_with_copied_in()
}

#[inline(always)]
pub(crate) fn load_mask<S: Simd, const W: usize>(simd: S, bytes: &[u8]) -> Mask<S, W> {
    MaskLfsr::from_state(load_states(simd, bytes))
}

/// Sets `tag` to the first bytes of `masks`, the XOR of the masks of all that [`finish_tag`] adds.
#[inline(always)]
pub(crate) fn start_tag<B: BlockVector>(masks: B, tag: &mut [u8; 32]) {
    <B::Simd as Simd>::V256::from_blocks(inlined!(|i| masks.block(i))).store(tag);
}

/// The state that the permutation turns into the job's base mask `L`.
#[inline(always)]
fn load_seed<S: Simd, const W: usize>(simd: S, job: &Job) -> [S::V128; W] {
    let mut seed = [S::V128::zero(simd); W];
    seed[0] = S::V128::load(simd, &job.nonce) ^ S::V128::load(simd, &job.key[0]);
    seed[W - 1] = S::V128::load(simd, &job.key[1]);
    seed
}

/// Derives one job's `L`, in registers.
#[inline(always)]
pub(crate) fn derive_base_mask<P: AesPermutation<W>, S: Simd, const W: usize>(
    simd: S,
    job: &Job,
) -> Mask<S, W> {
    MaskLfsr::from_state(Rounds::<P, W, false>::permute_state(simd, load_seed(simd, job)))
}

impl<P: AesPermutation<W>, S: BlockWidth<W>, const W: usize> Queue<'_, P, S, W> {
    /// Derives every job's `L` in one pass, into this empty queue.
    #[inline(always)]
    pub(crate) fn derive_base_masks(&mut self, jobs: &[Job]) {
        for job in jobs {
            let seed: [_; W] = load_seed(self.simd, job);
            self.push(BlockVector::from_blocks(inlined!(|i| seed[i])));
        }
        self.permute();
    }

    /// Queues the blocks of `ad`. `hash_ad` is the XOR of their permutations and the returned block.
    #[inline(always)]
    pub(crate) fn push_associated_data(&mut self, mut mask: Mask<S, W>, ad: &[u8]) -> S::Block {
        let (simd, mut ad, mut sum) = (self.simd, ad, S::Block::zero(self.simd));
        if ad.len() >= 16 * W {
            let count = BulkUnits::<P, S, W>::round_down(false, ad.len() / (16 * W));
            if count > 0 {
                let blocks = Blocks::<false>::AssociatedData(ad);
                sum = process_bulk::<P, S, _, W>(simd, &mut mask, count, blocks);
                ad = &ad[16 * W * count..];
            }
            while let Some(block) = ad.split_off(..16 * W) {
                self.push(S::Block::load(simd, block) ^ mask.to_block());
                (sum, mask) = (sum ^ mask.to_block(), mask.phi());
            }
        }
        if !ad.is_empty() {
            let mask = mask.beta().to_block();
            self.push(S::Block::load_padded::<1>(simd, ad) ^ mask);
            sum = sum ^ mask;
        }
        sum
    }
}

/// Completes `tag` from a packet's permuted `states`: its associated data and its checksum.
#[inline(always)]
pub(crate) fn finish_tag<S: BlockWidth<W>, const W: usize>(
    simd: S,
    states: &[State<W>],
    tag: &mut [u8; 32],
) {
    let mut sum = S::V256::load(simd, tag);
    for state in states {
        // The barrier prevents unrolling for counts that do not occur.
        sum = (sum ^ Vector::load(simd, state.as_flattened())).scheduling_barrier();
    }
    sum.store(tag);
}

/// Whole blocks for the bulk loop, which replaces each by `E(m, block)`, or the inverse if `DECRYPT`.
/// Associated data shares the code of encryption, since a loop of its own compiles slowly.
pub(crate) enum Blocks<'a, const DECRYPT: bool> {
    /// The checksum is of the plaintext.
    Message(InOutBuf<'a, 'a, u8>),
    /// The checksum is of the results, which are not stored.
    AssociatedData(&'a [u8]),
}

impl<P: AesPermutation<W>, S: Simd, const W: usize, const DECRYPT: bool> BulkMode<P, S, W>
    for Blocks<'_, DECRYPT>
{
    const INVERSE: bool = DECRYPT;

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, state: &mut BulkState<P, S, W>) {
        let (simd, vector_len) = (state.simd, W * S::AesNative::BYTES);
        let (start, len) = (16 * W * start, G * vector_len);
        let mut group = match self {
            Self::Message(buffer) => {
                Blocks::<DECRYPT>::Message(buffer.reborrow().split_at(start).1.split_at(len).0)
            }
            Self::AssociatedData(ad) => Blocks::AssociatedData(&ad[start..][..len]),
        };
        state.encipher_group::<_, G, DECRYPT>(
            false,
            &mut group,
            inlined!(|group, checksum, index| {
                let (input, is_plaintext) = match group {
                    Blocks::Message(buffer) => (buffer.get_in(), !DECRYPT),
                    Blocks::AssociatedData(ad) => (*ad, false),
                };
                let blocks = load_states(simd, &input[index * vector_len..]);
                if is_plaintext {
                    checksum.add(blocks);
                }
                blocks
            }),
            inlined!(|group, checksum, index, blocks| {
                if let Blocks::Message(buffer) = group {
                    store_states(simd, blocks, &mut buffer.get_out()[index * vector_len..]);
                }
                if const { DECRYPT } || matches!(group, Blocks::AssociatedData(_)) {
                    checksum.add(blocks);
                }
            }),
        );
    }
}
