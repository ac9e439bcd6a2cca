//! What does each wrong answer cost, after the votes so far?

use crate::math::{Matrix, argmax, vectorised};

/// What a weak classifier says of each training call.
pub enum Votes {
    /// A theme, or `None` where its view is blind.
    Themes(Vec<Option<u32>>),
    /// A score for every theme.
    Scores(Matrix),
}

impl Votes {
    pub fn theme(&self, call: usize) -> Option<u32> {
        match self {
            Self::Themes(themes) => themes[call],
            Self::Scores(scores) => {
                let scores = scores.row(call);
                scores.iter().any(|&score| score != 0.0).then(|| argmax(scores) as u32)
            }
        }
    }
}

/// How good some votes are, and the weight that they deserve.
#[derive(Clone, Copy)]
pub struct Appraisal {
    /// How much better than chance, from -1 to 1.
    pub edge: f64,
    pub alpha: f64,
}

/// One round moves no score difference by more than this, which keeps the exponentials finite.
const LARGEST_MOVE: f64 = 20.0;
const SEARCH_STEPS: usize = 8;

/// Keeps the weight of a flawless classifier finite.
pub const LARGEST_EDGE: f64 = 1.0 - 1e-9;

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

    pub fn appraise(&self, votes: &Votes) -> Appraisal {
        match votes {
            Votes::Themes(themes) => {
                let edge = self.edge(themes);
                Appraisal { edge, alpha: edge.clamp(0.0, LARGEST_EDGE).atanh() }
            }
            Votes::Scores(scores) => self.line_search(scores),
        }
    }

    /// The weight of `scores` with the least total cost, by Newton steps on its logarithm. Their
    /// edge is that of a vote for one theme which would lower the cost as much.
    fn line_search(&self, scores: &Matrix) -> Appraisal {
        let widest =
            scores.view().fold(f32::MIN_POSITIVE, |widest, score| widest.max(2.0 * score.abs()));
        let (mut alpha, mut best) = (0.0, (1.0, 0.0));
        for _ in 0..SEARCH_STEPS {
            let [cost, slope, curvature] = self.moments(scores, alpha);
            if cost / self.total < best.0 {
                best = (cost / self.total, alpha);
            }
            let step = slope / (curvature - slope * slope / cost).max(f64::MIN_POSITIVE);
            let next = (alpha - step).clamp(0.0, LARGEST_MOVE / f64::from(widest));
            if (next - alpha).abs() <= 0.02 * alpha {
                break;
            }
            alpha = next;
        }
        Appraisal { edge: (1.0 - best.0 * best.0).sqrt(), alpha: best.1 }
    }

    /// The total cost after adding `alpha` times `scores`, and its first two derivatives.
    fn moments(&self, scores: &Matrix, alpha: f64) -> [f64; 3] {
        let mut moments = [0.0; 3];
        for ((wrong, scores), &label) in
            self.wrong.chunks_exact(self.themes).zip(scores.iter()).zip(self.labels)
        {
            for (cost, score) in wrong.iter().zip(scores) {
                let gap = score - scores[label as usize];
                let (cost, gap) = (cost * f64::from((alpha as f32 * gap).exp()), f64::from(gap));
                moments =
                    [moments[0] + cost, moments[1] + cost * gap, moments[2] + cost * gap * gap];
            }
        }
        moments
    }

    fn edge(&self, votes: &[Option<u32>]) -> f64 {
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
        for (call, row) in
            self.wrong.chunks_exact_mut(self.themes).enumerate().filter(|(call, _)| counts(*call))
        {
            let (label, weight) = (self.labels[call], &mut self.weights[call]);
            match votes {
                Votes::Themes(themes) => match themes[call] {
                    Some(theme) if theme == label => {
                        scale(row, factor.recip());
                        *weight *= factor.recip();
                    }
                    Some(theme) => {
                        *weight += row[theme as usize] * (factor - 1.0);
                        row[theme as usize] *= factor;
                    }
                    None => {}
                },
                Votes::Scores(scores) => {
                    let scores = scores.row(call);
                    let growth = |score: &f32| {
                        f64::from((alpha as f32 * (score - scores[label as usize])).exp())
                    };
                    row.iter_mut().zip(scores).for_each(|(cost, score)| *cost *= growth(score));
                    *weight = row.iter().sum();
                }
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
            costs.update(&Votes::Themes(vec![Some(1), Some(1)]), 10.0, |_| true);
        }
        assert_eq!((costs.weight(0), costs.weight(1)), (1.0, 0.0));
        assert_eq!(costs.edge(&[Some(0), None]), 1.0);
    }

    #[test]
    fn scores_that_name_one_of_two_themes_weigh_as_that_vote_would() {
        let costs = Costs::new(&[0, 0, 0, 1], 2);
        let by_theme = costs.appraise(&Votes::Themes(vec![Some(0); 4]));
        let by_score = costs.appraise(&Votes::Scores(Matrix::from_rows(2, &[[1.0, 0.0]; 4])));
        assert_eq!(by_theme.edge, 0.5);
        assert!(
            (by_score.edge - 0.5).abs() < 1e-3 && (by_score.alpha - by_theme.alpha).abs() < 0.02
        );
    }
}
