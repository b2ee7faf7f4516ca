//! Spreads a large batch of packets over threads with `rayon`, and shows how the speed scales.
//!
//! Threads fill the cores and the batch calls fill each core's vector units. One keyed cipher is
//! shared by all threads, with no lock.

use anyhow::{Result, ensure};
use areion::{AeadInOut, AeadMany, Areion256Opp, Generate, Key, KeyInit, Nonce, Open, Seal, Tag};
use rayon::{ThreadPoolBuilder, prelude::*};
use std::time::{Duration, Instant};

type Cipher = Areion256Opp;

const PACKET_COUNT: usize = 1 << 16;
const PAYLOAD_LEN: usize = 256;
/// Enough work to hide the cost of handing a chunk to a thread.
const PACKETS_PER_CHUNK: usize = 256;
const SAMPLE_COUNT: usize = 10;

#[derive(Clone, PartialEq)]
struct Packet {
    /// Sent in the clear. It is the nonce, so no two packets under one key may share it.
    number: u64,
    payload: [u8; PAYLOAD_LEN],
    tag: Tag<Cipher>,
}

impl Packet {
    fn new(number: u64) -> Self {
        let payload = std::array::from_fn(|i| (number as usize + i) as u8);
        Self { number, payload, tag: Tag::<Cipher>::default() }
    }

    fn nonce(&self) -> Nonce<Cipher> {
        u128::from(self.number).to_le_bytes().into()
    }
}

fn encrypt_in_parallel(cipher: &Cipher, packets: &mut [Packet]) {
    packets.par_chunks_mut(PACKETS_PER_CHUNK).for_each(|chunk| {
        let seals = chunk.iter_mut().map(|packet| {
            let (nonce, buffer) = (packet.nonce(), packet.payload.as_mut_slice().into());
            ((), Seal { cipher, nonce, ad: &[], buffer, tag: &mut packet.tag })
        });
        Cipher::encrypt_many(seals, |(), result| result.expect("OPP accepts any length"));
    });
}

/// Returns the numbers of the packets that failed.
fn decrypt_in_parallel(cipher: &Cipher, packets: &mut [Packet]) -> Vec<u64> {
    let failures = packets.par_chunks_mut(PACKETS_PER_CHUNK).flat_map_iter(|chunk| {
        let opens = chunk.iter_mut().map(|packet| {
            let (nonce, buffer) = (packet.nonce(), packet.payload.as_mut_slice().into());
            (packet.number, Open { cipher, nonce, ad: &[], buffer, tag: packet.tag })
        });
        let mut failed = Vec::new();
        Cipher::decrypt_many(opens, |number, result| failed.extend(result.err().map(|_| number)));
        failed
    });
    failures.collect()
}

/// The best times to encrypt and to decrypt `count` packets in the current pool. Checks every sample.
fn measure(count: usize) -> Result<[Duration; 2]> {
    let cipher = Cipher::new(&Key::<Cipher>::generate());
    let mut packets: Vec<_> = (0..count as u64).map(Packet::new).collect();
    let (mut sealed, mut best) = (packets.clone(), [Duration::MAX; 2]);
    for packet in &mut sealed {
        let (nonce, buffer) = (packet.nonce(), packet.payload.as_mut_slice().into());
        packet.tag = cipher.encrypt_inout_detached(&nonce, &[], buffer)?;
    }
    // Each sample encrypts the same packets, so a nonce is never used for a second message.
    for _ in 0..SAMPLE_COUNT {
        let start = Instant::now();
        encrypt_in_parallel(&cipher, &mut packets);
        best[0] = best[0].min(start.elapsed());
        ensure!(packets == sealed, "the threads and the single calls disagree");

        let start = Instant::now();
        let failed = decrypt_in_parallel(&cipher, &mut packets);
        best[1] = best[1].min(start.elapsed());
        ensure!(failed.is_empty(), "{} packets failed", failed.len());
    }
    ensure!(packets.iter().all(|p| p.payload == Packet::new(p.number).payload), "wrong plaintext");
    Ok(best)
}

fn main() -> Result<()> {
    let backend = areion::backend();
    println!("Areion256Opp on {backend}, {PACKET_COUNT} packets of {PAYLOAD_LEN} bytes");
    println!("threads  encrypt GB/s  speed-up  decrypt GB/s  speed-up");
    let mut single_thread_times = None;
    for threads in 1..=std::thread::available_parallelism()?.get() {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        let times = pool.install(|| measure(PACKET_COUNT))?;
        print!("{threads:7}");
        for (time, baseline) in times.into_iter().zip(*single_thread_times.get_or_insert(times)) {
            let speed = (PACKET_COUNT * PAYLOAD_LEN) as f64 / time.as_secs_f64() / 1e9;
            print!("{speed:14.2}{:9.2}×", baseline.div_duration_f64(time));
        }
        println!();
    }
    Ok(())
}

#[test]
fn threads_agree_with_single_calls_when_the_last_chunk_is_short() -> Result<()> {
    let pool = ThreadPoolBuilder::new().num_threads(3).build()?;
    pool.install(|| measure(3 * PACKETS_PER_CHUNK + 5)).map(drop)
}

#[test]
fn forged_packets_fail_independently() {
    let cipher = Cipher::new(&[7; 16].into());
    let mut packets: Vec<_> = (0..773).map(Packet::new).collect();
    encrypt_in_parallel(&cipher, &mut packets);
    packets[3].payload[0] ^= 1;
    packets[700].tag[0] ^= 1;
    assert_eq!(decrypt_in_parallel(&cipher, &mut packets), [3, 700]);
}
