//! The other widths: 5, 7, and 9 blocks or more. The states stay in the caller's memory.
//!
//! A pass moves two cursors along the words, one ascending and one descending. Each does two Feistel
//! steps on a pair of neighbours and carries one of them on to the next pair, in a register. The order
//! of the pairs is a palindrome, so the inverse is the same loop with the two steps of each pair
//! swapped and the counter running down.

use super::feistel::{apply_feistel, make_constant};
use super::transpose::{EdgeStorage, Transposed, Word, load_word, store_word};
use core::mem::replace;
use crypto_lanes::{
    BlockVector, FOR_SPEED, GroupKernel, Simd, array_of, dispatch, for_each_group, inlined,
};

/// Permutes consecutive states of `block_count` words, or inverts that if `inverse`.
pub(super) fn permute_large(block_count: usize, states: &mut [u8], inverse: bool) {
    dispatch!(|simd| permute_in_vectors(simd, block_count, states, inverse));
}

/// Uses the widest vectors that the states fill.
#[inline(always)]
fn permute_in_vectors<S: Simd>(simd: S, block_count: usize, mut states: &mut [u8], inverse: bool) {
    if const { FOR_SPEED } {
        states = permute_whole_vectors::<S::AesNative, 4>(simd, block_count, states, inverse);
    }
    if const { FOR_SPEED && S::AesNative::BLOCKS > 2 } {
        states = permute_whole_vectors::<S::V256, 1>(simd, block_count, states, inverse);
    }
    if const { !FOR_SPEED || S::AesNative::BLOCKS > 1 } {
        permute_whole_vectors::<S::V128, 1>(simd, block_count, states, inverse);
    }
}

/// Permutes as many states as fill vectors `V`, and returns the others.
#[inline(always)]
fn permute_whole_vectors<V: BlockVector, const MAX_SIZE: usize>(
    simd: V::Simd,
    block_count: usize,
    states: &mut [u8],
    inverse: bool,
) -> &mut [u8] {
    let vector_len = V::BYTES * block_count;
    if states.len() < vector_len {
        return states;
    }
    let vector_count = if states.len() == vector_len { 1 } else { states.len() / vector_len };
    let (states, rest) = states.split_at_mut(vector_count * vector_len);
    let mut kernel = LargeKernel::<V, MAX_SIZE> { simd, block_count, states, inverse };
    for_each_group(&mut kernel, vector_count);
    rest
}

/// Its items are whole vectors of states.
struct LargeKernel<'a, V: BlockVector, const MAX_SIZE: usize> {
    simd: V::Simd,
    block_count: usize,
    states: &'a mut [u8],
    inverse: bool,
}

impl<V: BlockVector, const MAX_SIZE: usize> GroupKernel for LargeKernel<'_, V, MAX_SIZE> {
    const LANE_COUNT: usize = 1;
    // A state keeps an AES unit less than half busy.
    const GROUP_SIZE: usize = if V::Simd::AES_KIND.is_software() { 1 } else { MAX_SIZE };
    const REMAINDER_SIZES: &'static [usize] = &[1, 2];

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, _: usize) {
        let Self { simd, block_count, inverse, .. } = *self;
        let states =
            &mut self.states[start * V::BYTES * block_count..][..G * V::BYTES * block_count];
        simd.call_with_features(inlined!(move || {
            let mut storage = EdgeStorage::default();
            let mut states = Transposed::<V, G>::new(simd, block_count, states, &mut storage);
            apply_passes::<V, G>(&mut states, inverse);
            states.restore();
        }));
    }
}

