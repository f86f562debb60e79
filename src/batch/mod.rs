//! A whole class: in parallel, resumably, into one output folder.

mod changes;
pub mod deadline;
mod folder;
pub mod marks;
mod pages;
mod pending;
pub mod publish;
mod roster;
mod run;
pub mod shard;
mod stored;

pub use folder::OutFolder;
pub use roster::Roster;
pub use run::Batch;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can put it right by another argument.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Machine(String),
}
