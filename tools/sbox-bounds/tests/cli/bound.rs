//! The output and the errors of `bound`.

use crate::{
    assert_fails, build_command, capture_stdout, join_path, parse_json_lines, run_command,
};
use serde_json::json;
use std::fs;

#[test]
fn areion_prints_both_ways_of_counting() {
    let expected = "2 rounds, shared: 5 active S-boxes\n2 rounds, separate: 6 active S-boxes\n";
    assert_eq!(capture_stdout("bound AREION-256 --from 2 --rounds 2", &[]), expected);
}

#[test]
fn cap_and_infeasibility_are_not_reported_as_minima() {
    let stdout = capture_stdout("bound lemac --rounds 3 --from 2 --cap 4 --json", &[]);
    let expected = [
        json!({"rounds": 2, "status": "minimum", "active_sboxes": 1}),
        json!({"rounds": 3, "status": "at_least", "active_sboxes": 4}),
    ];
    assert_eq!(parse_json_lines(&stdout), expected);
    let stdout = capture_stdout("bound lemac --rounds 1 --end CLOSED", &[]);
    assert_eq!(stdout, "1 round: at least 27 active S-boxes\n");
}

#[test]
fn timeout_is_not_reported_as_a_result() {
    let output = run_command("bound lemac --rounds 64 --cap 99 --timeout 0.2 --json", &[]);
    assert_eq!(output.status.code(), Some(3));
    let mut lines = parse_json_lines(str::from_utf8(&output.stdout).unwrap());
    let last = lines.pop().unwrap();
    assert_eq!(last["status"], "timeout");
    assert!(last.get("active_sboxes").is_none());
    let previous = lines.last().map_or(0, |line| line["active_sboxes"].as_u64().unwrap());
    assert!(last["proved_so_far"].as_u64().unwrap() >= previous);
}

#[test]
fn svg_shows_the_active_sboxes_and_escapes_its_title() {
    let directory = tempfile::tempdir().unwrap();
    let (design, svg) = (join_path(&directory, "a&amp;b"), join_path(&directory, "pattern.svg"));
    fs::write(&design, sbox_bounds::NAMED_CANDIDATES[0].1).unwrap();
    capture_stdout("bound --rounds 5 --svg", &[&svg, &design]);
    let text = fs::read_to_string(&svg).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let active = document.descendants().filter(|node| node.attribute("fill") == Some("#d55e00"));
    assert_eq!(active.count(), 10);
    assert!(
        document.descendants().any(|node| node.text().is_some_and(|text| text.contains(&design)))
    );

    assert_fails("bound lemac --rounds 2 --svg", &[&svg], "already exists");
    assert_eq!(fs::read_to_string(&svg).unwrap(), text);
    let unused = join_path(&directory, "none.svg");
    assert_fails("bound lemac --rounds 3 --cap 2 --svg", &[&unused], "no pattern to draw");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);
}

#[test]
fn invalid_options_are_named() {
    for (options, message) in [
        ("lemac --rounds 0", "the round count is 0, expected 1 to 64"),
        ("lemac --rounds 99999999999", "the round count is 99999999999"),
        ("lemac --rounds 3 --from 4", "--from is 4"),
        ("lemac --rounds 3 --cap 1001", "1001"),
        ("lemac --rounds 3 --timeout nan", "nan"),
        ("lemac --rounds 3 --trail linear", "--trail linear does not apply"),
        ("lemac --rounds 3 --counting shared", "--counting does not apply"),
        ("lemac --rounds 3 --svg missing/directory.svg", "cannot create"),
        ("simpira-65 --rounds 1", "width is 65"),
        ("simpira-2 --rounds 1 --end closed", "--end other than open does not apply"),
        ("lemak --rounds 1", "\"lemak\" is not"),
    ] {
        assert_fails(&format!("bound {options}"), &[], message);
    }
}

#[test]
fn closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = build_command("bound lemac --rounds 3", &[]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
