//! The models of Areion and Simpira, which are Feistel networks of AES rounds.

use super::builder::Builder;
use super::{Model, Structure, Symmetry, Trail, Word};

/// The maximum number of words of a Simpira model.
pub const MAX_SIMPIRA_WIDTH: usize = 64;

/// How to count Areion's `R(a)` and `S(a)`, which apply the same S-boxes to the same word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Counting {
    /// As one layer. This bounds the probability of a trail.
    Shared,
    /// As two layers, which reproduces the paper's table.
    Separate,
}

struct Network {
    builder: Builder,
    trail: Trail,
    words: Vec<Word>,
    inputs: Vec<Word>,
}

impl Network {
    fn new(trail: Trail, width: usize) -> Self {
        let mut builder = Builder::new();
        let words: Vec<_> = (0..width).map(|_| builder.allocate_word()).collect();
        Self { builder, trail, inputs: words.clone(), words }
    }

    /// `words[target] ^= F(words[source])`, where `F` is `depth` AES rounds. Returns the patterns
    /// at the inputs of those rounds.
    fn apply_step(&mut self, source: usize, target: usize, depth: usize) -> Vec<Word> {
        let Self { builder, words, .. } = self;
        let mut layers = Vec::new();
        match self.trail {
            Trail::Differential => {
                let mut difference = words[source];
                for _ in 0..depth {
                    layers.push(difference);
                    difference = builder.apply_round(difference);
                }
                words[target] = builder.xor(words[target], difference);
            }
            Trail::Linear => {
                let mut mask = words[target];
                for _ in 0..depth {
                    mask = builder.invert_round(mask);
                    layers.insert(0, mask);
                }
                words[source] = builder.xor(words[source], mask);
            }
        }
        layers
    }

    /// [`Self::apply_step`] into the next word, then `words[source] = S(words[source])`.
    fn apply_areion_step(&mut self, source: usize, depth: usize, counting: Counting) {
        let name = ["a", "b", "c"][source];
        let input = self.words[source];
        let layers = self.apply_step(source, source + 1, depth);
        match counting {
            Counting::Shared => self.builder.count_sboxes(name, input),
            Counting::Separate => {
                self.builder.count_sboxes(format!("{name} in S"), self.words[source]);
                self.builder.count_sboxes(format!("{name} in R"), layers[0]);
            }
        }
        for &layer in &layers[1..] {
            self.builder.count_sboxes(format!("R({name})"), layer);
        }
        self.words[source] = self.builder.shift_rows(self.words[source]);
    }

    /// Replaces a word by its image under an AES round.
    fn apply_round(&mut self, index: usize, label: &str) {
        self.builder.count_sboxes(label, self.words[index]);
        self.words[index] = self.builder.apply_round(self.words[index]);
    }

    fn finish(self, symmetry: Symmetry) -> Model {
        self.builder.finish(self.inputs, symmetry, Structure::Iterated)
    }
}

/// `(a, b) = (b ^ R(R(a)), S(a))`
pub(super) fn build_areion256(trail: Trail, counting: Counting, round_count: usize) -> Model {
    let mut network = Network::new(trail, 2);
    for _ in 0..round_count {
        network.apply_areion_step(0, 2, counting);
        network.words.rotate_left(1);
        network.builder.finish_round();
    }
    network.finish(Symmetry::Affine)
}

/// `(a, b, c, d) = (b ^ R(a), R(S(c)), d ^ R(c), S(a))`
pub(super) fn build_areion512(trail: Trail, counting: Counting, round_count: usize) -> Model {
    let mut network = Network::new(trail, 4);
    for _ in 0..round_count {
        network.apply_areion_step(0, 1, counting);
        network.apply_areion_step(2, 1, counting);
        network.apply_round(2, "S(c)");
        network.words.rotate_left(1);
        network.builder.finish_round();
    }
    network.finish(Symmetry::Affine)
}

pub(super) fn build_simpira(trail: Trail, width: usize, round_count: usize) -> Model {
    let mut network = Network::new(trail, width);
    for round in 0..round_count {
        if width == 1 {
            network.apply_round(0, "x0");
            network.apply_round(0, "R(x0)");
        }
        for (source, target) in list_simpira_steps(width, round) {
            let layers = network.apply_step(source, target, 2);
            network.builder.count_sboxes(format!("x{source}"), layers[0]);
            network.builder.count_sboxes(format!("R(x{source})"), layers[1]);
        }
        network.builder.finish_round();
    }
    network.finish(Symmetry::Permutations)
}

/// The source and target of each Feistel step in a round.
fn list_simpira_steps(width: usize, round: usize) -> Vec<(usize, usize)> {
    let select = |cycle: &[usize], offset: usize| cycle[(round + offset) % cycle.len()];
    match width {
        1 => Vec::new(),
        2..=4 => {
            (0..width / 2).map(|i| ((round + 2 * i) % width, (round + 2 * i + 1) % width)).collect()
        }
        6 => {
            let s = |offset| select(&[0, 1, 2, 5, 4, 3], offset);
            vec![(s(0), s(1)), (s(2), s(5)), (s(4), s(3))]
        }
        8 => {
            let s = |offset| select(&[0, 1, 6, 5, 4, 3], offset);
            let t = |offset| select(&[2, 7], offset);
            vec![(s(0), s(1)), (t(0), s(5)), (s(4), s(3)), (s(2), t(1))]
        }
        _ => list_simpira_pass(width),
    }
}

/// One of the three passes of the generic construction, over pairs of adjacent words.
fn list_simpira_pass(width: usize) -> Vec<(usize, usize)> {
    let last = width / 2 * 2 - 2;
    let odd_pair = (width % 2 == 1).then_some(width - 2);
    let mut pairs = Vec::from_iter(odd_pair);
    for pair in 0..=last {
        pairs.push(pair);
        pairs.extend((2 * pair != last).then_some(last - pair));
    }
    pairs.extend(odd_pair);
    let list_steps = |pair: usize| {
        let (even, odd) = (pair + pair % 2, pair + 1 - pair % 2);
        [(even, odd), (odd, even)]
    };
    pairs.into_iter().flat_map(list_steps).collect()
}
