//! One operation of one algorithm, with its baselines and workloads.

use crate::subject::{OURS, Subject};
use crate::workload::{BATCH_LEN, Pattern, Workload};
use std::rc::Rc;

/// The user's job, in the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Section {
    Traffic,
    Encryption,
    Authentication,
    Hashing,
    Sectors,
    Latency,
    Primitives,
    Keys,
}

/// What the sweep varies in a workload.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// The message length, in multiples of the workload's size.
    Length,
    /// The messages or states per batch.
    Count,
    /// The bytes of a Simpira state.
    Width,
}

#[derive(Clone)]
pub struct Case {
    pub algorithm: &'static str,
    pub operation: String,
    pub section: Section,
    pub subject: Subject,
    pub baselines: Vec<Subject>,
    /// The rows of the report and of criterion.
    pub workloads: Vec<Workload>,
    /// The series of the sweep.
    pub sweeps: Vec<(Axis, Workload)>,
    /// The AES block rounds for a message of a given length, or 0.
    pub count_aes_rounds: Rc<dyn Fn(usize) -> usize>,
}

impl Case {
    pub fn name(&self) -> String {
        format!("{} {}", self.algorithm, self.operation)
    }

    pub fn row_name(&self, Workload { pattern, batch_len, key_count, .. }: Workload) -> String {
        let is_batch = self.sweeps.iter().any(|&(axis, _)| axis == Axis::Count);
        let name = self.name();
        match pattern {
            Pattern::Random => format!("{name} random"),
            Pattern::Latency => format!("{name} latency"),
            Pattern::Mixed => format!("{name} ×{batch_len} mixed"),
            Pattern::Fixed if key_count > 1 => format!("{name} ×{batch_len}, {key_count} keys"),
            Pattern::Fixed if is_batch => format!("{name} ×{batch_len}"),
            Pattern::Fixed => name,
        }
    }

    pub(crate) fn against_ours(&mut self, name: &'static str, subject: &Subject) -> &mut Self {
        self.baselines.push(subject.named(name, OURS));
        self
    }

    pub(crate) fn fixed(&mut self, sizes: &[usize], batch_len: usize) -> &mut Self {
        self.workloads.extend(sizes.iter().map(|&size| Workload::fixed(size, batch_len)));
        self
    }

    pub(crate) fn latency(&mut self, sizes: &[usize]) -> &mut Self {
        self.workloads.extend(sizes.iter().copied().map(Workload::latency));
        self
    }

    pub(crate) fn sweep(&mut self, axis: Axis, size: usize, batch_len: usize) -> &mut Self {
        self.sweeps.push((axis, Workload::fixed(size, batch_len)));
        self
    }

    /// Adds the rows and series of a call on one message.
    pub(crate) fn messages(&mut self, sizes: &[usize]) -> &mut Self {
        self.fixed(sizes, 1).workloads.extend([200, 1500].map(Workload::random));
        self.sweep(Axis::Length, 1, 1)
    }

    /// Adds the rows and series of a batch call on messages.
    pub(crate) fn batches(&mut self, sizes: &[usize]) -> &mut Self {
        self.fixed(sizes, BATCH_LEN).workloads.extend([200, 1500].map(Workload::random));
        self.sweeps.push((Axis::Count, Workload::mixed(1)));
        self.sweep(Axis::Count, 50, 1).sweep(Axis::Count, 1400, 1)
    }

    pub(crate) fn aes_rounds(&mut self, count: impl Fn(usize) -> usize + 'static) -> &mut Self {
        self.count_aes_rounds = Rc::new(count);
        self
    }
}
