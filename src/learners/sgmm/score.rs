//! How likely is a call under each theme, once its own factor `x` is integrated out?
//!
//! With `b = U'(F - N D y)` and `L = I + U'NU`, a theme's log-likelihood is, up to a constant,
//! `N·ln λ + F·Dy - N·|Dy|²/2 + b'L⁻¹b/2`. `N`, `F` and `b` are sums over frames, so the score
//! splits exactly between any groups of frames. The paper does not say how it scores a call.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::mixture::{Mixture, Statistics};
use crate::math::{Cholesky, Matrix, dot, vectorised};

pub const HIGHEST_RANK: usize = 1000;

/// Each theme's departure from the background mixture, and the subspace.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "(Matrix, Matrix)", into = "(Matrix, Matrix)")]
pub struct Adapted {
    /// `ln λ`: a row a Gaussian, a column a theme.
    log_weights: Matrix,
    /// A row for each dimension of each Gaussian: every theme's `D y`, then `U`.
    pub(super) loadings: Matrix,
    /// For each Gaussian and theme, `ln λ - |Dy|²/2`.
    constants: Matrix,
    /// For each column of `U`, a row a Gaussian: its products with the columns of `loadings`.
    products: Matrix,
}

impl Adapted {
    pub fn new(
        log_weights: ArrayView2<f32>,
        offsets: ArrayView2<f32>,
        basis: ArrayView2<f32>,
    ) -> Self {
        Self::precompute(
            log_weights.into(),
            ndarray::concatenate![Axis(1), offsets, basis].view().into(),
        )
    }

    fn precompute(log_weights: Matrix, loadings: Matrix) -> Self {
        let ((gaussians, themes), (rows, columns)) = (log_weights.shape(), loadings.shape());
        let mut constants = log_weights.clone();
        let mut products = Matrix::zeros((columns - themes) * gaussians, columns);
        vectorised(
            #[inline(always)]
            || {
                for gaussian in 0..gaussians {
                    let own = gaussian * rows / gaussians..(gaussian + 1) * rows / gaussians;
                    for row in own.clone() {
                        let offsets = constants.row_mut(gaussian).iter_mut().zip(loadings.row(row));
                        offsets.for_each(|(constant, offset)| *constant -= 0.5 * offset * offset);
                    }
                    for factor in 0..columns - themes {
                        let column =
                            own.clone().map(|row| (row as u32, loadings.row(row)[themes + factor]));
                        loadings
                            .add_rows(column, products.padded_mut(factor * gaussians + gaussian));
                    }
                }
            },
        );
        Self { log_weights, loadings, constants, products }
    }

    /// A row for each group of frames: its part of each theme's log-likelihood. Then `x`, a column a theme.
    #[inline(always)]
    pub fn log_likelihoods(&self, groups: &[Statistics]) -> (Array2<f64>, Array2<f64>) {
        let ((gaussians, themes), columns) = (self.log_weights.shape(), self.loadings.shape().1);
        let rank = columns - themes;
        let mut parts = Array2::zeros((groups.len(), themes));
        // F·Dy and U'F, then the terms that are linear in N.
        let mut projected = Matrix::zeros(groups.len(), columns);
        let mut occupancies = vec![0.0; gaussians];
        for (at, group) in groups.iter().enumerate() {
            let sums = group.sums.as_slice().expect("sums are contiguous");
            self.loadings.add_rows((0..).zip(sums.iter().copied()), projected.padded_mut(at));
            add(row(&mut parts, at), 1.0, projected.row(at));
            for (gaussian, &frames) in group.occupancies.iter().enumerate() {
                add(row(&mut parts, at), frames.into(), self.constants.row(gaussian));
                occupancies[gaussian] += f64::from(frames);
            }
        }

        let (mut precision, mut b) = (Array2::eye(rank), Array2::zeros((rank, themes)));
        for factor in 0..rank {
            row(&mut b, factor)
                .fill(projected.iter().map(|group| f64::from(group[themes + factor])).sum());
            for (gaussian, &frames) in occupancies.iter().enumerate() {
                let (with_offsets, with_basis) =
                    self.products.row(factor * gaussians + gaussian).split_at(themes);
                add(row(&mut b, factor), -frames, with_offsets);
                add(row(&mut precision, factor), frames, with_basis);
            }
        }
        let mut x = Cholesky::new(precision).solve(b);

        // Each group's share of b, times x/2.
        let mut per_frame = Array2::zeros((gaussians, themes));
        for factor in 0..rank {
            let x = row(&mut x, factor);
            for gaussian in 0..gaussians {
                let products = self.products.row(factor * gaussians + gaussian).iter().zip(&*x);
                row(&mut per_frame, gaussian)
                    .iter_mut()
                    .zip(products)
                    .for_each(|(sum, (&product, x))| *sum += f64::from(product) * x);
            }
            for at in 0..groups.len() {
                add(row(&mut parts, at), 0.5 * f64::from(projected.row(at)[themes + factor]), x);
            }
        }
        for (at, group) in groups.iter().enumerate() {
            for (gaussian, &frames) in group.occupancies.iter().enumerate() {
                add(row(&mut parts, at), -0.5 * f64::from(frames), row(&mut per_frame, gaussian));
            }
        }
        (parts, x)
    }

