//! Why work on a class stopped.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can put it right by another argument.
    #[error("{0}")]
    Usage(String),
    /// The machine failed, as when the disk is full.
    #[error("{0}")]
    Machine(String),
}
