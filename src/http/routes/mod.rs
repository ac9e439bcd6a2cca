//! The handlers, each beside its wire types.

pub mod classify;
pub mod health;
pub mod models;
pub mod projections;
pub mod views;
