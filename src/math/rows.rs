//! How is one row of scores summed, searched or turned into probabilities?

use std::array;

use super::Weight;
use super::dense::{Block, LANES};

/// The sum of a padded row.
#[inline(always)]
pub fn sum<T: Weight>(row: &[T]) -> f32 {
    total([row], |[value]| value)
}

/// The dot product of two padded rows.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    total([a, b], |[a, b]| a * b)
}

/// The squared distance between two padded rows, with each dimension stretched by `scales`.
#[inline(always)]
pub fn squared_distance(a: &[f32], b: &[f32], scales: &[f32]) -> f32 {
    total([a, b, scales], |[a, b, scale]| ((a - b) * scale) * ((a - b) * scale))
}

#[inline(always)]
fn total<T: Weight, const N: usize>(rows: [&[T]; N], term: impl Fn([f32; N]) -> f32) -> f32 {
    let blocks = rows[0].len() / LANES;
    let rows: [&[[T; LANES]]; N] = array::from_fn(|row| &rows[row].as_chunks().0[..blocks]);
    let mut sums = [0.0; LANES];
    (0..blocks).for_each(|block| {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(array::from_fn(|row| rows[row][block][lane].into()));
        }
    });
    add_lanes(sums)
}

/// Not inlined: the compiler would otherwise narrow the loop before it to suit these last steps.
#[inline(never)]
fn add_lanes(block: Block) -> f32 {
    let halves: [f32; 8] = array::from_fn(|lane| block[lane] + block[lane + 8]);
    let quarters: [f32; 4] = array::from_fn(|lane| halves[lane] + halves[lane + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// The largest of zero and `combine(a[i], b[i])` over two padded rows.
#[inline(always)]
pub fn largest(a: &[f32], b: &[f32], combine: impl Fn(f32, f32) -> f32) -> f32 {
    let mut best = [0.0f32; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let value = combine(a[lane], b[lane]);
            best[lane] = if value > best[lane] { value } else { best[lane] };
        }
    }
    // Floats that are not negative sort like their bits, and an integer maximum vectorises.
    f32::from_bits(best.iter().fold(0, |most, value| most.max(value.to_bits())))
}

/// The position of the largest value; the first of equals.
pub fn argmax<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> usize {
    let best = values
        .into_iter()
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |(position, _)| position)
}

/// Turns scores into probabilities, and returns the logarithm of the sum of their exponentials.
pub fn softmax(scores: &mut [f32]) -> f32 {
    let most = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - most).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    most + total.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn softmax_survives_huge_scores() {
        let mut scores = [1000.0, 1000.0, -1000.0];
        softmax(&mut scores);
        assert_eq!(scores, [0.5, 0.5, 0.0]);
    }
}
