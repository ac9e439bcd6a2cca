//! What is in a model?

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Method, Model};
use crate::features::View;
use crate::learners::Learner;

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
    /// The views that contribute to its answers.
    pub views: Vec<String>,
    /// How often boosting chose each view (table 4 of the MuMBo paper).
    pub views_chosen: Vec<ViewChoice>,
    /// Its themes, in alphabetical order.
    pub themes: Vec<ThemeSummary>,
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
        let saved = &self.saved;
        let Learner::Mumbo(mumbo) = &saved.learner;
        let themes =
            saved.themes.iter().zip(self.strongest_words()).map(|(theme, strongest_words)| {
                ThemeSummary { theme: theme.name.to_string(), calls: theme.calls, strongest_words }
            });
        Summary {
            name: self.name.clone(),
            version: self.version.clone(),
            method: Method::Mumbo,
            settings: json!({ "seed": saved.seed, "mumbo": mumbo.params }),
            calls: saved.themes.iter().map(|theme| u64::from(theme.calls)).sum(),
            words: saved.views.shape().words,
            views: self.view_names.iter().map(|view| view.to_string()).collect(),
            views_chosen: View::ALL
                .map(|view| ViewChoice { view: view.name(), rounds: mumbo.chosen[view as usize] })
                .into(),
            themes: themes.collect(),
        }
    }

    fn strongest_words(&self) -> Vec<Vec<String>> {
        let Learner::Mumbo(mumbo) = &self.saved.learner;
        let mut strongest = vec![Vec::<(u32, f32)>::new(); self.saved.themes.len()];
        for (term, row) in mumbo.terms() {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            let theme = crate::math::argmax(row);
            strongest[theme].push((term, row[theme] - mean));
        }
        let named = strongest.into_iter().map(|mut terms| {
            terms.sort_by(|a, b| b.1.total_cmp(&a.1));
            let ids: indexmap::IndexSet<u32> =
                terms.iter().filter(|term| term.1 > 0.0).map(|term| term.0).collect();
            ids.into_iter().take(STRONGEST_WORDS).map(|id| self.saved.views.term(id)).collect()
        });
        named.collect()
    }
}
