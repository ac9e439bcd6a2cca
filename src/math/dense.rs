//! How are rows of scores stored and summed?
//!
//! The loops here fix the order of every addition, so each processor gives the same bits
//! whichever vector instructions it picks.

use std::array;

use multiversion::multiversion;
use ndarray::{ArrayView2, ShapeBuilder};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::Weight;

/// Rows are padded with zeros to a multiple of this: one AVX-512 register.
pub const LANES: usize = 16;
pub(super) type Block = [f32; LANES];

/// Runs `work` compiled for the widest vector instructions that this processor has.
/// Only inlined code is recompiled, so mark the closure `#[inline(always)]`.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn vectorised<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}

/// A row-major matrix whose rows are padded for vector instructions.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T = f32> {
    columns: usize,
    stride: usize,
    values: Vec<T>,
}

impl<T: Weight> Matrix<T> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let stride = columns.max(1).next_multiple_of(LANES);
        Self { columns, stride, values: vec![T::default(); rows * stride] }
    }

    pub fn from_rows(columns: usize, rows: &[impl AsRef<[T]>]) -> Self {
        let mut matrix = Self::zeros(rows.len(), columns);
        rows.iter()
            .enumerate()
            .for_each(|(at, row)| matrix.row_mut(at).copy_from_slice(row.as_ref()));
        matrix
    }

    /// Adds rows of zeros until there are `rows`.
    pub fn grow(&mut self, rows: usize) {
        self.values.resize(self.values.len().max(rows * self.stride), T::default());
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.stride
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows(), self.columns)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.stride..][..self.columns]
    }

    /// A row with its padding, as the kernels take it.
    #[inline(always)]
    pub fn padded(&self, row: usize) -> &[T] {
        &self.values[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn padded_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.stride..][..self.stride]
    }

    pub fn par_padded_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        self.values.par_chunks_exact_mut(self.stride)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.values.chunks_exact(self.stride).map(|row| &row[..self.columns])
    }

    pub fn view(&self) -> ArrayView2<'_, T> {
        let shape = self.shape().strides((self.stride, 1));
        ArrayView2::from_shape(shape, &self.values).expect("the rows fit their storage")
    }

    /// Starts a row on its way to the cache.
    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        let first = row as usize * self.stride;
        prefetch_index(&self.values, first);
        prefetch_index(&self.values, first + self.stride - 1);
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
                    running[block][lane] += weight * row[block][lane].into();
                }
            }
        }
        sum.copy_from_slice(&running);
    }
}

impl Matrix {
    pub fn scale(&mut self, factor: f32) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    /// Adds `other`, which has the same shape, times `factor`.
    pub fn add(&mut self, other: &Self, factor: f32) {
        self.values
            .iter_mut()
            .zip(&other.values)
            .for_each(|(value, other)| *value += factor * other);
    }

    /// Adds the padded row `amounts`, times `factor`, to each `(row, factor)`.
    #[inline(always)]
    pub fn add_outer(&mut self, rows: &[(u32, f32)], amounts: &[f32]) {
        let (blocks, amounts) =
            (self.values.as_chunks_mut::<LANES>().0, amounts.as_chunks::<LANES>().0);
        for &(row, factor) in rows {
            for (block, amounts) in blocks[row as usize * amounts.len()..].iter_mut().zip(amounts) {
                *block = array::from_fn(|lane| block[lane] + factor * amounts[lane]);
                // Without this the compiler vectorises across blocks, with gathers.
                std::hint::black_box(());
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::largest;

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
}
