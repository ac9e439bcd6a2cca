//! Is a value small or large, compared with those seen in training?

use serde::{Deserialize, Serialize};

/// The edges between classes of about equal size.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Quantiles {
    edges: Vec<f32>,
}

impl Quantiles {
    /// At most `classes` classes: fewer when values repeat.
    pub fn fit(mut values: Vec<f32>, classes: usize) -> Self {
        values.sort_unstable_by(f32::total_cmp);
        let mut edges: Vec<f32> = (1..classes)
            .filter_map(|class| {
                let below = *values.get((values.len() * class / classes).checked_sub(1)?)?;
                let above = *values.get(values.partition_point(|&value| value <= below))?;
                // Halfway to the next value, so that rounding cannot move a common value across.
                Some(below.midpoint(above))
            })
            .collect();
        edges.dedup();
        Self { edges }
    }

    pub fn classes(&self) -> usize {
        self.edges.len() + 1
    }

    /// The bounds of a class, if there is such a class.
    pub fn range(&self, class: usize) -> Option<[Option<f32>; 2]> {
        let edge = |at: Option<usize>| self.edges.get(at?).copied();
        (class < self.classes()).then(|| [edge(class.checked_sub(1)), edge(Some(class))])
    }

    pub fn class(&self, value: f32) -> usize {
        self.edges.iter().filter(|&&edge| value > edge).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_fall_between_distinct_values() {
        assert_eq!(Quantiles::fit(vec![6.0, 1.0, 2.0, 3.0, 4.0, 5.0], 3).edges, [2.5, 4.5]);
        assert_eq!(Quantiles::fit(vec![1.0, 1.0, 1.0, 1.0, 1.0, 9.0], 6).edges, [5.0]);
        assert_eq!(Quantiles::fit(vec![], 6).classes(), 1);
    }
}
