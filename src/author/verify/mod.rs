//! Tests a spec: on its solution, on an empty program, on its samples and on small faults.

mod run;
mod trials;

pub use run::{Finding, Request, run};
pub use trials::{FaultTrial, solutions};
