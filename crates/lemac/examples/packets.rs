//! Authenticates a stream of numbered packets, and rejects any that is changed or replayed.
//!
//! A packet is its number in 8 bytes, the payload, and the tag. The number is the nonce, so the tag
//! covers it too. Each direction of each connection needs its own key.

use lemac::{KeyInit, LeMacKey};

fn nonce(number: u64) -> [u8; 16] {
    u128::from(number).to_le_bytes()
}

struct Sender {
    key: LeMacKey,
    sent: u64,
}

impl Sender {
    fn send(&mut self, payload: &[u8]) -> Vec<u8> {
        self.sent = self.sent.checked_add(1).expect("the numbers are used up; take a new key");
        let tag = self.key.mac(&nonce(self.sent), payload);
        [&self.sent.to_le_bytes(), payload, &tag].concat()
    }
}

#[derive(Debug, PartialEq)]
enum Rejected {
    TooShort,
    Forged,
    Replayed,
}

/// Packets may be lost, but one that arrives after a later one counts as replayed.
struct Receiver {
    key: LeMacKey,
    newest: u64,
}

impl Receiver {
    fn receive<'p>(&mut self, packet: &'p [u8]) -> Result<&'p [u8], Rejected> {
        let (number, rest) = packet.split_first_chunk().ok_or(Rejected::TooShort)?;
        let (payload, tag) = rest.split_last_chunk().ok_or(Rejected::TooShort)?;
        let number = u64::from_le_bytes(*number);
        if number <= self.newest {
            return Err(Rejected::Replayed);
        }
        self.key.verify(&nonce(number), payload, tag).map_err(|_| Rejected::Forged)?;
        // Only after the check: a forged number must not shut out the real packets.
        self.newest = number;
        Ok(payload)
    }
}

fn main() {
    // In real use, 16 random bytes from a key exchange.
    let secret = [7; 16].into();
    let mut sender = Sender { key: LeMacKey::new(&secret), sent: 0 };
    let mut receiver = Receiver { key: LeMacKey::new(&secret), newest: 0 };

    let [first, second, third] = [b"pay 10", b"pay 20", b"pay 30"].map(|text| sender.send(text));
    let mut changed = second.clone();
    changed[12] = b'9';
    let mut renumbered = first.clone();
    renumbered[0] = 99;

    let mut deliver = |name, packet, expected| {
        let outcome = receiver.receive(packet).map(String::from_utf8_lossy);
        println!("{name:<18} {outcome:?}");
        assert_eq!(outcome.as_deref(), Result::as_deref(&expected));
    };
    deliver("first", &first, Ok("pay 10"));
    deliver("first again", &first, Err(Rejected::Replayed));
    deliver("first, renumbered", &renumbered, Err(Rejected::Forged));
    deliver("second, changed", &changed, Err(Rejected::Forged));
    deliver("second, cut short", &second[..20], Err(Rejected::TooShort));
    deliver("second", &second, Ok("pay 20"));
    deliver("third", &third, Ok("pay 30"));
}
