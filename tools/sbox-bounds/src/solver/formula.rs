//! An incremental SAT solver with a deadline.

use super::Timeout;
use super::totalizer::Node;
use batsat::{Solver, SolverInterface, SolverOpts, lbool};
use std::time::Instant;

pub(super) use batsat::Lit as Literal;

struct Deadline(Option<Instant>);

impl batsat::Callbacks for Deadline {
    fn stop(&self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub(super) struct Formula {
    solver: Solver<Deadline>,
    clause_buffer: Vec<Literal>,
    /// True in every solution.
    pub true_literal: Literal,
    pub sums: Vec<Node>,
}

impl Formula {
    pub(super) fn new(deadline: Option<Instant>) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Deadline(deadline));
        let true_literal = Literal::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![true_literal]);
        Self { solver, clause_buffer: Vec::new(), true_literal, sums: Vec::new() }
    }

    /// A new variable, which the solver first tries to make false, as most cells are inactive.
    pub(super) fn allocate_literal(&mut self) -> Literal {
        Literal::new(self.solver.new_var_default(), true)
    }

    pub(super) fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.clause_buffer.clear();
        self.clause_buffer.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause_buffer);
    }

    /// A literal that makes all of `literals` false.
    pub(super) fn encode_none(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        let mut selector = None;
        for literal in literals {
            let selector = *selector.get_or_insert_with(|| self.allocate_literal());
            self.add_clause([!selector, !literal]);
        }
        selector.unwrap_or(self.true_literal)
    }

    pub(super) fn is_satisfiable(&mut self, assumptions: &[Literal]) -> Result<bool, Timeout> {
        match self.solver.solve_limited(assumptions) {
            result if result == lbool::UNDEF => Err(Timeout),
            result => Ok(result == lbool::TRUE),
        }
    }

    /// The value of `literal` in the last solution.
    pub(super) fn get_value(&self, literal: Literal) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// Whether the last refutation used `assumption`.
    pub(super) fn is_in_core(&self, assumption: Literal) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }
}
