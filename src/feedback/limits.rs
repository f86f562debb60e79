//! Signals and limits, in a student's words.

use crate::process::{Ending, Limit, Limits};

pub fn signalled(signal: i32) -> String {
    match signal {
        7 | 11 => "it used memory that is not its own (segmentation fault).\nCheck array indexes, pointers and endless recursion.".to_owned(),
        8 => "an arithmetic error.\nCheck for a division by zero.".to_owned(),
        4 | 5 => "it reached code that cannot run.\nCheck that every function with a return type returns a value.".to_owned(),
        6 => "it aborted.\nLook for an exception that nothing catches, a failed assert, or an array that is too small.".to_owned(),
        _ => format!("it was ended by signal {signal}."),
    }
}

pub fn stopped(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Cpu => "Your program kept computing, so we stopped it.\nLook for a loop whose condition never becomes false.".to_owned(),
        Limit::Wall => "Your program was still pausing or waiting when its time ran out.\nLook for a long sleep, or a wait for something other than typed input.".to_owned(),
        Limit::Output => format!(
            "Your program printed more than {}, so we stopped it.\nLook for a loop that prints but never asks for input again.",
            size(limits.output_bytes)
        ),
        Limit::Memory => format!(
            "Your program used more than {} of memory, so we stopped it.\nLook for a list or a string that grows without end.",
            size(limits.memory_bytes)
        ),
        Limit::Disk => format!(
            "Your program wrote more to files than is allowed ({}, or thousands of files), so we stopped it.\nLook for a loop that writes without end.",
            size(limits.disk_bytes)
        ),
        Limit::Processes => format!(
            "Your program started too many processes or threads (over {}), so we stopped it.\nLook for a loop that starts them.",
            limits.processes
        ),
    }
}

pub fn build_stopped(limit: Limit) -> String {
    let what = match limit {
        Limit::Cpu | Limit::Wall => "took too long",
        Limit::Output => "printed too much",
        Limit::Memory => "used too much memory",
        Limit::Disk => "wrote too much to files",
        Limit::Processes => "started too many processes",
    };
    format!(
        "Building your program {what}, so we stopped.\nLook for a huge array, or a file that includes itself."
    )
}

fn size(bytes: u64) -> String {
    if bytes >= 1 << 20 {
        format!("{} MB", bytes >> 20)
    } else {
        format!("{} kB", bytes >> 10)
    }
}

/// How a run stood at the end, for its transcript.
pub fn ending(ending: Option<Ending>) -> String {
    match ending {
        None => "still waiting for input".to_owned(),
        Some(Ending::Exited(status)) => format!("ended with status {status}"),
        Some(Ending::Signalled(signal)) => format!("ended by signal {signal}"),
        Some(Ending::Stopped(_)) => "stopped at a limit".to_owned(),
    }
}
