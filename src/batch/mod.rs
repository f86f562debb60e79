//! A whole class: in parallel, resumably, into one output folder.
//!
//! [`grade`], [`merge`] and [`similar`] each hold the workflow of the command of that name.

pub mod audit;
mod changes;
pub mod deadline;
pub mod decisions;
mod error;
mod findings;
mod folder;
pub mod grade;
pub mod graded;
mod last_run;
mod marks;
pub mod merge;
mod pages;
mod pending;
mod publish;
mod publisher;
mod recall;
mod roster;
mod run;
mod settings;
pub mod shard;
pub mod similar;
mod stored;
mod upload;
mod warnings;

pub use error::Error;
pub use findings::SCRIPT as FINDINGS;
pub use last_run::{Inputs, RunFlags};
pub use publish::{CLASS_DATA, REVIEW};
pub use publisher::ClassReport;
pub use settings::{Flag, Policy, PublishSettings};
