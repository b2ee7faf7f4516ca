//! Evaluates a netlist cycle by cycle, so that the tests need no Verilog simulator.

use super::expression::Gate;
use super::module::Module;
use super::netlist::{Netlist, Node};

pub(crate) struct Simulator {
    netlist: Netlist,
    input_widths: Vec<usize>,
    /// The value of each node in the previous cycle.
    values: Vec<bool>,
}

impl Simulator {
    pub(crate) fn new(module: &Module) -> Self {
        let netlist = Netlist::new(module);
        let input_widths = module.inputs.iter().map(|port| port.width).collect();
        Self { values: vec![false; netlist.nodes.len()], netlist, input_widths }
    }

    /// Applies one value to each input port, and returns the output just before the clock edge.
    pub(crate) fn run_cycle(&mut self, inputs: &[u128]) -> u128 {
        let mut values = Vec::with_capacity(self.values.len());
        for (input, &width) in inputs.iter().zip(&self.input_widths) {
            values.extend((0..width).rev().map(|shift| input >> shift & 1 == 1));
        }
        for &node in &self.netlist.nodes[values.len()..] {
            values.push(match node {
                Node::Input => panic!("{} inputs are too few", inputs.len()),
                Node::FlipFlop(operand) => self.values[operand],
                Node::Not(operand) => !values[operand],
                Node::Gate(Gate::Nand, left, right) => !(values[left] & values[right]),
                Node::Gate(Gate::Nor, left, right) => !(values[left] | values[right]),
                Node::Gate(Gate::Or, left, right) => values[left] | values[right],
                Node::Gate(Gate::Xor, left, right) => values[left] != values[right],
                Node::Gate(Gate::Xnor, left, right) => values[left] == values[right],
            });
        }
        self.values = values;
        self.netlist
            .outputs
            .iter()
            .fold(0, |output, &node| output << 1 | u128::from(self.values[node]))
    }
}
