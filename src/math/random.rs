//! Where do random numbers come from?

use rand::SeedableRng;

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A generator for one task. Each task has its own, so threads cannot change what it draws.
pub fn stream(seed: u64, task: usize) -> Random {
    Random::seed_from_u64(seed ^ (task as u64).rotate_left(32))
}
