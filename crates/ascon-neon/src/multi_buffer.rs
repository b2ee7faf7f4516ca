//! The states of a batch, and the passes over them that run in vector lanes.
//!
//! A batch is a sequence of passes over all its messages. A pass that permutes has one message in
//! each lane. Any other pass is scalar code, through [`Batch::for_each_state`], so its closure needs
//! no CPU features and no `inlined!`.

use crate::duplex::{Direction, Duplex};
use crate::format::{Block, Format};
use crate::permutation::backend::{PermutationBackend, VectorBackend};
use crate::tuning::{BATCH_STACK_BYTES, MAX_LANE_COUNT, max_scalar_jobs};
use arrayvec::ArrayVec;
use core::{cell::Cell, marker::PhantomData};
use crypto_batch::{AeadJob, MAX_CHUNK_LEN, Slot, schedule_jobs};
use crypto_lanes::{Simd, U64Vector, Vector};
use crypto_lanes::{array_of, inlined, unroll, zeroize_slice, zeroize_stack};

/// One register of the vector `W`.
type Narrow<W> = <<W as Vector>::Simd as Simd>::Widest;

/// One state in the format `F` for each job of a chunk.
#[repr(C, align(64))]
pub(crate) struct Batch<F, W: U64Vector, B> {
    /// Row `i` has word `i` of each state, so consecutive states load as five vectors. The columns
    /// from `MAX_CHUNK_LEN` on hold the states in the lanes while their jobs are not consecutive.
    rows: [[u64; MAX_CHUNK_LEN + MAX_LANE_COUNT]; 5],
    backend: VectorBackend<W, B>,
    job_count: usize,
    format: PhantomData<F>,
}

