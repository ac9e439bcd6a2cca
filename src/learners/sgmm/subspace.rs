//! How do calls vary within a theme, and where is each theme once that is set aside?
//!
//! Equation 2 in whitened units: a call's means are the background's plus `D y + U x`.

use ndarray::{Array2, Array3, ArrayView1, ArrayView2, Axis, s};
use rand::RngExt;
use rayon::prelude::*;

use super::score::Adapted;
use crate::math::{Cholesky, Random, vectorised};

const STEPS: usize = 8;
/// Calls in one parallel task.
const TASK: usize = 256;
/// The relevance factor τ: how many frames it takes to move a mean halfway.
const RELEVANCE: f32 = 1.0;

/// The statistics of the training calls, a row each.
pub struct Training<'a> {
    pub occupancies: Array2<f32>,
    pub sums: Array2<f32>,
    pub labels: &'a [u32],
    pub themes: usize,
    /// The precision of a Gaussian prior on each entry of `U`.
    pub basis_precision: f64,
}

/// What the M-step needs from the calls' factors `x`.
struct Factors {
    /// `Σ (F - N D y) x'`.
    cross: Array2<f32>,
    /// For each Gaussian, `Σ N E[x x']`, flattened.
    second: Array2<f32>,
    /// `x`, a row a call.
    means: Array2<f32>,
}

impl Training<'_> {
    pub fn fit(&self, rank: usize, random: &mut Random) -> Adapted {
        let occupancies = self.by_theme(self.occupancies.view());
        let sums = self.by_theme(self.sums.view());
        let mut offsets = self.adapt(sums.clone(), &occupancies);
        let mut basis = Array2::from_shape_simple_fn((self.sums.ncols(), rank), || {
            random.random_range(-0.1..0.1)
        });
        for _ in (0..STEPS).filter(|_| rank > 0) {
            let factors = self.e_step(&offsets, &basis);
            basis = self.m_step(&factors);
            offsets = self.adapt(&sums - self.explained(&factors.means, &basis), &occupancies);
        }
        // Equation 3, smoothed so that no theme rules a Gaussian out.
        let weights = occupancies + RELEVANCE;
        let weights = &weights / &weights.sum_axis(Axis(1)).insert_axis(Axis(1));
        Adapted::new(weights.ln().t(), offsets.t(), basis.view())
    }

    fn gaussians(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
        let dimensions = self.sums.ncols() / self.occupancies.ncols();
        (0..self.occupancies.ncols())
            .map(move |gaussian| (gaussian, gaussian * dimensions..(gaussian + 1) * dimensions))
    }

    fn by_theme(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let mut sums = Array2::zeros((self.themes, rows.ncols()));
        for (row, &label) in rows.rows().into_iter().zip(self.labels) {
            sums.row_mut(label as usize).scaled_add(1.0, &row);
        }
        sums
    }

    /// `D y` for each theme, by MAP.
    fn adapt(&self, mut sums: Array2<f32>, occupancies: &Array2<f32>) -> Array2<f32> {
        for (gaussian, columns) in self.gaussians() {
            let frames = &occupancies.slice(s![.., gaussian..=gaussian]) + RELEVANCE;
            sums.slice_mut(s![.., columns]).zip_mut_with(&frames, |sum, frames| *sum /= frames);
        }
        sums
    }

    /// `Σ N U x` for each theme.
    fn explained(&self, factors: &Array2<f32>, basis: &Array2<f32>) -> Array2<f32> {
        let mut explained = Array2::zeros((self.themes, self.sums.ncols()));
        for (gaussian, columns) in self.gaussians() {
            let weighted = self
                .by_theme((factors * &self.occupancies.slice(s![.., gaussian..=gaussian])).view());
            explained
                .slice_mut(s![.., columns.clone()])
                .assign(&weighted.dot(&basis.slice(s![columns, ..]).t()));
        }
        explained
    }

    fn e_step(&self, offsets: &Array2<f32>, basis: &Array2<f32>) -> Factors {
        let rank = basis.ncols();
        let mut grams = Array3::zeros((self.occupancies.ncols(), rank, rank));
        for (gaussian, rows) in self.gaussians() {
            let part = basis.slice(s![rows, ..]);
            grams.index_axis_mut(Axis(0), gaussian).assign(&part.t().dot(&part).mapv(f64::from));
        }
        let mut total = Factors {
            cross: Array2::zeros(basis.dim()),
            second: Array2::zeros((self.occupancies.ncols(), rank * rank)),
            means: Array2::zeros((0, rank)),
        };
        let starts: Vec<usize> = (0..self.labels.len()).step_by(TASK).collect();
        for starts in starts.chunks(2 * rayon::current_num_threads()) {
            let task = |&start: &usize| {
                self.factors(start..self.labels.len().min(start + TASK), offsets, basis, &grams)
            };
            for part in starts.par_iter().map(task).collect::<Vec<_>>() {
                total.cross += &part.cross;
                total.second += &part.second;
                total
                    .means
                    .append(Axis(0), part.means.view())
                    .expect("every part has the same rank");
            }
        }
        total
    }

    fn factors(
        &self,
        calls: std::ops::Range<usize>,
        offsets: &Array2<f32>,
        basis: &Array2<f32>,
        grams: &Array3<f64>,
    ) -> Factors {
        let occupancies = self.occupancies.slice(s![calls.clone(), ..]);
        let mut residuals = self.sums.slice(s![calls.clone(), ..]).to_owned();
        for (row, &label) in self.labels[calls].iter().enumerate() {
            for (gaussian, columns) in self.gaussians() {
                let offset = offsets.slice(s![label as usize, columns.clone()]);
                residuals
                    .slice_mut(s![row, columns])
                    .scaled_add(-occupancies[[row, gaussian]], &offset);
            }
        }
        let rank = basis.ncols();
        let mut means = residuals.dot(basis);
        let mut second = Array2::zeros((means.nrows(), rank * rank));
        // Calls with equal occupancies share a covariance, as all do under one Gaussian.
        let mut shared: Option<(ArrayView1<f32>, Array2<f32>)> = None;
        for (row, occupancies) in occupancies.rows().into_iter().enumerate() {
            shared.take_if(|shared| shared.0 != occupancies);
            let (_, covariance) =
                shared.get_or_insert_with(|| (occupancies, covariance(occupancies, grams)));
            let mean = covariance.dot(&means.row(row));
            for (at, mut moments) in
                second.row_mut(row).exact_chunks_mut(rank).into_iter().enumerate()
            {
                moments.assign(&covariance.row(at));
                moments.scaled_add(mean[at], &mean);
            }
            means.row_mut(row).assign(&mean);
        }
        Factors { cross: residuals.t().dot(&means), second: occupancies.t().dot(&second), means }
    }

    /// `U` by least squares, a Gaussian at a time.
    fn m_step(&self, factors: &Factors) -> Array2<f32> {
        let rank = factors.means.ncols();
        let mut basis = Array2::zeros(factors.cross.dim());
        for (gaussian, rows) in self.gaussians() {
            let entry = |(row, column)| {
                f64::from(factors.second[[gaussian, row * rank + column]])
                    + self.basis_precision * f64::from(row == column)
            };
            let cross =
                factors.cross.slice(s![rows.clone(), ..]).t().as_standard_layout().mapv(f64::from);
            let solved = Cholesky::new(Array2::from_shape_fn((rank, rank), entry)).solve(cross);
            basis.slice_mut(s![rows, ..]).assign(&solved.t().mapv(|value| value as f32));
        }
        basis
    }
}

