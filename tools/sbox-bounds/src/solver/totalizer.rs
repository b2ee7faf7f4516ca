//! Sums in unary, encoded only as far as a query needs.

use super::formula::{Formula, Literal};

/// The index of a [`Node`] in its formula.
pub(super) type Sum = usize;

pub(super) struct Node {
    /// A value above `k` implies `outputs[k]`.
    outputs: Vec<Literal>,
    max_value: usize,
    operands: Option<(Sum, Sum)>,
}

impl Formula {
    /// A number whose literal `k` is true if it exceeds `k`.
    pub(super) fn add_unary(&mut self, literals: &[Literal]) -> Sum {
        self.sums.push(Node {
            outputs: literals.into(),
            max_value: literals.len(),
            operands: None,
        });
        self.sums.len() - 1
    }

    /// The sum of `terms`, as a balanced tree.
    pub(super) fn add_sum(&mut self, terms: &[Sum]) -> Sum {
        let terms =
            Vec::from_iter(terms.iter().copied().filter(|&term| self.sums[term].max_value > 0));
        match terms[..] {
            [] => self.add_unary(&[]),
            [term] => term,
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (self.add_sum(left), self.add_sum(right));
                let max_value = self.sums[left].max_value + self.sums[right].max_value;
                self.sums.push(Node {
                    outputs: Vec::new(),
                    max_value,
                    operands: Some((left, right)),
                });
                self.sums.len() - 1
            }
        }
    }

    /// A literal that is true in every solution in which `sum` is at least `value`.
    pub(super) fn encode_at_least(&mut self, sum: Sum, value: usize) -> Literal {
        if value == 0 {
            return self.true_literal;
        } else if value > self.sums[sum].max_value {
            return !self.true_literal;
        }
        while let Some((left, right)) = self.sums[sum].operands
            && self.sums[sum].outputs.len() < value
        {
            let total = self.sums[sum].outputs.len() + 1;
            let output = self.allocate_literal();
            let previous = self.encode_at_least(sum, total - 1);
            self.add_clause([!output, previous]);
            let min_left = total.saturating_sub(self.sums[right].max_value);
            for left_value in min_left..=total.min(self.sums[left].max_value) {
                let left_literal = self.encode_at_least(left, left_value);
                let right_literal = self.encode_at_least(right, total - left_value);
                self.add_clause([!left_literal, !right_literal, output]);
            }
            self.sums[sum].outputs.push(output);
        }
        self.sums[sum].outputs[value - 1]
    }
}
