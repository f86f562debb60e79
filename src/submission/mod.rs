//! A student's files, from a folder, a zip or one file.

mod archive;
mod attempts;
mod behaviour;
mod beside;
mod collect;
mod download;
mod error;
mod find;
mod limits;
mod listing;
mod model;
mod names;
mod numbered;
mod open;
mod roles;
mod shared_file;
#[cfg(test)]
mod tests;

pub use archive::is_zip_name;
pub use download::{Download, Entry};
pub use error::Error;
pub use find::Found;
pub use model::Submission;
pub use names::{is_source_name, split_extension};
