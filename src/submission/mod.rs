//! A student's files.
