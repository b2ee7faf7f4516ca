//! Constant-time comparison, and the only place where a secret is declassified.

use ctutils::{Choice, CtEq};

/// Makes the outcome of a constant-time check public, so that code may branch on it.
#[inline]
pub fn declassify(outcome: Choice) -> bool {
    declassify_byte(outcome.to_u8()) != 0
}

/// Makes public a byte that was computed from secrets, such as the length of a message that passed.
#[inline]
pub fn declassify_byte(byte: u8) -> u8 {
    #[cfg(feature = "testing")]
    let byte = crate::testing::call_declassifier(byte);
    byte
}

/// Compares two tags in constant time. Tags of different lengths do not match.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(not(for_speed), inline)]
pub fn verify_tag(computed: &[u8], received: &[u8]) -> bool {
    const WORD: usize = size_of::<usize>();
    if computed.len() != received.len() {
        return false;
    }
    // Folding first leaves one opaque comparison, where `[u8]::ct_eq` makes one for each word.
    let (a, b) = (computed.as_chunks::<WORD>(), received.as_chunks::<WORD>());
    let mut difference = 0;
    for (a, b) in a.0.iter().zip(b.0) {
        difference |= usize::from_ne_bytes(*a) ^ usize::from_ne_bytes(*b);
    }
    for (a, b) in a.1.iter().zip(b.1) {
        difference |= usize::from(a ^ b);
    }
    declassify(difference.ct_eq(&0))
}
