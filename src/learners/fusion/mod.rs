//! How are learners combined into calibrated scores, at little more than the cheapest one's cost?
//!
//! Every model is a fusion. A single method is one with a single member, whose weight is then its
//! calibration.

mod cascade;
mod train;

use serde::{Deserialize, Serialize};

pub use self::train::{HeldOut, Params};
use super::tally::Clue;
use super::{Learner, Method, Scores};
use crate::features::{Features, Shape, View};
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
    pub fn score(&self, call: &Features) -> Verdict {
        let mut scores = self.members[0].learner.score(call);
        let is_close = self.members.len() > 1 && cascade::margin(&scores.totals()) < self.close;
        scores.parts.scale(if is_close { self.members[0].weight } else { self.alone });
        if self.members.len() > 1 {
            scores.parts.grow(1 + self.view_count());
        }
        for member in self.members[1..].iter().filter(|_| is_close) {
            let more = member.learner.score(call);
            scores.add(&more, member.weight, |view| self.view_of(member, view));
        }
        Verdict { totals: scores.totals(), scores, is_close }
    }

    /// The features behind one theme's score in `verdict`. One feature may have several clues.
    pub fn clues(&self, call: &Features, verdict: &Verdict, theme: usize) -> Vec<Clue> {
        let mut clues = Vec::new();
        for member in &self.members[..if verdict.is_close { self.members.len() } else { 1 }] {
            let weight = if verdict.is_close { member.weight } else { self.alone };
            let weighted = |clue: Clue| Clue {
                view: self.view_of(member, clue.view),
                score: weight * clue.score,
                ..clue
            };
            clues.extend(member.learner.clues(call, theme).into_iter().map(weighted));
        }
        clues
    }

    /// Where a member's view goes. Beside other members, all topic spaces are one view.
    fn view_of(&self, member: &Member, view: usize) -> usize {
        if self.members.len() > 1 && member.learner.sgmm().is_some() {
            View::ALL.len()
        } else {
            view
        }
    }

    fn view_count(&self) -> usize {
        View::ALL.len() + usize::from(self.learners().any(|learner| learner.sgmm().is_some()))
    }

    /// The name of each view in a verdict, and which of the five it is, if any.
    pub fn views(&self) -> Vec<(String, Option<View>)> {
        if let Some(sgmm) = self.members[0].learner.sgmm() {
            return sgmm.views().map(|name| (name, None)).collect();
        }
        let five = View::ALL.map(|view| (view.name().into(), Some(view)));
        five.into_iter().chain([("topics".into(), None)]).take(self.view_count()).collect()
    }

    pub fn learners(&self) -> impl Iterator<Item = &Learner> {
        self.members.iter().map(|member| &member.learner)
    }

    /// Whether a fusion read from a file matches its views and themes.
    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        self.members
            .first()
            .is_some_and(|first| self.members.len() == 1 || first.learner.sgmm().is_none())
            && self
                .members
                .iter()
                .all(|member| is_sound(member.weight) && member.learner.fits(shape, themes))
            && is_sound(self.alone)
    }
}
