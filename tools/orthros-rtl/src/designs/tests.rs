use super::*;
use crate::circuit::{Metrics, Netlist, Simulator};
use crate::reference::{generate_inputs, orthros::trace_rounds};
use ::orthros::hazmat::{ROUNDS, SBOX};

fn compute_metrics(module: &Module) -> Metrics {
    Netlist::new(module).compute_metrics()
}

/// Applies a new case in every cycle, and expects its result `design.latency` cycles later.
fn assert_test_cases_pass(design: &Design) {
    let mut simulator = Simulator::new(&design.module);
    let inputs = design.test_cases.iter().map(|case| [case.key, case.block]);
    let inputs = inputs.chain(vec![[0, 0]; design.latency]);
    let results: Vec<_> = inputs.map(|inputs| simulator.run_cycle(&inputs)).collect();
    let expected: Vec<_> = design.test_cases.iter().map(|case| case.result).collect();
    assert_eq!(results[design.latency..], expected);
}

fn assert_random_cases_pass(pipeline: &Pipeline, seed: u64, count: u64) {
    let test_cases = generate_inputs(seed, count).map(|(key, block)| TestCase {
        key,
        block,
        result: trace_rounds(key, block, pipeline.round_count()).result,
    });
    assert_test_cases_pass(&Design {
        test_cases: test_cases.collect(),
        ..Design::orthros(pipeline)
    });
}

#[test]
fn sbox_matches_table_at_depth_3_5() {
    let sbox = orthros::build_sbox();
    let mut simulator = Simulator::new(&sbox);
    for (input, expected) in (0..).zip(SBOX) {
        assert_eq!(simulator.run_cycle(&[input]), expected.into(), "input {input}");
    }
    let Metrics { depth, area, .. } = compute_metrics(&sbox);
    assert_eq!((depth, area), (3.5, 18.0));
}

#[test]
fn orthros_passes_known_answers() {
    for register_count in [0, 1, 11] {
        let design = Design::orthros(&Pipeline::balanced(ROUNDS, register_count));
        assert_eq!((design.test_cases.len(), design.latency), (99, register_count));
        assert_test_cases_pass(&design);
    }
}

#[test]
fn orthros_matches_crate_on_random_inputs() {
    assert_random_cases_pass(&Pipeline::balanced(ROUNDS, 0), 1, 200);
}

#[test]
fn every_register_position_matches_crate() {
    for round in 1..ROUNDS {
        assert_random_cases_pass(&Pipeline::parse(ROUNDS, &round.to_string()).unwrap(), 2, 4);
    }
}

#[test]
fn every_round_count_matches_crate() {
    for round_count in 1..ROUNDS {
        assert_random_cases_pass(&Pipeline::balanced(round_count, round_count / 2), 3, 4);
    }
    assert_test_cases_pass(&Design::orthros(&Pipeline::balanced(3, 0)));
}

#[test]
fn prince_passes_known_answers_and_matches_model() {
    assert_test_cases_pass(&Design::prince());
}

#[test]
fn orthros_has_expected_depth_and_area() {
    for (register_count, depth, area) in
        [(0, 92.0, 29_184.0), (1, 47.0, 30_720.0), (11, 9.5, 46_080.0)]
    {
        let module = orthros::build_top(&Pipeline::balanced(ROUNDS, register_count));
        let expected =
            Metrics { depth, area, gate_count: 23_040, flip_flop_count: 384 * register_count };
        assert_eq!(compute_metrics(&module), expected);
    }
}

#[test]
fn prince_has_expected_depth_and_area() {
    let expected = Metrics { depth: 98.0, area: 9_090.0, gate_count: 6_849, flip_flop_count: 0 };
    assert_eq!(compute_metrics(&prince::build_top()), expected);
}

#[test]
fn balanced_pipelines_minimize_depth() {
    // Every round has depth 7.5, the last with the XOR of the branches. Whitening adds 2.
    let compute_depth = |register_rounds: &[usize]| {
        let boundaries = [&[0], register_rounds, &[ROUNDS]].concat();
        let stages = boundaries.array_windows();
        let depths = stages
            .map(|&[start, end]| 7.5 * (end - start) as f64 + if start == 0 { 2.0 } else { 0.0 });
        depths.fold(0.0, f64::max)
    };
    let mut minimum_depths = [f64::INFINITY; ROUNDS];
    for mask in 0..1 << (ROUNDS - 1) {
        let rounds: Vec<_> = (1..ROUNDS).filter(|round| mask >> (round - 1) & 1 == 1).collect();
        minimum_depths[rounds.len()] = minimum_depths[rounds.len()].min(compute_depth(&rounds));
    }
    for (register_count, expected) in minimum_depths.into_iter().enumerate() {
        let module = orthros::build_top(&Pipeline::balanced(ROUNDS, register_count));
        assert_eq!(compute_metrics(&module).depth, expected, "{register_count} registers");
    }
}
