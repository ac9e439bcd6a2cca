//! How does a boosted vote score a call in one pass over its features?

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::boost::Round;
use super::params::MumboParams;
use super::stump::Stump;
use crate::features::{Features, MEASURE_WIDTH, Shape, TIMED, View};
use crate::learners::table::Table;
use crate::learners::{Examples, Scores};
use crate::math::{Matrix, vectorised};

/// The share of rounds above which a view matters.
const LEANING: f64 = 0.05;

/// The rounds' votes, added up by feature.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mumbo {
    pub params: MumboParams,
    /// How many rounds chose each view.
    pub chosen: [u32; 5],
    /// One row: the votes for a call with no features.
    baseline: Matrix,
    tables: [Table; 5],
}

impl Mumbo {
    pub(super) fn compile(
        params: MumboParams,
        rounds: impl Iterator<Item = Round<Stump>>,
        &Examples { themes, shape, .. }: &Examples,
    ) -> Self {
        let mut chosen = [0; 5];
        let mut baseline = Matrix::zeros(1, themes);
        let mut rows: [BTreeMap<u32, Vec<f32>>; 5] = Default::default();
        for Round { classifier: Stump { view, branches, otherwise }, alpha } in rounds {
            chosen[view as usize] += 1;
            let alpha = alpha as f32;
            let mut add = |feature, theme: u32, vote| {
                rows[view as usize].entry(feature).or_insert_with(|| vec![0.0; themes])
                    [theme as usize] += vote;
            };
            // The default vote goes to every call that the view can see; a branch takes it back.
            match view {
                View::TurnTaking => add(TIMED, otherwise, alpha),
                View::Timing => {
                    let feature = branches.first().map_or(0, |branch| branch.0.start);
                    let first = feature - feature % MEASURE_WIDTH as u32;
                    (first..first + MEASURE_WIDTH as u32)
                        .for_each(|feature| add(feature, otherwise, alpha));
                }
                _ => baseline.row_mut(0)[otherwise as usize] += alpha,
            }
            for (features, theme) in branches {
                for feature in features {
                    add(feature, otherwise, -alpha);
                    add(feature, theme, alpha);
                }
            }
        }
        let tables = View::ALL.map(|view| Table::new(shape.of(view), themes, &rows[view as usize]));
        Self { params, chosen, baseline, tables }
    }

    pub fn score(&self, features: &Features) -> Scores {
        let mut scores = Scores::new(View::ALL.len(), self.baseline.row(0));
        vectorised(
            #[inline(always)]
            || {
                for (view, table) in View::ALL.into_iter().zip(&self.tables) {
                    table.add(
                        features.present(view).map(|id| (id, 1.0)),
                        scores.view_mut(view as usize),
                    );
                }
            },
        );
        scores
    }

    /// The row of each word and pair, once for each role that has one.
    pub fn terms(&self) -> impl Iterator<Item = (u32, &[f32])> {
        self.tables[..2].iter().flat_map(Table::iter)
    }

    pub fn leans_on_times(&self) -> bool {
        let rounds = |view: &View| f64::from(self.chosen[*view as usize]);
        let timed: f64 = View::ALL.iter().filter(|view| view.needs_times()).map(rounds).sum();
        timed > LEANING * View::ALL.iter().map(rounds).sum::<f64>()
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        self.baseline.shape() == (1, themes)
            && View::ALL
                .into_iter()
                .zip(&self.tables)
                .all(|(view, table)| table.fits(shape.of(view), themes))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::boost::{Booster, WeakLearner};
    use super::super::costs::Costs;
    use super::super::stump::Stumps;
    use super::*;
    use crate::features::{MEASURES, Term};

    /// Random calls, a quarter of them without times.
    fn random_calls() -> Vec<Features> {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let calls = (0..80).map(|call| {
            let mut some = |ids: std::ops::Range<u32>| {
                ids.filter(|&id| random.random_ratio(1, 2 + id)).collect::<Vec<_>>()
            };
            let words =
                some(0..40).into_iter().map(|id| Term { id, counts: [call % 2, 1] }).collect();
            let mut features = Features { words, entities: some(0..5), ..Features::default() };
            if call % 4 > 0 {
                features.turn_taking = [vec![TIMED], some(1..9)].concat();
                let class =
                    |measure| (measure * MEASURE_WIDTH + 4 * random.random_range(0..9)) as u32;
                features.timing = (0..MEASURES).map(class).collect();
            }
            features
        });
        calls.collect()
    }

    fn examples(calls: &[Features]) -> Examples<'_> {
        let shape = Shape { words: 40, pairs: 0, turn_taking: 9, entities: 5 };
        Examples::new(calls, (0..80).map(|call| call % 3).collect(), 3, shape)
    }

    fn vote(stump: &Stump, call: &Features) -> Option<u32> {
        let taken = stump
            .branches
            .iter()
            .find(|branch| call.present(stump.view).any(|id| branch.0.contains(&id)));
        (call.has_times() || !stump.view.needs_times())
            .then(|| taken.map_or(stump.otherwise, |branch| branch.1))
    }

    #[test]
    fn the_tables_equal_the_stumps_votes() {
        let calls = random_calls();
        let examples = examples(&calls);
        let boost = |view| {
            Booster::new(vec![Stumps::new(view, &examples).unwrap()], &examples.labels, 3).take(20)
        };
        let rounds = || View::ALL.into_iter().flat_map(boost);
        let model = Mumbo::compile(MumboParams::default(), rounds(), &examples);
        assert_eq!(model.chosen, [20; 5]);
        let rounds: Vec<_> = rounds().collect();
        for call in &calls {
            for (theme, score) in (0..).zip(model.score(call).totals()) {
                let votes =
                    rounds.iter().filter(|round| vote(&round.classifier, call) == Some(theme));
                assert!(
                    (votes.map(|round| round.alpha).sum::<f64>() - f64::from(score)).abs() < 1e-4
                );
            }
        }
    }

    #[test]
    fn no_stump_beats_the_one_found() {
        let calls = random_calls();
        let examples = examples(&calls);
        let mut stumps = Stumps::new(View::AgentWords, &examples).unwrap();
        let mut costs = Costs::new(&examples.labels, 3);
        for _ in 0..10 {
            let (_, votes) = stumps.learn(&costs);
            for (id, themes) in (0..40).flat_map(|id| (0..9).map(move |themes| (id, themes))) {
                let rival = Stump {
                    view: View::AgentWords,
                    branches: vec![(id..id + 1, themes / 3)],
                    otherwise: themes % 3,
                };
                let rival_votes = calls.iter().map(|call| vote(&rival, call)).collect();
                assert!(costs.edge(&rival_votes) <= costs.edge(&votes) + 1e-6);
            }
            costs.update(&votes, 0.3, |_| true);
        }
    }
}
