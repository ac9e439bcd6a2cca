//! How are weights saved: a row at a time rather than a number at a time, and checked on the way in?

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Matrix;

/// A number that a [`Matrix`] can hold.
pub trait Weight: Copy + Default + Into<f32> + Send + Sync {
    fn save(row: &[Self], bytes: &mut Vec<u8>);
    fn load(bytes: &[u8], row: &mut [Self]);
}

impl Weight for f32 {
    fn save(row: &[Self], bytes: &mut Vec<u8>) {
        bytes.extend(row.iter().flat_map(|weight| weight.to_le_bytes()));
    }
    fn load(bytes: &[u8], row: &mut [Self]) {
        row.iter_mut()
            .zip(bytes.as_chunks().0)
            .for_each(|(to, &from)| *to = Self::from_le_bytes(from));
    }
}

impl Weight for i8 {
    fn save(row: &[Self], bytes: &mut Vec<u8>) {
        bytes.extend(row.iter().map(|weight| weight.cast_unsigned()));
    }
    fn load(bytes: &[u8], row: &mut [Self]) {
        row.iter_mut().zip(bytes).for_each(|(to, from)| *to = from.cast_signed());
    }
}

/// Whether a weight read from a file is one that training could give. No sum of such overflows.
pub fn is_sound(weight: f32) -> bool {
    weight.abs() < 1e7
}

pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(&self.0)
    }
}

/// Borrowed first, so that a false length fails against the file before anything is allocated.
impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(input).map(|bytes| Self(bytes.into()))
    }
}

/// Saved without its padding.
impl<T: Weight> Serialize for Matrix<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (rows, columns) = self.shape();
        let mut bytes = Vec::with_capacity(rows * columns * size_of::<T>());
        self.iter().for_each(|row| T::save(row, &mut bytes));
        (columns as u32, Bytes(bytes)).serialize(output)
    }
}

impl<'de, T: Weight> Deserialize<'de> for Matrix<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (columns, bytes) = <(u32, &[u8])>::deserialize(input)?;
        let width = columns as usize * size_of::<T>();
        if width == 0 || !bytes.len().is_multiple_of(width) {
            return Err(D::Error::custom("a matrix has uneven rows"));
        }
        let (mut matrix, mut are_sound) =
            (Self::zeros(bytes.len() / width, columns as usize), true);
        for (at, bytes) in bytes.chunks_exact(width).enumerate() {
            T::load(bytes, matrix.row_mut(at));
            matrix.row(at).iter().for_each(|&weight| are_sound &= is_sound(weight.into()));
        }
        are_sound.then_some(matrix).ok_or_else(|| D::Error::custom("a weight is out of range"))
    }
}
