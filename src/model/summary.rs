//! What is in a model?

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Model, Saved, SpaceSummary};
use crate::features::View;
use crate::learners::{Learner, LearnerKind, Method};
use crate::math::argmax;

const STRONGEST_WORDS: usize = 8;

/// A model's method, settings and themes.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Summary {
    /// The stem of its file.
    pub name: String,
    /// A checksum of its contents.
    pub version: String,
    /// How it was trained.
    pub method: Method,
    /// The seed and the method's settings.
    #[schema(value_type = Object)]
    pub settings: Value,
    /// How many calls it was trained on.
    pub calls: u64,
    /// How many words it knows.
    pub words: usize,
    /// How many of those calls were also tried on a model trained without them.
    pub held_out_calls: u32,
    /// The share of held-out calls that got the right theme; null if there were none.
    pub cross_validated_accuracy: Option<f64>,
    /// The confidence below which it abstains.
    pub min_confidence: f32,
    /// Its learners, in order. Each after the first is consulted only while the call is close.
    pub members: Vec<MemberSummary>,
    /// The views that contribute to its answers.
    pub views: Vec<String>,
    /// How often boosting chose each view (table 4 of the MuMBo paper).
    pub views_chosen: Vec<ViewChoice>,
    /// The words that topic spaces are projected onto.
    pub keywords: Vec<String>,
    /// Its smallest topic space, if it has any.
    pub space: Option<SpaceSummary>,
    /// Its themes, in alphabetical order.
    pub themes: Vec<ThemeSummary>,
}

/// One learner in a model.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct MemberSummary {
    /// Which learner it is.
    pub method: LearnerKind,
    /// What its scores are multiplied by. A member with no weight is not in the file.
    pub weight: f32,
    /// The share of held-out calls on which it was consulted.
    pub consulted: f64,
}

/// How often boosting chose one view.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ViewChoice {
    /// The view's name.
    pub view: &'static str,
    /// The rounds that it won.
    pub rounds: u32,
}

/// What a model knows of one theme.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ThemeSummary {
    /// The theme's name.
    pub theme: String,
    /// How many training calls had it.
    pub calls: u32,
    /// The words and pairs that argue most for it.
    pub strongest_words: Vec<String>,
}

impl Model {
    /// Describes the model.
    pub fn summary(&self) -> Summary {
        let Saved { themes, seed, views, fusion, held_out, .. } = &self.saved;
        let mut settings = json!({ "seed": seed });
        let mut views_chosen = Vec::new();
        let sgmm = fusion.learners().find_map(Learner::sgmm);
        if let Some(mumbo) = fusion.learners().find_map(Learner::mumbo) {
            settings["mumbo"] = json!(mumbo.params);
            views_chosen.extend(
                View::ALL.map(|view| ViewChoice {
                    view: view.name(),
                    rounds: mumbo.chosen[view as usize],
                }),
            );
        }
        if let Some(sgmm) = sgmm {
            settings["sgmm"] = json!(sgmm.params);
        }
        if let Some(encoder) = &self.saved.encoder {
            settings["encoder"] = json!(encoder.name);
        }
        let described =
            themes.iter().zip(self.strongest_words()).map(|(theme, strongest_words)| {
                ThemeSummary { theme: theme.name.to_string(), calls: theme.calls, strongest_words }
            });
        let share =
            |calls: u32| (held_out.calls > 0).then(|| f64::from(calls) / f64::from(held_out.calls));
        let kinds = Vec::from_iter(fusion.learners().map(Learner::kind));
        let members = fusion.members.iter().map(|member| MemberSummary {
            method: member.learner.kind(),
            weight: member.step.weight,
            consulted: share(member.consulted).unwrap_or(1.0),
        });
        let left_out = [LearnerKind::Mumbo, LearnerKind::Sgmm]
            .into_iter()
            .filter(|kind| fusion.method == Method::Fusion && !kinds.contains(kind));
        let members = members.chain(left_out.map(|method| MemberSummary {
            method,
            weight: 0.0,
            consulted: 0.0,
        }));
        Summary {
            held_out_calls: held_out.calls,
            cross_validated_accuracy: share(held_out.right),
            min_confidence: held_out.min_confidence,
            members: members.collect(),
            name: self.name.clone(),
            version: self.version.clone(),
            method: fusion.method,
            settings,
            calls: themes.iter().map(|theme| u64::from(theme.calls)).sum(),
            words: views.shape().words,
            views: self.views.iter().map(|view| view.0.clone()).collect(),
            views_chosen,
            keywords: sgmm.map(|sgmm| self.terms(sgmm.keywords())).unwrap_or_default(),
            space: self.space(None).ok(),
            themes: described.collect(),
        }
    }

    fn strongest_words(&self) -> Vec<Vec<String>> {
        let mut strongest = vec![Vec::<(u32, f32)>::new(); self.saved.themes.len()];
        self.saved.fusion.members[0].learner.terms(self.saved.views.shape(), &mut |term, row| {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            let theme = argmax(row);
            strongest[theme].push((term, row[theme] - mean));
        });
        let named = strongest.into_iter().map(|mut terms| {
            terms.sort_by(|a, b| b.1.total_cmp(&a.1));
            let ids: indexmap::IndexSet<u32> =
                terms.iter().filter(|term| term.1 > 0.0).map(|term| term.0).collect();
            self.terms(&Vec::from_iter(ids.into_iter().take(STRONGEST_WORDS)))
        });
        named.collect()
    }
}
