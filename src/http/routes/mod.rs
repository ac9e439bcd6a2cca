//! The handlers, each beside its wire types.

pub mod classify;
pub mod kserve;
pub mod models;
pub mod operations;
pub mod projections;
pub mod views;