#[inline(always)]
fn apply_passes<V: BlockVector, const G: usize>(states: &mut Transposed<V, G>, inverse: bool) {
    let (simd, block_count) = (states.simd, states.block_count);
    let (counter, increment) = if inverse { (12 * block_count as u32 - 18, -1) } else { (1, 1) };
    let offsets = V::load(simd, const { [make_constant(0, 0); 4] }.as_flattened());
    let mut steps =
        Steps::<V, G> { simd, offsets, block_count: block_count as u32, counter, increment };

    // An odd word at the top joins in only before and after each pass.
    let top = block_count / 2 * 2 - 1;
    let middle = top / 2;
    for _ in 0..3 {
        let mut ascending = load_word::<V, G>(simd, states.get_word(0));
        let mut descending = load_word::<V, G>(simd, states.get_word(top));
        steps.mix_odd_word(states, &mut descending);
        for half in 0..2 {
            for index in half * middle + 1..half * middle + middle + 1 {
                let cursors = ((index, &mut ascending), (top - index, &mut descending));
                let low_first = ((index + half) % 2 == 1) != inverse;
                // For speed, the literals give each order its own straight-line code.
                if !FOR_SPEED {
                    steps.advance_cursors(low_first, states, cursors);
                } else if low_first {
                    steps.advance_cursors(true, states, cursors);
                } else {
                    steps.advance_cursors(false, states, cursors);
                }
            }
            if half == 0 {
                let low_first = middle.is_multiple_of(2) != inverse;
                steps.mix_pair(low_first, &mut ascending, &mut descending);
                (ascending, descending) = (descending, ascending);
            }
        }
        steps.mix_odd_word(states, &mut ascending);
        store_word::<V, G>(ascending, states.get_word(top));
        store_word::<V, G>(descending, states.get_word(0));
    }
}

/// The index of a cursor's next word, and the word that it carries.
type Cursor<'a, V, const G: usize> = (usize, &'a mut Word<V, G>);

/// The sequence of Feistel steps, each with the next constant.
struct Steps<V: BlockVector, const G: usize> {
    simd: V::Simd,
    offsets: V,
    block_count: u32,
    counter: u32,
    increment: i32,
}

impl<V: BlockVector, const G: usize> Steps<V, G> {
    #[inline(always)]
    fn apply_step(&mut self, source: &Word<V, G>, target: &mut Word<V, G>) {
        let (simd, value, offsets) = (self.simd, self.counter ^ self.block_count, self.offsets);
        self.counter = self.counter.wrapping_add_signed(self.increment);
        let constant = (V::splat_u32(simd, value) ^ offsets).to_aes();
        simd.call_with_inline_hint(inlined!(move || {
            *target = array_of!(|index| apply_feistel(source[index], constant, target[index]));
        }));
    }

    /// Two steps between neighbours, the first from `low` to `high` if `low_first`.
    #[inline(always)]
    fn mix_pair(&mut self, low_first: bool, low: &mut Word<V, G>, high: &mut Word<V, G>) {
        if low_first {
            self.apply_step(low, high);
            self.apply_step(high, low);
        } else {
            self.apply_step(high, low);
            self.apply_step(low, high);
        }
    }

    /// Moves each cursor on by one pair. It stores its finished word where it read the next one,
    /// which is off by one. The other cursor, coming the other way, moves that word back.
    #[inline(always)]
    fn advance_cursors(
        &mut self,
        low_first: bool,
        states: &mut Transposed<V, G>,
        ((upper_index, ascending), (lower_index, descending)): (Cursor<V, G>, Cursor<V, G>),
    ) {
        let bytes = states.get_word(upper_index);
        let mut above = load_word::<V, G>(self.simd, bytes);
        self.mix_pair(low_first, ascending, &mut above);
        store_word::<V, G>(replace(ascending, above), bytes);

        let bytes = states.get_word(lower_index);
        let mut below = load_word::<V, G>(self.simd, bytes);
        self.mix_pair(low_first, &mut below, descending);
        store_word::<V, G>(replace(descending, below), bytes);
    }

    #[inline(always)]
    fn mix_odd_word(&mut self, states: &mut Transposed<V, G>, top: &mut Word<V, G>) {
        if states.block_count % 2 == 1 {
            let bytes = states.get_word(states.block_count - 1);
            let mut odd = load_word::<V, G>(self.simd, bytes);
            self.mix_pair(self.increment < 0, top, &mut odd);
            store_word::<V, G>(odd, bytes);
        }
    }
}
