//! The inputs of a benchmark: message lengths, keys, nonces and buffer layout.

/// Messages per batch call, and buffers in the ring.
pub const BATCH_LEN: usize = 32;
pub const MIN_RANDOM_LEN: usize = 20;
/// Too many for a branch predictor to learn their lengths.
pub const RANDOM_PACKET_COUNT: usize = 4096;
const MIXED_LENS: [usize; 12] = [40, 576, 40, 40, 1500, 40, 576, 40, 576, 40, 40, 576];
const MEAN_MIXED_LEN: usize = 340;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// Independent messages of `size` bytes.
    #[default]
    Fixed,
    /// A repeating sequence of 40, 576 and 1500 bytes at 7:4:1. `size` is their mean.
    Mixed,
    /// Traffic: random keys, and random lengths from [`MIN_RANDOM_LEN`] to `size`.
    Random,
    /// Messages of `size` bytes, where each output is the next call's nonce and first bytes.
    Latency,
}

/// Equal workloads generate the same packets, for our code and for the baselines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Workload {
    pub pattern: Pattern,
    pub size: usize,
    pub batch_len: usize,
    pub key_count: usize,
    /// Bytes from a cache line boundary to the start of each buffer.
    pub misalignment: usize,
    /// Bytes appended to each message.
    pub extra_len: usize,
    /// Whether buffers are adjacent, for calls that take one slice of states or sectors.
    pub is_contiguous: bool,
}

pub(crate) struct Packet {
    pub(crate) len: usize,
    pub(crate) key_index: usize,
    pub(crate) nonce: [u8; 16],
}

impl Workload {
    pub fn fixed(size: usize, batch_len: usize) -> Self {
        Self { size, batch_len, key_count: 1, ..Self::default() }
    }

    pub fn mixed(batch_len: usize) -> Self {
        Self { pattern: Pattern::Mixed, ..Self::fixed(MEAN_MIXED_LEN, batch_len) }
    }

    pub fn random(max_len: usize) -> Self {
        Self { pattern: Pattern::Random, key_count: 256, ..Self::fixed(max_len, BATCH_LEN) }
    }

    pub fn latency(size: usize) -> Self {
        Self { pattern: Pattern::Latency, ..Self::fixed(size, 1) }
    }

    pub(crate) fn is_valid(self) -> bool {
        match self.pattern {
            Pattern::Mixed => self.size == MEAN_MIXED_LEN,
            Pattern::Random => (MIN_RANDOM_LEN..=1 << 14).contains(&self.size),
            Pattern::Fixed | Pattern::Latency => true,
        }
    }

    /// The number of buffers in the ring. Short calls rotate through several, within the L1 cache,
    /// so that an in-place call does not depend on the previous one.
    pub fn burst_len(self) -> usize {
        self.batch_len * ((8192 / self.size.max(1)).min(BATCH_LEN) / self.batch_len).max(1)
    }

    /// The mean of a function of the packet length.
    pub fn compute_mean(self, function: &dyn Fn(usize) -> usize) -> f64 {
        let packets = self.generate_packets();
        packets.iter().map(|packet| function(packet.len) as f64).sum::<f64>() / packets.len() as f64
    }

    pub(crate) fn generate_packets(self) -> Vec<Packet> {
        let (mut rng, Self { pattern, size, key_count, .. }) = (fastrand::Rng::with_seed(1), self);
        let generate_packet = |index: usize| {
            let (len, key_index) = match pattern {
                Pattern::Fixed | Pattern::Latency => (size, index % key_count),
                Pattern::Mixed => (MIXED_LENS[index % MIXED_LENS.len()], index % key_count),
                Pattern::Random => (rng.usize(MIN_RANDOM_LEN..=size), rng.usize(..key_count)),
            };
            Packet { len: len + self.extra_len, key_index, nonce: (index as u128).to_le_bytes() }
        };
        let count = if pattern == Pattern::Random { RANDOM_PACKET_COUNT } else { self.burst_len() };
        (0..count).map(generate_packet).collect()
    }

    pub(crate) fn generate_keys<K>(self, new_key: fn(&[u8; 64]) -> K) -> Vec<K> {
        let mut bytes = vec![[0; 64]; self.key_count];
        fastrand::Rng::with_seed(2).fill(bytes.as_flattened_mut());
        bytes.iter().map(new_key).collect()
    }
}
