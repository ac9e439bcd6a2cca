//! How does a boosted vote score a call in one pass over its features?

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::boost::Round;
use super::params::MumboParams;
use super::rocchio::{Rocchio, listening};
use super::stump::Stump;
use super::weak::Weak;
use crate::features::{Features, MEASURE_WIDTH, Shape, TIMED, View};
use crate::learners::linear::{WordSpace, WordTable};
use crate::learners::table::Table;
use crate::learners::tally::{Entry, Tally};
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
    stumps: Vec<(View, Table<f32>)>,
    linear: Option<WordTable>,
}

/// Adds rounds up as they come.
pub(super) struct Compiler {
    shape: Shape,
    chosen: [u32; 5],
    baseline: Matrix,
    rows: [BTreeMap<u32, Vec<f32>>; 5],
    amounts: [Option<Matrix>; 2],
}

impl Compiler {
    pub fn new(examples: &Examples) -> Self {
        let baseline = Matrix::zeros(1, examples.themes);
        Self {
            shape: examples.shape,
            chosen: [0; 5],
            baseline,
            rows: Default::default(),
            amounts: Default::default(),
        }
    }

    pub fn add(&mut self, Round { classifier, alpha }: Round<Weak>) {
        match classifier {
            Weak::Stump(stump) => self.add_stump(stump, alpha as f32),
            Weak::Linear { view, amounts } => {
                self.chosen[view as usize] += 1;
                let (calls, themes) = amounts.shape();
                self.amounts[view as usize]
                    .get_or_insert_with(|| Matrix::zeros(calls, themes))
                    .add(&amounts, alpha as f32);
            }
        }
    }

    fn add_stump(&mut self, Stump { view, branches, otherwise }: Stump, alpha: f32) {
        self.chosen[view as usize] += 1;
        let themes = self.baseline.shape().1;
        let mut add = |feature, theme: u32, vote| {
            self.rows[view as usize].entry(feature).or_insert_with(|| vec![0.0; themes])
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
            _ => self.baseline.row_mut(0)[otherwise as usize] += alpha,
        }
        for (features, theme) in branches {
            for feature in features {
                add(feature, otherwise, -alpha);
                add(feature, theme, alpha);
            }
        }
    }

    pub fn finish(
        self,
        params: MumboParams,
        space: Option<&WordSpace>,
        learners: &[Rocchio],
    ) -> Mumbo {
        let Self { shape, chosen, baseline, rows, amounts } = self;
        let used = View::ALL.into_iter().zip(&rows).filter(|(_, rows)| !rows.is_empty());
        let stumps = used
            .map(|(view, rows)| (view, Table::exact(shape.of(view), baseline.shape().1, rows)))
            .collect();
        let linear = learners.iter().filter_map(|learner| {
            let weights = learner.weights(amounts[learner.view as usize].as_ref()?);
            Some((listening(learner.view), weights))
        });
        Mumbo {
            params,
            chosen,
            baseline,
            stumps,
            linear: space.map(|space| WordTable::compile(space, linear)),
        }
    }
}

impl Mumbo {
    pub fn score(&self, call: &Features) -> Scores {
        let mut scores = Scores::new(View::ALL.len(), self.baseline.shape().1);
        scores.parts.row_mut(0).copy_from_slice(self.baseline.row(0));
        vectorised(
            #[inline(always)]
            || self.tally(call, &mut scores),
        );
        scores
    }

    #[inline(always)]
    pub fn tally(&self, call: &Features, tally: &mut impl Tally) {
        for (view, table) in &self.stumps {
            tally.add(*view, table, call.present(*view).map(|id| Entry::new(id, 1.0)));
        }
        if let Some(words) = &self.linear {
            words.tally(call, tally);
        }
    }

    /// The row of a word or pair, once for each role that has one.
    pub fn rows(&self, term: u32) -> impl Iterator<Item = Vec<f32>> {
        let stumps = self
            .stumps
            .iter()
            .filter(|(view, _)| view.is_words())
            .map(move |(_, table)| table.row(term));
        stumps.flatten().chain(self.linear.iter().flat_map(move |words| words.rows(term)))
    }

    pub fn leans_on_times(&self) -> bool {
        let rounds = |view: &View| f64::from(self.chosen[*view as usize]);
        let timed: f64 = View::ALL.iter().filter(|view| view.needs_times()).map(rounds).sum();
        timed > LEANING * View::ALL.iter().map(rounds).sum::<f64>()
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        self.baseline.shape() == (1, themes)
            && self.stumps.iter().all(|(view, table)| table.fits(shape.of(*view), themes))
            && self.linear.iter().all(|words| words.fits(shape, themes))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::boost::{Booster, WeakLearner};
    use super::super::costs::{Costs, Votes};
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
            let words = some(0..40)
                .into_iter()
                .map(|id| Term { id, counts: [call % 2, 1], opening: 0.0 })
                .collect();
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
        static NONE: std::sync::LazyLock<crate::math::Ragged<u32>> =
            std::sync::LazyLock::new(Default::default);
        let labels = (0..80).map(|call| call % 3).collect();
        Examples {
            embedding_width: 0,
            calls: calls.iter().collect(),
            labels,
            unlabelled: &[],
            names: &[],
            spellings: &NONE,
            themes: 3,
            shape,
        }
    }

    fn vote(classifier: &Weak, call: &Features) -> Option<u32> {
        let Weak::Stump(stump) = classifier else { unreachable!() };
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
        let rounds = || View::ALL.into_iter().flat_map(boost).flatten();
        let mut compiler = Compiler::new(&examples);
        rounds().for_each(|round| compiler.add(round));
        let model = compiler.finish(MumboParams::default(), None, &[]);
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
        for _ in 0..60 {
            let (_, votes) = stumps.learn(&costs);
            for (id, themes) in (0..40).flat_map(|id| (0..9).map(move |themes| (id, themes))) {
                let rival = Stump {
                    view: View::AgentWords,
                    branches: vec![(id..id + 1, themes / 3)],
                    otherwise: themes % 3,
                };
                let rival = Weak::Stump(rival);
                let rival_votes =
                    Votes::Themes(calls.iter().map(|call| vote(&rival, call)).collect());
                assert!(costs.appraise(&rival_votes).edge <= costs.appraise(&votes).edge + 1e-6);
            }
            costs.update(&votes, 0.05, |_| true);
        }
    }
}
