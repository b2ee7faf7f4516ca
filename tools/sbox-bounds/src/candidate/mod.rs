//! The members of the LeMac family of universal hashes.

pub(crate) mod matrix;
mod text;

pub use text::ParseError;

use matrix::{Row, iterate_terms};

/// The maximum number of state words, of memory words, and of message words in a block.
pub const MAX_WORDS: usize = 16;
/// The maximum number of rounds per block.
pub const MAX_PERIOD: usize = 8;

/// The published candidates, as pairs of a name and a text.
pub const NAMED_CANDIDATES: [(&str, &str); 6] = [
    (
        "lemac",
        "aes=011111111; y=x0^x8 x0 x1 x2 x3 x4 x5 x6 x7; \
         v=m2 m3 m3 q2^q3 m0 m0 m1 m1 m3; q=m2 q0^m1 q1 q2",
    ),
    (
        "lemac-0",
        "aes=011111111; y=x0^x8 x0 x1 x2 x3 x4 x5 x6 x7; \
         v=m2 m3 m3 q1^q2 m0 m0 m1 m1 m3; q=m2 q0^m1 q1",
    ),
    ("petitmac", "aes=1; y=x0; v=q4^m0; q=q4 q0^q4 q1 q2 q3^m0; period=2"),
    (
        "w7",
        "aes=1100111110; y=x2 x8 x2^x9 x1 x0 x7 x4 x3 x5 x6; \
         v=m0 m1 m2 m3 m0 m3 q4 m1 q1^m0 0; q=m2 q0 q1^m3 q2 q3",
    ),
    ("w6", "aes=1011111; y=x1 x1^x3 x0 x4 x5 x6 x2; v=m0 m1 m2 0 q3 m0^m2 q1; q=m1^m2 q0 m1 q2"),
    ("w4", "aes=011110; y=x0^x1 x4 x5 x0 x2 x3; v=m0 m1 m1 m0 q0 0; q=q3^m0 q0 q1 q2"),
];

/// A round function on 16-byte words: the state `x`, the memory `q` and a message block `m`.
///
/// ```text
/// y       = L · x
/// (q', v) = T · (q, m)
/// x'[i]   = (R(y[i]) if aes[i] else y[i]) ^ v[i]
/// ```
///
/// [`str::parse`] reads the text format, and [`Display`](std::fmt::Display) writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    pub(crate) aes: Vec<bool>,
    /// The rows of `L`.
    pub(crate) y: Vec<Row>,
    /// The rows of `T`. Column `i` is `q[i]`, and column `MAX_WORDS + i` is `m[i]`.
    pub(crate) v: Vec<Row>,
    pub(crate) q: Vec<Row>,
    pub(crate) period: usize,
}

impl Candidate {
    /// Looks `name` up in [`NAMED_CANDIDATES`], in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let (_, text) = NAMED_CANDIDATES.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        text.parse().ok()
    }

    /// The number of state words, `s`.
    pub fn state_len(&self) -> usize {
        self.aes.len()
    }

    /// The number of memory words, `r`.
    pub fn memory_len(&self) -> usize {
        self.q.len()
    }

    /// The number of message words in a block, `m`.
    pub fn block_len(&self) -> usize {
        self.message_mask().bit_width() as usize
    }

    /// The number of AES rounds in one round of the candidate, `w`.
    pub fn aes_count(&self) -> usize {
        self.aes.iter().filter(|&&is_aes| is_aes).count()
    }

    /// The number of rounds per block. Only the first of them reads the message.
    pub fn period(&self) -> usize {
        self.period
    }

    /// The number of AES rounds per message word.
    pub fn rate(&self) -> f64 {
        (self.aes_count() * self.period) as f64 / self.block_len() as f64
    }

    /// The number of XORs in a round, apart from those that the AES instruction includes.
    pub fn xor_count(&self) -> usize {
        let rows = self.y.iter().chain(&self.v).chain(&self.q);
        let row_xors: u32 = rows.map(|row| row.count_ones().saturating_sub(1)).sum();
        let additions = self.aes.iter().zip(&self.v).filter(|&(&is_aes, &row)| !is_aes && row != 0);
        row_xors as usize + additions.count()
    }

    /// The least `k` for which `L^k` over the integers has no zero entry, or `None` if there is none.
    pub fn diffusion_time(&self) -> Option<usize> {
        matrix::compute_diffusion_time(&self.y)
    }

    /// Bit `i` is set if some row has the term `m[i]`.
    pub(crate) fn message_mask(&self) -> Row {
        self.v.iter().chain(&self.q).fold(0, |mask, row| mask | row >> MAX_WORDS)
    }
}

/// The operands of a row of `T`. An empty `block` stands for zero words, which are omitted.
pub(crate) fn select_operands<'a, W>(
    row: Row,
    memory: &'a [W],
    block: &'a [W],
) -> impl Iterator<Item = &'a W> {
    iterate_terms(row).filter_map(|column| match column.checked_sub(MAX_WORDS) {
        Some(index) => block.get(index),
        None => Some(&memory[column]),
    })
}
