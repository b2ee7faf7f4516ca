//! A group of messages, one in each lane: vector `i` holds word `i` of every state.

use super::aes128::{apply_round, encrypt};
use super::padding::{absorb_zero_blocks, load_padded};
use crate::array::{Array, unroll_if_hardware};
use crate::{spec::UhfSpec, tuning::MAX_GROUP_LEN, word::AesWord, word::Word};
use core::{cell::Cell, ops::Range, ptr};
use crypto_lanes::{AesRound, Block, BlockVector, Simd, Vector};
use crypto_lanes::{array_of, deinterleave, inlined, unroll};

/// One message of a batch.
#[allow(missing_debug_implementations, reason = "jobs point to secrets")]
pub struct Job<'a, U: UhfSpec> {
    pub(crate) subkeys: &'a U::Subkeys,
    pub(crate) data: &'a [u8],
    pub(crate) nonce_then_tag: Cell<Block>,
}

impl<'a, U: UhfSpec> Job<'a, U> {
    /// The number of whole blocks.
    #[inline(always)]
    pub(super) fn count_blocks(&self) -> usize {
        self.data.len() / U::BLOCK_BYTES
    }

    /// The last `block_count` whole blocks, and the tail.
    #[inline(always)]
    fn get_suffix(&self, block_count: usize) -> &'a [u8] {
        &self.data[(self.count_blocks() - block_count) * U::BLOCK_BYTES..]
    }
}

/// A *set*: the states of as many messages as a vector has lanes.
type Set<U, S> = <U as UhfSpec>::State<AesWord<<S as Simd>::AesNative>>;

/// The jobs of `SETS` sets, whose rounds overlap.
#[derive(Clone, Copy)]
pub(super) struct Group<'a, U: UhfSpec, S, const SETS: usize> {
    simd: S,
    /// The job of each lane of each set.
    jobs: &'a [&'a Job<'a, U>; MAX_GROUP_LEN],
    /// Whether one key serves all lanes, so that a subkey is one broadcast.
    is_key_shared: bool,
}

impl<'a, U: UhfSpec, S: Simd, const SETS: usize> Group<'a, U, S, SETS> {
    const LANES: usize = S::AesNative::BLOCKS;

    /// Computes the tags of the first `count` of `jobs`, which are sorted by decreasing length.
    #[inline(always)]
    pub(super) fn compute_tags(simd: S, jobs: &'a [&'a Job<'a, U>; MAX_GROUP_LEN], count: usize) {
        let mut group = Self { simd, jobs, is_key_shared: true };
        jobs.iter().for_each(|job| group.is_key_shared &= ptr::eq(job.subkeys, jobs[0].subkeys));
        let mut states = array_of!(|set| {
            let initial = group.load_initial_state(set);
            Array::from_fn(inlined!(|i| AesWord::new(simd, initial[i])))
        });

        // The number of whole blocks that every started lane has left.
        let mut remaining = jobs[0].count_blocks();
        if jobs[SETS * Self::LANES - 1].count_blocks() < remaining {
            for started_count in 1..count {
                let next = group.jobs[started_count].count_blocks();
                if next < remaining {
                    simd.outline_if_unoptimized(inlined!(|| {
                        group.absorb(&mut states, next..remaining, started_count);
                        unroll!(SETS, |i| group.reset_lanes(i, &mut states[i], started_count));
                    }));
                    remaining = next;
                }
            }
        }
        if remaining > 0 {
            let all = SETS * Self::LANES;
            simd.outline_if_unoptimized(inlined!(|| group.absorb(&mut states, 0..remaining, all)));
        }
        group.finalize(&states, count);
    }

    #[inline(always)]
    fn get_job(self, set: usize, lane: usize) -> &'a Job<'a, U> {
        self.jobs[set * Self::LANES + lane % Self::LANES]
    }

