//! What do a model's topic spaces hold, and where does a call fall in them?

use serde::Serialize;
use utoipa::ToSchema;

use super::Model;
use crate::call::{Call, InvalidCall};
use crate::learners::Learner;
use crate::learners::sgmm::Sgmm;

const TOP_WORDS: usize = 8;

/// A call as each topic space sees it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Projections {
    /// The words that `keyword_probabilities` refers to.
    pub keywords: Vec<String>,
    /// Smallest space first.
    pub spaces: Vec<Projection>,
}

/// A call in one topic space. It is all zeros if the space knows none of the call's words.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Projection {
    /// How many topics the space has.
    pub topics: usize,
    /// P(topic | call) for each topic.
    pub topic_mixture: Vec<f32>,
    /// P(keyword | call) for each keyword.
    pub keyword_probabilities: Vec<f32>,
}

/// One topic space.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct SpaceSummary {
    /// How many topics it has.
    pub topics: usize,
    /// Each topic's commonest words.
    pub top_words: Vec<Vec<String>>,
}

/// Why a model cannot show a topic space.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum TopicsError {
    #[error("the model {model:?} has no topic spaces: use one trained with `--method sgmm`")]
    NoSpaces { model: String },
    #[error("no space has {topics} topics: the nearest has {nearest}")]
    NoSuchSpace { topics: usize, nearest: usize },
    #[error(transparent)]
    Call(#[from] InvalidCall),
}

impl Model {
    /// A call's LDA projections in every space, or in the one that has `topics` topics.
    pub fn projections(
        &self,
        call: &Call,
        topics: Option<usize>,
    ) -> Result<Projections, TopicsError> {
        call.check()?;
        let (sgmm, views) = (self.sgmm()?, &self.saved.views);
        let only = topics.map(|topics| find_space(sgmm, topics)).transpose()?;
        let mixtures = sgmm.infer(&views.features(&views.read(call), |_| false));
        let wanted =
            mixtures.iter().enumerate().filter(|&(space, _)| only.is_none_or(|only| only == space));
        let spaces = wanted.map(|(space, mixture)| {
            let topics = sgmm.spaces()[space].topics();
            let mut topic_mixture = vec![0.0; topics];
            mixture.iter().for_each(|&(topic, share)| topic_mixture[topic as usize] = share);
            Projection {
                topics,
                topic_mixture,
                keyword_probabilities: sgmm.project(space, mixture),
            }
        });
        Ok(Projections { keywords: self.terms(sgmm.keywords()), spaces: spaces.collect() })
    }

    /// The top words of the space that has `topics` topics, or else of the smallest.
    pub fn space(&self, topics: Option<usize>) -> Result<SpaceSummary, TopicsError> {
        let sgmm = self.sgmm()?;
        let space = &sgmm.spaces()[topics.map_or(Ok(0), |topics| find_space(sgmm, topics))?];
        let top_words = space.top_words(TOP_WORDS).iter().map(|words| self.terms(words)).collect();
        Ok(SpaceSummary { topics: space.topics(), top_words })
    }

    pub(super) fn terms(&self, ids: &[u32]) -> Vec<String> {
        ids.iter().map(|&id| self.saved.views.term(id)).collect()
    }

    fn sgmm(&self) -> Result<&Sgmm, TopicsError> {
        self.saved
            .fusion
            .learners()
            .find_map(Learner::sgmm)
            .ok_or_else(|| TopicsError::NoSpaces { model: self.name.clone() })
    }
}

fn find_space(sgmm: &Sgmm, topics: usize) -> Result<usize, TopicsError> {
    let sizes = sgmm.spaces().iter().map(|space| space.topics()).enumerate();
    match sizes.min_by_key(|(_, size)| size.abs_diff(topics)).unwrap_or_default() {
        (space, nearest) if nearest == topics => Ok(space),
        (_, nearest) => Err(TopicsError::NoSuchSpace { topics, nearest }),
    }
}
