//! A module flattened to single gates, and its cost in the paper's metric.

use super::expression::{Bits, Expression, Gate};
use super::module::{Driver, Module};
use std::collections::HashMap;

/// In gate equivalents, as `DFFPOSX1` of the OSU 180 nm library. The paper weights only gates.
pub(crate) const FLIP_FLOP_AREA: f64 = 4.0;

/// A primary input or a cell. Its operands are the indices of earlier nodes.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Input,
    Not(usize),
    Gate(Gate, usize, usize),
    #[cfg_attr(not(test), expect(dead_code, reason = "only the simulator reads the operand"))]
    FlipFlop(usize),
}

impl Node {
    /// The paper gives a gate one weight, for both delay and area.
    fn weight(self) -> f64 {
        match self {
            Self::Input | Self::FlipFlop(_) => 0.0,
            Self::Not(_) => 0.5,
            Self::Gate(Gate::Nand | Gate::Nor, ..) => 1.0,
            Self::Gate(Gate::Or, ..) => 1.5,
            Self::Gate(Gate::Xor | Gate::Xnor, ..) => 2.0,
        }
    }
}

/// A node, and whether a constant has inverted it. An XOR absorbs that by becoming an XNOR.
#[derive(Clone, Copy)]
struct Literal {
    node: usize,
    is_inverted: bool,
}

/// The value of each signal in one instance of a module.
type Scope<'a> = HashMap<&'a str, Vec<Literal>>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Metrics {
    /// The largest sum of weights on a path without a flip-flop.
    pub(crate) depth: f64,
    /// In gate equivalents, with the flip-flops.
    pub(crate) area: f64,
    pub(crate) gate_count: usize,
    pub(crate) flip_flop_count: usize,
}

#[derive(Default)]
pub(crate) struct Netlist {
    /// In topological order, starting with the bits of each input.
    pub(super) nodes: Vec<Node>,
    pub(super) outputs: Vec<usize>,
}

impl Netlist {
    pub(crate) fn new(module: &Module) -> Self {
        let mut netlist = Self::default();
        let mut inputs = Vec::new();
        for port in &module.inputs {
            inputs.push((0..port.width).map(|_| netlist.add_node(Node::Input)).collect());
        }
        let outputs = netlist.add_module(module, inputs);
        netlist.outputs = outputs.into_iter().map(|bit| netlist.resolve_inversion(bit)).collect();
        netlist
    }

    pub(crate) fn compute_metrics(&self) -> Metrics {
        let mut metrics = Metrics::default();
        let mut depths = Vec::<f64>::new();
        for &node in &self.nodes {
            let operand_depth = match node {
                Node::Input | Node::FlipFlop(_) => 0.0,
                Node::Not(operand) => depths[operand],
                Node::Gate(_, left, right) => depths[left].max(depths[right]),
            };
            depths.push(operand_depth + node.weight());
            metrics.area += node.weight();
            metrics.gate_count += usize::from(matches!(node, Node::Not(_) | Node::Gate(..)));
            metrics.flip_flop_count += usize::from(matches!(node, Node::FlipFlop(_)));
        }
        metrics.area += FLIP_FLOP_AREA * metrics.flip_flop_count as f64;
        metrics.depth = depths.into_iter().fold(0.0, f64::max);
        metrics
    }

    fn add_module(&mut self, module: &Module, inputs: Vec<Vec<Literal>>) -> Vec<Literal> {
        let mut scope: Scope = module.inputs.iter().map(|port| &*port.name).zip(inputs).collect();
        for (signal, driver) in &module.definitions {
            let value = self.add_driver(driver, &scope);
            scope.insert(&signal.name, value);
        }
        self.add_expression(&module.output_value, &scope)
    }

    fn add_driver(&mut self, driver: &Driver, scope: &Scope) -> Vec<Literal> {
        match driver {
            Driver::Wire(value) => self.add_expression(value, scope),
            Driver::Register(bits) => self.add_unary_cells(Node::FlipFlop, get_bits(bits, scope)),
            Driver::Instances { module, count, inputs } => {
                let inputs: Vec<_> = inputs.iter().map(|bits| get_bits(bits, scope)).collect();
                let mut outputs = Vec::new();
                for index in 0..*count {
                    let ports = inputs.iter().zip(&module.inputs);
                    let parts =
                        ports.map(|(bits, port)| bits[index * port.width..][..port.width].to_vec());
                    outputs.extend(self.add_module(module, parts.collect()));
                }
                outputs
            }
        }
    }

    fn add_expression(&mut self, expression: &Expression, scope: &Scope) -> Vec<Literal> {
        match expression {
            Expression::Bits(bits) => get_bits(bits, scope),
            Expression::XorConstant(bits, constant) => {
                let mut literals = get_bits(bits, scope);
                for (shift, literal) in literals.iter_mut().rev().enumerate() {
                    literal.is_inverted ^= constant >> shift & 1 == 1;
                }
                literals
            }
            Expression::Not(operand) => {
                let operand = self.add_expression(operand, scope);
                self.add_unary_cells(Node::Not, operand)
            }
            Expression::Gate(gate, operands) => {
                let [left, right] =
                    operands.each_ref().map(|operand| self.add_expression(operand, scope));
                left.into_iter()
                    .zip(right)
                    .map(|(left, right)| self.add_gate(*gate, left, right))
                    .collect()
            }
            Expression::Concat(parts) => {
                parts.iter().flat_map(|part| self.add_expression(part, scope)).collect()
            }
        }
    }

    fn add_unary_cells(&mut self, cell: fn(usize) -> Node, mut bits: Vec<Literal>) -> Vec<Literal> {
        for bit in &mut bits {
            let operand = self.resolve_inversion(*bit);
            *bit = self.add_node(cell(operand));
        }
        bits
    }

    fn add_gate(&mut self, gate: Gate, left: Literal, right: Literal) -> Literal {
        let node = if let Gate::Xor | Gate::Xnor = gate {
            let is_xnor = (gate == Gate::Xnor) ^ left.is_inverted ^ right.is_inverted;
            Node::Gate(if is_xnor { Gate::Xnor } else { Gate::Xor }, left.node, right.node)
        } else {
            Node::Gate(gate, self.resolve_inversion(left), self.resolve_inversion(right))
        };
        self.add_node(node)
    }

    /// Returns a node with the value of `literal`, which costs a NOT gate if it is inverted.
    fn resolve_inversion(&mut self, literal: Literal) -> usize {
        if literal.is_inverted { self.add_node(Node::Not(literal.node)).node } else { literal.node }
    }

    fn add_node(&mut self, node: Node) -> Literal {
        self.nodes.push(node);
        Literal { node: self.nodes.len() - 1, is_inverted: false }
    }
}

fn get_bits(bits: &Bits, scope: &Scope) -> Vec<Literal> {
    let signal = &scope[&*bits.signal.name];
    bits.indices.iter().map(|&index| signal[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::{ModuleBuilder, Simulator, nand, xor};

    #[test]
    fn constant_is_free_only_before_an_xor() {
        for (is_xor, expected_area) in [(true, 4.0), (false, 2.5)] {
            let mut builder = ModuleBuilder::new("gates", "");
            let [left, right] = builder.add_input("x", 4).split();
            let left = left.xor_constant(0b10);
            let module =
                builder.build("y", if is_xor { xor(left, &right) } else { nand(left, &right) });
            assert_eq!(Netlist::new(&module).compute_metrics().area, expected_area);
            assert_eq!(Simulator::new(&module).run_cycle(&[0b1011]), 0b11);
        }
    }
}
