//! How is a small positive definite system solved?
//!
//! Answers depend on this, so it is written out: a linear algebra library picks its order of
//! additions by processor, and replicas would then disagree in the last bits.

use ndarray::Array2;

/// The lower triangle `C` of `A = C C'`.
pub struct Cholesky(Array2<f64>);

impl Cholesky {
    #[inline(always)]
    pub fn new(mut matrix: Array2<f64>) -> Self {
        let size = matrix.nrows();
        let values = matrix.as_slice_mut().expect("matrices are row-major");
        // Each step finishes a row of C' and takes its share from the rows below.
        for step in 0..size {
            let (row, below) = values[step * size..].split_at_mut(size);
            let pivot = row[step].max(1e-12).sqrt();
            row[step..].iter_mut().for_each(|value| *value /= pivot);
            row[step] = pivot;
            for (at, other) in (step + 1..).zip(below.chunks_exact_mut(size)) {
                subtract(&mut other[at..], row[at], &row[at..]);
            }
        }
        Self(matrix.reversed_axes())
    }

    /// `A⁻¹ B`.
    #[inline(always)]
    pub fn solve(&self, mut right: Array2<f64>) -> Array2<f64> {
        let (size, width) = right.dim();
        let values = right.as_slice_mut().expect("matrices are row-major");
        for step in 0..size {
            let (row, below) = values[step * width..].split_at_mut(width);
            let inverse = self.0[[step, step]].recip();
            row.iter_mut().for_each(|value| *value *= inverse);
            for (at, other) in (step + 1..).zip(below.chunks_exact_mut(width)) {
                subtract(other, self.0[[at, step]], row);
            }
        }
        for step in (0..size).rev() {
            let (above, row) = values[..(step + 1) * width].split_at_mut(step * width);
            let inverse = self.0[[step, step]].recip();
            row.iter_mut().for_each(|value| *value *= inverse);
            for (at, other) in above.chunks_exact_mut(width).enumerate() {
                subtract(other, self.0[[step, at]], row);
            }
        }
        right
    }
}

#[inline(always)]
fn subtract(target: &mut [f64], times: f64, row: &[f64]) {
    target.iter_mut().zip(row).for_each(|(target, value)| *target -= times * value);
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn solves_a_worked_system() {
        let matrix = array![[4.0, 12.0, -16.0], [12.0, 37.0, -43.0], [-16.0, -43.0, 98.0]];
        let expected = array![[1.0, 0.0], [2.0, -1.0], [3.0, 5.0]];
        let solved = Cholesky::new(matrix.clone()).solve(matrix.dot(&expected));
        assert!((solved - expected).iter().all(|error| error.abs() < 1e-9));
    }
}
