//! AES-GCM and multi-buffer SHA-256 of Intel's Multi-Buffer Crypto library, through `intel.c`.

use crate::benchmark::{Burst, Output};
use crate::calls::{self, get_ad, prefix};
use crate::subject::Subject;

#[repr(C, align(64))]
struct GcmKey([u8; 1024]);

/// The nonce, the associated data with its length, and the buffer with its length.
#[repr(C)]
struct GcmJob<'a>(&'a [u8; 16], *const u8, usize, *mut u8, usize);

unsafe extern "C" {
    safe fn intel_expand_key(key: &[u8; 16], expanded: &mut GcmKey);
    fn intel_run_gcm(key: &GcmKey, is_decryption: bool, job: &GcmJob<'_>, tag: &mut [u8; 16]);
    fn intel_submit_sha256(message: *const u8, len: usize, digest: *mut Output);
    safe fn intel_flush_jobs();
}

fn expand_key(bytes: &[u8; 64]) -> GcmKey {
    let mut key = GcmKey([0; _]);
    intel_expand_key(prefix(bytes), &mut key);
    key
}

fn run_gcm(key: &GcmKey, decrypt: bool, nonce: &[u8; 16], ad: &[u8], data: &mut [u8]) -> [u8; 16] {
    let (job, mut tag) =
        (GcmJob(nonce, ad.as_ptr(), ad.len(), data.as_mut_ptr(), data.len()), [0; 16]);
    // SAFETY: each length is that of its slice.
    unsafe { intel_run_gcm(key, decrypt, &job, &mut tag) };
    tag
}

pub(super) fn add_baselines(all: &mut super::Baselines) {
    let encrypt = Subject::per_packet(expand_key, |key, nonce, buffer, _| {
        run_gcm(key, false, nonce, get_ad(), buffer)
    });
    let decrypt = Subject::per_packet(expand_key, |key, nonce, buffer, tag| {
        assert!(run_gcm(key, true, nonce, get_ad(), buffer) == *prefix(tag));
    });
    let gmac = Subject::per_packet(expand_key, |key, nonce, ad, _| {
        run_gcm(key, false, nonce, ad, &mut [])
    });
    all.push_gcm([("Intel GCM", "Intel"), ("Intel GMAC", "Intel")], [encrypt, decrypt, gmac]);

    let hash_many = |_: &[()], burst: Burst<'_>| {
        for (_, message, digest) in burst.zip() {
            // SAFETY: `message` and `digest` are not accessed until the job is flushed below.
            unsafe { intel_submit_sha256(message.as_ptr(), message.len(), digest) };
        }
        intel_flush_jobs();
    };
    let sha256 = Subject::per_batch(|_| (), hash_many).named("Intel SHA-256", "Intel");
    all.batch_hashes.push(sha256.checked_against(&calls::digest::<sha2::Sha256>()));
}
