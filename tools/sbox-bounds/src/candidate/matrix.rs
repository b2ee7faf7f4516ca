//! Binary matrices, as slices of rows.

/// Bit `i` is the entry in column `i`.
pub(crate) type Row = u32;

/// The columns in which `row` has a one, in ascending order.
pub(crate) fn iterate_terms(row: Row) -> impl Iterator<Item = usize> {
    (0..row.bit_width() as usize).filter(move |column| row >> column & 1 == 1)
}

/// The index of the first row that is zero or a sum of earlier rows over GF(2).
pub(crate) fn find_dependent_row(rows: &[Row]) -> Option<usize> {
    let mut basis = Vec::new();
    rows.iter().position(|&row| {
        let reduced = basis.iter().fold(row, |row, vector| row.min(row ^ vector));
        basis.push(reduced);
        reduced == 0
    })
}

/// The least exponent at which a square matrix has no zero entry, over the integers.
pub(crate) fn compute_diffusion_time(rows: &[Row]) -> Option<usize> {
    let full_row = (1 << rows.len()) - 1;
    let mut power = rows.to_vec();
    // By Wielandt's bound, no matrix needs a larger exponent.
    for exponent in 1..=rows.len().pow(2) {
        if power.iter().all(|&row| row == full_row) {
            return Some(exponent);
        }
        for row in &mut power {
            *row = iterate_terms(*row).fold(0, |union, column| union | rows[column]);
        }
    }
    None
}
