//! Ascon-Hash256 on a chunk of messages, as passes.
//!
//! ```text
//! for each block M of pad(message):    S = p12(S ^ M)
//! digest = rate(S) || rate(p12(S)) || rate(p12²(S)) || rate(p12³(S))
//! ```

use crate::duplex::DuplexState;
use crate::format::{Format, HashFormat, load_at, load_tail, make_padding};
use crate::multi_buffer::Batch;
use crate::permutation::backend::{PermutationBackend, VectorBackend};
use crypto_lanes::{Simd, U64Vector};

const RATE: usize = HashFormat::RATE;

/// Hashes each message as if it followed what `prefix` has absorbed.
#[inline(never)]
pub(crate) fn digest_messages<B: PermutationBackend<Word = u64>>(
    backend: VectorBackend<impl U64Vector<Simd: Simd<Widest: U64Vector>>, B>,
    prefix: &DuplexState,
    messages: &[&[u8]],
    digests: &mut [[u8; 32]],
) {
    let mut batch = Batch::<HashFormat, _, B>::new(backend, messages.len());
    batch.for_each_state(move |duplex, _| duplex.state = prefix.words());
    // The first `fill_len` bytes of a message complete the prefix's partial block.
    let (offset, fill_len) = (prefix.offset, (RATE - prefix.offset) % RATE);
    if fill_len > 0 {
        batch.for_each_state(move |duplex, i| {
            let message = messages[i];
            duplex.state[0] ^= load_at(&message[..fill_len.min(message.len())], offset) as u64;
        });
        batch.permute_selected(|i| messages[i].len() >= fill_len);
    }
    batch.absorb_blocks(|i| messages[i].get(fill_len..).unwrap_or_default());

    batch.for_each_state(move |duplex, i| {
        let (message, tail_len) = (messages[i], (offset + messages[i].len()) % RATE);
        // If a message did not fill the prefix's block, its bytes are in the state already.
        let tail = if message.len() < fill_len { 0 } else { load_tail(message, tail_len) };
        duplex.state[0] ^= (tail | make_padding::<HashFormat>(tail_len)) as u64;
    });

    for word_index in 0..4 {
        batch.permute_all(HashFormat::ROUND_COUNT);
        batch.read_each_state(|duplex, i| {
            digests[i].as_chunks_mut().0[word_index] = duplex.state[0].to_le_bytes();
        });
    }
    batch.zeroize();
}
