//! Which words tell the themes apart?

use crate::learners::Examples;
use crate::math::Ragged;

/// For each theme, `(word, correlation)` of the words that its calls have more often than others
/// do, strongest first. The correlation is between having the word and having the theme.
pub fn correlations(examples: &Examples) -> Vec<Vec<(u32, f32)>> {
    let calls = examples.calls.iter().zip(&examples.labels);
    let entries =
        calls.flat_map(|(call, &label)| call.words.iter().map(move |word| (word.id, label)));
    let total = examples.calls.len() as f32;
    let sizes =
        examples.calls_by_theme().iter().map(|calls| calls.len() as f32).collect::<Vec<_>>();
    let mut ranked = vec![Vec::new(); examples.themes];
    for (word, labels) in (0..).zip(Ragged::grouped(examples.shape.words, entries).iter()) {
        let mut labels = labels.to_vec();
        labels.sort_unstable();
        for run in labels.chunk_by(|a, b| a == b) {
            let (both, having, size) =
                (run.len() as f32, labels.len() as f32, sizes[run[0] as usize]);
            // One call is discounted, or every word of a single call would look typical.
            let excess = total * (both - 0.5) - having * size;
            if excess > 0.0 {
                let spread = (having * (total - having) * size * (total - size)).sqrt();
                ranked[run[0] as usize].push((word, excess / spread));
            }
        }
    }
    ranked.iter_mut().for_each(|words| words.sort_by(|a, b| b.1.total_cmp(&a.1)));
    ranked
}

/// The best `count` words of each theme that `is_kept` admits, merged.
pub fn select(examples: &Examples, count: usize, is_kept: impl Fn(u32) -> bool) -> Vec<u32> {
    let best = |words: Vec<(u32, f32)>| {
        words.into_iter().map(|word| word.0).filter(|&word| is_kept(word)).take(count)
    };
    let keywords: indexmap::IndexSet<u32> =
        correlations(examples).into_iter().flat_map(best).collect();
    // With nothing to tell the themes apart, any word will serve.
    if keywords.is_empty() { vec![0] } else { keywords.into_iter().collect() }
}
