//! Which models are built in?

use super::{Model, ModelError};

/// The default comes first.
const DEMOS: [(&str, &[u8]); 3] = [
    ("transit", include_bytes!("../../models/transit.bin")),
    ("transit-mumbo", include_bytes!("../../models/transit-mumbo.bin")),
    ("transit-sgmm", include_bytes!("../../models/transit-sgmm.bin")),
];

impl Model {
    /// The default demo model: eight themes of a city transport call centre, in English and French.
    pub fn demo() -> Result<Self, ModelError> {
        Self::from_bytes(DEMOS[0].0, DEMOS[0].1)
    }

    /// Every demo model, the default first.
    pub(crate) fn demos() -> Result<Vec<Self>, ModelError> {
        DEMOS.iter().map(|(name, bytes)| Self::from_bytes(name, bytes)).collect()
    }
}
