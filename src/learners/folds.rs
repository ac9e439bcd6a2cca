//! How is a learner tried on calls that it has not seen?

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Examples;
use crate::features::Features;
use crate::math::stream;

pub const FOLDS: usize = 5;

/// Each call's fold. Every theme is spread evenly; a theme's only call is in no fold, so that
/// training always has every theme. A call goes with its original, which is usually itself.
pub fn assign(labels: &[u32], originals: &[usize], seed: u64) -> Vec<Option<usize>> {
    let mut order: Vec<usize> = (0..labels.len()).filter(|&call| originals[call] == call).collect();
    order.shuffle(&mut stream(seed, 0));
    order.sort_by_key(|&call| labels[call]);
    let spread =
        order.chunk_by(|&a, &b| labels[a] == labels[b]).filter(|theme| theme.len() > 1).flatten();
    let mut folds = vec![None; labels.len()];
    spread.enumerate().for_each(|(at, &call)| folds[call] = Some(at % FOLDS));
    originals[..labels.len()].iter().map(|&original| folds[original]).collect()
}

pub struct Fold {
    pub training: Vec<usize>,
    pub trials: Vec<Trial>,
}

/// A held-out call, as it was or misheard.
pub struct Trial {
    pub call: usize,
    pub label: u32,
    pub misheard: Option<Features>,
}

impl Trial {
    pub fn features<'a>(&'a self, examples: &Examples<'a>) -> &'a Features {
        self.misheard.as_ref().unwrap_or(examples.calls[self.call])
    }
}

pub struct Folds(pub Vec<Fold>);

impl Folds {
    /// As many folds as hold out `enough` calls. `mishear` may give a second, misheard trial of a call.
    pub fn new(
        labels: &[u32],
        originals: &[usize],
        enough: usize,
        seed: u64,
        mishear: impl Fn(usize) -> Option<Features> + Sync,
    ) -> Self {
        let assigned = assign(labels, originals, seed);
        let wanted = (enough * FOLDS).div_ceil(labels.len()).min(FOLDS);
        let folds = (0..wanted).map(|fold| {
            let (held_out, training): (Vec<usize>, _) =
                (0..labels.len()).partition(|&call| assigned[call] == Some(fold));
            let trials = held_out.par_iter().flat_map_iter(|&call| {
                let versions = std::iter::once(None).chain(mishear(call).map(Some));
                versions.map(move |misheard| Trial { call, label: labels[call], misheard })
            });
            Fold { training, trials: trials.collect() }
        });
        Self(folds.filter(|fold| !fold.trials.is_empty()).collect())
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.0.iter().flat_map(|fold| &fold.trials)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_a_fold() {
        let originals: Vec<usize> = (0..21).map(|call| call % 7).collect();
        let folds = assign(&[0; 21], &originals, 1);
        assert!((0..21).all(|call| folds[call].is_some() && folds[call] == folds[call % 7]));
    }

    #[test]
    fn every_fold_trains_on_every_theme() {
        let labels = [vec![0; 20], vec![1; 2], vec![2]].concat();
        let folds = Folds::new(&labels, &Vec::from_iter(0..23), 100, 1, |_| None);
        assert_eq!(folds.trials().count(), 22);
        for fold in &folds.0 {
            assert!((0..3).all(|theme| fold.training.iter().any(|&call| labels[call] == theme)));
            assert!(fold.trials.iter().all(|trial| !fold.training.contains(&trial.call)));
        }
    }
}
