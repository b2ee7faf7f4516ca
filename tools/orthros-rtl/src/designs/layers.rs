//! The linear layers that both designs use, so that their comparison is fair.

use crate::circuit::{Module, ModuleBuilder, concat, xnor, xor};
use std::rc::Rc;

/// Moves element `i` of its input to index `targets[i]`.
pub(super) fn build_permutation(name: &str, width: usize, targets: &[u8]) -> Rc<Module> {
    let mut builder = ModuleBuilder::new(name, "Only wiring.");
    let x = builder.add_input("x", width);
    builder.build("y", &x.permute(targets))
}

/// MixColumns on one column. A bit is the XOR of three, so a key fits in the same two gate levels.
pub(super) fn build_mix_column(name: &str, has_round_key: bool) -> Rc<Module> {
    let key_term = if has_round_key { " and of `round_key`" } else { "" };
    let description = format!("Each nibble becomes the XOR of the other three{key_term}.");
    let mut builder = ModuleBuilder::new(name, &description);
    let [a, b, c, d] = builder.add_input("x", 16).split();
    let key_nibbles = has_round_key.then(|| builder.add_input("round_key", 16).split::<4>());
    let high = builder.add_wire("high_pair", xnor(&a, &b));
    let low = builder.add_wire("low_pair", xnor(&c, &d));
    let terms = [(&b, &low), (&a, &low), (&d, &high), (&c, &high)];
    let nibbles =
        terms.into_iter().enumerate().map(|(index, (neighbor, pair))| match &key_nibbles {
            Some(key_nibbles) => xnor(xor(neighbor, &key_nibbles[index]), pair),
            None => xnor(neighbor, pair),
        });
    builder.build("y", concat(nibbles))
}