/// `L⁻¹`, where `L = I + U' N U`.
fn covariance(occupancies: ArrayView1<f32>, grams: &Array3<f64>) -> Array2<f32> {
    let rank = grams.dim().1;
    let mut precision = Array2::eye(rank);
    for (&frames, gram) in
        occupancies.iter().zip(grams.outer_iter()).filter(|(frames, _)| **frames > 0.0)
    {
        precision.scaled_add(frames.into(), &gram);
    }
    let inverse = vectorised(
        #[inline(always)]
        || Cholesky::new(precision).solve(Array2::eye(rank)),
    );
    inverse.mapv(|value| value as f32)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, array};

    use super::*;
    use crate::math::stream;

    #[test]
    fn a_planted_subspace_and_its_themes_are_recovered() {
        let mut random = stream(1, 0);
        let mut normal = || (0..12).map(|_| random.random::<f32>()).sum::<f32>() - 6.0;
        // Two Gaussians of three dimensions, rank two, two themes.
        let basis =
            array![[1.0, 0.0], [0.5, 0.5], [0.0, -1.0], [-1.0, 0.5], [0.0, 0.0], [0.5, 1.0]];
        let offsets = array![[1.0, 0.0, 0.0, 0.0, 2.0, 0.0], [-1.0, 0.0, 0.0, 0.0, -2.0, 0.0]];
        let labels: Vec<u32> = (0..4000).map(|call| call % 2).collect();
        let occupancies =
            Array2::from_shape_fn((4000, 2), |(call, gaussian)| (1 + (call + gaussian) % 3) as f32);
        let mut sums = Array2::zeros((4000, 6));
        for (call, mut sums) in sums.rows_mut().into_iter().enumerate() {
            let mean = &offsets.row(call % 2) + basis.dot(&array![normal(), normal()]);
            let frames = |at: usize| occupancies[[call, at / 3]];
            sums.assign(&Array1::from_shape_fn(6, |at| {
                frames(at) * mean[at] + frames(at).sqrt() * normal()
            }));
        }

        let adapted =
            Training { occupancies, sums, labels: &labels, themes: 2, basis_precision: 1.0 }
                .fit(2, &mut random);
        let (found_offsets, found) = adapted.loadings.view().split_at(Axis(1), 2);
        // U is defined only up to a rotation, so compare U U'.
        let errors = found.dot(&found.t()) - basis.dot(&basis.t());
        assert!(errors.iter().all(|error| error.abs() < 0.15), "{errors}");
        assert!((&found_offsets - &offsets.t()).iter().all(|error| error.abs() < 0.15));
    }
}
