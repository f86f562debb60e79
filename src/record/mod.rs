//! What happened in a run, as plain data: the run stage writes it, and the judge stage reads it.

mod dialog;
mod game;
mod reply;

pub use dialog::{
    Claim, DialogRecord, FileClaim, OutputClaim, Requirement, RunLog, Stop, Turn, Wanted, as_typed,
    last_line,
};
pub use game::{Game, History, LuckyWin, Reading};
pub use reply::{Answer, CommandRecord, Reply};
