//! Prints modules as Verilog-2005.

use super::expression::{Bits, Expression, Gate, Signal};
use super::module::{Driver, Module};
use std::fmt::{self, Display, Formatter};

const SELECTS_PER_LINE: usize = 8;

/// Displays a module after all the modules that it instantiates.
pub(crate) struct Verilog<'a>(pub(crate) &'a Module);

impl Display for Verilog<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut modules = Vec::new();
        collect_modules(self.0, &mut modules);
        modules.into_iter().try_for_each(|module| write_module(f, module))
    }
}

pub(crate) fn format_literal(value: u128, width: usize) -> String {
    format!("{width}'h{value:0digit_count$x}", digit_count = width.div_ceil(4))
}

fn collect_modules<'a>(module: &'a Module, modules: &mut Vec<&'a Module>) {
    if modules.iter().any(|other| other.name == module.name) {
        return;
    }
    for (_, driver) in &module.definitions {
        if let Driver::Instances { module, .. } = driver {
            collect_modules(module, modules);
        }
    }
    modules.push(module);
}

fn write_module(f: &mut Formatter, module: &Module) -> fmt::Result {
    writeln!(f)?;
    for line in module.description.lines() {
        writeln!(f, "// {line}")?;
    }
    writeln!(f, "module {} (", module.name)?;
    if module.definitions.iter().any(|(_, driver)| matches!(driver, Driver::Register(_))) {
        writeln!(f, "  input  wire clock,")?;
    }
    for port in &module.inputs {
        writeln!(f, "  input  wire {},", format_declaration(port))?;
    }
    writeln!(f, "  output wire {}\n);", format_declaration(&module.output))?;
    for (signal, driver) in &module.definitions {
        write_definition(f, signal, driver)?;
    }
    writeln!(f, "  assign {} = {};", module.output.name, format_expression(&module.output_value))?;
    writeln!(f, "endmodule")
}

fn write_definition(f: &mut Formatter, signal: &Signal, driver: &Driver) -> fmt::Result {
    let (name, declaration) = (&signal.name, format_declaration(signal));
    match driver {
        Driver::Wire(value) => writeln!(f, "  wire {declaration} = {};", format_expression(value)),
        Driver::Register(value) => {
            writeln!(f, "  reg  {declaration};")?;
            writeln!(f, "  always @(posedge clock) {name} <= {};", format_bits(value))
        }
        Driver::Instances { module, count, inputs } => {
            writeln!(f, "  wire {declaration};")?;
            write!(f, "  {} u_{name} {}(", module.name, format_range(*count))?;
            for (port, input) in module.inputs.iter().zip(inputs) {
                write!(f, ".{}({}), ", port.name, format_bits(input))?;
            }
            writeln!(f, ".{}({name}));", module.output.name)
        }
    }
}

fn format_declaration(signal: &Signal) -> String {
    format_range(signal.width) + &signal.name
}

fn format_range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

fn format_expression(expression: &Expression) -> String {
    match expression {
        Expression::Bits(bits) => format_bits(bits),
        Expression::XorConstant(bits, constant) => {
            format!("{} ^ {}", format_bits(bits), format_literal(*constant, expression.width()))
        }
        // Verilog's grammar has no `~~x`.
        Expression::Not(operand) => match &**operand {
            Expression::Bits(bits) => format!("~{}", format_bits(bits)),
            operand => format!("~({})", format_expression(operand)),
        },
        Expression::Gate(gate, operands) => {
            let [left, right] = operands.each_ref().map(format_operand);
            match gate {
                Gate::Nand => format!("~({left} & {right})"),
                Gate::Nor => format!("~({left} | {right})"),
                Gate::Or => format!("{left} | {right}"),
                Gate::Xor => format!("{left} ^ {right}"),
                Gate::Xnor => format!("{left} ~^ {right}"),
            }
        }
        Expression::Concat(parts) => {
            format_concat(parts.iter().map(format_expression).collect(), 1)
        }
    }
}

/// Parenthesizes every binary operator, so that the text has the same tree as `operand`.
fn format_operand(operand: &Expression) -> String {
    match operand {
        Expression::XorConstant(..) | Expression::Gate(Gate::Or | Gate::Xor | Gate::Xnor, _) => {
            format!("({})", format_expression(operand))
        }
        _ => format_expression(operand),
    }
}

/// Merges each run of adjacent bits into one part-select.
fn format_bits(bits: &Bits) -> String {
    let Signal { name, width } = &bits.signal;
    let runs = bits.indices.chunk_by(|previous, next| previous + 1 == *next);
    let selects = runs.map(|run| match run.len() {
        len if len == *width => name.to_string(),
        1 => format!("{name}[{}]", width - 1 - run[0]),
        len => format!("{name}[{}:{}]", width - 1 - run[0], width - len - run[0]),
    });
    format_concat(selects.collect(), SELECTS_PER_LINE)
}

fn format_concat(parts: Vec<String>, parts_per_line: usize) -> String {
    let lines: Vec<_> = parts.chunks(parts_per_line).map(|line| line.join(", ")).collect();
    match &lines[..] {
        [line] if parts.len() == 1 => line.clone(),
        [line] => format!("{{{line}}}"),
        _ => format!("{{\n    {}\n  }}", lines.join(",\n    ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::{ModuleBuilder, concat, nand, nor, not, or, xnor, xor};

    #[test]
    fn every_construct_prints_as_expected() {
        let mut builder = ModuleBuilder::new("inner", "Gates.");
        let [high, low] = builder.add_input("x", 2).split();
        let inverse = builder.add_wire("inverse", not(&high));
        let first = nand(or(&high, &low), not(nor(&inverse, &low)));
        let inner = builder.build("y", concat([first, xnor(xor(&high, &low), &inverse)]));

        let mut builder = ModuleBuilder::new("outer", "Wiring,\nand a register.");
        let x = builder.add_input("x", 8);
        let array = builder.instantiate("array", &inner, &[&x.permute(&[1, 2, 3, 0])]);
        let single = builder.instantiate("single", &inner, &[&array.select([0, 7])]);
        let stored = builder.add_register("stored", &array);
        let outer =
            builder.build("y", xor(stored.xor_constant(0xa), &single.select([0, 1].repeat(4))));

        let expected = "
// Gates.
module inner (
  input  wire [1:0] x,
  output wire [1:0] y
);
  wire inverse = ~x[1];
  assign y = {
    ~((x[1] | x[0]) & ~(~(inverse | x[0]))),
    (x[1] ^ x[0]) ~^ inverse
  };
endmodule

// Wiring,
// and a register.
module outer (
  input  wire clock,
  input  wire [7:0] x,
  output wire [7:0] y
);
  wire [7:0] array;
  inner u_array [3:0] (.x({x[1:0], x[7:2]}), .y(array));
  wire [1:0] single;
  inner u_single (.x({array[7], array[0]}), .y(single));
  reg  [7:0] stored;
  always @(posedge clock) stored <= array;
  assign y = (stored ^ 8'h0a) ^ {single, single, single, single};
endmodule
";
        assert_eq!(Verilog(&outer).to_string(), expected);
    }
}
