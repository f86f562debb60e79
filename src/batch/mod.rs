//! A whole class: in parallel, resumably, into one output folder.

mod changes;
pub mod deadline;
mod error;
mod folder;
pub mod marks;
pub mod merge;
mod pages;
mod pending;
pub mod publish;
mod roster;
mod run;
pub mod shard;
mod stored;

pub use error::Error;
pub use folder::OutFolder;
pub use roster::Roster;
pub use run::Batch;
