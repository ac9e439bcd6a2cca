//! How is a long run of bytes saved in one copy, rather than a byte at a time?

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