impl<F: Format, W: U64Vector<Simd: Simd<Widest: U64Vector>>, B: PermutationBackend<Word = u64>>
    Batch<F, W, B>
{
    /// The caller must be out of line, and end with [`Self::zeroize`]. That does not cover the
    /// caller's own frame, so it must handle secrets only through the methods below.
    #[inline(always)]
    pub(crate) fn new(backend: VectorBackend<W, B>, job_count: usize) -> Self {
        Self { rows: [[0; _]; 5], backend, job_count, format: PhantomData }
    }

    /// Zeroizes the states, and the stack that the passes used.
    #[inline(always)]
    pub(crate) fn zeroize(&mut self) {
        zeroize_slice(self.rows.as_flattened_mut());
        zeroize_stack::<BATCH_STACK_BYTES>();
    }

    #[inline(always)]
    fn load_state(&self, column: usize) -> Duplex<F, B> {
        Duplex::new(self.backend.scalar, array_of!(|i| self.rows[i][column]))
    }

    #[inline(always)]
    fn store_state(&mut self, column: usize, duplex: Duplex<F, B>) {
        unroll!(5, |i| self.rows[i][column] = duplex.state[i]);
    }

    #[inline(always)]
    fn load_lanes<V: U64Vector<Simd = W::Simd>>(&self, first_column: usize) -> [V; 5] {
        array_of!(|i| V::load_words(self.backend.simd, &self.rows[i][first_column..]))
    }

    #[inline(always)]
    fn store_lanes<V: U64Vector>(&mut self, first_column: usize, state: [V; 5]) {
        unroll!(5, |i| state[i].store_words(&mut self.rows[i][first_column..]));
    }

    /// Calls `update` with each job's state and index.
    #[inline(always)]
    pub(crate) fn for_each_state(&mut self, mut update: impl FnMut(&mut Duplex<F, B>, usize)) {
        self.backend.scalar.call_outlined(inlined!(move || {
            for job_index in 0..self.job_count.min(MAX_CHUNK_LEN) {
                let mut duplex = self.load_state(job_index);
                update(&mut duplex, job_index);
                self.store_state(job_index, duplex);
            }
        }));
    }

    /// Like [`Self::for_each_state`], without the cost of storing the states.
    #[inline(always)]
    pub(crate) fn read_each_state(&self, mut read: impl FnMut(&Duplex<F, B>, usize)) {
        self.backend.scalar.call_outlined(inlined!(move || {
            for job_index in 0..self.job_count.min(MAX_CHUNK_LEN) {
                read(&self.load_state(job_index), job_index);
            }
        }));
    }

    /// Permutes every state.
    #[inline(always)]
    pub(crate) fn permute_all(&mut self, round_count: usize) {
        self.backend.simd.call_with_features(inlined!(move || {
            for first in (0..self.job_count).step_by(W::LANES) {
                if self.job_count - first > Narrow::<W>::LANES {
                    self.permute_lanes::<W>(first, round_count);
                } else {
                    self.permute_lanes::<Narrow<W>>(first, round_count);
                }
            }
        }));
    }

    #[inline(always)]
    fn permute_lanes<V: U64Vector<Simd = W::Simd>>(&mut self, first: usize, round_count: usize) {
        let mut state = self.load_lanes::<V>(first);
        self.backend.scalar.permute_lanes(self.backend.simd, &mut state, round_count);
        self.store_lanes(first, state);
    }

    /// Permutes the state of each job for which `is_selected(job_index)`.
    #[inline(always)]
    pub(crate) fn permute_selected(&mut self, is_selected: impl Fn(usize) -> bool) {
        let selected_count = (0..self.job_count).filter(|&index| is_selected(index)).count();
        if selected_count == self.job_count {
            self.permute_all(F::ROUND_COUNT);
        } else if selected_count > 0 {
            // Absorbing a block of zeros is permuting.
            self.absorb_blocks(|index| &[0; 16][..F::RATE * usize::from(is_selected(index))]);
        }
    }

    /// Absorbs the whole blocks of `get_input(job_index)` for each job.
    #[inline(always)]
    pub(crate) fn absorb_blocks<'a>(&mut self, get_input: impl Fn(usize) -> &'a [u8]) {
        let mut inputs = ArrayVec::<_, MAX_CHUNK_LEN>::new();
        inputs.extend((0..self.job_count).map(|i| Block::<F>::slice_as_chunks(get_input(i)).0));
        // A closure would have a type for each caller, and so a copy of `process_blocks`.
        fn discard<T>(_: &T, _: T) {}
        self.process_blocks(Direction::Encrypt, &inputs, (Clone::clone, discard));
    }

    /// Copies each job's input to its output, and encrypts or decrypts the whole blocks there.
    #[inline(always)]
    pub(crate) fn transform_blocks<K>(&mut self, direction: Direction, jobs: &mut [AeadJob<K>]) {
        let mut blocks = ArrayVec::<_, MAX_CHUNK_LEN>::new();
        blocks.extend(jobs.iter_mut().map(|job| {
            let message = job.buffer.reborrow().into_out_with_copied_in();
            // They are cells because an idle lane shares the blocks of a busy one.
            Cell::from_mut(Block::<F>::slice_as_chunks_mut(message).0).as_slice_of_cells()
        }));
        self.process_blocks(direction, &blocks, (Cell::get, Cell::set));
    }

    /// Runs each job's `blocks` through its duplex. A lane that finishes takes the next job.
    #[inline(always)]
    fn process_blocks<T>(
        &mut self,
        direction: Direction,
        blocks: &[&[T]],
        access @ (load, store): (impl Copy + Fn(&T) -> Block<F>, impl Copy + Fn(&T, Block<F>)),
    ) {
        let (scalar, is_decrypting) = (self.backend.scalar, direction == Direction::Decrypt);
        let advance = inlined!(move |slots: &[Slot], len| {
            let get_run = move |slot: Slot| &blocks[slot.job_index][slot.completed_steps..][..len];
            if slots.len() > Narrow::<W>::LANES {
                return self.process_runs::<W, T>(direction, slots, get_run, access);
            } else if slots.len() > max_scalar_jobs(Narrow::<W>::FUSED) {
                return self.process_runs::<Narrow<W>, T>(direction, slots, get_run, access);
            }
            for &slot in slots {
                let mut duplex = self.load_state(slot.job_index);
                duplex.for_each_block(get_run(slot), |duplex, block| {
                    store(block, duplex.process_block(is_decrypting, load(block)));
                });
                self.store_state(slot.job_index, duplex);
            }
        });
        scalar.call_outlined(inlined!(move || {
            schedule_jobs(W::LANES, blocks.len(), |job_index| blocks[job_index].len(), advance)
        }));
    }

    /// Processes a run of blocks, of equal length, for each of `slots`.
    #[inline(always)]
    fn process_runs<'a, V: U64Vector<Simd = W::Simd>, T: 'a>(
        &mut self,
        direction: Direction,
        slots: &[Slot],
        get_run: impl Fn(Slot) -> &'a [T],
        (load, store): (impl Fn(&T) -> Block<F>, impl Fn(&T, Block<F>)),
    ) {
        // Idle lanes repeat the last job, so the loop needs no masks.
        let get_slot = inlined!(move |lane: usize| slots[lane.min(slots.len() - 1)]);
        let (VectorBackend { simd, scalar }, first) = (self.backend, slots[0].job_index);
        let is_consecutive = (0..V::LANES).all(|lane| get_slot(lane).job_index == first + lane);
        if !is_consecutive {
            for lane in 0..V::LANES {
                self.store_state(MAX_CHUNK_LEN + lane, self.load_state(get_slot(lane).job_index));
            }
        }

        let (batch, column) = (&mut *self, if is_consecutive { first } else { MAX_CHUNK_LEN });
        simd.call_with_features(inlined!(move || {
            let runs: [&[T]; MAX_LANE_COUNT] =
                array_of!(|lane| if lane < V::LANES { get_run(get_slot(lane)) } else { &[] });
            let mut state = batch.load_lanes::<V>(column);
            for step in 0..runs[0].len() {
                let load = inlined!(|lane: usize| F::load_block(load(&runs[lane][step])));
                let store = inlined!(|lane: usize, block| store(&runs[lane][step], block));
                process_block::<F, V>(simd, &mut state, direction, (load, store));
                scalar.permute_lanes(simd, &mut state, F::ROUND_COUNT);
            }
            batch.store_lanes(column, state);
        }));

        if !is_consecutive {
            for (lane, slot) in slots.iter().enumerate() {
                self.store_state(slot.job_index, self.load_state(MAX_CHUNK_LEN + lane));
            }
        }
    }
}

