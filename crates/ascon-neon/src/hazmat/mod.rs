//! Parts that are easy to misuse: very short tags, incremental decryption, and the bare permutation.

mod decryptor;
mod rounds;
mod short_tag;

pub use decryptor::{DecryptInPieces, Decryptor};
pub use rounds::{ROUNDS, State, invert, invert_many, permute, permute_many};
pub use short_tag::{ShortTag, ShortTagAsconAead128, ShortTagSize};
