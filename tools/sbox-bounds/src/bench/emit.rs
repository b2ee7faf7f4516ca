//! Writes a candidate as Rust over `crypto-lanes`.

use crate::candidate::matrix::{Row, iterate_terms};
use crate::candidate::{Candidate, select_operands};

impl Candidate {
    /// A Rust module with `BLOCK_BYTES` and `absorb(words, message)`, which updates the state and
    /// the memory in `words` with the whole blocks of `message`.
    pub fn emit_rust(&self) -> String {
        let (state_len, block_len) = (self.state_len(), self.block_len());
        let (state, memory) = (list_names("x", state_len), list_names("q", self.memory_len()));
        let block = list_names("m", block_len);
        let word_count = state_len + memory.len();
        let block_words = block.join(", ");
        let emit_round =
            |round| self.emit_round(&state, &memory, if round == 0 { &block } else { &[] });
        let rounds: String = (0..self.period).map(emit_round).collect();
        // Words move to other registers in each round. Unrolling amortizes the copies that undo this.
        let unroll_factor = 8usize.div_ceil(self.period);
        format!(
            "\
//! `{self}`

use crypto_lanes::{{AesRound, BlockVector, Simd, Vector, dispatch, unroll}};

pub const BLOCK_BYTES: usize = 16 * {block_len};

type Word<S> = <<S as Simd>::V128 as BlockVector>::AesRound;

pub fn absorb(words: &mut [u8], message: &[u8]) {{
    dispatch!(|simd| absorb_blocks(simd, words, message));
}}

#[inline(always)]
fn absorb_blocks<S: Simd>(simd: S, bytes: &mut [u8], mut message: &[u8]) {{
    let mut words = load_words(simd, bytes);
    while let Some(blocks) = message.split_off(..{unroll_factor} * BLOCK_BYTES) {{
        unroll!({unroll_factor}, |i| words = absorb_block(simd, words, &blocks[i * BLOCK_BYTES..]));
    }}
    for block in message.chunks_exact(BLOCK_BYTES) {{
        words = absorb_block(simd, words, block);
    }}
    for (i, word) in words.into_iter().enumerate() {{
        S::V128::from_aes(word).store(&mut bytes[16 * i..]);
    }}
}}

#[inline(always)]
fn load_words<S: Simd, const N: usize>(simd: S, bytes: &[u8]) -> [Word<S>; N] {{
    let mut words = [Word::<S>::zero(simd); N];
    for (i, word) in words.iter_mut().enumerate() {{
        *word = S::V128::load(simd, &bytes[16 * i..]).to_aes();
    }}
    words
}}

#[inline(always)]
#[allow(unused_variables)]
fn absorb_block<S: Simd>(simd: S, words: [Word<S>; {word_count}], block: &[u8]) -> [Word<S>; {word_count}] {{
    let zero = Word::<S>::zero(simd);
    let [{block_words}] = load_words(simd, block);
{rounds}    words
}}
"
        )
    }

    fn emit_round(&self, state: &[String], memory: &[String], block: &[String]) -> String {
        let sum_inputs = |row: Row| join_terms(select_operands(row, memory, block));
        let next_state = (0..state.len()).map(|i| {
            let y = join_terms(iterate_terms(self.y[i]).map(|j| &state[j]));
            let v = sum_inputs(self.v[i]);
            if self.aes[i] { format!("AesRound::round({y}, {v})") } else { format!("{y} ^ {v}") }
        });
        let next_words = next_state.chain(self.q.iter().map(|&row| sum_inputs(row)));
        let lines: String =
            next_words.map(|expression| format!("        {expression},\n")).collect();
        let names = [state, memory].concat().join(", ");
        format!("    let [{names}] = words;\n    let words = [\n{lines}    ];\n")
    }
}

fn list_names(letter: &str, len: usize) -> Vec<String> {
    (0..len).map(|index| format!("{letter}{index}")).collect()
}

fn join_terms<'a>(terms: impl Iterator<Item = &'a String>) -> String {
    terms.cloned().reduce(|sum, term| format!("{sum} ^ {term}")).unwrap_or_else(|| "zero".into())
}
