//! `gradeline review`: serves a graded class's staff pages on this machine, and carries out what is decided on them.
//!
//! A decision is on disk before it is answered. One worker then publishes and grades, so a slow step delays no mark.

mod desk;
mod http;
mod worker;

use std::path::Path;

use crate::batch::Error;
use crate::batch::graded::Graded;
use desk::Desk;
use http::Door;

pub struct Review {
    desk: Desk,
    door: Door,
}

impl Review {
    pub fn open(out: &Path, port: Option<u16>) -> Result<Self, Error> {
        let graded = Graded::open(out)?;
        let door = Door::open(port, &graded.seat)?;
        Ok(Self {
            desk: Desk::open(graded)?,
            door,
        })
    }

    pub fn address(&self) -> String {
        self.door.address()
    }

    /// An address that leads to [`Self::address`] once. Other users of the machine can read a browser's command line.
    pub fn invitation(&self) -> String {
        self.door.invitation()
    }

    /// Goes on until the process is stopped.
    pub fn serve(&self, jobs: usize) {
        std::thread::scope(|scope| {
            scope.spawn(|| worker::run(&self.desk, jobs));
            for request in self.door.requests() {
                scope.spawn(|| self.door.answer(request, &self.desk));
            }
        });
    }
}
