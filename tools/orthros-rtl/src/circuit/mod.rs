//! Circuits of two-input gates. A design is built once, as a [`Module`]. The Verilog and the
//! [`Netlist`], which is measured and simulated, are both derived from it.
//!
//! Bit index 0 is the most significant, as in the paper. Only the Verilog counts the other way.

mod expression;
mod module;
mod netlist;
#[cfg(test)]
mod simulator;
mod verilog;

pub(crate) use expression::{Bits, concat, nand, nor, not, or, xnor, xor};
pub(crate) use module::{Module, ModuleBuilder};
pub(crate) use netlist::{FLIP_FLOP_AREA, Metrics, Netlist};
#[cfg(test)]
pub(crate) use simulator::Simulator;
pub(crate) use verilog::{Verilog, format_literal};