/// Encrypts or decrypts one block in each lane.
#[cfg_attr(not(unoptimized), inline(always))]
fn process_block<F: Format, V: U64Vector>(
    simd: V::Simd,
    state: &mut [V; 5],
    direction: Direction,
    (load, store): (impl Fn(usize) -> u128, impl Fn(usize, Block<F>)),
) {
    let convert_byte_order = inlined!(|[low, high]: [V; 2]| {
        if F::IS_LEGACY { [low.swap_bytes(), high.swap_bytes()] } else { [low, high] }
    });
    let input = convert_byte_order(if F::RATE > 8 {
        V::gather_halves(simd, load)
    } else {
        let words: [u64; MAX_LANE_COUNT] =
            array_of!(|lane| if lane < V::LANES { load(lane) as u64 } else { 0 });
        [V::load_words(simd, &words), V::zero(simd)]
    });
    let output = [state[0] ^ input[0], state[1] ^ input[1]];
    let store = inlined!(|lane, block| store(lane, F::make_block(block)));
    V::scatter_halves(convert_byte_order(output), store);
    let ciphertext = if F::IS_HASH || direction == Direction::Encrypt { output } else { input };
    state[0] = ciphertext[0];
    if F::RATE > 8 {
        state[1] = ciphertext[1];
    }
}
