//! What a primitive supplies, and the loops over its rounds.

use core::{hint::black_box, marker::PhantomData, ops::Range};
use crypto_lanes::{AesRound, Backend, BlockVector, FOR_SPEED, Simd, array_of, inlined, unroll};

/// A permutation of `W` 16-byte words that is made of AES rounds.
///
/// In a state `[A; W]`, vector `i` holds word `i` of one state for each lane.
pub trait AesPermutation<const W: usize> {
    /// The rounds of the whole permutation.
    const ROUND_COUNT: usize;
    /// The shape of its loops.
    const TUNING: Tuning;
    /// Whether large groups on Arm need [`AesRound::optimization_barrier`] between rounds.
    const REUSES_XORS: bool = false;

    /// Applies round number `round`.
    fn apply_round<A: AesRound>(simd: A::Simd, state: &mut [A; W], round: usize);

    /// Inverts [`Self::apply_round`].
    fn invert_round<A: AesRound>(simd: A::Simd, state: &mut [A; W], round: usize);

    /// Converts a state that has had `round` rounds to the representation that `apply_round` uses,
    /// or `invert_round` if `INVERSE`. By default that is the specification's.
    #[inline(always)]
    fn to_internal<A: AesRound, const INVERSE: bool>(_: A::Simd, _: &mut [A; W], _round: usize) {}

    /// Inverts [`Self::to_internal`].
    #[inline(always)]
    fn from_internal<A: AesRound, const INVERSE: bool>(_: A::Simd, _: &mut [A; W], _round: usize) {}
}

/// How the loops over a permutation are shaped.
pub struct Tuning {
    /// Rounds in one iteration of the round loop: 2 or 3, and a divisor of the round count.
    pub unroll_factor: usize,
    /// Vectors of states in a full group on x86, with 16 and with 32 registers.
    pub group_sizes: [usize; 2],
    /// The same for the inverse.
    pub inverse_group_sizes: [usize; 2],
}

/// The vectors of states that keep the AES units of backend `S` busy.
pub const fn group_size<P: AesPermutation<W>, S: Simd, const W: usize>(inverse: bool) -> usize {
    let sizes = if inverse { P::TUNING.inverse_group_sizes } else { P::TUNING.group_sizes };
    match S::REGISTER_COUNT {
        _ if !FOR_SPEED => 1,
        // A bitsliced round fills the execution units by itself, and a round of byte shuffles half.
        _ if matches!(S::BACKEND, Backend::Soft) => 1,
        _ if S::AES_KIND.is_software() => 2,
        // Arm's rounds overwrite their input and so need spare registers. These are eight chains.
        _ if S::AES_KIND.is_key_first() && W <= 3 => 8,
        _ if S::AES_KIND.is_key_first() => 16usize.div_ceil(W),
        16 => sizes[0],
        _ => sizes[1],
    }
}

/// The permutation `P` on states in registers, or its inverse if `INVERSE`.
pub struct Rounds<P, const W: usize, const INVERSE: bool>(PhantomData<P>);

impl<P: AesPermutation<W>, const W: usize, const INVERSE: bool> Rounds<P, W, INVERSE> {
    /// The iterations of the round loop.
    pub(crate) const ITERATION_COUNT: usize = P::ROUND_COUNT / P::TUNING.unroll_factor;
    /// The rounds that a state has had on entry, and on exit.
    const ENDS: [usize; 2] = if INVERSE { [P::ROUND_COUNT, 0] } else { [0, P::ROUND_COUNT] };

    /// Permutes one vector of states.
    #[inline(always)]
    pub fn permute_state<V: BlockVector>(simd: V::Simd, state: [V; W]) -> [V; W] {
        Self::permute_group(simd, [state])[0]
    }

    /// Permutes a group of `G` vectors of states.
    #[inline(always)]
    pub fn permute_group<V: BlockVector, const G: usize>(
        simd: V::Simd,
        group: [[V; W]; G],
    ) -> [[V; W]; G] {
        if const { V::Simd::AES_KIND.is_software() || !FOR_SPEED } {
            return simd.call_with_inline_hint(inlined!(move || {
                let mut states: [_; G] = array_of!(|index| to_aes(simd, &group[index]));
                Self::apply_round_range(simd, &mut states, 0..P::ROUND_COUNT);
                array_of!(|index| from_aes(simd, &states[index]))
            }));
        }
        let mut states: [_; G] = array_of!(|index| to_aes(simd, &group[index]));
        unroll!(G, |i| P::to_internal::<_, INVERSE>(simd, &mut states[i], Self::ENDS[0]));
        for iteration in 0..hide_trip_count::<V::Simd>(Self::ITERATION_COUNT, G) {
            Self::apply_iteration(simd, &mut states, iteration);
        }
        unroll!(G, |i| P::from_internal::<_, INVERSE>(simd, &mut states[i], Self::ENDS[1]));
        array_of!(|index| from_aes(simd, &states[index]))
    }

