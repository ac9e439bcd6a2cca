//! How are rows of scores stored and summed?
//!
//! The loops here fix the order of every addition, so each processor gives the same bits
//! whichever vector instructions it picks.

use std::array;

use multiversion::multiversion;
use ndarray::{ArrayView2, ShapeBuilder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Rows are padded with zeros to a multiple of this: one AVX-512 register.
const LANES: usize = 16;
type Block = [f32; LANES];

/// Runs `work` compiled for the widest vector instructions that this processor has.
/// Only inlined code is recompiled, so mark the closure `#[inline(always)]`.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn vectorised<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}

/// A row-major matrix whose rows are padded for vector instructions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unpadded", into = "Unpadded")]
pub struct Matrix {
    columns: usize,
    stride: usize,
    values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let stride = columns.max(1).next_multiple_of(LANES);
        Self { columns, stride, values: vec![0.0; rows * stride] }
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.stride
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows(), self.columns)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.columns]
    }

    /// A row with its padding, as the kernels take it.
    #[inline(always)]
    pub fn padded(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn padded_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.stride]
    }

    pub fn par_padded_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_exact_mut(self.stride)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f32]> + Clone {
        self.values.chunks_exact(self.stride).map(|row| &row[..self.columns])
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        let shape = self.shape().strides((self.stride, 1));
        ArrayView2::from_shape(shape, &self.values).expect("the rows fit their storage")
    }

    /// Adds each `(row, weight)` to the padded row `sum`. Call it inside [`vectorised`].
    #[inline(always)]
    pub fn add_rows(&self, rows: impl Iterator<Item = (u32, f32)> + Clone, sum: &mut [f32]) {
        // Five blocks of running sums fit in registers even under AVX2.
        for (strip, sum) in sum.as_chunks_mut().0.chunks_mut(5).enumerate() {
            let (first, rows) = (strip * 5, rows.clone());
            match sum.len() {
                1 => self.add_strip::<1>(first, rows, sum),
                2 => self.add_strip::<2>(first, rows, sum),
                3 => self.add_strip::<3>(first, rows, sum),
                4 => self.add_strip::<4>(first, rows, sum),
                _ => self.add_strip::<5>(first, rows, sum),
            }
        }
    }

    #[inline(always)]
    fn add_strip<const N: usize>(
        &self,
        first: usize,
        rows: impl Iterator<Item = (u32, f32)>,
        sum: &mut [Block],
    ) {
        let (blocks, stride) = (self.values.as_chunks::<LANES>().0, self.stride / LANES);
        let mut running: [Block; N] = array::from_fn(|block| sum[block]);
        for (row, weight) in rows {
            let row = &blocks[row as usize * stride + first..][..N];
            for block in 0..N {
                for lane in 0..LANES {
                    running[block][lane] += weight * row[block][lane];
                }
            }
        }
        sum.copy_from_slice(&running);
    }
}

impl From<ArrayView2<'_, f32>> for Matrix {
    fn from(array: ArrayView2<f32>) -> Self {
        let mut matrix = Self::zeros(array.nrows(), array.ncols());
        for (row, values) in array.rows().into_iter().enumerate() {
            ndarray::aview_mut1(matrix.row_mut(row)).assign(&values);
        }
        matrix
    }
}

/// The sum of a padded row.
#[inline(always)]
pub fn sum(row: &[f32]) -> f32 {
    total([row], |[value]| value)
}

/// The squared distance between two padded rows, with each dimension stretched by `scales`.
#[inline(always)]
pub fn squared_distance(a: &[f32], b: &[f32], scales: &[f32]) -> f32 {
    total([a, b, scales], |[a, b, scale]| ((a - b) * scale) * ((a - b) * scale))
}

#[inline(always)]
fn total<const N: usize>(rows: [&[f32]; N], term: impl Fn([f32; N]) -> f32) -> f32 {
    let blocks = rows[0].len() / LANES;
    let rows: [&[Block]; N] = array::from_fn(|row| &rows[row].as_chunks().0[..blocks]);
    let mut sums = [0.0; LANES];
    (0..blocks).for_each(|block| {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(array::from_fn(|row| rows[row][block][lane]));
        }
    });
    add_lanes(sums)
}

/// Not inlined: the compiler would otherwise narrow the loop before it to suit these last steps.
#[inline(never)]
fn add_lanes(block: Block) -> f32 {
    let halves: [f32; 8] = array::from_fn(|lane| block[lane] + block[lane + 8]);
    let quarters: [f32; 4] = array::from_fn(|lane| halves[lane] + halves[lane + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// The largest of zero and `combine(a[i], b[i])` over two padded rows.
#[inline(always)]
pub fn largest(a: &[f32], b: &[f32], combine: impl Fn(f32, f32) -> f32) -> f32 {
    let mut best = [0.0f32; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let value = combine(a[lane], b[lane]);
            best[lane] = if value > best[lane] { value } else { best[lane] };
        }
    }
    // Floats that are not negative sort like their bits, and an integer maximum vectorises.
    f32::from_bits(best.iter().fold(0, |most, value| most.max(value.to_bits())))
}

/// The position of the largest value; the first of equals.
pub fn argmax<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> usize {
    let best = values
        .into_iter()
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |(position, _)| position)
}

/// Turns scores into probabilities, and returns the logarithm of the sum of their exponentials.
pub fn softmax(scores: &mut [f32]) -> f32 {
    let most = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - most).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    most + total.ln()
}

/// A [`Matrix`] as it is saved.
#[derive(Serialize, Deserialize)]
struct Unpadded {
    columns: u32,
    values: Vec<f32>,
}

impl From<Matrix> for Unpadded {
    fn from(matrix: Matrix) -> Self {
        Self { columns: matrix.columns as u32, values: matrix.iter().flatten().copied().collect() }
    }
}

impl TryFrom<Unpadded> for Matrix {
    type Error = &'static str;

    fn try_from(Unpadded { columns, values }: Unpadded) -> Result<Self, Self::Error> {
        let columns = columns as usize;
        let array = ArrayView2::from_shape((values.len() / columns.max(1), columns), &values)
            .ok()
            .filter(|array| columns > 0 && array.len() == values.len())
            .ok_or("a matrix has uneven rows")?;
        // No training gives weights this large, and below it no sum of them overflows.
        if !values.iter().all(|value| value.abs() < 1e7) {
            return Err("a weight is out of range");
        }
        Ok(array.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_every_width_are_summed() {
        for columns in [1, 16, 17, 66, 80, 81, 200] {
            let mut matrix = Matrix::zeros(3, columns);
            for (row, column) in
                (0..3).flat_map(|row| (0..columns).map(move |column| (row, column)))
            {
                matrix.row_mut(row)[column] = (row * 1000 + column) as f32;
            }
            let mut sum = Matrix::zeros(1, columns);
            vectorised(|| matrix.add_rows([(2, 1.0), (1, 2.0)].into_iter(), sum.padded_mut(0)));
            let expected: Vec<f32> =
                (0..columns).map(|column| (4000 + 3 * column) as f32).collect();
            assert_eq!(sum.row(0), expected);
            assert_eq!(
                largest(sum.padded(0), matrix.padded(0), |a, b| a - b),
                (3998 + 2 * columns) as f32
            );
        }
    }

    #[test]
    fn softmax_survives_huge_scores() {
        let mut scores = [1000.0, 1000.0, -1000.0];
        softmax(&mut scores);
        assert_eq!(scores, [0.5, 0.5, 0.0]);
    }
}
