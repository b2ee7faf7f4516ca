//! The AES S-box as a circuit, after Boyar and Peralta: change to a tower field, invert there with
//! three multiplications and one inversion in GF(16), and change back.

use crate::array_of;

/// One bit of every byte.
#[cfg(target_pointer_width = "64")]
pub(super) type Plane = u64;
#[cfg(not(target_pointer_width = "64"))]
pub(super) type Plane = u32;
pub(super) type Planes = [Plane; 8];

/// An element of GF(16), expanded into the nine operands of a two-level Karatsuba product.
type KaratsubaOperands = [Plane; 9];

#[inline(always)]
fn multiply_operands(a: KaratsubaOperands, b: KaratsubaOperands) -> KaratsubaOperands {
    array_of!(|i| a[i] & b[i])
}

/// The two halves of the byte in the tower field, and the linear part of its norm.
#[inline(always)]
fn into_tower(x: &Planes) -> (KaratsubaOperands, KaratsubaOperands, [Plane; 4]) {
    let (x42, x71, x74, x72, x65) =
        (x[4] ^ x[2], x[7] ^ x[1], x[7] ^ x[4], x[7] ^ x[2], x[6] ^ x[5]);
    let x650 = x65 ^ x[0];
    let a0 = x71 ^ x42;
    let a4 = x650 ^ x[1];
    let a = [a0, a4 ^ x72, x650 ^ x[4], x71, a4, x650 ^ x[7], x74, x42, x72];

    let shared = a0 ^ x[3];
    let (b0, n0) = (shared ^ x[2], shared ^ x[6]);
    let (b6, b8) = (n0 ^ x74, b0 ^ x65);
    let b3 = b6 ^ x65;
    let b = [b0, b0 ^ x[0], x[0], b3, x650, b6 ^ x[0], b6, b6 ^ b8, b8];
    (a, b, [n0, b8 ^ x72, b3 ^ x71, b3 ^ x[7]])
}

#[inline(always)]
fn invert_nibble([a, b, c, d]: [Plane; 4]) -> KaratsubaOperands {
    let (ab, ac) = (a ^ b, a & c);
    let d_ac = d ^ ac;
    let w = ab & d_ac ^ b;
    let y = (b ^ ac) & (c ^ d) ^ d;
    let t = d & (d_ac ^ y);
    let z = t ^ c ^ y;
    let x = ab ^ w & (d_ac ^ t);
    let (wy, xz) = (w ^ y, x ^ z);
    [y ^ z, z, y, w ^ x, x, w, wy, wy ^ xz, xz]
}

/// Back to the AES basis, with the affine map and its constant.
#[inline(always)]
fn out_of_tower(p: KaratsubaOperands, q: KaratsubaOperands) -> Planes {
    let (q67, p5q4) = (q[6] ^ q[7], p[5] ^ q[4]);
    let p03 = p[0] ^ p[3];
    let e = p[2] ^ q[3] ^ p03;
    let f = p[4] ^ q67;
    let g = p[3] ^ p[6] ^ p[7];
    let h = p[7] ^ p[8] ^ f;
    let i = q[0] ^ q[1] ^ f;
    let j = p[4] ^ g;
    let k = q[5] ^ e ^ h;
    let l = p[1] ^ i;
    let bit4 = p03 ^ l;
    [
        !(p5q4 ^ q67 ^ e),
        !(q[3] ^ p5q4 ^ h),
        q[1] ^ q[2] ^ k,
        p[2] ^ p[5] ^ l,
        bit4,
        !(q[7] ^ q[8] ^ j ^ k),
        !(j ^ bit4),
        g ^ i,
    ]
}

#[inline]
pub(super) fn substitute(x: &Planes) -> Planes {
    let (a, b, linear) = into_tower(x);
    let m = multiply_operands(a, b);
    let (m67, m68) = (m[6] ^ m[7], m[6] ^ m[8]);
    let inverse_norm = invert_nibble([
        m[0] ^ m[1] ^ m67 ^ linear[0],
        m[0] ^ m[2] ^ m68 ^ linear[1],
        m[3] ^ m[4] ^ m67 ^ linear[2],
        m[3] ^ m[5] ^ m68 ^ linear[3],
    ]);
    out_of_tower(multiply_operands(inverse_norm, b), multiply_operands(inverse_norm, a))
}

/// The S-box is an affine map after an involution, so undoing that map on both sides inverts it.
#[inline]
pub(super) fn inv_substitute(x: &Planes) -> Planes {
    let undo_affine = |x: &Planes| -> Planes {
        let mut y: Planes = array_of(|i| x[(i + 2) % 8] ^ x[(i + 5) % 8] ^ x[(i + 7) % 8]);
        (y[0], y[2]) = (!y[0], !y[2]);
        y
    };
    undo_affine(&substitute(&undo_affine(x)))
}
