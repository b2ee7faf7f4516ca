//! Runs a call over the packets of a workload, a burst at a time, through a ring of buffers.

use crate::workload::{Packet, Pattern, Workload};
use std::time::{Duration, Instant};

/// The output of one call: a tag, a digest or a wrapped key, padded with zeros.
pub(crate) type Output = [u8; 64];

const CACHE_LINE: usize = 64;
/// glibc copies over 2 KiB with `rep movsb`, which Zen 3 runs at a byte a cycle if the destination
/// is just past the source modulo 4096, as with consecutive `Vec`s of 16 KiB. Alignment prevents it.
type AlignedBytes = aligned_vec::AVec<u8, aligned_vec::ConstAlign<CACHE_LINE>>;

/// A call with its keys and buffers, ready to be timed.
pub struct Benchmark {
    workload: Workload,
    packets: Vec<Packet>,
    burst_len: usize,
    ring: AlignedBytes,
    stride: usize,
    /// One per buffer. For decryption, the expected tag of every packet.
    outputs: Vec<Output>,
    /// For decryption, the ciphertext of every packet, each padded to a cache line.
    ciphertexts: AlignedBytes,
    /// The index of the next packet, and the offset of its ciphertext.
    cursor: (usize, usize),
    call: Box<dyn FnMut(Burst<'_>)>,
}

/// Packet `i` has the buffer at `i * stride` in `ring`, and `outputs[i]`.
pub(crate) struct Burst<'a> {
    pub(crate) packets: &'a [Packet],
    pub(crate) ring: &'a mut [u8],
    pub(crate) stride: usize,
    pub(crate) outputs: &'a mut [Output],
    /// If set, `outputs` is not read afterwards.
    pub(crate) is_timed: bool,
}

impl<'a> Burst<'a> {
    #[inline]
    pub(crate) fn zip(self) -> impl Iterator<Item = (&'a Packet, &'a mut [u8], &'a mut Output)> {
        let items = self.packets.iter().zip(self.ring.chunks_mut(self.stride)).zip(self.outputs);
        items.map(|((packet, buffer), output)| (packet, &mut buffer[..packet.len], output))
    }
}

impl Benchmark {
    pub(crate) fn new(workload: Workload, call: Box<dyn FnMut(Burst<'_>)>) -> Self {
        let (packets, burst_len) = (workload.generate_packets(), workload.burst_len());
        let max_len = packets.iter().fold(0, |max_len, packet| packet.len.max(max_len));
        let stride = match workload.pattern {
            Pattern::Latency => 0,
            _ if workload.is_contiguous => max_len,
            // An odd number of lines spreads the buffers over all cache sets.
            _ => ((max_len + workload.misalignment).div_ceil(CACHE_LINE) | 1) * CACHE_LINE,
        };
        let ring_len = (burst_len * stride).max(max_len) + size_of::<Output>();
        let ring = AlignedBytes::from_slice(0, &Vec::from_iter(0..=250).repeat(ring_len / 251 + 1));
        let (outputs, ciphertexts) = (vec![[0; _]; burst_len], AlignedBytes::new(0));
        let cursor = (0, 0);
        Self { workload, packets, burst_len, ring, stride, outputs, ciphertexts, cursor, call }
    }

    /// Makes this benchmark decrypt or verify the output of `encryption`.
    pub(crate) fn decrypting(mut self, mut encryption: Self) -> Self {
        self.outputs.clear();
        for packets in self.packets.chunks(self.burst_len) {
            encryption.ring.copy_from_slice(&self.ring);
            encryption.run_burst(false);
            for (index, packet) in packets.iter().enumerate() {
                let len = (packet.len + self.workload.misalignment).next_multiple_of(CACHE_LINE);
                self.ciphertexts.extend_from_slice(&encryption.ring[index * self.stride..][..len]);
            }
            self.outputs.extend(&encryption.outputs);
        }
        // A MAC leaves its messages unchanged, so verification needs no copy.
        if encryption.ring == self.ring {
            self.ciphertexts.clear();
        }
        self
    }

    /// The ring after the first burst, and the outputs unless this is a decryption.
    pub(crate) fn into_results(mut self) -> (AlignedBytes, Vec<Output>) {
        self.run_burst(false);
        if !self.ciphertexts.is_empty() {
            self.outputs = vec![[0; _]; self.burst_len];
        }
        (self.ring, self.outputs)
    }

    fn run_burst(&mut self, is_timed: bool) {
        let ((start, mut offset), stride) = (self.cursor, self.stride);
        let packets = &self.packets[start..][..self.burst_len];
        for (index, packet) in packets.iter().enumerate().filter(|_| !self.ciphertexts.is_empty()) {
            let len = packet.len + self.workload.misalignment;
            self.ring[index * stride..][..len].copy_from_slice(&self.ciphertexts[offset..][..len]);
            offset += len.next_multiple_of(CACHE_LINE);
        }
        let first_output = if self.outputs.len() > packets.len() { start } else { 0 };
        let outputs = &mut self.outputs[first_output..][..packets.len()];
        let ring = &mut self.ring[self.workload.misalignment..];
        (self.call)(Burst { packets, ring, stride, outputs, is_timed });
        let end = start + packets.len();
        self.cursor = if end < self.packets.len() { (end, offset) } else { (0, 0) };
    }

    pub fn time_bursts(&mut self, burst_count: usize) -> Duration {
        let start = Instant::now();
        (0..burst_count).for_each(|_| self.run_burst(true));
        start.elapsed()
    }
}
