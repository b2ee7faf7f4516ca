//! A call that can be benchmarked on any workload, whether ours or a baseline.

use crate::benchmark::{Benchmark, Burst, Output};
use crate::workload::{Pattern, Workload};
use aead::array::{Array, ArraySize};
use std::{hint::black_box, rc::Rc};

/// The kind of a baseline that is another of our own calls.
pub const OURS: &str = "ours";

/// Builds benchmarks of one call. Clones share an identity, and are timed once per workload.
#[derive(Clone)]
pub struct Subject {
    /// For a baseline, the algorithm, with the implementation in parentheses.
    pub name: &'static str,
    /// Of the baselines of one kind, the report shows the fastest.
    pub kind: &'static str,
    pub(crate) build: Rc<dyn Fn(Workload) -> Option<Benchmark>>,
}

/// What a call on one packet returns.
pub(crate) trait CallResult {
    fn store(&self, _destination: &mut [u8]) {}
}
impl CallResult for () {}
impl<const N: usize> CallResult for [u8; N] {
    fn store(&self, destination: &mut [u8]) {
        destination[..N].copy_from_slice(self);
    }
}
impl<N: ArraySize> CallResult for Array<u8, N> {
    fn store(&self, destination: &mut [u8]) {
        destination[..N::USIZE].copy_from_slice(self);
    }
}

impl Subject {
    pub(crate) fn new(build: impl Fn(Workload) -> Option<Benchmark> + 'static) -> Self {
        Self { name: OURS, kind: OURS, build: Rc::new(build) }
    }

    /// `call` takes each packet's key, nonce, buffer and, for decryption, expected tag.
    pub(crate) fn per_packet<K: 'static, R: CallResult>(
        new_key: fn(&[u8; 64]) -> K,
        call: impl FnMut(&mut K, &[u8; 16], &mut [u8], &Output) -> R + Clone + 'static,
    ) -> Self {
        Self::new(move |workload| {
            let (mut keys, mut call) = (workload.generate_keys(new_key), call.clone());
            let (is_chained, mut previous) = (workload.pattern == Pattern::Latency, [0; 64]);
            let run_burst = move |Burst { packets, ring, stride, outputs, is_timed }: Burst<'_>| {
                for (index, (packet, output)) in packets.iter().zip(outputs).enumerate() {
                    let (key, buffer) = (&mut keys[packet.key_index], &mut ring[index * stride..]);
                    let nonce = previous.first_chunk().filter(|_| is_chained);
                    let nonce = nonce.unwrap_or(&packet.nonce);
                    let result = call(key, nonce, &mut buffer[..packet.len], output);
                    if is_chained {
                        result.store(buffer);
                        result.store(&mut previous);
                    } else if !is_timed {
                        result.store(output);
                    }
                    black_box(&result);
                }
            };
            Some(Benchmark::new(workload, Box::new(run_burst)))
        })
    }

    /// `call` takes all keys, and each batch of `workload.batch_len` packets.
    pub(crate) fn per_batch<K: 'static>(
        new_key: fn(&[u8; 64]) -> K,
        call: impl FnMut(&[K], Burst<'_>) + Clone + 'static,
    ) -> Self {
        Self::new(move |workload| {
            let (keys, mut call) = (workload.generate_keys(new_key), call.clone());
            let run_burst = move |Burst { packets, ring, stride, outputs, is_timed }: Burst<'_>| {
                let len = workload.batch_len;
                for start in (0..packets.len()).step_by(len) {
                    let (packets, outputs) =
                        (&packets[start..][..len], &mut outputs[start..][..len]);
                    let ring = &mut ring[start * stride..][..len * stride];
                    call(&keys, Burst { packets, ring, stride, outputs, is_timed });
                }
            };
            Some(Benchmark::new(workload, Box::new(run_burst)))
        })
    }

    /// `None` if the call does not accept `workload`.
    pub fn build_benchmark(&self, workload: Workload) -> Option<Benchmark> {
        workload.is_valid().then(|| (self.build)(workload))?
    }

    pub(crate) fn named(&self, name: &'static str, kind: &'static str) -> Self {
        Self { name, kind, ..self.clone() }
    }

    /// Runs on the workload as modified by `adapt`.
    pub(crate) fn adapted(&self, adapt: impl Fn(&mut Workload) + 'static) -> Self {
        let inner = self.build.clone();
        let build = move |mut workload| {
            adapt(&mut workload);
            inner(workload)
        };
        Self { build: Rc::new(build), ..*self }
    }

    pub(crate) fn filter_sizes(&self, is_valid: impl Fn(usize) -> bool + 'static) -> Self {
        let inner = self.build.clone();
        let build = move |workload: Workload| is_valid(workload.size).then(|| inner(workload))?;
        Self { build: Rc::new(build), ..*self }
    }

    /// Returns this encryption, and `decryption` on its output.
    pub(crate) fn paired_with(&self, decryption: Self) -> [Self; 2] {
        let (encrypt, decrypt) = (self.build.clone(), decryption.build);
        let build = move |workload| Some(decrypt(workload)?.decrypting(encrypt(workload)?));
        [self.clone(), Self::new(build)]
    }

    /// Panics unless this call has the same results as `reference`, an independent implementation.
    pub(crate) fn checked_against(self, reference: &Self) -> Self {
        let fixed = [Workload::fixed(64, 32), Workload::fixed(1024, 3)];
        for workload in fixed.into_iter().chain([Workload::random(200)]) {
            let run = |subject: &Self| Some(subject.build_benchmark(workload)?.into_results());
            let is_correct = run(&self).is_none_or(|actual| Some(actual) == run(reference));
            assert!(is_correct, "{} has wrong output for {workload:?}", self.name);
        }
        self
    }
}

#[test]
fn only_latency_feeds_each_output_to_the_next_call() {
    let increment = Subject::per_packet(|_| (), |_, nonce, buffer, _| [buffer[0] + 1, nonce[0]]);
    let run = |workload| increment.build_benchmark(workload).unwrap().into_results().0;
    assert_eq!(run(Workload::latency(16))[..2], [32, 31]);
    assert_eq!(run(Workload::fixed(16, 1))[..2], [0, 1]);
}

#[test]
#[should_panic(expected = "has wrong output")]
fn check_rejects_a_different_output() {
    let constant = |byte| Subject::per_packet(|_| (), move |_, _, _, _| [byte]);
    constant(1).checked_against(&constant(2));
}
