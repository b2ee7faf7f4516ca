//! Sampling, shards, and resuming.

use crate::{assert_fails, build_command, capture_stdout, join_path, parse_json_lines};
use sbox_bounds::search::{Outcome, Search, Settings, Space};
use sbox_bounds::{Candidate, End, Precision};
use std::collections::HashSet;
use std::fs;

const SEARCH: &str = "search -s 4 -w 2 -m 1 -r 3 --threshold 7 --rounds 2,3,4";

fn read_sorted_lines(paths: &[&str]) -> Vec<String> {
    let text: String = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let mut lines: Vec<_> =
        text.lines().filter(|line| line.contains("\"index\"")).map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn union_of_shards_equals_the_whole_search() {
    let directory = tempfile::tempdir().unwrap();
    let [whole, first, second, third] =
        ["whole", "1", "2", "3"].map(|name| join_path(&directory, name));
    capture_stdout(&format!("{SEARCH} --samples 50 --threads 4 -o"), &[&whole]);
    for (number, path) in (1..).zip([&first, &second, &third]) {
        capture_stdout(
            &format!("{SEARCH} --samples 50 --threads 1 --shard {number}/3 -o"),
            &[path],
        );
    }
    let expected = read_sorted_lines(&[&whole]);
    assert_eq!(expected.len(), 50);
    assert!(["passed", "rejected"].iter().all(|outcome| expected.concat().contains(outcome)));
    assert_eq!(read_sorted_lines(&[&first, &second, &third]), expected);
}

#[test]
fn resuming_loses_and_repeats_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole", "resumed"].map(|name| join_path(&directory, name));
    let mut child =
        build_command(&format!("{SEARCH} --samples 1000000 --threads 3 -o"), &[&resumed])
            .spawn()
            .unwrap();
    while fs::metadata(&resumed).map_or(0, |metadata| metadata.len()) < 1000 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let sample_count = read_sorted_lines(&[&resumed]).len() + 20;
    let records = parse_json_lines(&fs::read_to_string(&resumed).unwrap());
    let last_index = records.iter().filter_map(|record| record["index"].as_u64()).max().unwrap();
    let options = format!("{SEARCH} --samples {} -o", sample_count + last_index as usize);
    let summary = capture_stdout(&options, &[&whole]);
    assert_eq!(capture_stdout(&options, &[&resumed]), summary);
    assert_eq!(read_sorted_lines(&[&resumed]), read_sorted_lines(&[&whole]));

    // A crash can also cut the last line short, by its line end alone or by more.
    let text = fs::read_to_string(&whole).unwrap();
    for missing_len in [0, 1, 2, 30] {
        fs::write(&resumed, &text[..text.len() - missing_len]).unwrap();
        assert_eq!(capture_stdout(&options, &[&resumed]), summary);
        assert_eq!(fs::read_to_string(&resumed).unwrap(), text);
    }
}

#[test]
fn foreign_or_locked_files_are_left_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let path = join_path(&directory, "results");
    let options = format!("{SEARCH} --samples 2 -o");
    capture_stdout(&format!("{SEARCH} --samples 1 --seed 5 -o"), &[&path]);
    let other_search = fs::read_to_string(&path).unwrap();
    let damaged = other_search.replace("\"seed\":5", "\"seed\":0") + "notes\n";
    for (text, message) in
        [(&*other_search, "other settings"), (&damaged, "line 3"), ("{\"a\":", "line 1")]
    {
        fs::write(&path, text).unwrap();
        assert_fails(&options, &[&path], message);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let file = fs::File::create(&path).unwrap();
    file.lock().unwrap();
    assert_fails(&options, &[&path], "another search");
}

#[test]
fn invalid_options_create_no_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = join_path(&directory, "results");
    for (options, message) in [
        ("-s 9 -w 8 -m 4 -r 7 --samples 1", "memory words is 7, expected 1 to 6"),
        ("-s 4 -w 5 -m 1 -r 1 --samples 1", "AES words is 5"),
        ("-s 4 -w 2 -m 1 -r 1 --samples 1 --shard 0/2", "I is 0"),
        ("-s 4 -w 2 -m 1 -r 1 --samples 1 --rounds 2,65", "round count is 65"),
        ("-s 2 -w 2 -m 1 -r 1 --samples 1 --max-diffusion 1", "no candidate within"),
        ("-s 4 -w 2 -m 1 -r 1 --exhaustive", "exhaustive search is 4"),
    ] {
        assert_fails(&format!("search {options} -o"), &[&path], message);
    }
    assert!(!fs::exists(&path).unwrap());
}

fn create_search(space: Space, seed: Option<u64>) -> Search {
    let rounds = vec![4, 8, 12];
    Search::new(Settings {
        space,
        seed,
        model: Precision::Lin,
        end: End::Closed,
        threshold: 26,
        rounds,
    })
    .unwrap()
}

#[test]
fn samples_respect_the_limits_and_depend_on_the_seed() {
    let space = Space {
        state_words: 9,
        aes_words: 8,
        message_words: 4,
        max_memory_words: 4,
        period: 1,
        max_xors: 4,
        max_diffusion: Some(18),
    };
    let mut distinct = HashSet::new();
    for seed in [0, 1] {
        let search = create_search(space.clone(), Some(seed));
        for index in 0..100 {
            let candidate = search.generate_candidate(index).unwrap();
            assert_eq!(candidate.to_string().parse(), Ok(candidate.clone()));
            assert!(candidate.to_string().contains("v=m0 m1 m2 m3 "), "{candidate}");
            assert_eq!(
                (candidate.state_len(), candidate.aes_count(), candidate.block_len()),
                (9, 8, 4)
            );
            assert!(candidate.memory_len() <= 4 && candidate.xor_count() <= 4, "{candidate}");
            assert!(candidate.diffusion_time().unwrap() <= 18, "{candidate}");
            distinct.insert(candidate);
        }
    }
    assert_eq!(distinct.len(), 200);
}

#[test]
fn exhaustive_search_finds_petitmac() {
    let space = Space {
        state_words: 1,
        aes_words: 1,
        message_words: 1,
        max_memory_words: 5,
        period: 2,
        max_xors: 3,
        max_diffusion: None,
    };
    let search = create_search(space, None);
    let indices = 0..search.candidate_count().unwrap();
    let candidates: Vec<_> =
        indices.map(|index| search.generate_candidate(index).unwrap()).collect();
    assert_eq!(HashSet::<&Candidate>::from_iter(&candidates).len(), 2166);
    let petitmac = Candidate::from_name("petitmac").unwrap();
    let index = candidates.iter().position(|candidate| *candidate == petitmac).unwrap();
    assert_eq!(search.evaluate(index as u64, None).unwrap().outcome, Outcome::Passed);
    assert!(matches!(search.evaluate(0, None).unwrap().outcome, Outcome::Rejected { .. }));
}
