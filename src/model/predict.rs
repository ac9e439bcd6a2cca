//! Which theme does a call have?

use super::answer::{Abstention, Answer, Contribution, Input, ThemeScore};
use super::familiarity::unknown_share;
use super::labels::MOST_THEMES;
use super::{Model, Saved};
use crate::call::{Call, InvalidCall};
use crate::learners::{BadSetting, Scores};
use crate::math::softmax;
use crate::views::RoleSource;

const NO_TIMES: &str = "the call has no times, and this model leans on turn_taking and timing";
const NO_ROLES: &str = "the speakers cannot be told apart, so all speech counts as the customer's";
const OVER_BUDGET: &str =
    "meaning read the first 512 tokens of this call; the other views read it all";
const _: () = assert!(crate::encoder::BUDGET == 512, "the warning above quotes it");

/// What to put in an answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// How many themes to list; at least one is.
    pub top: usize,
    /// Give the evidence behind each contribution.
    pub explain: bool,
    /// Abstain below this confidence, rather than below the one that training chose.
    pub min_confidence: Option<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 3, explain: false, min_confidence: None }
    }
}

impl Options {
    /// Checks options that a user typed.
    pub fn check(&self) -> Result<(), BadSetting> {
        BadSetting::unless_within("top", self.top.min(MOST_THEMES), 1..=MOST_THEMES)?;
        BadSetting::unless_within("min_confidence", self.min_confidence.unwrap_or(0.0), 0.0..=1.0)
    }
}

impl Model {
    /// Finds a call's theme. The same model and call always give the same answer.
    pub fn classify<'a>(
        &'a self,
        call: &'a Call,
        options: &Options,
    ) -> Result<Answer<'a>, InvalidCall> {
        call.check()?;
        let dialogue = self.saved.views.read(call);
        let mut answer = Answer {
            id: call.id.as_deref(),
            model: &self.name,
            model_version: &self.version,
            theme: None,
            confidence: 0.0,
            abstained: Some(Abstention::NoSpeech),
            themes: Vec::new(),
            baseline: 0.0,
            contributions: Vec::new(),
            input: Input {
                format: call.source.format,
                turns: call.turns.len(),
                words: dialogue.words,
                unknown_words: 0.0,
                roles: dialogue.roles,
            },
            warnings: call.source.warnings.clone(),
        };
        if dialogue.words == 0 {
            return Ok(answer);
        }

        let Saved { views, fusion, held_out, familiarity, .. } = &self.saved;
        let mut features =
            views.features(&dialogue, |view| fusion.learners().any(|learner| learner.reads(view)));
        let verdict = fusion.score(&mut features, self.saved.themes.len(), |features| {
            if let Some(encoder) = &self.encoder {
                let meaning = dialogue.meaning(encoder);
                features.meaning = meaning.passages;
                answer.warnings.extend(meaning.is_cut.then_some(OVER_BUDGET));
            }
        });
        let best;
        (best, answer.themes) = self.rank(&verdict.totals, options.top);
        (answer.baseline, answer.contributions) = self.split(&verdict.scores, best);
        if options.explain {
            self.attach_evidence(
                &dialogue,
                &fusion.clues(&features, &verdict, best),
                &mut answer.contributions,
            );
        }
        answer.confidence = answer.themes[0].probability;
        answer.input.unknown_words = unknown_share(&features);
        answer.abstained = if familiarity.admits(&features) {
            let least = options.min_confidence.unwrap_or(held_out.min_confidence);
            (answer.confidence < least).then_some(Abstention::LowConfidence)
        } else {
            Some(Abstention::UnfamiliarWords)
        };
        answer.theme = answer.abstained.is_none().then_some(answer.themes[0].theme);

        if !features.has_times() && fusion.members[0].learner.leans_on_times() {
            answer.warnings.push(NO_TIMES);
        }
        if dialogue.roles == RoleSource::Unknown && call.turns.len() > 1 {
            answer.warnings.push(NO_ROLES);
        }
        Ok(answer)
    }

    /// The best theme's number, and the `top` best themes.
    fn rank(&self, totals: &[f32], top: usize) -> (usize, Vec<ThemeScore<'_>>) {
        let mut probabilities = totals.to_vec();
        softmax(&mut probabilities);
        let top = top.clamp(1, totals.len());
        let mut ranking: Vec<usize> = Vec::with_capacity(top + 1);
        for (theme, &score) in totals.iter().enumerate() {
            if ranking.get(top - 1).is_none_or(|&last| score > totals[last]) {
                ranking.insert(ranking.partition_point(|&better| totals[better] >= score), theme);
                ranking.truncate(top);
            }
        }
        let standing = |&theme: &usize| ThemeScore {
            theme: &self.saved.themes[theme].name,
            probability: probabilities[theme],
            score: totals[theme],
        };
        (ranking[0], ranking.iter().map(standing).collect())
    }

    /// A theme's score as its baseline and each view's contribution.
    fn split(&self, scores: &Scores, theme: usize) -> (f32, Vec<Contribution<'_>>) {
        let parts = scores.parts.iter().skip(1).map(|part| part[theme]);
        let size = parts.clone().map(f32::abs).sum::<f32>().max(f32::MIN_POSITIVE);
        let views = self.views.iter().map(|view| &view.0).zip(parts);
        let contributions = views.map(|(view, score)| Contribution {
            view,
            score,
            share: score.abs() / size,
            evidence: None,
        });
        (scores.parts.row(0)[theme], contributions.collect())
    }
}