    /// Calls `f` with `is_key_shared` as a constant, which is false where a broadcast gains nothing.
    #[inline(always)]
    fn specialize<R>(self, f: impl Fn(Self) -> R) -> R {
        if const { S::AES_KIND.is_software() || Self::LANES == 1 } || !self.is_key_shared {
            self.simd.outline_if_unoptimized(inlined!(|| f(Self { is_key_shared: false, ..self })))
        } else {
            self.simd.outline_if_unoptimized(inlined!(|| f(Self { is_key_shared: true, ..self })))
        }
    }

    /// Subkey `i` of each lane of `set`.
    #[inline(always)]
    fn load_subkey(self, set: usize, i: usize) -> S::AesNative {
        if self.is_key_shared {
            return BlockVector::splat(Vector::load(self.simd, &self.jobs[0].subkeys[i]));
        }
        BlockVector::gather(self.simd, |lane| &self.get_job(set, lane).subkeys[i])
    }

    #[inline(always)]
    fn load_initial_state(self, set: usize) -> U::State<S::AesNative> {
        let zero = Vector::zero(self.simd);
        self.specialize(inlined!(|group| Array::from_fn(inlined!(|i| {
            if i < U::KEYED_WORDS { group.load_subkey(set, i) } else { zero }
        }))))
    }

    /// Resets the lanes of `set` that are not among the group's first `started_count`.
    #[inline(always)]
    fn reset_lanes(self, set: usize, state: &mut Set<U, S>, started_count: usize) {
        let initial = self.load_initial_state(set);
        let kept_len = 16 * started_count.saturating_sub(set * Self::LANES);
        *state = Array::from_fn(inlined!(|i| {
            let difference = (state[i].to_vector() ^ initial[i]).mask_prefix(self.simd, kept_len);
            AesWord::new(self.simd, initial[i] ^ difference)
        }));
    }

    /// Four words from each lane. `load(lane, offset)` returns a vector of that lane's 64 bytes.
    #[inline(always)]
    fn load_transposed(self, load: impl Fn(usize, usize) -> S::AesNative) -> [S::AesNative; 4] {
        let rows = array_of!(|i| load(i * Self::LANES / 4, i * Self::LANES % 4 * 16));
        self.simd.outline_if_unoptimized(inlined!(|| deinterleave(rows)))
    }

    /// Absorbs the first block of `words`.
    #[inline(always)]
    fn absorb_block(self, state: &mut Set<U, S>, words: &[S::AesNative]) {
        let block = Array::from_fn(inlined!(|i| AesWord::new(self.simd, words[i])));
        U::absorb_block(self.simd, state, block);
    }

    /// Absorbs the whole blocks whose indices, counted from the last, are in `from_end`. The lanes
    /// after the first `started_count` absorb those of the first job.
    #[inline(always)]
    fn absorb(self, states: &mut [Set<U, S>; SETS], from_end: Range<usize>, started_count: usize) {
        let (simd, len) = (self.simd, (from_end.end - from_end.start) * U::BLOCK_BYTES);
        let data: [[_; 4]; SETS] = array_of!(|set| array_of!(|lane| {
            let is_started = set * Self::LANES + lane % Self::LANES < started_count;
            let job = if is_started { self.get_job(set, lane) } else { self.jobs[0] };
            &job.get_suffix(from_end.end)[..len]
        }));
        for index in 0..len / 64 {
            unroll!(SETS, |set| {
                let get_chunk = inlined!(|lane: usize| &data[set][lane].as_chunks::<64>().0[index]);
                let words = if const { U::IS_SERIAL && Self::LANES == 2 } {
                    // An insertion from memory is faster than a shuffle across lanes on Zen 3.
                    array_of!(|i| BlockVector::gather(simd, |lane| &get_chunk(lane)[16 * i..]))
                } else {
                    let load = inlined!(|lane, i| Vector::load(simd, &get_chunk(lane)[i..]));
                    self.load_transposed(load)
                };
                unroll_if_hardware::<S, 4>(inlined!(|i| if 16 * i % U::BLOCK_BYTES == 0 {
                    self.absorb_block(&mut states[set], &words[i..]);
                }));
            });
        }
        if const { U::BLOCK_BYTES == 16 } {
            for index in len / 64 * 4..len / 16 {
                unroll!(SETS, |set| {
                    let word = BlockVector::gather(simd, |lane| &data[set][lane][16 * index..]);
                    self.absorb_block(&mut states[set], &[word]);
                });
            }
        }
    }

