//! The libraries that a user could pick instead, with their fastest default settings.

pub(crate) mod aes_crate;
#[cfg(feature = "intel")]
mod intel;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod native;

use crate::benchmark::Burst;
use crate::calls::{self, prefix, unkeyed};
use crate::subject::{CallResult, Subject};
use crate::workload::Pattern;
use blake3::{IncrementCounter, platform::Platform};
use sha2::Sha256;

/// Baselines for encryption, and the same for decryption.
type Directions = [Vec<Subject>; 2];

#[derive(Default)]
pub(crate) struct Baselines {
    pub(crate) aeads: Directions,
    pub(crate) ascon_aead: Directions,
    pub(crate) sectors: Directions,
    pub(crate) macs: Vec<Subject>,
    pub(crate) hashes: Vec<Subject>,
    /// [`Self::hashes`], and the multi-buffer ones.
    pub(crate) batch_hashes: Vec<Subject>,
    pub(crate) ascon_hash: Vec<Subject>,
}

impl Baselines {
    /// Panics if a baseline's output differs from that of an independent implementation, or if a
    /// decryption does not restore the plaintext.
    pub(crate) fn new() -> Self {
        let mut all = Self { sectors: aes_crate::hctr2(), ..Self::default() };
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        native::add_baselines(&mut all);

        let [encrypt, decrypt] = calls::aead::<ascon_aead::AsconAead128>();
        let encrypt = encrypt.checked_against(&calls::aead::<ascon_neon::AsconAead128>()[0]);
        push_pair(&mut all.ascon_aead, "ascon-aead", "Ascon", [encrypt, decrypt]);
        let ascon = calls::digest::<ascon_hash256::AsconHash256>().named("ascon-hash256", "Ascon");
        all.ascon_hash = vec![ascon.checked_against(&calls::digest::<ascon_neon::AsconHash256>())];

        let blake3 = unkeyed(|message| *blake3::hash(message).as_bytes()).named("BLAKE3", "hash");
        let multi_buffer = blake3_multi_buffer().checked_against(&blake3);
        all.hashes = vec![calls::digest::<Sha256>().named("SHA-256", "hash"), blake3];
        all.batch_hashes = [&all.hashes[..], &[multi_buffer]].concat();

        let keyed_blake3 = Subject::per_packet(Clone::clone, |key, _, message, _| {
            *blake3::keyed_hash(prefix(key), message).as_bytes()
        });
        all.macs.push(keyed_blake3.named("keyed BLAKE3", "MAC"));
        all.macs.push(calls::hmac::<Sha256>().named("HMAC-SHA-256", "MAC"));
        #[cfg(feature = "intel")]
        intel::add_baselines(&mut all);
        all
    }

    /// Adds AES-128-GCM's encryption and decryption, and GMAC. `labels` has their names and kinds.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    fn push_gcm(&mut self, labels: [(&'static str, &'static str); 2], subjects: [Subject; 3]) {
        type Reference = aes_gcm::AesGcm<aes::Aes128Enc, aead::consts::U12>;
        let ([(name, kind), (mac_name, mac_kind)], [encrypt, decrypt, gmac]) = (labels, subjects);
        let encrypt = encrypt.named(name, kind).checked_against(&calls::aead::<Reference>()[0]);
        push_pair(&mut self.aeads, name, kind, encrypt.paired_with(decrypt));
        let reference = calls::authenticate_ad::<Reference>();
        self.macs.push(gmac.named(mac_name, mac_kind).checked_against(&reference));
    }
}

fn push_pair(lists: &mut Directions, name: &'static str, kind: &'static str, pair: [Subject; 2]) {
    lists[0].push(pair[0].named(name, kind));
    lists[1].push(pair[1].named(name, kind).checked_against(&unkeyed(|_| ())));
}

/// BLAKE3's SIMD kernel, with one message per lane. It takes equal lengths of whole blocks only, up
/// to one chunk.
fn blake3_multi_buffer() -> Subject {
    let build = |workload: crate::Workload| {
        let sizes = [64, 128, 256, 512, 1024];
        let calls = [hash::<64>, hash::<128>, hash::<256>, hash::<512>, hash::<1024>];
        let call = calls[sizes.iter().position(|&size| size == workload.size)?];
        let subject = Subject::per_batch(|_| Platform::detect(), call);
        (workload.pattern == Pattern::Fixed).then(|| subject.build_benchmark(workload))?
    };
    Subject::new(build).named("multi-buffer BLAKE3", "multi-buffer")
}

fn hash<const N: usize>(platform: &[Platform], Burst { ring, stride, outputs, .. }: Burst<'_>) {
    #[rustfmt::skip]
    const IV: [u32; 8] =
        [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
    // The flags of the first block, CHUNK_START, and of the last, CHUNK_END and ROOT.
    let (start, end) = (1, 2 | 8);
    for (ring, outputs) in ring.chunks(32 * stride).zip(outputs.chunks_mut(32)) {
        let (last, mut digests) = (outputs.len() - 1, [[0; 32]; 32]);
        let inputs: [&[u8; N]; 32] = std::array::from_fn(|i| prefix(&ring[i.min(last) * stride..]));
        let (increment, bytes) = (IncrementCounter::No, digests.as_flattened_mut());
        platform[0].hash_many(&inputs[..=last], &IV, 0, increment, 0, start, end, bytes);
        digests.iter().zip(outputs).for_each(|(digest, output)| digest.store(output));
    }
}
