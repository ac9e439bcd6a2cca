//! How are matrices that are mostly zero stored?

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Rows of different lengths, end to end in one allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Ragged<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Ragged<T> {
    /// No rows, and room for some.
    pub fn with_capacity(rows: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.starts[row]..self.starts[row + 1]]
    }

    /// Each row in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }

    /// Every row's items, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.push_with(|items| items.extend(row));
    }

    /// Adds a row of what `fill` appends.
    pub fn push_with(&mut self, fill: impl FnOnce(&mut Vec<T>)) {
        fill(&mut self.items);
        self.starts.push(self.items.len());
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

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut ragged = Self::default();
        rows.into_iter().for_each(|row| ragged.push(row));
        ragged.items.shrink_to_fit();
        ragged
    }
}

/// Saved as lengths, which are smaller than starts and cannot be out of order.
impl<T: Serialize> Serialize for Ragged<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let lengths: Vec<u32> = self.iter().map(|row| row.len() as u32).collect();
        (lengths, &self.items).serialize(output)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Ragged<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (lengths, items) = <(Vec<u32>, Vec<T>)>::deserialize(input)?;
        let mut starts = vec![0];
        lengths.iter().for_each(|&length| starts.push(starts[starts.len() - 1] + length as usize));
        if starts.last() != Some(&items.len()) {
            return Err(D::Error::custom("a sparse matrix has the wrong number of entries"));
        }
        Ok(Self { starts, items })
    }
}
