//! The text format, `describe`, `hash` and `bench`.

use crate::{assert_fails, capture_stdout, join_path, parse_json_lines};
use lemac::KeyInit;
use lemac::hazmat::{LeMac0Uhf, LeMacUhf, PetitMacUhf};
use sbox_bounds::{Candidate, NAMED_CANDIDATES};
use serde_json::json;
use std::fs;

#[test]
fn describe_prints_the_published_metrics() {
    for (design, rate, xor_count, diffusion_time) in [
        ("lemac", 2.0, 4, Some(16)),
        ("lemac-0", 2.0, 4, Some(16)),
        ("w7", 1.75, 5, None),
        ("w6", 2.0, 4, Some(12)),
        ("W4", 2.0, 3, Some(10)),
        ("petitmac", 2.0, 3, Some(1)),
        ("aes=1100; y=x2 x0 x2^x3 x1; v=m0 m0 m0 m0; q=q2^m0 q0 q1", 2.0, 4, Some(6)),
    ] {
        let fields = &parse_json_lines(&capture_stdout("describe --json", &[design]))[0];
        let actual = json!([fields["rate"], fields["xor_count"], fields["diffusion_time"]]);
        assert_eq!(actual, json!([rate, xor_count, diffusion_time]), "{design}");
    }
    assert!(capture_stdout("describe w7", &[]).contains("diffusion time  infinite\n"));
}

#[test]
fn text_round_trips() {
    for (name, text) in NAMED_CANDIDATES {
        assert_eq!(Candidate::from_name(name).unwrap().to_string(), text);
    }
}

#[test]
fn case_white_space_and_encoding_do_not_matter() {
    let directory = tempfile::tempdir().unwrap();
    let path = join_path(&directory, "s=1.txt");
    let text = "\u{feff}\r\n Period = 2 ;AES=1;\r\n\r\ny=X0;\tv=M0 ^ q4; q=q4 q0^\r\n q4  q1\nq2 q3^m0;\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(capture_stdout("describe", &[&path]), capture_stdout("describe petitmac", &[]));
    }
    fs::write(&path, " ".repeat(65_537)).unwrap();
    assert_fails("describe", &[&path], "exceeds the limit of 65536 bytes");
}

#[test]
fn errors_name_the_field_and_the_row() {
    let long_memory = format!("aes=1; y=x0; v=m0; q={}", "m0 ".repeat(17));
    for (text, message) in [
        ("aes=12; y=x0 x1; v=m0 0", "field \"aes\", row 1: '2' is not 0 or 1"),
        ("aes=11111111111111111; y=x0; v=m0", "field \"aes\": has 17 flags"),
        ("aes=11; y=x0; v=m0 0", "field \"y\": has 1 rows, but \"aes\" has 2"),
        ("aes=11; y=x0 x2; v=m0 0", "field \"y\", row 1: \"x2\" is out of range"),
        ("aes=11; y=x0 m0; v=m0 0", "field \"y\", row 1: \"m0\" is not a name"),
        ("aes=111; y=x0 x1 x0^x1; v=m0 0 0", "field \"y\", row 2: is zero or an XOR"),
        ("aes=11; y=x0 x1; v=m0 q0", "field \"v\", row 1: \"q0\" is out of range"),
        ("aes=1; y=x0; v=m0^m0", "field \"v\", row 0: \"m0\" is repeated"),
        ("aes=1; y=x0; v=m0^", "field \"v\", row 0: \"\" is not a name"),
        ("aes=1; y=x0; v=m16", "field \"v\", row 0: \"m16\" is out of range"),
        ("aes=1; y=x0; v=m0; q=0 m2", "field \"q\", row 1: uses m2, but no row uses m1"),
        ("aes=1; y=x0; v=0", "field \"v\": no row"),
        ("aes=1; y=x0", "field \"v\": is missing"),
        ("aes=1; y=x0 v=m0", "field \"y\": has a second '='"),
        ("aes=1; y=x0; v=m0; Y=x0", "field \"y\": is repeated"),
        ("aes=1; y=x0; v=m0; z=1", "field \"z\": is unknown"),
        ("aes=1; y=x0; v=m0; period=0", "field \"period\": \"0\" is not an integer"),
        (&long_memory, "field \"q\": has 17 rows"),
    ] {
        assert_fails("describe", &[text], message);
    }
}

#[test]
fn hashes_match_the_lemac_crate() {
    let mut rng = fastrand::Rng::with_seed(1);
    for len in (0..=130).chain([8191, 8192, 8193]) {
        let key: [u8; 16] = rng.u128(..).to_le_bytes();
        let message: Vec<_> = (0..len).map(|_| rng.u8(..)).collect();
        for (name, expected) in [
            ("lemac", LeMacUhf::new(&key.into()).hash(&message)),
            ("lemac-0", LeMac0Uhf::new(&key.into()).hash(&message)),
            ("petitmac", PetitMacUhf::new(&key.into()).hash(&message)),
        ] {
            let actual = Candidate::from_name(name).unwrap().hash(&key, &message[..]).unwrap();
            assert_eq!(actual, expected, "{name}, {len} bytes");
        }
    }
}

#[test]
fn hash_reads_a_file_or_standard_input() {
    let directory = tempfile::tempdir().unwrap();
    let path = join_path(&directory, "message");
    assert_fails("hash lemac", &[&path], "cannot read");
    fs::write(&path, Vec::from_iter(0..=64)).unwrap();
    let stdout = capture_stdout("hash lemac --key 000102030405060708090A0B0C0D0E0F", &[&path]);
    assert_eq!(stdout, "3f05d462894f7572b2d3852a95501200\n");
    let empty_hash = LeMacUhf::new(&[0; 16].into()).hash(&[]);
    assert_eq!(capture_stdout("hash lemac", &[]), hex::encode(empty_hash) + "\n");
    assert_fails("hash lemac --key 0001", &[&path], "expected 32 hexadecimal digits");
}

#[test]
#[ignore = "compiles the lemac crate in the release profile"]
fn bench_compiles_and_checks_candidates() {
    let designs = ["lemac", "petitmac", "w6", "aes=01; y=x1 x0; v=0 m0; period=3"];
    let lines = parse_json_lines(&capture_stdout("bench --json", &designs));
    assert_eq!(lines.len(), designs.len());
    assert_eq!(lines[0]["candidate"], NAMED_CANDIDATES[0].1);
    assert!(lines.iter().all(|line| line["bytes_per_second"].as_f64().unwrap() > 0.0));
}
