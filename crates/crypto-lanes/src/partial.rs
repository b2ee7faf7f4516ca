//! Loads and stores of less than a block, by overlapping moves. A `memcpy` would cost a call, and
//! the vector load after it would stall on the small stores.

/// Up to 16 bytes as two little-endian words, filled with zeros.
#[inline(always)]
pub fn load(bytes: &[u8]) -> [u64; 2] {
    let len = bytes.len().min(16);
    let bytes = &bytes[..len];
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        // Two shifts, as together they may reach 64.
        let overlap = 4 * (16 - len);
        [u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> overlap >> overlap]
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
        [word(first) | word(last) << (8 * (len - 4)), 0]
    } else if len > 0 {
        let byte = |i: usize| u64::from(bytes[i]) << (8 * i);
        [byte(0) | byte(len / 2) | byte(len - 1), 0]
    } else {
        [0; 2]
    }
}

/// Writes as many bytes of two little-endian words as fit.
#[inline(always)]
pub fn store([low, high]: [u64; 2], bytes: &mut [u8]) {
    let len = bytes.len().min(16);
    if len >= 8 {
        let (skipped, overlap) = (4 * (len - 8), 4 * (16 - len));
        let last = low >> skipped >> skipped | high << overlap << overlap;
        bytes[len - 8..len].copy_from_slice(&last.to_le_bytes());
        bytes[..8].copy_from_slice(&low.to_le_bytes());
    } else if len >= 4 {
        let last = (low >> (8 * (len - 4))) as u32;
        bytes[len - 4..len].copy_from_slice(&last.to_le_bytes());
        bytes[..4].copy_from_slice(&(low as u32).to_le_bytes());
    } else if len > 0 {
        for i in [0, len / 2, len - 1] {
            bytes[i] = (low >> (8 * i)) as u8;
        }
    }
}
