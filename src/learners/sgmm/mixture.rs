//! How are frames modelled by a mixture of diagonal Gaussians?

use ndarray::{Array1, Array2, Axis, s};
use rand::seq::index;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::{Matrix, Random, softmax, squared_distance, vectorised};

/// A mixture is trained on a sample of frames holding at most this many numbers.
pub const MOST_VALUES: usize = 1 << 26;
const STEPS: usize = 10;
/// Frames in one parallel task.
const TASK: usize = 2048;
/// A Gaussian with fewer frames than this stays where it is.
const FEWEST_FRAMES: f64 = 1e-3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mixture {
    /// One row: each Gaussian's log weight plus the log of its normalising factor.
    offsets: Matrix,
    means: Matrix,
    /// Reciprocals of the standard deviations.
    scales: Matrix,
}

/// A call's statistics under a mixture.
#[derive(Clone)]
pub struct Statistics {
    /// `N`: how many frames fall to each Gaussian.
    pub occupancies: Array1<f32>,
    /// `F`: the sum of those frames, centred and whitened, a Gaussian after another.
    pub sums: Array1<f32>,
}

impl Mixture {
    /// The least variance allowed: `share` of the frames' mean variance.
    pub fn floor(frames: &Matrix, share: f32) -> f32 {
        (share * frames.view().var_axis(Axis(0), 0.0).mean().unwrap_or(0.0)).max(1e-8)
    }

    /// Fits at most `gaussians` by EM, starting from random frames.
    pub fn fit(frames: &Matrix, gaussians: usize, floor: f32, random: &mut Random) -> Self {
        let mut mixture = Self::start(frames, gaussians, floor, random);
        for _ in 0..if gaussians == 1 { 1 } else { STEPS } {
            mixture.step(frames, floor);
        }
        mixture
    }

    fn start(frames: &Matrix, gaussians: usize, floor: f32, random: &mut Random) -> Self {
        let chosen = index::sample(random, frames.rows(), gaussians.min(frames.rows())).into_vec();
        let means = frames.view().select(Axis(0), &chosen);
        let scales = Array2::from_elem(means.dim(), floor.sqrt().recip());
        let mut mixture = Self {
            offsets: Matrix::zeros(1, chosen.len()),
            means: means.view().into(),
            scales: scales.view().into(),
        };
        (0..chosen.len()).for_each(|gaussian| mixture.weigh(gaussian, 1.0 / chosen.len() as f64));
        mixture
    }

    fn weigh(&mut self, gaussian: usize, weight: f64) {
        let log_scale: f64 =
            self.scales.row(gaussian).iter().map(|&scale| f64::from(scale).ln()).sum();
        self.offsets.row_mut(0)[gaussian] = (weight.ln() + log_scale) as f32;
    }

    /// One step of EM. Returns the frames' mean log-likelihood before it.
    fn step(&mut self, frames: &Matrix, floor: f32) -> f64 {
        let starts: Vec<usize> = (0..frames.rows()).step_by(TASK).collect();
        let parts: Vec<_> = starts
            .par_iter()
            .map(|&start| self.e_step(frames, start..frames.rows().min(start + TASK)))
            .collect();
        let likelihood: f64 = parts.iter().map(|part| part.0).sum();
        let moments = parts
            .iter()
            .fold(Array2::zeros(parts[0].1.dim()), |sum, part| sum + part.1.mapv(f64::from));
        self.m_step(&moments, floor);
        likelihood / frames.rows() as f64
    }

    /// The log-likelihood, and for each Gaussian the weighted sums of `[1, x, x²]`.
    fn e_step(&self, frames: &Matrix, rows: std::ops::Range<usize>) -> (f64, Array2<f32>) {
        let mut posteriors = Matrix::zeros(rows.len(), self.gaussians());
        let mut likelihood = 0.0;
        vectorised(
            #[inline(always)]
            || {
                for (at, row) in rows.clone().enumerate() {
                    likelihood += f64::from(self.align(frames.padded(row), posteriors.row_mut(at)));
                }
            },
        );
        let (frames, posteriors) =
            (frames.view().slice_move(s![rows, ..]), posteriors.view().reversed_axes());
        let occupancies = posteriors.sum_axis(Axis(1)).insert_axis(Axis(1));
        (
            likelihood,
            ndarray::concatenate![
                Axis(1),
                occupancies,
                posteriors.dot(&frames),
                posteriors.dot(&frames.pow2())
            ],
        )
    }

