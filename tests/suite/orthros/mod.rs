mod cmac;
mod ctr;
mod gcm;
mod prf;
mod rounds;

use crypto_lanes::{Simd, Vector, dispatch};

/// The number of blocks in one bitsliced batch of the backend in use, or an upper bound on `soft`.
fn get_batch_blocks() -> usize {
    fn get_register_bits<S: Simd>(_: S) -> usize {
        8 * S::Widest::BYTES
    }
    dispatch!(|simd| get_register_bits(simd))
}
