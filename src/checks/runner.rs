//! Runs the program on one host, and reads each turn.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::{Subject, Trouble};
use crate::language::python::Message;
use crate::language::{Printed, Start};
use crate::process::{self, Ending, Files, Host, Input, Limit};

/// One turn, as the checks see it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub printed: Printed,
    /// `None` while the program waits for input.
    pub ending: Option<Ending>,
    pub input_unread: bool,
}

pub struct Runner<'a> {
    subject: &'a Subject<'a>,
    host: Option<Box<dyn Host>>,
    /// What the run in hand has been given so far.
    inputs: DefaultHasher,
    /// What the last turn took.
    pub spent: Duration,
}

impl<'a> Runner<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self {
            subject,
            host: None,
            inputs: DefaultHasher::new(),
            spent: Duration::ZERO,
        }
    }

    pub fn subject(&self) -> &'a Subject<'a> {
        self.subject
    }

    fn host(&mut self) -> Result<&mut dyn Host, process::Error> {
        let host = match self.host.take() {
            Some(host) => host,
            None => process::open_or_reuse(
                self.subject.program.setup(self.subject.spec.limits),
                self.subject.sandbox,
            )?,
        };
        Ok(self.host.insert(host).as_mut())
    }

    pub(super) fn start(&mut self, start: &Start) -> Result<Reply, Trouble> {
        let subject = self.subject;
        if subject.patience.is_exhausted() {
            return Err(Trouble::OutOfPatience);
        }
        self.inputs = DefaultHasher::new();
        (&start.job, &start.args, &start.files, &start.command).hash(&mut self.inputs);
        self.turn(|host| host.start(&subject.program.launch(start, host, &subject.spec.limits)?))
    }

    pub(super) fn send(&mut self, input: &Input) -> Result<Reply, Trouble> {
        input.hash(&mut self.inputs);
        self.turn(|host| host.send(input))
    }

    /// Ends the run, and reads its folder.
    pub(super) fn collect(&mut self) -> Result<Files, Trouble> {
        Ok(self.host()?.collect()?)
    }

    fn turn(
        &mut self,
        begin: impl FnOnce(&mut dyn Host) -> Result<(), process::Error>,
    ) -> Result<Reply, Trouble> {
        let subject = self.subject;
        let inputs = self.inputs.finish();
        let patience = subject.patience.for_next_turn(inputs);
        let host = self.host()?;
        let turn = match begin(host).and_then(|()| host.next_turn(patience)) {
            Ok(turn) => turn,
            Err(error) => {
                // Its state is unknown, so the next check gets a new one.
                self.host = None;
                return Err(error.into());
            }
        };
        subject.turn_detection.get_or_init(|| host.turn_detection());
        if let Some(Ending::Stopped(limit)) = turn.ending {
            let out_of_time = matches!(limit, Limit::Cpu | Limit::Wall);
            subject
                .patience
                .record_stopped(inputs, turn.spent, out_of_time, patience.is_some());
        } else {
            subject.patience.record_finished(turn.spent);
        }
        let printed = subject.program.read(&turn.output, host.work_folder());
        let overslept = printed
            .messages
            .iter()
            .any(|(_, message)| *message == Message::Overslept(()));
        self.spent = turn.spent;
        Ok(Reply {
            ending: if overslept {
                Some(Ending::Stopped(Limit::Wall))
            } else {
                turn.ending
            },
            input_unread: !turn.input_read,
            printed,
        })
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.host
            .take()
            .into_iter()
            .for_each(|host| process::put_back(host, self.subject.sandbox));
    }
}