    fn m_step(&mut self, moments: &Array2<f64>, floor: f32) {
        let (dimensions, total) = (self.dimensions(), moments.column(0).sum());
        for (gaussian, moments) in moments.rows().into_iter().enumerate() {
            let frames = moments[0];
            for dimension in (0..dimensions).filter(|_| frames > FEWEST_FRAMES) {
                let mean = moments[1 + dimension] / frames;
                let variance = moments[1 + dimensions + dimension] / frames - mean * mean;
                self.means.row_mut(gaussian)[dimension] = mean as f32;
                self.scales.row_mut(gaussian)[dimension] =
                    (variance as f32).max(floor).sqrt().recip();
            }
            self.weigh(gaussian, frames.max(FEWEST_FRAMES) / total);
        }
    }

    pub fn gaussians(&self) -> usize {
        self.means.rows()
    }

    pub fn dimensions(&self) -> usize {
        self.means.shape().1
    }

    pub fn highest_mean(&self, dimension: usize) -> f32 {
        self.means.iter().map(|mean| mean[dimension]).fold(0.0, f32::max)
    }

    /// Writes each Gaussian's posterior for a padded frame (equation 4), and returns the frame's
    /// log-likelihood up to a constant.
    #[inline(always)]
    pub fn align(&self, frame: &[f32], posteriors: &mut [f32]) -> f32 {
        for (gaussian, (posterior, offset)) in
            posteriors.iter_mut().zip(self.offsets.row(0)).enumerate()
        {
            *posterior = offset
                - 0.5
                    * squared_distance(
                        frame,
                        self.means.padded(gaussian),
                        self.scales.padded(gaussian),
                    );
        }
        softmax(posteriors)
    }

    pub fn no_statistics(&self) -> Statistics {
        Statistics {
            occupancies: Array1::zeros(self.gaussians()),
            sums: Array1::zeros(self.gaussians() * self.dimensions()),
        }
    }

    /// Adds a padded frame, counted `weight` times, to a call's statistics.
    #[inline(always)]
    pub fn accumulate(&self, frame: &[f32], weight: f32, statistics: &mut Statistics) {
        let mut posteriors = vec![0.0; self.gaussians()];
        self.align(frame, &mut posteriors);
        let sums = statistics
            .sums
            .as_slice_mut()
            .expect("sums are contiguous")
            .chunks_exact_mut(self.dimensions());
        for (gaussian, (sums, posterior)) in
            sums.zip(posteriors).enumerate().filter(|(_, part)| part.1 > 1e-6)
        {
            let share = weight * posterior;
            statistics.occupancies[gaussian] += share;
            let gaussian = self.means.row(gaussian).iter().zip(self.scales.row(gaussian));
            for ((sum, value), (mean, scale)) in sums.iter_mut().zip(frame).zip(gaussian) {
                *sum += share * (value - mean) * scale;
            }
        }
    }

    pub fn fits(&self, dimensions: usize) -> bool {
        let shape = (self.gaussians(), dimensions);
        self.means.shape() == shape
            && self.scales.shape() == shape
            && self.offsets.shape() == (1, shape.0)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::stream;

    #[test]
    fn em_never_lowers_the_likelihood_and_finds_the_clusters() {
        let mut random = stream(1, 0);
        // Three clusters, and a last dimension that never varies.
        let value = |(frame, dimension)| {
            if dimension < 3 {
                f32::from(frame % 3 == dimension) + random.random_range(-0.3..0.3)
            } else {
                0.5
            }
        };
        let frames = Matrix::from(Array2::from_shape_fn((3000, 4), value).view());
        let floor = Mixture::floor(&frames, 0.01);
        let mut mixture = Mixture::start(&frames, 8, floor, &mut random);
        let likelihoods: Vec<f64> = (0..25).map(|_| mixture.step(&frames, floor)).collect();
        assert!(likelihoods.windows(2).all(|pair| pair[1] >= pair[0] - 1e-5), "{likelihoods:?}");
        for cluster in 0..3 {
            assert!(mixture.means.iter().any(|mean| mean[cluster] > 0.7));
        }
        assert!(mixture.scales.view().iter().all(|scale| scale.is_finite()));
    }
}
