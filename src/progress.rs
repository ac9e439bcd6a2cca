//! How far has training come?

/// Receives news of training, possibly from several threads. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins, and the one before it is over.
    fn begin(&self, stage: &str, steps: usize);
    /// One step is done.
    fn step(&self);
}

impl Progress for () {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}
