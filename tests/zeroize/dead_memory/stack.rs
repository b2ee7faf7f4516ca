//! Runs a call on a zeroed stack that the test owns, and searches that stack afterwards.
//!
//! Each case runs twice, with different secrets. Whatever differs between the two stacks depends on
//! a secret, in any representation: transposed, bitsliced or masked.

use corosensei::stack::{DefaultStack, Stack};
use crypto_lanes::{Backend, testing::with_backend};
use std::collections::{BTreeMap, HashMap, HashSet};

const STACK_LEN: usize = 256 * 1024;

/// One execution of a test case.
pub(crate) struct Run {
    rng: fastrand::Rng,
    /// A fresh mapping, and so all zeros.
    stack: DefaultStack,
    /// The 64-bit words of the secrets, in both byte orders, with their labels.
    secrets: HashMap<u64, &'static str>,
    outputs: HashSet<u64>,
}

impl Run {
    /// Returns `len` random bytes, which differ between the two runs, and searches for them.
    pub(crate) fn generate_secret(&mut self, label: &'static str, len: usize) -> Vec<u8> {
        let mut secret = vec![0; len];
        self.rng.fill(&mut secret);
        self.add_secret(label, &secret);
        secret
    }

    /// Returns the keyed `T` of `key`, and searches for its bytes: round keys, subkeys or hash keys.
    pub(crate) fn expand_key<T: aead::KeyInit>(&mut self, key: &[u8]) -> Box<T> {
        let keyed = std::hint::black_box(Box::new(T::new_from_slice(key).expect("key length")));
        let address = (&raw const *keyed).cast::<u8>();
        // SAFETY: the bytes are in `keyed`. Volatile reads assume nothing about padding.
        let read_byte = |offset| unsafe { address.add(offset).read_volatile() };
        self.add_secret("expanded key", &(0..size_of::<T>()).map(read_byte).collect::<Vec<_>>());
        keyed
    }

    /// Returns a `T` under a new key, and searches for both.
    pub(crate) fn generate_keyed<T: aead::KeyInit>(&mut self) -> Box<T> {
        let key = self.generate_secret("key", T::key_size());
        self.expand_key(&key)
    }

    /// Searches for each 64-bit word of `secret`.
    pub(crate) fn add_secret(&mut self, label: &'static str, secret: &[u8]) {
        for word in secret.as_chunks().0.iter().flat_map(decode_both_orders) {
            self.secrets.entry(word).or_insert(label);
        }
    }

    /// Allows `output` on the stack: it depends on a secret, but the caller has it anyway.
    pub(crate) fn add_output(&mut self, output: &[u8]) {
        self.outputs.extend(output.array_windows().flat_map(decode_both_orders));
    }

    /// Calls `f` on the stack that is searched.
    #[inline(never)]
    pub(crate) fn call<R>(&mut self, f: impl FnOnce() -> R) -> R {
        corosensei::on_stack(&mut self.stack, f)
    }

    /// Returns the stack, from its lowest address, with the outputs zeroed.
    fn remove_outputs(&self) -> Vec<u8> {
        let start = std::ptr::with_exposed_provenance(self.stack.base().get() - STACK_LEN);
        // SAFETY: `STACK_LEN` bytes are mapped below the base, and nothing runs on them now.
        let stack: &[u8] = unsafe { std::slice::from_raw_parts(start, STACK_LEN) };
        assert!(stack.iter().any(|&byte| byte != 0), "the case did not use `Run::call`");
        let mut remainder = stack.to_vec();
        for (offset, window) in stack.array_windows().enumerate() {
            if *window != [0; 8] && self.outputs.contains(&u64::from_le_bytes(*window)) {
                remainder[offset..][..8].fill(0);
            }
        }
        remainder
    }
}

fn decode_both_orders(bytes: &[u8; 8]) -> [u64; 2] {
    [u64::from_le_bytes(*bytes), u64::from_be_bytes(*bytes)]
}

/// What a case left on its stack.
#[derive(Debug)]
struct Residue {
    /// The number of distinct words of each secret that were found.
    secret_counts: BTreeMap<String, usize>,
    /// The depth in bytes of each aligned word that depends on a secret, deepest first.
    depths: Vec<usize>,
}

