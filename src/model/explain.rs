//! Which words, patterns and entities are behind each contribution?

use super::Model;
use super::answer::{Contribution, Evidence};
use crate::learners::Clue;
use crate::views::Dialogue;

/// How many features are shown for each view.
const STRONGEST: usize = 6;

impl Model {
    pub(super) fn attach_evidence(
        &self,
        dialogue: &Dialogue,
        clues: &[Clue],
        contributions: &mut [Contribution],
    ) {
        let mut scores =
            foldhash::HashMap::with_capacity_and_hasher(clues.len(), Default::default());
        clues
            .iter()
            .for_each(|clue| *scores.entry((clue.view, clue.feature)).or_insert(0.0) += clue.score);
        let mut by_view = vec![Vec::new(); contributions.len()];
        for ((view, feature), score) in
            scores.into_iter().filter(|(_, score): &(_, f32)| score.abs() > 1e-6)
        {
            by_view[view].push((feature, score));
        }

        let locator = self.saved.views.locator(dialogue);
        for ((contribution, (_, grounds)), mut features) in
            contributions.iter_mut().zip(&self.views).zip(by_view)
        {
            let stronger = |a: &(u32, f32), b: &(u32, f32)| {
                b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0))
            };
            if features.len() > STRONGEST {
                features.select_nth_unstable_by(STRONGEST, stronger);
                features.truncate(STRONGEST);
            }
            features.sort_unstable_by(stronger);
            let evidence = features.into_iter().map(|(id, score)| {
                let (feature, spans) = locator.find(*grounds, id);
                Evidence { feature, score, spans }
            });
            contribution.evidence = Some(evidence.collect());
        }
    }
}