    /// What one unit of each entry of `F` adds to a theme's centred score, given `x`.
    pub fn slopes(&self, x: &Array2<f64>, theme: usize) -> Vec<f32> {
        let (themes, columns) = (x.ncols(), self.loadings.shape().1);
        let mut contrast = Matrix::zeros(1, columns);
        let (offsets, factors) = contrast.row_mut(0).split_at_mut(themes);
        offsets.fill(-1.0 / themes as f32);
        offsets[theme] += 1.0;
        for (factor, x) in factors.iter_mut().zip(x.rows()) {
            *factor = 0.5 * (x[theme] - x.sum() / themes as f64) as f32;
        }
        (0..self.loadings.rows())
            .map(|row| dot(self.loadings.padded(row), contrast.padded(0)))
            .collect()
    }

    /// Each theme's offset in one dimension, averaged over its Gaussians.
    pub fn mean_offsets(&self, dimension: usize) -> Vec<f32> {
        let (gaussians, themes) = self.log_weights.shape();
        let offsets =
            |gaussian| self.loadings.row(gaussian * self.loadings.rows() / gaussians + dimension);
        let term = |gaussian, theme: usize| {
            self.log_weights.row(gaussian)[theme].exp() * offsets(gaussian)[theme]
        };
        (0..themes)
            .map(|theme| (0..gaussians).map(|gaussian| term(gaussian, theme)).sum())
            .collect()
    }

    pub fn fits(&self, background: &Mixture, themes: usize) -> bool {
        self.log_weights.shape() == (background.gaussians(), themes)
            && self.loadings.rows() == background.gaussians() * background.dimensions()
    }
}

#[inline(always)]
fn row(matrix: &mut Array2<f64>, row: usize) -> &mut [f64] {
    let width = matrix.ncols();
    &mut matrix.as_slice_mut().expect("matrices are row-major")[row * width..][..width]
}

#[inline(always)]
fn add<T: Copy + Into<f64>>(sum: &mut [f64], times: f64, values: &[T]) {
    sum.iter_mut().zip(values).for_each(|(sum, &value)| *sum += times * value.into());
}

impl From<Adapted> for (Matrix, Matrix) {
    fn from(adapted: Adapted) -> Self {
        (adapted.log_weights, adapted.loadings)
    }
}

impl TryFrom<(Matrix, Matrix)> for Adapted {
    type Error = &'static str;

    fn try_from((log_weights, loadings): (Matrix, Matrix)) -> Result<Self, Self::Error> {
        let ((gaussians, themes), (rows, columns)) = (log_weights.shape(), loadings.shape());
        let is_sound = (1..=rows).contains(&gaussians)
            && (themes..=themes + HIGHEST_RANK.min(rows)).contains(&columns);
        is_sound
            .then(|| Self::precompute(log_weights, loadings))
            .ok_or("the subspace has the wrong shape")
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, array, s};

    use super::*;

    #[test]
    fn the_score_is_the_dense_gaussian_marginal() {
        // Two Gaussians of two dimensions, three themes, rank two.
        let weights = array![[0.5, 0.2, 0.9], [0.5, 0.8, 0.1]];
        let offsets = array![[0.3, -1.0, 0.0], [0.7, 0.2, -0.4], [-0.5, 0.1, 1.2], [0.0, 0.9, 0.6]];
        let basis = array![[1.0, 0.2], [-0.3, 0.8], [0.5, 0.5], [0.1, -1.1]];
        let frames = [(0, [0.4, -0.2]), (1, [1.5, 0.3]), (0, [-0.6, 0.9])];

        let statistics = frames.map(|(gaussian, frame)| {
            let mut statistics =
                Statistics { occupancies: Array1::zeros(2), sums: Array1::zeros(4) };
            statistics.occupancies[gaussian] = 1.0;
            statistics
                .sums
                .slice_mut(s![2 * gaussian..2 * gaussian + 2])
                .assign(&ndarray::aview1(&frame));
            statistics
        });
        let adapted = Adapted::new(weights.ln().view(), offsets.view(), basis.view());
        let scores = adapted.log_likelihoods(&statistics).0.sum_axis(Axis(0));

        // Stacked, the frames are one Gaussian vector with covariance I + U U'.
        let rows: Vec<usize> =
            frames.iter().flat_map(|frame| [2 * frame.0, 2 * frame.0 + 1]).collect();
        let stacked = basis.select(Axis(0), &rows).mapv(f64::from);
        let inverse =
            Cholesky::new(Array2::eye(6) + stacked.dot(&stacked.t())).solve(Array2::eye(6));
        let observed = Array1::from_iter(frames.iter().flat_map(|frame| frame.1));
        for theme in 0..3 {
            let residual =
                (&observed - &offsets.select(Axis(0), &rows).column(theme)).mapv(f64::from);
            let prior: f32 = frames.iter().map(|frame| weights[[frame.0, theme]].ln()).sum();
            let dense = f64::from(prior) - 0.5 * residual.dot(&inverse.dot(&residual));
            let omitted_constant = -0.5 * f64::from(observed.dot(&observed));
            assert!((scores[theme] + omitted_constant - dense).abs() < 1e-5);
        }
    }
}