fn find_residue(case: impl Fn(&mut Run)) -> Residue {
    let [run, other_run] = [1, 2].map(|seed| {
        let (rng, stack) = (fastrand::Rng::with_seed(seed), DefaultStack::new(STACK_LEN).unwrap());
        let mut run = Run { rng, stack, secrets: HashMap::new(), outputs: HashSet::new() };
        case(&mut run);
        run
    });
    let (stack, other_stack) = (run.remove_outputs(), other_run.remove_outputs());

    let (mut words, mut aligned_words, mut depths) = (HashSet::new(), HashSet::new(), Vec::new());
    for (offset, (a, b)) in stack.array_windows::<8>().zip(other_stack.array_windows()).enumerate()
    {
        // Addresses differ between the runs too, but in at most five bytes.
        if a != b && a.iter().zip(b).filter(|(a, b)| a != b).count() > 5 {
            words.insert(u64::from_le_bytes(*a));
            if offset % 8 == 0 {
                aligned_words.insert(u64::from_le_bytes(*a));
                depths.push(STACK_LEN - offset);
            }
        }
    }

    let mut secret_counts = BTreeMap::new();
    for (&secret, &label) in &run.secrets {
        let is_xor_share = |word: &u64| secret != 0 && aligned_words.contains(&(word ^ secret));
        if words.contains(&secret) {
            *secret_counts.entry(label.to_owned()).or_default() += 1;
        } else if label == "plaintext" && aligned_words.iter().any(is_xor_share) {
            *secret_counts.entry(format!("{label} as an XOR")).or_default() += 1;
        }
    }
    Residue { secret_counts, depths }
}

/// Collects the leaks of many cases, each on every backend of the host.
#[derive(Debug, Default)]
pub(crate) struct Report {
    leaks: Vec<String>,
}

impl Report {
    /// Checks a call that zeroizes its stack: no word that depends on a secret may remain.
    pub(crate) fn check_stack(&mut self, name: &str, case: impl Fn(&mut Run)) {
        self.check(name, case, |found| found.secret_counts.is_empty() && found.depths.is_empty());
    }

    /// Checks a call that zeroizes only its buffers. Register spills may leave `limit` 64-bit
    /// words of the secrets.
    pub(crate) fn check_buffers(&mut self, name: &str, limit: usize, case: impl Fn(&mut Run)) {
        self.check(name, case, |residue| residue.secret_counts.values().sum::<usize>() <= limit);
    }

    fn check(&mut self, name: &str, case: impl Fn(&mut Run), is_clean: impl Fn(&Residue) -> bool) {
        for backend in Backend::available() {
            let residue = with_backend(backend, || find_residue(&case));
            if !is_clean(&residue) {
                let Residue { secret_counts, depths } = residue;
                self.leaks.push(format!(
                    "{name} on {}: {} secret-dependent words at depths {} to {}; found {secret_counts:?}",
                    backend.name(),
                    depths.len(),
                    depths.last().unwrap_or(&0),
                    depths.first().unwrap_or(&0),
                ));
            }
        }
    }

    /// Panics if any case leaked, with a list of them all.
    #[track_caller]
    pub(crate) fn assert_clean(self) {
        assert!(self.leaks.is_empty(), "secrets remain on the stack:\n{}", self.leaks.join("\n"));
    }
}

#[cfg(not(debug_assertions))]
mod controls {
    use super::*;
    use std::hint::black_box;

    /// Checks a call that leaves `transform` of a secret in a dead frame, and zeroizes `BYTES` of stack.
    fn check_leak<const BYTES: usize>(transform: fn(u64) -> [u64; 2]) {
        #[inline(never)]
        fn fill_frame(words: &[u64; 2]) {
            let mut frame = [0; 128];
            frame[..2].copy_from_slice(words);
            black_box(&mut frame);
        }
        let case = |run: &mut Run| {
            let secret = run.generate_secret("plaintext", 8).try_into().unwrap();
            let words = Box::new(transform(u64::from_le_bytes(secret)));
            run.call(|| {
                fill_frame(&words);
                crypto_lanes::zeroize_stack::<BYTES>();
            });
        };
        let mut report = Report::default();
        match BYTES {
            0 => report.check_buffers("control", 0, case),
            _ => report.check_stack("control", case),
        }
        report.assert_clean();
    }

    #[test]
    #[should_panic = r#"{"plaintext": 1}"#]
    fn byte_swapped_secret_is_found() {
        check_leak::<0>(|word| [word.swap_bytes(), 0]);
    }

    #[test]
    #[should_panic = r#"{"plaintext as an XOR": 1}"#]
    fn masked_plaintext_is_found() {
        check_leak::<0>(|word| [word.rotate_left(9), word.rotate_left(9) ^ word]);
    }

    #[test]
    #[should_panic = "1 secret-dependent words"]
    fn unknown_encoding_below_the_zeroized_range_is_found() {
        check_leak::<256>(|word| [word.reverse_bits(), 0]);
    }

    #[test]
    fn zeroized_stack_passes() {
        check_leak::<2048>(|word| [word, !word]);
    }
}
