//! Which layers of isolation are in force.

use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Sandbox {
    why_not_confined: Option<String>,
}

impl Sandbox {
    /// `private` is what no program may read, even inside a folder that it needs.
    pub fn probe(_private: Vec<PathBuf>) -> Self {
        Self { why_not_confined: Some("this build has no sandbox".to_owned()) }
    }

    pub fn off() -> Self {
        Self { why_not_confined: Some("--no-sandbox was given".to_owned()) }
    }

    pub fn confines_reads(&self) -> bool {
        self.why_not_confined.is_none()
    }

    pub fn layers(&self) -> Vec<String> {
        Vec::new()
    }

    /// The cause and the fix.
    pub fn why_not_confined(&self) -> Option<String> {
        self.why_not_confined.clone()
    }
}
