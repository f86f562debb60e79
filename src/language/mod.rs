//! How a program in each language is found, started and understood.

mod build;
mod c;
mod command;
mod diagnostics;
mod java;
mod javascript;
mod printed;
mod program;
pub mod python;
mod recipe;
pub mod source;
pub mod syntax;
mod toolchains;
mod traces;
mod workshop;

use std::path::Path;

pub use build::{Build, Unbuilt};
pub use printed::{Crash, Printed};
pub use program::{Pin, Program, Start};
pub use recipe::Recipe;
pub use toolchains::Toolchains;
use toolchains::on_path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
}

impl Language {
    pub const ALL: [Self; 5] = [
        Self::Python,
        Self::C,
        Self::Cpp,
        Self::Java,
        Self::JavaScript,
    ];

    /// By the extension of a file's name. A name that ends in `/` is a Python package.
    pub fn of(file: &str) -> Result<Self, String> {
        match Path::new(&file.to_lowercase())
            .extension()
            .and_then(|extension| extension.to_str())
        {
            _ if file.ends_with('/') => Ok(Self::Python),
            Some("py") => Ok(Self::Python),
            Some("c") => Ok(Self::C),
            Some("cpp" | "cc" | "cxx") => Ok(Self::Cpp),
            Some("java") => Ok(Self::Java),
            Some("js" | "mjs" | "cjs") => Ok(Self::JavaScript),
            _ => Err(format!(
                "`{file}` is not the name of a Python file (.py), nor of one in C, C++, Java or JavaScript (.c, .cpp, .java, .js)"
            )),
        }
    }

    pub fn debian_packages(self) -> &'static str {
        match self {
            Self::Python => "python3",
            Self::C => "gcc libc6-dev",
            Self::Cpp => "g++",
            Self::Java => "default-jdk-headless",
            Self::JavaScript => "nodejs",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::JavaScript => "JavaScript",
        }
    }
}
