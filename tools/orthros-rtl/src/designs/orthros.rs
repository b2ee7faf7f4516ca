//! Orthros, unrolled, from the tables of the `orthros` crate. Rounds and branches are numbered
//! from 1, as in the paper.

use super::layers::{build_mix_column, build_permutation};
use crate::circuit::{Bits, Module, ModuleBuilder, concat, nand, nor, not, xor};
use crate::pipeline::Pipeline;
use orthros::hazmat::{BIT_ROUNDS, ROUND_CONSTANTS, ROUNDS};
use orthros::hazmat::{BIT_TARGETS, KEY_TARGETS, NIBBLE_TARGETS};
use std::rc::Rc;

const WIDTH: usize = 128;

pub(crate) fn build_top(pipeline: &Pipeline) -> Rc<Module> {
    let mut builder = ModuleBuilder::new("orthros", &describe_top(pipeline));
    let mut key = builder.add_input("key", WIDTH);
    let block = builder.add_input("block", WIDTH);
    let branches = [Branch::new(1), Branch::new(2)];
    let mut states = [block.clone(), block];
    for round in 0..=pipeline.round_count() {
        let has_register = pipeline.has_register_after(round);
        for (branch, state) in branches.iter().zip(&mut states) {
            let name = format!("state{}_{round}", branch.number);
            *state = builder.instantiate(&name, &branch.build_round(round), &[state, &key]);
            if has_register {
                *state = builder.add_register(&format!("{name}_q"), state);
            }
        }
        // Every round key is a permutation of `key`, so the branches share one register.
        if has_register {
            key = builder.add_register(&format!("key_{round}_q"), &key);
        }
    }
    builder.build("result", xor(&states[0], &states[1]))
}

fn describe_top(pipeline: &Pipeline) -> String {
    let warning = if pipeline.round_count() < ROUNDS { ", reduced and NOT SECURE" } else { "" };
    format!(
        "The Orthros pseudorandom function{warning}. It has no side-channel protection.\n\
         {pipeline}\n\
         Port bit 127 is the top bit of byte 0. `stateB_R` is branch B after round R."
    )
}

/// Depth 3.5, which is the minimum for each output, in 18 gate equivalents.
pub(crate) fn build_sbox() -> Rc<Module> {
    let mut builder = ModuleBuilder::new("orthros_sbox", "The S-box.");
    let [x3, x2, x1, x0] = builder.add_input("x", 4).split();
    let [n0, n1, n2, n3] = [("n0", &x0), ("n1", &x1), ("n2", &x2), ("n3", &x3)]
        .map(|(name, bit)| builder.add_wire(name, not(bit)));
    let p = builder.add_wire("p", nor(&n0, &n2));
    let q = builder.add_wire("q", nand(&n0, &n2));
    let r = builder.add_wire("r", nand(&x2, &x3));
    let y3 = nor(nor(&p, &x3), nor(&r, &n1));
    let y2 = nand(&r, nand(&q, &x1));
    let y1 = nor(nor(&q, &x1), nor(nor(&n3, &x2), &n0));
    let y0 = nand(nand(&p, &x1), nand(nand(&n3, &x1), &n0));
    builder.build("y", concat([y3, y2, y1, y0]))
}

/// The modules that the rounds of one branch instantiate.
struct Branch {
    number: usize,
    sbox: Rc<Module>,
    bit_permutation: Rc<Module>,
    nibble_permutation: Rc<Module>,
    mix_column: Rc<Module>,
}

impl Branch {
    fn new(number: usize) -> Self {
        let build_layer = |elements: &str, targets: &[u8]| {
            build_permutation(&format!("orthros_branch{number}_permute_{elements}"), WIDTH, targets)
        };
        Self {
            number,
            sbox: build_sbox(),
            bit_permutation: build_layer("bits", &BIT_TARGETS[number - 1]),
            nibble_permutation: build_layer("nibbles", &NIBBLE_TARGETS[number - 1]),
            mix_column: build_mix_column("orthros_mix_column", true),
        }
    }

    /// Round 0 is the key whitening.
    fn build_round(&self, round: usize) -> Rc<Module> {
        let name = format!("orthros_branch{}_round{round}", self.number);
        let description = match round {
            0 => "Key whitening.",
            ROUNDS => "S-boxes and round key. The last round has no linear layer.",
            _ => "S-boxes, permutation, and MixColumns with the round key.",
        };
        let mut builder = ModuleBuilder::new(&name, description);
        let x = builder.add_input("x", WIDTH);
        let key = self.permute_key(builder.add_input("key", WIDTH), round);
        if round == 0 {
            return builder.build("y", xor(&x, &key));
        }
        let constant = ROUND_CONSTANTS[round - 1][self.number - 1];
        let round_key = builder.add_wire("round_key", key.xor_constant(constant));
        let substituted = builder.instantiate("substituted", &self.sbox, &[&x]);
        let permutation = match round {
            ..=BIT_ROUNDS => &self.bit_permutation,
            ROUNDS => return builder.build("y", xor(&substituted, &round_key)),
            _ => &self.nibble_permutation,
        };
        let permuted = builder.instantiate("permuted", permutation, &[&substituted]);
        let mixed = builder.instantiate("mixed", &self.mix_column, &[&permuted, &round_key]);
        builder.build("y", &mixed)
    }

    fn permute_key(&self, key: Bits, round: usize) -> Bits {
        (0..=round).fold(key, |key, _| key.permute(&KEY_TARGETS[self.number - 1]))
    }
}
