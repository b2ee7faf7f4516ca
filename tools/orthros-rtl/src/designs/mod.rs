//! The circuits of Orthros and of PRINCE, its paper's baseline.

mod layers;
pub(crate) mod orthros;
pub(crate) mod prince;
#[cfg(test)]
mod tests;

use crate::circuit::Module;
use crate::pipeline::Pipeline;
use crate::reference::{self, TestCase};
use std::rc::Rc;

/// A top module with the ports `key`, `block` and `result`, and what its testbench needs.
pub(crate) struct Design {
    pub(crate) module: Rc<Module>,
    /// In clock cycles.
    pub(crate) latency: usize,
    pub(crate) test_cases: Vec<TestCase>,
}

impl Design {
    pub(crate) fn orthros(pipeline: &Pipeline) -> Self {
        Self {
            module: orthros::build_top(pipeline),
            latency: pipeline.register_count(),
            test_cases: reference::orthros::list_test_cases(pipeline.round_count()),
        }
    }

    pub(crate) fn prince() -> Self {
        Self {
            module: prince::build_top(),
            latency: 0,
            test_cases: reference::prince::list_test_cases(),
        }
    }
}
