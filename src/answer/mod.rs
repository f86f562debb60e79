//! Tells a program's answers from their wording, on plain text.
//!
//! A *value* is a part of a line that varies with the input. A *message* is a line that is printed for some inputs and
//! not for others. Both are *answers*, and all the rest is *wording*. A [`Key`] learns which is which by comparing the
//! solution's runs. [`mark`] then compares a student's runs with each other, to find where that program gives each
//! answer, and says which are wrong.

mod echoes;
mod flaw;
mod form;
mod key;
mod label;
mod learn;
mod lexicon;
mod line;
mod marking;
mod messages;
mod page;
mod places;
mod reading;
mod repeats;
mod report;
mod sequence;
mod signs;
mod silence;
mod slots;
mod state;
mod student;
mod value_flaws;
mod values;
mod variation;
mod vocabulary;

pub use flaw::Flaw;
pub use key::Key;
pub use lexicon::{Role, is_farewell};
pub use line::{Gap, Line, Term};
pub use marking::{Marking, Script, mark};
pub use page::{Inputs, Run, Turn, lines_of};
pub use vocabulary::Vocabulary;
