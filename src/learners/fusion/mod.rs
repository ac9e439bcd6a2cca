//! How are learners combined into calibrated scores, at little more than the cheapest one's cost?
//!
//! Every model is a fusion. A single method is one with a single member, whose weight is then its
//! calibration.

mod cascade;
mod held_out;
mod team;
mod train;

use serde::{Deserialize, Serialize};

pub use self::held_out::HeldOut;
pub use self::train::Params;
use super::tally::Clue;
use super::{Learner, Method, Scores};
use crate::features::{Features, Grounds, Shape, View};
use crate::math::is_sound;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fusion {
    pub method: Method,
    /// The first answers alone unless the call is close.
    pub members: Vec<Member>,
    /// The first member's weight when it answers alone.
    alone: f32,
    /// A call is close when the first member's two best scores are nearer than this.
    close: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub learner: Learner,
    pub weight: f32,
}

/// A call's centred scores, and whether every member was consulted.
pub struct Verdict {
    pub scores: Scores,
    pub totals: Vec<f32>,
    is_close: bool,
}

impl Fusion {
    /// `deepen` adds the features that only the later members read. Only a close call needs them.
    pub fn score(&self, call: &mut Features, deepen: impl FnOnce(&mut Features)) -> Verdict {
        let mut scores = self.members[0].learner.score(call);
        let is_close = self.members.len() > 1 && cascade::margin(&scores.totals()) < self.close;
        scores.parts.scale(if is_close { self.members[0].weight } else { self.alone });
        if self.members.len() > 1 {
            scores.parts.grow(1 + self.views_before(self.members.len()));
        }
        if is_close {
            deepen(call);
            for (at, member) in self.members.iter().enumerate().skip(1) {
                scores.add(&member.learner.score(call), member.weight, |view| self.place(at, view));
            }
        }
        Verdict { totals: scores.totals(), scores, is_close }
    }

    /// The features behind one theme's score in `verdict`. One feature may have several clues.
    pub fn clues(&self, call: &Features, verdict: &Verdict, theme: usize) -> Vec<Clue> {
        let mut clues = Vec::new();
        let consulted = if verdict.is_close { self.members.len() } else { 1 };
        for (at, member) in self.members[..consulted].iter().enumerate() {
            let weight = if verdict.is_close { member.weight } else { self.alone };
            let weighted = |clue: Clue| Clue {
                view: self.place(at, clue.view),
                score: weight * clue.score,
                ..clue
            };
            clues.extend(member.learner.clues(call, theme).into_iter().map(weighted));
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
        let fits = |member: &Member| {
            is_sound(member.weight) && member.learner.fits(shape, embedding_width, themes)
        };
        self.learners().next().is_some_and(can_lead)
            && self.members.iter().all(fits)
            && is_sound(self.alone)
    }
}
