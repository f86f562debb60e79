//! Tests through the real binary. One crate, so that it is linked once.

mod authoring;
mod browser;
mod check;
mod classes;
mod cowbull;
mod deadlines;
mod export;
mod formats;
mod grade;
mod handouts;
mod hangs;
mod import;
mod kinds;
mod languages;
mod lms;
mod manual;
mod marks;
mod mindnumber;
mod pages;
mod play;
mod portable;
mod sandbox;
mod similar;
mod source_rules;
mod spec_mistakes;
mod support;
