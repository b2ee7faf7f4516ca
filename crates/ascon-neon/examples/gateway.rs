//! A gateway opens one batch of frames from many devices, each with its own key. One frame is
//! forged and one is truncated. They fail alone.
//!
//! A frame is a header (the device's number, then its frame counter), the encrypted reading, and
//! the tag. The header is the associated data, and also the nonce.

use ascon_neon::{AeadInOut, AeadMany, AsconAead128, AsconAead128Nonce, KeyInit, Open};

const DEVICE_COUNT: u16 = 200;
const HEADER_LEN: usize = 10;
const FORGED: usize = 77;
const TRUNCATED: usize = 150;

struct Header {
    device: u16,
    /// Never repeats on a device, so nor does the nonce. A real device keeps it across restarts.
    counter: u64,
}

impl Header {
    fn parse(frame: &[u8]) -> Option<Self> {
        let (device, rest) = frame.split_first_chunk()?;
        let counter = u64::from_be_bytes(*rest.first_chunk()?);
        Some(Self { device: u16::from_be_bytes(*device), counter })
    }

    fn to_bytes(&self) -> Vec<u8> {
        [&self.device.to_be_bytes()[..], &self.counter.to_be_bytes()].concat()
    }

    fn nonce(&self) -> AsconAead128Nonce {
        (u128::from(self.device) << 64 | u128::from(self.counter)).to_be_bytes().into()
    }
}

/// What the gateway knows of a device.
struct Device {
    cipher: AsconAead128,
    last_counter: u64,
}

fn format_reading(device: u16) -> String {
    format!(
        "sensor {device}: {} degrees{}",
        15 + device % 10,
        ", all well".repeat(usize::from(device % 4))
    )
}

/// What a device does.
fn seal_frame(cipher: &AsconAead128, header: &Header) -> Vec<u8> {
    let (ad, mut payload) = (header.to_bytes(), format_reading(header.device).into_bytes());
    let tag = cipher
        .encrypt_inout_detached(&header.nonce(), &ad, payload.as_mut_slice().into())
        .expect("Ascon takes any length");
    [&ad, &payload, tag.as_slice()].concat()
}

/// What the gateway does. Returns the authentic, fresh readings, which it decrypts in place.
fn open_frames<'a>(devices: &mut [Device], frames: &'a mut [Vec<u8>]) -> Vec<(u16, &'a [u8])> {
    let packets = frames.iter_mut().filter_map(|frame| {
        let header = Header::parse(frame)?;
        let cipher = &devices.get(usize::from(header.device))?.cipher;
        let packet = Open::from_frame(cipher, header.nonce(), frame, HEADER_LEN).ok()?;
        Some((header, packet))
    });
    let mut authentic = Vec::new();
    AsconAead128::decrypt_many(packets, |header, result| match result {
        Ok(reading) => authentic.push((header, &*reading)),
        Err(_) => println!("rejected a frame that claims to be from device {}", header.device),
    });

    // A tag does not stop replays. Only an authentic frame may advance a counter.
    authentic.retain(|(header, _)| {
        let last = &mut devices[usize::from(header.device)].last_counter;
        let is_fresh = header.counter > *last;
        *last = header.counter.max(*last);
        is_fresh
    });
    authentic.into_iter().map(|(header, reading)| (header.device, reading)).collect()
}

fn main() {
    // Real keys are random, and are installed when a device is made.
    let derive_key = |device: u16| u128::from(device).to_le_bytes().into();
    let mut devices: Vec<_> = (0..DEVICE_COUNT)
        .map(|device| Device { cipher: AsconAead128::new(&derive_key(device)), last_counter: 0 })
        .collect();

    let mut frames: Vec<_> = (0..DEVICE_COUNT)
        .map(|device| {
            seal_frame(&AsconAead128::new(&derive_key(device)), &Header { device, counter: 1 })
        })
        .collect();
    frames[FORGED][HEADER_LEN] ^= 1;
    frames[TRUNCATED].truncate(HEADER_LEN + 3);
    let mut replayed = frames.clone();

    let readings = open_frames(&mut devices, &mut frames);
    println!("accepted {} of {DEVICE_COUNT} frames on {}", readings.len(), ascon_neon::backend());

    let expected =
        (0..DEVICE_COUNT).filter(|&device| ![FORGED, TRUNCATED].contains(&device.into()));
    assert!(readings.iter().map(|(device, _)| *device).eq(expected));
    assert!(
        readings.iter().all(|(device, reading)| *reading == format_reading(*device).as_bytes())
    );
    assert!(open_frames(&mut devices, &mut replayed[..FORGED]).is_empty());
}