    /// Absorbs the tails, and stores the tags of the first `job_count` jobs.
    #[inline(always)]
    fn finalize(self, states: &[Set<U, S>; SETS], job_count: usize) {
        // An array that a loop indexes stays in memory. With 16 registers that beats LLVM's spills.
        // With more, the loop below indexes a copy.
        let copy = array_of!(|set| states[set]);
        let states = if const { S::REGISTER_COUNT > 16 } { &copy } else { states };
        let mut sums = [AesRound::zero(self.simd); SETS];
        for set in 0..job_count.div_ceil(Self::LANES).clamp(1, SETS) {
            let mut state = states[set];
            self.simd.outline_if_unoptimized(inlined!(|| self.absorb_tails(set, &mut state)));
            sums[set] = self.specialize(inlined!(|group| group.fold(set, &state)));
        }
        // Each encryption is bound by latency, so those of all sets overlap.
        let tags: [_; SETS] = self.specialize(inlined!(|group| array_of!(|set| {
            let load_key = inlined!(|i| group.load_subkey(set, U::TAG_KEYS + i).to_aes());
            S::AesNative::from_aes(encrypt(sums[set], load_key))
        })));
        unroll!(SETS, |set| if set * Self::LANES < job_count {
            for lane in 0..Self::LANES {
                let mut tag = [0; 16];
                tags[set].block(lane).store(&mut tag);
                self.get_job(set, lane).nonce_then_tag.set(tag);
            }
        });
    }

    /// Absorbs the padded last block of each lane, and the zero blocks.
    #[inline(always)]
    fn absorb_tails(self, set: usize, state: &mut Set<U, S>) {
        let tails: [_; 4] = array_of!(|lane| self.get_job(set, lane).get_suffix(0));
        let words = if const { U::BLOCK_BYTES == 16 } {
            [BlockVector::from_blocks(inlined!(|lane| load_padded(self.simd, tails[lane], 0))); 4]
        } else {
            self.load_transposed(inlined!(|lane, start| load_padded(self.simd, tails[lane], start)))
        };
        self.absorb_block(state, &words);
        absorb_zero_blocks::<U, _>(self.simd, state);
    }

    /// Returns `hash ^ AES(k2, nonce) ^ nonce` for each lane.
    #[inline(always)]
    fn fold(self, set: usize, state: &Set<U, S>) -> <S::AesNative as BlockVector>::AesRound {
        let zero = AesRound::zero(self.simd);
        let load_key = inlined!(|i| self.load_subkey(set, i).to_aes());
        let nonces: [_; 4] = array_of!(|lane| self.get_job(set, lane).nonce_then_tag.get());
        let nonces = S::AesNative::gather(self.simd, |lane| &nonces[lane]).to_aes();
        let mut sum = nonces ^ encrypt(nonces, inlined!(|i| load_key(U::locate_nonce_key(i))));
        let keys: [_; 18] =
            array_of!(|i| if i < U::FOLDED_WORDS + 9 { load_key(U::FOLD_KEYS + i) } else { zero });
        let mut chains: U::State<_> = Array::from_fn(inlined!(|j| state[j].to_aes()));
        unroll_if_hardware::<S, 10>(inlined!(|round| for j in 0..U::FOLDED_WORDS {
            apply_round(&mut chains[j], round, keys[j + round]);
        }));
        for j in 0..U::FOLDED_WORDS {
            sum = sum ^ chains[j].round(zero);
        }
        sum
    }
}
