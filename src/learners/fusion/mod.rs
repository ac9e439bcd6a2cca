//! How are learners combined into calibrated scores, at little more than the cheapest one's cost?
//!
//! Every model is a fusion. A single method is one with a single member, whose weight is then its
//! calibration.

mod cascade;
mod held_out;
mod train;

use serde::{Deserialize, Serialize};

use self::cascade::Step;
pub use self::held_out::HeldOut;
pub use self::train::Params;
use super::tally::Clue;
use super::{Learner, LearnerKind, Method, Scores};
use crate::features::{Features, Grounds, Shape, View};
use crate::math::is_sound;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fusion {
    pub method: Method,
    /// Cheapest first. Each later one is consulted only while the call is still close.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub learner: Learner,
    pub step: Step,
    /// On how many held-out calls it was consulted.
    pub consulted: u32,
}

/// A call's centred scores.
pub struct Verdict {
    pub scores: Scores,
    pub totals: Vec<f32>,
    /// What each member's scores count for in them: 0 if it was not consulted.
    weights: Vec<f32>,
}

impl Fusion {
    /// `encode` adds the call's meaning. It is called only if the encoder is consulted.
    pub fn score(
        &self,
        call: &mut Features,
        themes: usize,
        mut encode: impl FnMut(&mut Features),
    ) -> Verdict {
        let (first, mut weights) = (&self.members[0], vec![0.0; self.members.len()]);
        let mut scores = first.learner.score(call, themes);
        scores.parts.scale(first.step.weight);
        weights[0] = first.step.weight;
        let mut totals = scores.totals();
        for (at, Member { learner, step, .. }) in self.members.iter().enumerate().skip(1) {
            scores.parts.grow(1 + self.views_before(at + 1));
            if cascade::margin(&totals) < step.close {
                if learner.kind() == LearnerKind::Encoder {
                    encode(call);
                }
                scores.parts.scale(step.keep);
                weights.iter_mut().for_each(|weight| *weight *= step.keep);
                scores.add(&learner.score(call, themes), step.weight, |view| self.place(at, view));
                (weights[at], totals) = (step.weight, scores.totals());
            }
        }
        Verdict { scores, totals, weights }
    }

    /// The features behind one theme's score in `verdict`. One feature may have several clues.
    pub fn clues(&self, call: &Features, verdict: &Verdict, theme: usize) -> Vec<Clue> {
        let mut clues = Vec::new();
        for (at, &weight) in verdict.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0)
        {
            let weighted = |clue: Clue| Clue {
                view: self.place(at, clue.view),
                score: weight * clue.score,
                ..clue
            };
            clues.extend(self.members[at].learner.clues(call, theme).into_iter().map(weighted));
        }
        clues
    }

    /// Where a member's view goes. Beside other members, all topic spaces are one view.
    fn place(&self, member: usize, view: usize) -> usize {
        let has_own = member > 0 && self.members[member].learner.own_view().is_some();
        if has_own { self.views_before(member) } else { view }
    }

    fn views_before(&self, member: usize) -> usize {
        View::ALL.len() + self.learners().take(member).filter_map(Learner::own_view).count()
    }

    /// The name of each view in a verdict, and what its evidence is made of.
    pub fn views(&self) -> Vec<(String, Grounds)> {
        if let Some(sgmm) = self.members[0].learner.sgmm() {
            return sgmm.views().map(|name| (name, Grounds::Words)).collect();
        }
        let five = View::ALL.map(|view| (view.name(), Grounds::View(view)));
        let views = five.into_iter().chain(self.learners().filter_map(Learner::own_view));
        views.map(|(name, grounds)| (name.into(), grounds)).collect()
    }

    pub fn learners(&self) -> impl Iterator<Item = &Learner> {
        self.members.iter().map(|member| &member.learner)
    }

    /// Whether a fusion read from a file matches its views, encoder and themes.
    pub fn fits(&self, shape: Shape, embedding_width: usize, themes: usize) -> bool {
        let can_lead = |first: &Learner| {
            first.own_view().is_none() || (first.sgmm().is_some() && self.members.len() == 1)
        };
        let fits = |Member { learner, step, .. }: &Member| {
            [step.keep, step.weight].iter().all(|&weight| is_sound(weight) && weight >= 0.0)
                && learner.fits(shape, embedding_width, themes)
        };
        self.learners().next().is_some_and(can_lead)
            && self.learners().map(|learner| learner.kind() as u8).is_sorted_by(|a, b| a < b)
            && self.members.iter().all(fits)
    }
}
