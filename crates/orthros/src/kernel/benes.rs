//! Any permutation of the bits of two 64-bit words, as a Beneš network routed at compile time.
//!
//! A stage can swap bit `p` of word 0 with bit `p + distance` of word 1, modulo 64. So six
//! operations drive 64 switches, twice as many as swaps within a word would.

use crate::spec::invert_permutation;
use crypto_lanes::unroll;

const DISTANCES: [u32; 13] = [1, 2, 4, 8, 16, 32, 0, 32, 16, 8, 4, 2, 1];
const MIDDLE: usize = DISTANCES.len() / 2;

/// For each stage, the bits of word 0 that are swapped.
pub(super) struct BenesNetwork([u64; DISTANCES.len()]);

impl BenesNetwork {
    #[inline(always)]
    pub(super) fn apply(&self, [a, b]: &mut [u64; 2]) {
        unroll!(DISTANCES.len(), |stage| {
            let difference = (*a ^ b.rotate_right(DISTANCES[stage])) & self.0[stage];
            *a ^= difference;
            *b ^= difference.rotate_left(DISTANCES[stage]);
        });
    }

    /// Bit `i` comes from bit `sources[i]`, counting from the top of word 0. If whole nibbles move,
    /// the two outer stages on each side come out empty.
    pub(super) const fn new(sources: &[u8; 128]) -> Self {
        // From here on a wire is 64 times its word, plus its bit counted from the bottom.
        let mut destinations = invert_permutation(&make_table!(128, |i| sources[i ^ 63] ^ 63));
        let mut masks = [0; DISTANCES.len()];
        let mut stage = 0;
        while stage < MIDDLE {
            let distance = DISTANCES[stage] as usize;
            let halves = choose_halves(&destinations, distance);
            let mut inner_destinations = [0; 128];
            let mut wire = 0;
            while wire < 128 {
                let (half, destination) = (halves[wire], destinations[wire] as usize);
                let from = route_wire(wire, half, distance, &mut masks[stage]);
                let to = route_wire(destination, half, distance, &mut masks[2 * MIDDLE - stage]);
                inner_destinations[from] = to as u8;
                wire += 1;
            }
            destinations = inner_destinations;
            stage += 1;
        }
        let mut wire = 0;
        while wire < 64 {
            masks[MIDDLE] |= ((destinations[wire] as usize != wire) as u64) << wire;
            wire += 1;
        }
        Self(masks)
    }
}

/// The other wire of a switch. The two differ in the bit `distance`, which names their half.
const fn get_partner(wire: usize, distance: usize) -> usize {
    if wire < 64 { 64 + (wire + distance) % 64 } else { (wire - distance) % 64 }
}

/// The wire of the same switch that lies in `half`. Sets the switch if that is the other one.
const fn route_wire(wire: usize, half: usize, distance: usize, mask: &mut u64) -> usize {
    if wire & distance == half {
        return wire;
    }
    if wire < 64 {
        *mask |= 1 << wire;
    }
    get_partner(wire, distance)
}

/// Assigns each wire a half of the inner network, 0 or `distance`, so that two wires that share a
/// switch of the first or the last stage never share a half.
const fn choose_halves(destinations: &[u8; 128], distance: usize) -> [usize; 128] {
    const UNASSIGNED: usize = usize::MAX;
    let origins = invert_permutation(destinations);
    let mut halves = [UNASSIGNED; 128];
    let mut start = 0;
    while start < 128 {
        let (mut wire, half) = (start, start & distance);
        while halves[wire] == UNASSIGNED {
            let other = get_partner(wire, distance);
            (halves[wire], halves[other]) = (half, half ^ distance);
            wire = origins[get_partner(destinations[other] as usize, distance)] as usize;
        }
        start += 1;
    }
    halves
}
