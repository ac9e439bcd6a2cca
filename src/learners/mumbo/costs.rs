//! What does each wrong answer cost, after the votes so far?

use crate::math::{Matrix, vectorised};

/// A weak classifier's answer for each training call; `None` where its view is blind.
pub type Votes = Vec<Option<u32>>;

/// Keeps the weight of a flawless classifier finite.
pub const LARGEST_EDGE: f64 = 1.0 - 1e-9;

/// A classifier's weight, from its edge.
pub fn alpha(edge: f64) -> f64 {
    edge.clamp(0.0, LARGEST_EDGE).atanh()
}

/// The cost matrix of equation 1, up to a factor common to all entries.
#[derive(Clone)]
pub struct Costs<'a> {
    labels: &'a [u32],
    themes: usize,
    /// `exp(f(i,l) - f(i,y))`, row by row, with zero at the true theme.
    wrong: Vec<f64>,
    /// The sum of each row, which is minus the true theme's cost.
    weights: Vec<f64>,
    total: f64,
}

impl<'a> Costs<'a> {
    pub fn new(labels: &'a [u32], themes: usize) -> Self {
        let row = |&label| (0..themes as u32).map(move |theme| f64::from(theme != label));
        let weights = vec![(themes - 1) as f64; labels.len()];
        Self {
            labels,
            themes,
            wrong: labels.iter().flat_map(row).collect(),
            total: weights.iter().sum(),
            weights,
        }
    }

    /// A call's share of the total cost.
    pub fn weight(&self, call: usize) -> f64 {
        self.weights[call] / self.total
    }

    /// How much better than chance the votes are, from -1 to 1.
    pub fn edge(&self, votes: &Votes) -> f64 {
        let gains = votes.iter().enumerate().map(|(call, vote)| match *vote {
            Some(theme) if theme == self.labels[call] => self.weights[call],
            Some(theme) => -self.wrong[call * self.themes + theme as usize],
            None => 0.0,
        });
        gains.sum::<f64>() / self.total
    }

    /// Adds the votes to `f` with weight `alpha`, for the calls that `counts` admits.
    pub fn update(&mut self, votes: &Votes, alpha: f64, counts: impl Fn(usize) -> bool) {
        let factor = alpha.exp();
        for (call, row) in self.wrong.chunks_exact_mut(self.themes).enumerate() {
            match votes[call].filter(|_| counts(call)) {
                Some(theme) if theme == self.labels[call] => {
                    scale(row, factor.recip());
                    self.weights[call] *= factor.recip();
                }
                Some(theme) => {
                    self.weights[call] += row[theme as usize] * (factor - 1.0);
                    row[theme as usize] *= factor;
                }
                None => {}
            }
        }
        self.total = self.weights.iter().sum();
        // Only ratios matter, so rescale long before the exponentials overflow or vanish.
        if !(1e-30..1e30).contains(&self.total) {
            scale(&mut self.wrong, self.total.recip());
            scale(&mut self.weights, self.total.recip());
            self.total = self.weights.iter().sum();
        }
    }

    /// Writes what each answer for each call adds to a classifier's edge.
    pub fn gains(&self, gains: &mut Matrix) {
        let share = self.total.recip();
        // Denormal numbers are slow to add and too small to matter.
        let narrow = |cost: f64| if cost * share > 1e-30 { (cost * share) as f32 } else { 0.0 };
        vectorised(
            #[inline(always)]
            || {
                for (call, wrong) in self.wrong.chunks_exact(self.themes).enumerate() {
                    let row = gains.row_mut(call);
                    row.iter_mut().zip(wrong).for_each(|(gain, &cost)| *gain = -narrow(cost));
                    row[self.labels[call] as usize] = narrow(self.weights[call]);
                }
            },
        );
    }
}

fn scale(values: &mut [f64], factor: f64) {
    values.iter_mut().for_each(|value| *value *= factor);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_stay_finite_under_endless_wrong_votes() {
        let mut costs = Costs::new(&[0, 1], 2);
        for _ in 0..1000 {
            costs.update(&vec![Some(1), Some(1)], alpha(1.0), |_| true);
        }
        assert_eq!((costs.weight(0), costs.weight(1)), (1.0, 0.0));
        assert_eq!(costs.edge(&vec![Some(0), None]), 1.0);
    }
}
