//! Reading, matching and comparing text.
