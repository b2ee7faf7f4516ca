//! Wiring and bitwise gates, on vectors of any width.

use std::{array, rc::Rc};

/// A named vector of one module.
#[derive(Clone)]
pub(super) struct Signal {
    pub(super) name: Rc<str>,
    pub(super) width: usize,
}

/// Any bits of one signal, in any order. This is only wiring, so it is free to use repeatedly.
#[derive(Clone)]
pub(crate) struct Bits {
    pub(super) signal: Signal,
    pub(super) indices: Vec<usize>,
}

impl Bits {
    pub(super) fn from_signal(signal: &Signal) -> Self {
        Self { signal: signal.clone(), indices: (0..signal.width).collect() }
    }

    pub(crate) fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices = indices.into_iter().map(|index| self.indices[index]).collect();
        Self { signal: self.signal.clone(), indices }
    }

    /// Splits into `N` equal parts, the most significant first.
    pub(crate) fn split<const N: usize>(&self) -> [Self; N] {
        let width = self.indices.len() / N;
        array::from_fn(|part| self.select(part * width..(part + 1) * width))
    }

    /// Splits into `targets.len()` equal elements, and moves element `i` to index `targets[i]`.
    pub(crate) fn permute(&self, targets: &[u8]) -> Self {
        let width = self.indices.len() / targets.len();
        let mut permuted = self.clone();
        for (element, &target) in self.indices.chunks(width).zip(targets) {
            permuted.indices[usize::from(target) * width..][..width].copy_from_slice(element);
        }
        permuted
    }

    pub(crate) fn xor_constant(&self, constant: u128) -> Expression {
        Expression::XorConstant(self.clone(), constant)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gate {
    Nand,
    Nor,
    Or,
    Xor,
    Xnor,
}

/// A tree of gates. It is not `Clone`, so gates can be shared only through a named wire.
pub(crate) enum Expression {
    Bits(Bits),
    XorConstant(Bits, u128),
    Not(Box<Self>),
    Gate(Gate, Box<[Self; 2]>),
    Concat(Vec<Self>),
}

impl Expression {
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Bits(bits) | Self::XorConstant(bits, _) => bits.indices.len(),
            Self::Not(operand) => operand.width(),
            Self::Gate(_, operands) => operands[0].width(),
            Self::Concat(parts) => parts.iter().map(Self::width).sum(),
        }
    }

    fn from_gate(gate: Gate, left: Self, right: Self) -> Self {
        assert_eq!(left.width(), right.width(), "the operands of a gate differ in width");
        Self::Gate(gate, Box::new([left, right]))
    }
}

impl From<&Bits> for Expression {
    fn from(bits: &Bits) -> Self {
        Self::Bits(bits.clone())
    }
}

/// Concatenates `parts`, the most significant first.
pub(crate) fn concat(parts: impl IntoIterator<Item = Expression>) -> Expression {
    Expression::Concat(parts.into_iter().collect())
}

pub(crate) fn not(operand: impl Into<Expression>) -> Expression {
    Expression::Not(Box::new(operand.into()))
}

pub(crate) fn nand(left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
    Expression::from_gate(Gate::Nand, left.into(), right.into())
}

pub(crate) fn nor(left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
    Expression::from_gate(Gate::Nor, left.into(), right.into())
}

pub(crate) fn or(left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
    Expression::from_gate(Gate::Or, left.into(), right.into())
}

pub(crate) fn xor(left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
    Expression::from_gate(Gate::Xor, left.into(), right.into())
}

pub(crate) fn xnor(left: impl Into<Expression>, right: impl Into<Expression>) -> Expression {
    Expression::from_gate(Gate::Xnor, left.into(), right.into())
}
