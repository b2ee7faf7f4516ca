//! Opens a buffer of datagrams from several peers in one batch, with no allocation.
//!
//! A datagram is a header (the peer's number and a packet counter), the payload, and the tag. The
//! header is authenticated, and doubles as the nonce. Each peer has its own key for this direction,
//! and never uses a counter twice. A real receiver would also drop counters that it has seen.

use areion::{AeadMany, Areion256Opp, Error, KeyInit, Nonce, Open, Seal};

const HEADER: usize = 1 + 8;
const TAG: usize = 16;
const MTU: usize = 1500;

/// One slot of a receive ring, as `recvmmsg` fills it.
#[derive(Clone, Copy)]
struct Datagram {
    bytes: [u8; MTU],
    len: usize,
}

/// The key and nonce that a datagram's header names.
fn route<'k>(
    peers: &'k [Areion256Opp],
    frame: &[u8],
) -> Result<(&'k Areion256Opp, Nonce<Areion256Opp>), Error> {
    let header = frame.get(..HEADER).ok_or(Error)?;
    let mut nonce = Nonce::<Areion256Opp>::default();
    nonce[..HEADER].copy_from_slice(header);
    Ok((peers.get(usize::from(header[0])).ok_or(Error)?, nonce))
}

/// Calls `deliver` for each authentic datagram, and gives the counts of malformed and forged ones.
fn receive(
    peers: &[Areion256Opp],
    ring: &mut [Datagram],
    mut deliver: impl FnMut(usize, &[u8]),
) -> (usize, usize) {
    let (mut malformed, mut forged) = (0, 0);
    let packets = ring.iter_mut().enumerate().filter_map(|(slot, datagram)| {
        let frame = &mut datagram.bytes[..datagram.len];
        let packet = route(peers, frame)
            .and_then(|(cipher, nonce)| Open::from_frame(cipher, nonce, frame, HEADER));
        malformed += usize::from(packet.is_err());
        Some((slot, packet.ok()?))
    });
    Areion256Opp::decrypt_many(packets, |slot, payload| match payload {
        Ok(payload) => deliver(slot, payload),
        Err(Error) => forged += 1,
    });
    (malformed, forged)
}

/// Stands in for the peers: slot `i` gets a payload that is all `i`.
fn send(peers: &[Areion256Opp], ring: &mut [Datagram]) {
    let packets = ring.iter_mut().enumerate().map(|(slot, datagram)| {
        datagram.len = HEADER + [40, 576, 40, 1400][slot % 4] + TAG;
        let frame = &mut datagram.bytes[..datagram.len];
        frame.fill(slot as u8);
        frame[0] = (slot % peers.len()) as u8;
        frame[1..HEADER].copy_from_slice(&(slot as u64).to_be_bytes());
        let (cipher, nonce) = route(peers, frame).expect("the header names a peer");
        ((), Seal::from_frame(cipher, nonce, frame, HEADER).expect("there is room for the tag"))
    });
    Areion256Opp::encrypt_many(packets, |(), sealed| sealed.expect("OPP takes any length"));
}

fn main() {
    // Real keys come from a key exchange.
    let peers = [1, 2, 3].map(|byte| Areion256Opp::new(&[byte; 16].into()));
    let mut ring = [Datagram { bytes: [0; MTU], len: 0 }; 32];
    send(&peers, &mut ring);

    let (runt, forgery) = (5, 18);
    ring[runt].len = HEADER + 3;
    ring[forgery].bytes[HEADER] ^= 1;
    let ciphertext = ring[forgery].bytes;

    let mut delivered = 0;
    let (malformed, forged) = receive(&peers, &mut ring, |slot, payload| {
        assert!(payload.iter().all(|&byte| usize::from(byte) == slot));
        delivered += 1;
    });
    println!("{delivered} delivered, {malformed} malformed, {forged} forged");
    assert_eq!((delivered, malformed, forged), (30, 1, 1));
    assert_eq!(ring[forgery].bytes, ciphertext, "a forgery releases no plaintext");
}
