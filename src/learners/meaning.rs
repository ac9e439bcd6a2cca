//! Which theme does a call's embedding point to?
//!
//! A margin classifier and the themes' means, on the embedding and on its distances from random
//! hyperplanes. Those bend the boundary between close themes, as a kernel would, without a list
//! of training calls. Once the sides of the planes are known the score is linear, so it splits exactly
//! among the turns.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::folds::Folds;
use super::linear::{self, Design};
use super::stacking::{Targets, mix};
use super::{Clue, Cost, Examples, Scores};
use crate::features::Features;
use crate::math::{Matrix, dot, stream, vectorised};
use crate::progress::Progress;

const PLANES: usize = 1024;
/// The mean and standard deviation of a unit vector's distance from a plane with a normal of ±1s.
const DISTANCE: (f32, f32) = (0.8, 0.6);
/// The cost C of the margin classifier.
const COST: f32 = 0.3;
/// The usual weights of the scores so far, the margins and the means.
pub const USUAL_MIX: [f32; 3] = [0.6, 3.0, 4.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meaning {
    space: Space,
    /// A row for each coordinate, then for each plane.
    weights: Matrix,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Space {
    /// One row: the mean direction of the training calls.
    centre: Matrix,
    /// A column a plane.
    normals: Matrix<i8>,
}

/// A call's embedding, or a turn's part of it, in a [`Space`]. Each has one row.
struct Point {
    coordinates: Matrix,
    /// Signed distances from the planes.
    heights: Matrix,
}

impl Meaning {
    /// The learner, and its scores for the trials of `folds`. It is mixed to complement `so_far`.
    pub fn fit(
        examples: &Examples,
        folds: &Folds,
        so_far: &Matrix,
        seed: u64,
        progress: &dyn Progress,
    ) -> (Self, Matrix) {
        progress.begin("training on the embeddings", folds.0.len());
        let space = Space::new(examples, seed);
        let width = examples.embedding_width;
        let design =
            Design::new(&linear::design_rows(examples, folds), width + PLANES, |call, list| {
                list.extend(space.whole(call).iter().flat_map(|whole| whole.features(whole)));
            });
        let train = |calls: &[usize]| {
            let margins = linear::margins(&design, examples, calls, COST, seed);
            [margins, means(&design, examples, calls)]
        };
        let tried = linear::try_folds(examples, folds, progress, |fold, rows| {
            train(&fold.training).map(|weights| design.scores(rows, &weights))
        });
        let mixed = Targets::new(folds).fit(&[so_far, &tried[0], &tried[1]], &USUAL_MIX);
        let weights = mix(&train(&Vec::from_iter(0..examples.calls.len())).each_ref(), &mixed[1..]);
        (Self { space, weights }, mix(&tried.each_ref(), &mixed[1..]))
    }

    pub fn cost(examples: &Examples) -> Cost {
        let features =
            if examples.embedding_width > 0 { examples.embedding_width + PLANES } else { 0 };
        let rows = 2 * examples.calls.len() + 8 * examples.themes;
        Cost { file: (4 * features * examples.themes) as f64, memory: (8 * features * rows) as f64 }
    }

    pub fn score(&self, call: &Features) -> Scores {
        let whole = self.space.whole(call);
        whole.map_or_else(|| Scores::new(1, self.themes()), |whole| self.part(&whole, &whole))
    }

    /// Each turn's part of a theme's centred score.
    pub fn clues(&self, call: &Features, theme: usize) -> Vec<Clue> {
        let Some((whole, turns)) = self.space.split(call) else { return Vec::new() };
        let clues = call.meaning.iter().zip(turns).map(|(passage, turn)| {
            let mut scores = self.part(&turn, &whole);
            scores.centre();
            Clue { view: 0, feature: passage.turn, score: scores.totals()[theme] }
        });
        clues.collect()
    }

    fn part(&self, part: &Point, whole: &Point) -> Scores {
        let mut scores = Scores::new(1, self.themes());
        vectorised(
            #[inline(always)]
            || self.weights.add_rows(part.features(whole), scores.view_mut(0)),
        );
        scores
    }

    fn themes(&self) -> usize {
        self.weights.shape().1
    }

    pub fn fits(&self, width: usize, themes: usize) -> bool {
        let Space { centre, normals } = &self.space;
        [centre.shape(), normals.shape(), self.weights.shape()]
            == [(1, width), (width, PLANES), (width + PLANES, themes)]
    }
}

impl Space {
    fn new(examples: &Examples, seed: u64) -> Self {
        let (width, mut random) = (examples.embedding_width, stream(seed, 2));
        let mut centre = Matrix::zeros(1, width);
        for embedding in examples.calls.iter().filter_map(|call| call.embedding()) {
            let embedding = Matrix::from_rows(width, &[embedding]);
            centre.add(&embedding, inverse_length(&embedding) / examples.calls.len() as f32);
        }
        let mut signs =
            || Vec::from_iter((0..PLANES).map(|_| if random.random() { 1 } else { -1 }));
        Self {
            centre,
            normals: Matrix::from_rows(PLANES, &Vec::from_iter((0..width).map(|_| signs()))),
        }
    }

    fn whole(&self, call: &Features) -> Option<Point> {
        self.split(call).map(|(whole, _)| whole)
    }

    /// The call's direction from the centre, at unit length, and each turn's part of that.
    fn split(&self, call: &Features) -> Option<(Point, impl Iterator<Item = Point>)> {
        let row = |vector: &[f32]| Matrix::from_rows(vector.len(), &[vector]);
        let embedding = call.embedding()?;
        let mut direction = row(&embedding);
        let shrink = inverse_length(&direction);
        direction.scale(shrink);
        // A part takes as much of the centre as it gives of the direction.
        let centred = move |vector: &[f32]| {
            let mut part = row(vector);
            part.scale(shrink);
            part.add(&self.centre, -dot(part.padded(0), direction.padded(0)));
            part
        };
        let whole = centred(&embedding);
        let stretch = inverse_length(&whole);
        let place = move |mut coordinates: Matrix| {
            coordinates.scale(stretch);
            let mut heights = Matrix::zeros(1, PLANES);
            vectorised(
                #[inline(always)]
                || {
                    self.normals.add_rows(
                        (0..).zip(coordinates.row(0).iter().copied()),
                        heights.padded_mut(0),
                    )
                },
            );
            Point { coordinates, heights }
        };
        Some((
            place(whole),
            call.meaning.iter().map(move |passage| place(centred(&passage.vector))),
        ))
    }
}

impl Point {
    /// This point's part of the features of `whole`: all of them, if it is the whole.
    #[inline(always)]
    fn features(&self, whole: &Self) -> impl Iterator<Item = (u32, f32)> + Clone {
        let share = dot(self.coordinates.padded(0), whole.coordinates.padded(0));
        let scale = (DISTANCE.1 * (PLANES as f32).sqrt()).recip();
        let distances = self.heights.row(0).iter().zip(whole.heights.row(0));
        let distances =
            distances.map(move |(own, whole)| scale * (own * whole.signum() - DISTANCE.0 * share));
        (0..).zip(self.coordinates.row(0).iter().copied().chain(distances))
    }
}

/// The direction of each theme's mean embedding from the mean of them all. Its name is one more call.
fn means(design: &Design, examples: &Examples, calls: &[usize]) -> Matrix {
    let (width, themes) = (examples.embedding_width, examples.themes);
    let (mut sums, mut sizes) = (Matrix::zeros(themes, width), vec![0.0; themes]);
    let calls = calls.iter().map(|&call| (call, examples.labels[call] as usize));
    for (row, theme) in calls.chain(linear::names(examples)) {
        sizes[theme] += 1.0;
        for &(column, value) in design.row(row).iter().filter(|entry| (entry.0 as usize) < width) {
            sums.row_mut(theme)[column as usize] += value;
        }
    }
    let (mut middle, mut weights) =
        (Matrix::zeros(1, width), Matrix::zeros(design.columns, themes));
    let shares = (0..).zip(sizes.iter().map(|size| 1.0 / (size * themes as f32)));
    sums.add_rows(shares, middle.padded_mut(0));
    for (theme, size) in sizes.into_iter().enumerate() {
        let mut mean = Matrix::from_rows(width, &[sums.row(theme)]);
        mean.add(&middle, -size);
        mean.scale(inverse_length(&mean));
        (0..width).for_each(|column| weights.row_mut(column)[theme] = mean.row(0)[column]);
    }
    weights
}

fn inverse_length(row: &Matrix) -> f32 {
    dot(row.padded(0), row.padded(0)).sqrt().max(1e-6).recip()
}
