//! PRINCE encryption, unrolled, with each round key inside MixColumns as in Orthros.

use super::layers::{build_mix_column, build_permutation};
use crate::circuit::{Bits, Module, ModuleBuilder, concat, nand, nor, not, or, xnor, xor};
use crate::reference::prince::{ALPHA, ROUND_CONSTANTS, apply_inverse_linear_layer};
use crate::reference::prince::{INVERSE_SHIFT_TARGETS, MIX_TARGETS, SHIFT_TARGETS};
use std::rc::Rc;

const WIDTH: usize = 64;

pub(crate) fn build_top() -> Rc<Module> {
    let description =
        "PRINCE encryption, with `key` = {k0, k1}. It has no side-channel protection.";
    let mut builder = ModuleBuilder::new("prince", description);
    let [k0, k1] = builder.add_input("key", 2 * WIDTH).split();
    let block = builder.add_input("block", WIDTH);
    let (forward, backward) = (build_forward_round(), build_backward_round());

    let mut state = builder.add_wire("state_0", xor(&block, xor(&k0, &k1)));
    for (round, constant) in (1..).zip(ROUND_CONSTANTS) {
        let key = builder.add_wire(&format!("round_key_{round}"), k1.xor_constant(constant.into()));
        state = builder.instantiate(&format!("state_{round}"), &forward, &[&state, &key]);
    }
    state = builder.instantiate("state_middle", &build_middle_layer(), &[&state]);

    // A backward round adds its key first. Passing the key through the linear layer, once for all
    // rounds and off the critical path, moves that addition into MixColumns.
    let mixed_k1 = add_m_prime(&mut builder, &k1.permute(&INVERSE_SHIFT_TARGETS), None);
    for (round, constant) in (6..).zip(ROUND_CONSTANTS.into_iter().rev()) {
        let key = mixed_k1.xor_constant(apply_inverse_linear_layer(constant ^ ALPHA).into());
        let key = builder.add_wire(&format!("round_key_{round}"), key);
        state = builder.instantiate(&format!("state_{round}"), &backward, &[&state, &key]);
    }

    // (k0 >>> 1) ^ (k0 >> 63), which has a gate only in its lowest bit.
    let high_bits = k0.select([WIDTH - 1].into_iter().chain(0..WIDTH - 2));
    let low_bit = xor(&k0.select([WIDTH - 2]), &k0.select([0]));
    let k0_prime = builder.add_wire("k0_prime", concat([(&high_bits).into(), low_bit]));
    builder.build("result", xor(&state, xor(&k0_prime, k1.xor_constant(ALPHA.into()))))
}

fn build_forward_round() -> Rc<Module> {
    let description = "S-boxes, M' and ShiftRows. The round key is added inside M'.";
    let mut builder = ModuleBuilder::new("prince_forward_round", description);
    let [x, round_key] = ["x", "round_key"].map(|name| builder.add_input(name, WIDTH));
    let shifted_key = builder.add_wire("shifted_key", &round_key.permute(&INVERSE_SHIFT_TARGETS));
    let substituted = builder.instantiate("substituted", &build_sbox(), &[&x]);
    let mixed = add_m_prime(&mut builder, &substituted, Some(&shifted_key));
    builder.build("y", &mixed.permute(&SHIFT_TARGETS))
}

fn build_middle_layer() -> Rc<Module> {
    let mut builder = ModuleBuilder::new("prince_middle", "S-boxes, M' and inverse S-boxes.");
    let x = builder.add_input("x", WIDTH);
    let substituted = builder.instantiate("substituted", &build_sbox(), &[&x]);
    let mixed = add_m_prime(&mut builder, &substituted, None);
    let y = builder.instantiate("inverted", &build_inverse_sbox(), &[&mixed]);
    builder.build("y", &y)
}

fn build_backward_round() -> Rc<Module> {
    let description = "Inverse ShiftRows, M' with the round key, and inverse S-boxes.";
    let mut builder = ModuleBuilder::new("prince_backward_round", description);
    let [x, round_key] = ["x", "round_key"].map(|name| builder.add_input(name, WIDTH));
    let mixed = add_m_prime(&mut builder, &x.permute(&INVERSE_SHIFT_TARGETS), Some(&round_key));
    let y = builder.instantiate("inverted", &build_inverse_sbox(), &[&mixed]);
    builder.build("y", &y)
}

/// Returns M'(`x`) ^ `round_key`. M' is a permutation of bits, then the MixColumns of Orthros.
fn add_m_prime(builder: &mut ModuleBuilder, x: &Bits, round_key: Option<&Bits>) -> Bits {
    let permutation = build_permutation("prince_permute_bits", WIDTH, &MIX_TARGETS);
    let permuted = builder.instantiate("permuted", &permutation, &[x]);
    let (name, inputs) = match round_key {
        Some(round_key) => ("prince_mix_column", vec![&permuted, round_key]),
        None => ("prince_unkeyed_mix_column", vec![&permuted]),
    };
    builder.instantiate("mixed", &build_mix_column(name, round_key.is_some()), &inputs)
}

/// Depth 4. Neither this circuit nor its inverse is minimized for area.
fn build_sbox() -> Rc<Module> {
    let mut builder = ModuleBuilder::new("prince_sbox", "The S-box.");
    let [x3, x2, x1, x0] = builder.add_input("x", 4).split();
    let n2 = builder.add_wire("n2", not(&x2));
    let y3 = nand(nor(nor(&n2, &x0), nor(&x3, &x1)), not(nor(nand(&x3, &x1), &x0)));
    let y2 = nand(or(nor(&x3, &x0), &x1), nand(&x3, &x2));
    let y1 = nand(nand(nand(&x2, &x0), not(&x1)), or(&x3, &x2));
    let y0 = nor(
        nor(nand(nand(&x3, &x0), nand(&x2, &x1)), nor(&x3, &x2)),
        nor(nor(&n2, &x3), nand(&x1, &x0)),
    );
    builder.build("y", concat([y3, y2, y1, y0]))
}

fn build_inverse_sbox() -> Rc<Module> {
    let mut builder = ModuleBuilder::new("prince_inverse_sbox", "The inverse S-box.");
    let [x3, x2, x1, x0] = builder.add_input("x", 4).split();
    let n1 = builder.add_wire("n1", not(&x1));
    let n2 = builder.add_wire("n2", not(&x2));
    let p = builder.add_wire("p", nand(&x3, &x1));
    let y3 = nor(nor(xor(&x1, &x0), nand(&x3, &x2)), nor(nor(&x1, &x0), &x2));
    let y2 = or(nor(nor(&x2, &x0), &x1), nor(&p, &x0));
    let y1 = nand(nand(xnor(&x3, &x0), &n1), nand(&p, &n2));
    let y0 = nor(nor(xnor(&x2, &x0), &n1), nor(nand(nand(&x1, &x0), &x3), nor(&n2, &x0)));
    builder.build("y", concat([y3, y2, y1, y0]))
}
