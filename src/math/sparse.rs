//! How are matrices that are mostly zero stored?

/// Rows of different lengths, end to end in one allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Ragged<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Ragged<T> {
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.starts[row]..self.starts[row + 1]]
    }
}

impl<T: Copy + Default> Ragged<T> {
    /// Sorts `(row, item)` entries into rows, keeping their order within each.
    pub fn grouped(rows: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; rows + 1];
        entries.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
        (0..rows).for_each(|row| starts[row + 1] += starts[row]);
        let mut items = vec![T::default(); starts[rows]];
        let mut next = starts.clone();
        entries.for_each(|(row, item)| {
            items[next[row as usize]] = item;
            next[row as usize] += 1;
        });
        Self { starts, items }
    }
}
