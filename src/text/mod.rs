//! Reading, matching and comparing text.

mod decode;

pub use decode::{Decoded, decode};
