//! Which speaker is the customer, and which the agent?

use serde::Serialize;
use utoipa::ToSchema;

use crate::call::{Role, Turn};

/// How the speakers' roles were settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoleSource {
    /// The call names them.
    Given,
    /// Nothing tells them apart, so all speech counts as the customer's.
    Unknown,
}

/// The role of each turn. Where only one side is named, everyone else is on the other.
pub fn assign(turns: &[Turn]) -> (Vec<Role>, RoleSource) {
    let named: Vec<_> =
        turns.iter().map(|turn| turn.speaker.as_deref().and_then(Role::named_by)).collect();
    let is_named = |role| named.contains(&Some(role));
    let (others, source) = match (is_named(Role::Customer), is_named(Role::Agent)) {
        (false, false) => (Role::Customer, RoleSource::Unknown),
        (true, false) => (Role::Customer.other(), RoleSource::Given),
        (_, true) => (Role::Agent.other(), RoleSource::Given),
    };
    (named.into_iter().map(|role| role.unwrap_or(others)).collect(), source)
}
