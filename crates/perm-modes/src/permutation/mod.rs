//! The bare permutation.

pub(crate) mod kernel;
pub(crate) mod rounds;
pub(crate) mod states;

/// A public permutation of a fixed number of bytes. It has no key, and alone it protects nothing.
pub trait Permutation {
    /// An array of bytes.
    type State: Copy;

    /// The permutation's name, such as `"Areion256"`.
    const NAME: &'static str;

    /// Permutes one state.
    fn permute(state: &mut Self::State);

    /// Inverts [`Self::permute`].
    fn invert(state: &mut Self::State);

    /// Permutes each state, several at a time.
    fn permute_many(states: &mut [Self::State]);

    /// Inverts [`Self::permute_many`].
    fn invert_many(states: &mut [Self::State]);
}
