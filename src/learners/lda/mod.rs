//! Latent Dirichlet allocation: which mixture of topics is a call about?

mod fold_in;
mod sampler;
mod space;

pub use fold_in::TopicMixture;
pub use sampler::Sampler;
pub use space::Space;

/// A call as `(word, count)`, each word once.
pub type Document = [(u32, u32)];

/// The prior count of each word in each topic.
const BETA: f32 = 0.01;
