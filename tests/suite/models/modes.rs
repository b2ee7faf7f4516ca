//! DM, MD, KWF, OPP and OTR, over a permutation of `N` bytes.

use super::{pad_to_block, xor_into};
use areion::Permutation;
use conformance::Input;
use std::array::from_fn;

fn permute<P: Permutation<State = [u8; N]>, const N: usize>(mut state: [u8; N]) -> [u8; N] {
    P::permute(&mut state);
    state
}

fn xor<const N: usize>(mut a: [u8; N], b: &[u8]) -> [u8; N] {
    xor_into(&mut a, b);
    a
}

/// A full block is unchanged.
fn pad<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *pad_to_block(bytes, 1, N).first_chunk().unwrap()
}

/// The hash of each `N` bytes.
pub(crate) fn dm<P: Permutation<State = [u8; N]>, const N: usize>(inputs: &[u8]) -> Vec<u8> {
    let hash = |input: &[u8; N]| {
        let y = xor(permute::<P, N>(*input), input);
        if N == 32 { y.to_vec() } else { [&y[8..16], &y[24..40], &y[48..56]].concat() }
    };
    inputs.as_chunks().0.iter().flat_map(hash).collect()
}

pub(crate) fn md<P: Permutation<State = [u8; 64]>, const LENGTH_BYTES: usize>(
    input: &Input,
) -> Vec<u8> {
    let mut blocks = [&input.message[..], &[0x80]].concat();
    blocks.resize((blocks.len() + LENGTH_BYTES).next_multiple_of(32) - LENGTH_BYTES, 0);
    blocks.extend(&(8 * input.message.len() as u64).to_be_bytes()[8 - LENGTH_BYTES..]);
    let iv = "6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19";
    let compress = |value: Vec<u8>, block| dm::<P, 64>(&[block, &value[..]].concat());
    blocks.chunks(32).fold(hex::decode(iv).unwrap(), compress)
}

pub(crate) fn kwf<P: Permutation<State = [u8; 64]>>(input: &Input) -> Vec<u8> {
    let digest = md::<P, 8>(&Input { message: input.ad.clone(), ..input.clone() });
    let state = [&input.key, &digest, &pad::<16>(&input.message)[..]].concat();
    xor(permute::<P, 64>(pad(&state)), &input.key).to_vec()
}

fn phi<const N: usize>(mut mask: [u8; N]) -> [u8; N] {
    let word = |i: usize| u64::from_le_bytes(mask.as_chunks().0[i]);
    let new = match N {
        32 => word(0).rotate_left(3) ^ word(3) >> 5,
        _ => word(0).rotate_left(29) ^ word(1) << 9,
    };
    mask[..8].copy_from_slice(&new.to_le_bytes());
    mask.rotate_left(8);
    mask
}

fn beta<const N: usize>(mask: [u8; N]) -> [u8; N] {
    xor(phi(mask), &mask)
}

fn encipher<P: Permutation<State = [u8; N]>, const N: usize>(mask: [u8; N], x: &[u8]) -> [u8; N] {
    xor(permute::<P, N>(xor(mask, x)), &mask)
}

/// The message's first mask, and the associated data's contribution to the tag.
fn absorb_ad<P: Permutation<State = [u8; N]>, const N: usize>(input: &Input) -> ([u8; N], [u8; N]) {
    let key = from_fn(|i| (i + input.key.len()).checked_sub(N).map_or(0, |i| input.key[i]));
    let base = permute::<P, N>(xor(key, &input.nonce));
    let (mut mask, mut sum) = (base, [0; N]);
    for block in input.ad.chunks(N) {
        let block_mask = if block.len() == N { mask } else { beta(mask) };
        sum = xor(sum, &encipher::<P, N>(block_mask, &pad::<N>(block)));
        mask = phi(mask);
    }
    (xor(beta(base), &phi(phi(base))), sum)
}

pub(crate) fn opp<P: Permutation<State = [u8; N]>, const N: usize>(input: &Input) -> Vec<u8> {
    let ((mut mask, ad), mut sum, mut sealed) = (absorb_ad::<P, N>(input), [0; N], Vec::new());
    for block in input.message.chunks(N) {
        if block.len() == N {
            sealed.extend(encipher::<P, N>(mask, block));
            (mask, sum) = (phi(mask), xor(sum, block));
        } else {
            (mask, sum) = (beta(mask), xor(sum, &pad::<N>(block)));
            sealed.extend(&xor(encipher::<P, N>(mask, &[]), block)[..block.len()]);
        }
    }
    sealed.extend(xor(encipher::<P, N>(beta(beta(mask)), &sum), &ad));
    sealed
}

pub(crate) fn otr<P: Permutation<State = [u8; 32]>>(input: &Input) -> Vec<u8> {
    let ((mut mask, ad), mut sum, mut sealed) = (absorb_ad::<P, 32>(input), [0; 32], Vec::new());
    let (encipher, (pairs, rest)) = (encipher::<P, 32>, input.message.as_chunks::<64>());
    for (m1, m2) in pairs.iter().map(|pair| pair.split_at(32)) {
        let c1 = xor(encipher(mask, m1), m2);
        sealed.extend([c1, xor(encipher(beta(mask), &c1), m1)].concat());
        (mask, sum) = (phi(mask), xor(sum, m2));
    }
    let power = if rest.is_empty() {
        3
    } else if rest.len() <= 32 {
        sealed.extend(&xor(encipher(mask, &[]), rest)[..rest.len()]);
        sum = xor(sum, &pad::<32>(rest));
        4 + rest.len() / 32
    } else {
        let (m1, m2) = rest.split_at(32);
        let z = encipher(mask, m1);
        let c2 = &xor(z, m2)[..m2.len()];
        sealed.extend([&xor(encipher(beta(mask), &pad::<32>(c2)), m1), c2].concat());
        sum = xor(xor(sum, &z), &pad::<32>(c2));
        6
    };
    sealed.extend(xor(encipher((0..power).fold(mask, |mask, _| beta(mask)), &sum), &ad));
    sealed
}
