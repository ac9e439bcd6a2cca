//! Tells a call centre why each customer called.
//!
//! ```
//! use calltheme::{Call, Model, Options, Settings, Turn};
//!
//! let call = |theme: &str, text: &str| Call {
//!     theme: Some(theme.into()),
//!     turns: vec![Turn::new("customer", text)],
//!     ..Call::default()
//! };
//! let calls = [
//!     call("lost", "I lost my bag"),
//!     call("lost", "my son lost his coat"),
//!     call("fares", "how much is a ticket"),
//!     call("fares", "how much does it cost"),
//! ];
//! let model = Model::train(&calls, &Settings::default(), &())?;
//!
//! let new = Call { turns: vec![Turn::new("customer", "I lost my keys")], ..Call::default() };
//! assert_eq!(model.classify(&new, &Options::default())?.theme, Some("lost"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Data moves one way, and each module imports only from those before it: `formats` reads bytes
//! into a `call`, `views` turns its `text`, its times and what an `encoder` makes of it into
//! `features`, `learners` score those, `model` joins views and learner, and `evaluate`, `http` and
//! `cli` put a model to work.

mod call;
mod cli;
mod encoder;
mod evaluate;
mod features;
mod formats;
mod http;
mod learners;
mod lines;
mod math;
mod model;
mod progress;
mod scalar;
mod source;
#[cfg(test)]
mod testing;
mod text;
mod views;

pub use call::{Call, Entity, InvalidCall, Role, Span, Turn};
#[doc(hidden)]
pub use cli::Cli;
pub use encoder::{Encoder, EncoderError};
pub use evaluate::{
    Confusion, Coverage, EvaluateError, Evaluation, Mistake, Reliability, ThemeResult, ViewShare,
};
pub use features::View;
pub use formats::{Columns, Fault, ReadError, Reader, Record, Records, read_calls, read_entities};
pub use learners::mumbo::{MumboParams, Scheme, WeakLearner};
pub use learners::sgmm::{Adaptation, SgmmParams};
pub use learners::{BadSetting, LearnerKind, Method};
pub use model::{
    Abstention, Answer, Contribution, Evidence, Input, MemberSummary, Model, ModelError, Options,
    Projection, Projections, Settings, SpaceSummary, Summary, ThemeScore, ThemeSummary,
    TopicsError, TrainError, ViewChoice,
};
pub use progress::Progress;
pub use source::{Format, Source};
pub use views::{CallViews, Gazetteer, GazetteerError, RoleSource, Timing};

/// Parts that the benchmarks time on their own. They may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::learners::lda::Sampler;
    pub use crate::math::{Ragged, stream};
}