    /// [`Self::permute_group`] for modes with much work at the ends. Vector `i` comes from
    /// `load(data, i)` and goes to `store`; all are loaded before any is stored. `between_rounds` is
    /// scalar work to overlap with the rounds, and runs `ITERATION_COUNT - 2` times.
    ///
    /// Loading or storing a whole group at once would leave the AES units idle. So each vector takes
    /// its first and last rounds alone, where they overlap the other vectors' shuffles and XORs.
    #[inline(always)]
    pub(crate) fn permute_pipelined<V: BlockVector, D, const G: usize>(
        simd: V::Simd,
        data: &mut D,
        load: impl Fn(&mut D, usize) -> [V; W],
        between_rounds: impl Fn(&mut D),
        store: impl Fn(&mut D, usize, [V; W]),
    ) {
        if const { V::Simd::AES_KIND.is_software() || !FOR_SPEED } {
            let group: [_; G] = Self::permute_group(simd, array_of!(|index| load(data, index)));
            unroll!(G, |index| store(data, index, group[index]));
            for _ in 2..Self::ITERATION_COUNT {
                between_rounds(data);
            }
            return;
        }
        let mut group: [_; G] = array_of!(|index| Self::start_state(simd, load(data, index)));
        for iteration in 1..hide_trip_count::<V::Simd>(Self::ITERATION_COUNT - 1, G) {
            Self::apply_iteration(simd, &mut group, iteration);
            between_rounds(data);
        }
        unroll!(G, |index| store(data, index, Self::finish_state(simd, group[index])));
    }

    /// Applies the first iteration.
    #[inline(always)]
    fn start_state<V: BlockVector>(simd: V::Simd, state: [V; W]) -> [V::AesRound; W] {
        simd.call_with_inline_hint(inlined!(move || {
            let mut states = [to_aes(simd, &state)];
            P::to_internal::<_, INVERSE>(simd, &mut states[0], Self::ENDS[0]);
            Self::apply_iteration(simd, &mut states, 0);
            states[0]
        }))
    }

    /// Applies the last iteration.
    #[inline(always)]
    fn finish_state<V: BlockVector>(simd: V::Simd, state: [V::AesRound; W]) -> [V; W] {
        simd.call_with_inline_hint(inlined!(move || {
            let mut states = [state];
            Self::apply_iteration(simd, &mut states, Self::ITERATION_COUNT - 1);
            P::from_internal::<_, INVERSE>(simd, &mut states[0], Self::ENDS[1]);
            from_aes(simd, &states[0])
        }))
    }

    /// Applies the `unroll_factor` rounds of one iteration of the round loop.
    #[inline(always)]
    fn apply_iteration<A: AesRound, const G: usize>(
        simd: A::Simd,
        states: &mut [[A; W]; G],
        iteration: usize,
    ) {
        let first_step = iteration * const { P::TUNING.unroll_factor };
        let mut apply = inlined!(|index: usize, step: usize| {
            let state = &mut states[index];
            Self::apply_hinted_step(simd, state, step);
            // A large group is under register pressure, and a small one is bound by latency.
            if const { P::REUSES_XORS && A::Simd::AES_KIND.is_key_first() && G * W > 8 } {
                *state = array_of!(|i| state[i].optimization_barrier());
            }
        });
        unroll!(G, |index| apply(index, first_step));
        unroll!(G, |index| apply(index, first_step + 1));
        if const { P::TUNING.unroll_factor == 3 } {
            unroll!(G, |index| apply(index, first_step + 2));
        }
    }

    /// [`Self::apply_step`], optimized once before every kernel inlines it, which compiles faster.
    #[inline(always)]
    fn apply_hinted_step<A: AesRound>(simd: A::Simd, state: &mut [A; W], step: usize) {
        simd.call_with_inline_hint(inlined!(move || Self::apply_step(simd, state, step)));
    }

    /// Applies the round that comes after `step` others in this direction.
    #[inline(always)]
    fn apply_step<A: AesRound>(simd: A::Simd, state: &mut [A; W], step: usize) {
        if const { INVERSE } {
            P::invert_round(simd, state, P::ROUND_COUNT - 1 - step);
        } else {
            P::apply_round(simd, state, step);
        }
    }

    /// Applies any range of rounds to any number of states, in one rolled loop that all callers share.
    #[inline(always)]
    pub(crate) fn apply_round_range<A: AesRound>(
        simd: A::Simd,
        states: &mut [[A; W]],
        Range { start, end }: Range<usize>,
    ) {
        simd.call_with_features(inlined!(move || {
            let (first, last) = if INVERSE { (end, start) } else { (start, end) };
            let first_step = if INVERSE { P::ROUND_COUNT - end } else { start };
            for state in &mut *states {
                P::to_internal::<A, INVERSE>(simd, state, first);
            }
            for step in first_step..first_step + end - start {
                for state in &mut *states {
                    Self::apply_step(simd, state, step);
                }
            }
            for state in &mut *states {
                P::from_internal::<A, INVERSE>(simd, state, last);
            }
        }));
    }
}

/// Arm has no scheduling barrier, so there an opaque trip count keeps LLVM from finishing one state
/// before it starts the next.
#[inline(always)]
fn hide_trip_count<S: Simd>(count: usize, group_size: usize) -> usize {
    if const { S::AES_KIND.is_key_first() } && group_size > 1 { black_box(count) } else { count }
}

#[inline(always)]
pub(super) fn to_aes<V: BlockVector, const W: usize>(
    simd: V::Simd,
    x: &[V; W],
) -> [V::AesRound; W] {
    simd.call_with_inline_hint(inlined!(move || array_of!(|i| x[i].to_aes())))
}

#[inline(always)]
pub(super) fn from_aes<V: BlockVector, const W: usize>(
    simd: V::Simd,
    x: &[V::AesRound; W],
) -> [V; W] {
    simd.call_with_inline_hint(inlined!(move || array_of!(|i| V::from_aes(x[i]))))
}
