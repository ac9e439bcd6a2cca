//! How large would a model be, and how much memory would training it take?

use super::mixture::MOST_VALUES;
use super::params::{Adaptation, SgmmParams};
use super::topics::documents;
use crate::learners::{Cost, Examples};

impl SgmmParams {
    /// An estimate that errs on the high side.
    pub(crate) fn cost(&self, examples: &Examples) -> Cost {
        let Examples { themes, shape, .. } = *examples;
        let params = self.carried_by(examples.calls.len(), themes);
        let calls = documents(examples);
        let tokens: f64 = calls.items().iter().map(|word| f64::from(word.1)).sum();
        let [spaces, words, gaussians, rank, themes, labelled, calls] = [
            params.spaces,
            shape.words,
            params.gaussians,
            params.rank,
            themes,
            examples.calls.len(),
            calls.rows(),
        ]
        .map(|count| count as f64);
        let topics = (params.topics.start() + params.topics.end()) as f64 / 2.0;
        let keywords = (themes * params.keywords_for(examples.themes) as f64).min(words);

        let counts = spaces * tokens.min(words * topics);
        let shares = spaces * calls * topics.min(4.0 * tokens / calls + 10.0).min(100.0);
        let rows =
            if params.adaptation == Adaptation::Em { 2.0 * themes } else { 2.0 + themes + rank };
        let weights = gaussians * keywords * rows;
        let file = 4.0 * counts + spaces * words + 4.0 * weights;

        let model = 16.0 * (counts + spaces * (words + topics))
            + 4.0 * (weights + gaussians * rank * (themes + rank));
        let frames = 4.0 * (calls * spaces * keywords).min(MOST_VALUES as f64);
        let statistics = 4.0 * labelled * gaussians * keywords + 16.0 * gaussians * rank * rank;
        let samplers = 32.0 * tokens * rayon::current_num_threads() as f64;
        Cost { file, memory: 2.0 * (model + file) + 8.0 * shares + frames + statistics + samplers }
    }
}
