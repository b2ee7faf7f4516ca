//! A hierarchy of feed-forward modules, each with one output.

use super::expression::{Bits, Expression, Signal};
use std::rc::Rc;

pub(crate) struct Module {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) inputs: Vec<Signal>,
    /// In topological order.
    pub(super) definitions: Vec<(Signal, Driver)>,
    pub(super) output: Signal,
    pub(super) output_value: Expression,
}

pub(super) enum Driver {
    Wire(Expression),
    /// Flip-flops on the rising edge of `clock`. Only a top module may have them.
    Register(Bits),
    /// `count` instances side by side, each connected to an equal part of every input.
    Instances {
        module: Rc<Module>,
        count: usize,
        inputs: Vec<Bits>,
    },
}

impl Module {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn output_width(&self) -> usize {
        self.output.width
    }
}

pub(crate) struct ModuleBuilder {
    name: String,
    description: String,
    inputs: Vec<Signal>,
    definitions: Vec<(Signal, Driver)>,
}

impl ModuleBuilder {
    pub(crate) fn new(name: &str, description: &str) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { name, description, inputs: Vec::new(), definitions: Vec::new() }
    }

    pub(crate) fn add_input(&mut self, name: &str, width: usize) -> Bits {
        Bits::from_signal(self.inputs.push_mut(Signal { name: name.into(), width }))
    }

    pub(crate) fn add_wire(&mut self, name: &str, value: impl Into<Expression>) -> Bits {
        let value = value.into();
        self.define_signal(name, value.width(), Driver::Wire(value))
    }

    pub(crate) fn add_register(&mut self, name: &str, value: &Bits) -> Bits {
        self.define_signal(name, value.indices.len(), Driver::Register(value.clone()))
    }

    /// Drives the wire `name` with as many instances of `module` as `inputs` fill.
    pub(crate) fn instantiate(
        &mut self,
        name: &str,
        module: &Rc<Module>,
        inputs: &[&Bits],
    ) -> Bits {
        let count = inputs[0].indices.len() / module.inputs[0].width;
        let widths = inputs.iter().map(|input| input.indices.len());
        let expected_widths = module.inputs.iter().map(|port| count * port.width);
        assert!(widths.eq(expected_widths), "the inputs of `{name}` do not fit `{}`", module.name);
        let inputs = inputs.iter().copied().cloned().collect();
        let driver = Driver::Instances { module: module.clone(), count, inputs };
        self.define_signal(name, count * module.output.width, driver)
    }

    pub(crate) fn build(self, output_name: &str, value: impl Into<Expression>) -> Rc<Module> {
        let Self { name, description, inputs, definitions } = self;
        let output_value = value.into();
        let output = Signal { name: output_name.into(), width: output_value.width() };
        Rc::new(Module { name, description, inputs, definitions, output, output_value })
    }

    fn define_signal(&mut self, name: &str, width: usize, driver: Driver) -> Bits {
        let signal = Signal { name: name.into(), width };
        Bits::from_signal(&self.definitions.push_mut((signal, driver)).0)
    }
}
