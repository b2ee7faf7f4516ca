//! The table of cases. Each algorithm of the registry gets the cases of its kind, from a visitor
//! in one of these modules. [`extra`] adds those of particular algorithms.

mod aeads;
mod blocks;
mod extra;
mod hashes;
mod macs;

use crate::baselines::Baselines;
use crate::case::{Axis, Case, Section};
use crate::{calls, subject::Subject};
use registry::{Info, visit};
use std::rc::Rc;

/// The names of our own calls as baselines.
const ONE_SHOT: &str = "our one-shot call";
const SINGLE_CALLS: &str = "our single calls";
const DIRECTIONS: [&str; 2] = ["encrypt", "decrypt"];

/// Builds every case, and checks the output of the baselines.
pub fn build_cases() -> Vec<Case> {
    let baselines = &Baselines::new();
    let table = &mut Table { cases: Vec::new(), algorithm: "", section: Section::Encryption };
    visit(&mut aeads::Aeads(table, baselines));
    visit(&mut macs::Macs(table, baselines));
    visit(&mut hashes::Hashes(table, baselines));
    visit(&mut blocks::Blocks(table, baselines));
    extra::add_extra_cases(table);
    std::mem::take(&mut table.cases)
}

struct Table {
    cases: Vec<Case>,
    algorithm: &'static str,
    section: Section,
}

impl Table {
    /// Sets the algorithm and section of the cases that are added next.
    fn select(&mut self, algorithm: &'static str, section: Section) -> &mut Self {
        (self.algorithm, self.section) = (algorithm, section);
        self
    }

    fn add(&mut self, operation: &str, subject: &Subject, baselines: &[Subject]) -> &mut Case {
        self.cases.push_mut(Case {
            algorithm: self.algorithm,
            operation: operation.to_owned(),
            section: self.section,
            subject: subject.clone(),
            baselines: baselines.to_vec(),
            workloads: Vec::new(),
            sweeps: Vec::new(),
            count_aes_rounds: Rc::new(|_| 0),
        })
    }

    fn get_case(&mut self, name: &str) -> &mut Case {
        let case = self.cases.iter_mut().find(|case| case.name() == name);
        case.unwrap_or_else(|| panic!("there is no case {name:?}"))
    }

    /// Adds other forms of `operation`, and an unaligned one, which the sweep compares with it.
    fn add_forms(&mut self, operation: &str, forms: &[(&str, Subject)]) {
        let one_shot = self.get_case(&format!("{} {operation}", self.algorithm)).subject.clone();
        let unaligned = ("unaligned", one_shot.adapted(|workload| workload.misalignment = 1));
        for (form, subject) in forms.iter().chain([&unaligned]) {
            let case = self.add(&format!("{operation}, {form}"), subject, &[]);
            case.against_ours(ONE_SHOT, &one_shot).sweep(Axis::Length, 1, 1);
        }
    }

    /// Selects a keyed algorithm, and adds its key expansion.
    fn select_keyed<K: aead::KeyInit>(&mut self, info: Info, section: Section) -> &mut Self {
        let aes = calls::expand_key::<aes::Aes128Enc>().named("AES-128 (aes)", "AES");
        self.select(info.name, Section::Keys);
        self.add("new (key expansion)", &calls::expand_key::<K>(), &[aes]).fixed(&[16], 1);
        self.select(info.name, section)
    }
}

#[test]
fn every_short_row_runs() {
    for case in build_cases() {
        for &workload in case.workloads.iter().filter(|workload| workload.size <= 200) {
            let name = case.row_name(workload);
            case.subject.build_benchmark(workload).expect(&name).time_bursts(2);
        }
    }
}
