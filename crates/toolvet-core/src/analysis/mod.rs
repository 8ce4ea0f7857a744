//! What rules share, and the trait that they implement.

pub mod confusion;
pub mod credentials;
pub(crate) mod limits;
pub(crate) mod naming;
pub mod opinion;
pub(crate) mod parallel;
pub(crate) mod passages;
pub(crate) mod respell;
pub(crate) mod rule;
pub(crate) mod subject;
pub(crate) mod texts;
pub mod tokens;
pub(crate) mod waste;
