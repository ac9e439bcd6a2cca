//! Which members are worth consulting after the first?

use super::cascade;
use crate::learners::stacking::{Targets, mix};
use crate::learners::{Examples, Method, meaning};
use crate::math::{Matrix, argmax};

/// Beyond its price, a member must save this much log-loss in all. Chance seldom does.
const EARNED: f64 = 4.0;
/// The log-loss, in nats, that consulting a member must save on a call to be worth the time.
const MUMBO_PRICE: f64 = 0.02;
const SGMM_PRICE: f64 = 0.05;
/// An encoder helps most where calls are too few to prove it, so it always gets calls this close.
const ENCODER_MARGIN: f32 = 1.0;

/// Members to consult after the first, and how that goes.
pub struct Team {
    pub methods: Vec<Method>,
    /// The first member's weight, then the encoder's if there is one, then those of `methods`.
    pub weights: Vec<f32>,
    pub close: f32,
    pub scores: Matrix,
    merit: f64,
}

/// An encoder's time, and so its price, grows with the words that it reads.
pub fn encoder_price(examples: &Examples) -> f64 {
    let words: usize = examples.calls.iter().map(|call| call.length.min(400)).sum();
    0.02 + 0.0004 * words as f64 / examples.calls.len() as f64
}

/// Tries each choice of `others`, and leaves out one that does not earn its cost. The encoder was
/// asked for, so it is in every team; it comes with its price.
pub fn best(
    targets: &Targets,
    first: &Matrix,
    encoder: Option<(&Matrix, f64)>,
    others: &[(Method, Matrix); 2],
) -> Team {
    let given: Vec<&Matrix> =
        std::iter::once(first).chain(encoder.map(|encoder| encoder.0)).collect();
    let (usual, own_price, least): (&[f32], _, _) = match encoder {
        Some((_, price)) => (&[meaning::USUAL_MIX[0], 1.0], price, ENCODER_MARGIN),
        None => (&[1.0], 0.0, 0.0),
    };
    let teams = [&others[..0], &others[..1], &others[1..], &others[..]].map(|team| {
        // Brought to one scale, so that the prior treats them alike.
        let scales: Vec<f32> = team.iter().map(|other| usual_weight(&other.1)).collect();
        let scaled: Vec<Matrix> =
            team.iter().zip(&scales).map(|(other, &scale)| mix(&[&other.1], &[scale])).collect();
        let members: Vec<&Matrix> = given.iter().copied().chain(&scaled).collect();
        let mut weights = match members.len() {
            1 => vec![1.0],
            _ => targets.fit(&members, &[usual, &vec![0.0; team.len()]].concat()),
        };
        let scores = mix(&members, &weights);
        weights[given.len()..].iter_mut().zip(scales).for_each(|(weight, scale)| *weight *= scale);

        let price = |method| if method == Method::Sgmm { SGMM_PRICE } else { MUMBO_PRICE };
        let price = own_price + team.iter().map(|other| price(other.0)).sum::<f64>();
        let (close, saved) = cascade::threshold(targets, first, &scores, price);
        Team {
            methods: team.iter().map(|other| other.0).collect(),
            weights,
            close: close.max(least),
            scores,
            merit: saved - EARNED * team.len() as f64,
        }
    });
    let [nobody, teams @ ..] = teams;
    teams.into_iter().fold(nobody, |best, team| if team.merit > best.merit { team } else { best })
}

/// The weight that puts a learner's best score 5 above the mean, which is about right for most.
pub fn usual_weight(scores: &Matrix) -> f32 {
    let total: f32 = scores.iter().map(|scores| scores[argmax(scores)]).sum();
    if total > 0.0 { (5.0 * scores.rows() as f32 / total).min(1e4) } else { 1.0 }
}
