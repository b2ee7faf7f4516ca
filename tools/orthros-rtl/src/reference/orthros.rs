//! Orthros, as the `orthros` crate computes it.

use super::TestCase;
use orthros::{KeyInit, Orthros, hazmat};
use serde_json::Value;

/// Both branches after each round, and the XOR of the last pair.
pub(crate) struct Trace {
    pub(crate) states: Vec<[u128; 2]>,
    pub(crate) result: u128,
}

/// `round_count` is from 1 to [`hazmat::ROUNDS`].
pub(crate) fn trace_rounds(key: u128, block: u128, round_count: usize) -> Trace {
    let prf = Orthros::new(&key.to_be_bytes().into());
    let mut state = [[block.to_be_bytes(); 2]];
    let mut states = Vec::with_capacity(round_count);
    for round in 0..round_count {
        hazmat::permute_rounds(&prf, round..round + 1, &mut state).expect("the round exists");
        states.push(state[0].map(u128::from_be_bytes));
    }
    let [first, second] = states[round_count - 1];
    Trace { states, result: first ^ second }
}

/// Returns the known answers. With fewer rounds, their inputs get results from the crate.
pub(crate) fn list_test_cases(round_count: usize) -> Vec<TestCase> {
    let json = include_str!("../../../../vectors/orthros.json");
    let file: Value = serde_json::from_str(json).expect("orthros.json is JSON");
    let cases = file["cases"].as_array().expect("orthros.json has `cases`");
    cases.iter().map(|case| parse_test_case(case, round_count)).collect()
}

fn parse_test_case(case: &Value, round_count: usize) -> TestCase {
    let [key, block, output] = ["key", "input", "output"].map(|field| {
        let value = case[field].as_str().and_then(|hex| u128::from_str_radix(hex, 16).ok());
        value.unwrap_or_else(|| panic!("`{field}` is not hexadecimal in {case}"))
    });
    let result = match round_count {
        hazmat::ROUNDS => output,
        _ => trace_rounds(key, block, round_count).result,
    };
    TestCase { key, block, result }
}
