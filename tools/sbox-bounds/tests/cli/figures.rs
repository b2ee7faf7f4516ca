//! The figures of the manual.

use crate::{capture_stdout, parse_json_lines};

/// `expected` has the bounds of the last round counts up to `rounds`.
#[track_caller]
fn assert_bounds(design: &str, options: &str, rounds: usize, expected: &[u64]) {
    let stdout = capture_stdout(&format!("bound --json --rounds {rounds} {options}"), &[design]);
    let lines = parse_json_lines(&stdout);
    let bounds: Vec<_> = lines.iter().map(|line| line["active_sboxes"].as_u64().unwrap()).collect();
    assert!(bounds.ends_with(expected), "{design} {options}: {bounds:?}, expected {expected:?}");
}

#[track_caller]
fn assert_all_bounds(design: &str, options: &str, expected: &[u64]) {
    assert_bounds(design, options, expected.len(), expected);
}

#[test]
fn lin_excludes_patterns_that_basic_admits() {
    let design = "aes=11; y=x1 x0^x1; v=m0 q0^m0; q=m0";
    assert_all_bounds(design, "--model basic --end open", &[0, 1, 2, 3, 3, 3]);
    assert_all_bounds(design, "--model lin --end open", &[0, 1, 3, 4, 5, 6]);
}

#[test]
fn quick_bounds_of_hashes() {
    assert_all_bounds("lemac", "", &[0, 1, 5, 6, 10, 11, 13]);
    assert_bounds("w7", "", 13, &[12]);
    assert_bounds("w7", "--end closed --from 5", 5, &[23]);
    assert_bounds("lemac-0", "--end closed --from 4", 4, &[25]);
    assert_bounds("petitmac", "--end closed --from 13", 13, &[26]);
    let printed_w2 = "aes=1100; y=x2 x0 x2^x3 x1; v=m0 m0 m0 m0; q=q2^m0 q0 q1";
    assert_bounds(printed_w2, "--end state --from 4", 4, &[15]);
}

#[test]
#[ignore = "takes minutes"]
fn slow_bounds_of_hashes() {
    assert_all_bounds("lemac", "", &[0, 1, 5, 6, 10, 11, 13, 17, 20]);
    for (design, rounds, bound) in
        [("lemac-0", 7, 18), ("w6", 8, 19), ("w4", 12, 20), ("petitmac", 14, 15)]
    {
        assert_bounds(design, "", rounds, &[bound]);
    }
    for (design, rounds, bound) in [("lemac", 15, 27), ("w6", 6, 25), ("w4", 8, 24)] {
        assert_bounds(design, &format!("--end closed --from {rounds}"), rounds, &[bound]);
    }
}

#[test]
fn bounds_of_areion() {
    let rows: [(_, _, &[u64], &[u64]); 4] = [
        (
            "areion-256",
            "differential",
            &[0, 6, 12, 38, 46, 53, 60],
            &[0, 5, 10, 25, 30, 35, 40, 55],
        ),
        ("areion-256", "linear", &[1, 9, 24, 42, 48], &[1, 5, 10, 21]),
        ("areion-512", "differential", &[0, 2, 5, 8, 20, 36], &[0, 1, 3, 5, 13, 21]),
        ("areion-512", "linear", &[1, 4, 8, 21], &[0, 2, 6, 11]),
    ];
    for (design, trail, separate, shared) in rows {
        assert_all_bounds(design, &format!("--trail {trail} --counting separate"), separate);
        assert_all_bounds(design, &format!("--trail {trail} --counting shared"), shared);
    }
}

#[test]
fn bounds_of_simpira() {
    assert_all_bounds("simpira-1", "", &[5, 25]);
    assert_all_bounds("simpira-2", "", &[0, 5, 10, 25, 30]);
    assert_all_bounds("simpira-2", "--trail linear", &[0, 5, 10, 20, 25]);
    for options in ["--trail differential", "--trail linear"] {
        assert_all_bounds("simpira-3", options, &[0, 0, 5, 5, 10, 30]);
        assert_all_bounds("simpira-4", options, &[0, 5, 10, 30, 40]);
    }
    assert_all_bounds("simpira-5", "", &[30]);
    assert_all_bounds("simpira-6", "", &[0, 5, 10, 30]);
    assert_all_bounds("simpira-8", "", &[0, 5, 10, 30]);
}

#[test]
fn bounds_of_orthros() {
    assert_all_bounds("orthros-1", "", &[1, 4, 7, 16, 25]);
    assert_all_bounds("orthros-2", "", &[1, 4, 7, 16, 25]);
    assert_all_bounds("orthros-1", "--trail linear", &[1, 4, 7, 16]);
    assert_all_bounds("orthros", "", &[2, 8, 20]);
    assert_all_bounds("orthros-1", "--mix branch-number", &[1, 4, 7, 16, 18, 24, 26, 32]);
}
