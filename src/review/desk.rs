//! Takes decisions and undoes them, and keeps the list of the work that follows from them.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::json;

use crate::author::amend::{Edit, SpecFile};
use crate::batch::decisions::{Decision, Decisions, Patch};
use crate::batch::graded::{Affected, Graded};
use crate::batch::{CLASS_DATA, ClassReport, Error};

pub struct Desk {
    pub graded: Graded,
    state: Mutex<State>,
    has_work: Condvar,
}

/// A decision as the page sends it.
#[derive(Deserialize)]
pub struct Sent {
    #[serde(flatten)]
    decision: Decision,
    edit: Option<Edit>,
    /// The items to grade again at once, by student.
    #[serde(default)]
    affected: Affected,
}

pub struct State {
    decisions: Decisions,
    /// Counts the changes, so that a page can ask whether there was one.
    changes: u64,
    /// The work that waits, most urgent first. `first` is there after each decision that changes what the checks give.
    pub first: Option<Affected>,
    pub must_publish: bool,
    pub must_catch_up: bool,
    /// What the worker is doing, in words.
    pub activity: &'static str,
    /// The last decision that moves scores, which is told of all that move from now on.
    pub cause: String,
    /// By decision, a line for each score that moved.
    moved: HashMap<String, Vec<String>>,
    /// Why the files are not up to date, or the marks not all used.
    problems: Vec<String>,
    pub grading_problem: Option<String>,
}

impl State {
    pub fn has_urgent_work(&self) -> bool {
        self.first.is_some() || self.must_publish
    }

    pub fn note(&mut self, published: Result<ClassReport, Error>, cause: &str) {
        self.problems = match published {
            Ok(report) => {
                self.moved
                    .entry(cause.to_owned())
                    .or_default()
                    .extend(report.moved);
                let obstacle = report
                    .upload_obstacle
                    .map(|why| format!("There is no upload: {why}"));
                report.refused_marks.into_iter().chain(obstacle).collect()
            }
            Err(error) => vec![format!(
                "The decisions are saved, but the gradebook and the feedback are not up to date: {error}"
            )],
        };
    }

    /// For when all work has been graded since the last decision.
    pub fn settle_grading(&mut self) {
        self.must_catch_up = false;
        // Should that fail, the next start only finds that there is nothing to grade.
        let _ = self.decisions.change(|review| review.owes_grading = false);
    }

    fn regrade(&mut self, cause: &str, affected: Affected) {
        let waiting = self.first.get_or_insert_default();
        for (student, items) in affected {
            // Two lists of items need no joining, as an empty one stands for all.
            waiting
                .entry(student)
                .and_modify(Vec::clear)
                .or_insert(items);
        }
        self.must_catch_up = true;
        cause.clone_into(&mut self.cause);
    }
}

impl Desk {
    pub fn open(graded: Graded) -> Result<Self, Error> {
        let decisions = graded.decisions()?;
        let mut state = State {
            must_catch_up: decisions.own().owes_grading,
            decisions,
            changes: 0,
            first: None,
            must_publish: false,
            activity: "",
            cause: String::new(),
            moved: HashMap::new(),
            problems: Vec::new(),
            grading_problem: None,
        };
        // The last server may have been killed between a mark and its publishing.
        state.note(Ok(graded.publish()?), "");
        Ok(Self {
            graded,
            state: Mutex::new(state),
            has_work: Condvar::new(),
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        state.changes += 1;
        self.has_work.notify_all();
        change(&mut state)
    }

    pub fn has_urgent_work(&self) -> bool {
        self.lock().has_urgent_work()
    }

    pub fn wait_for_work(&self) {
        let is_idle = |state: &mut State| !state.has_urgent_work() && !state.must_catch_up;
        drop(self.has_work.wait_while(self.lock(), is_idle));
    }

    /// Changes when the class's data does, whoever wrote that.
    fn published(&self) -> String {
        let times = [CLASS_DATA, crate::batch::FINDINGS].map(|name| {
            let time = self
                .graded
                .root
                .join(name)
                .metadata()
                .and_then(|file| file.modified());
            time.ok()
                .and_then(|time| jiff::Timestamp::try_from(time).ok())
        });
        times
            .into_iter()
            .flatten()
            .max()
            .unwrap_or_default()
            .as_nanosecond()
            .to_string()
    }

    pub fn revision(&self) -> String {
        format!("{}-{}", self.lock().changes, self.published())
    }

    /// As JSON.
    pub fn state(&self) -> Vec<u8> {
        let state = self.lock();
        let published = self.published();
        let activity = match state.activity {
            "" if state.has_urgent_work() || state.must_catch_up => "Updating the scores",
            activity => activity,
        };
        let all = json!({
            "revision": format!("{}-{published}", state.changes),
            "changes": state.changes,
            "published": published,
            "decisions": state.decisions.own().decisions,
            "activity": activity,
            "moved": state.moved,
            "problems": state.grading_problem.iter().chain(&state.problems).collect::<Vec<_>>(),
        });
        all.to_string().into_bytes()
    }

    pub fn decide(&self, sent: Sent) -> Result<(), String> {
        let mut decision = sent.decision.checked()?;
        self.change(|state| {
            // A `grade` beside this may have given the folder another assignment.
            state.decisions = self.graded.decisions().map_err(|error| error.to_string())?;
            if state
                .decisions
                .own()
                .decisions
                .iter()
                .any(|it| it.id == decision.id)
            {
                return Ok(());
            }
            let regrades = sent.edit.is_some() || decision.picked.is_some();
            if regrades {
                self.owe_grading(state)?;
            }
            decision.patch = match &sent.edit {
                Some(edit) => self
                    .spec()?
                    .edit(edit)?
                    .map(|(before, after)| Patch { before, after }),
                None => None,
            };
            // The spec has changed by now, even if the decision cannot be kept.
            if regrades {
                state.regrade(&decision.id, sent.affected);
            }
            state.must_publish |= !decision.marks.is_empty();
            state
                .decisions
                .change(|review| review.decisions.push(decision))
        })
    }

    pub fn undo(&self, id: &str) -> Result<(), String> {
        self.change(|state| {
            state.decisions = self.graded.decisions().map_err(|error| error.to_string())?;
            let all = &state.decisions.own().decisions;
            // Another tab may have undone it.
            let Some(decision) = all.iter().find(|it| it.id == id).cloned() else {
                return Ok(());
            };
            if decision.patch.is_some() || decision.picked.is_some() {
                self.owe_grading(state)?;
                if let Some(Patch { before, after }) = &decision.patch {
                    self.spec()?.revert(before, after)?;
                }
                let members = decision.members.into_iter();
                state.regrade(id, members.map(|it| (it.id, Vec::new())).collect());
                state.moved.remove(id);
            }
            state.must_publish |= !decision.marks.is_empty();
            state
                .decisions
                .change(|review| review.decisions.retain(|it| it.id != id))
        })
    }

    /// Comes before the spec is touched, so that a server which is killed leaves no edit without its grading.
    fn owe_grading(&self, state: &mut State) -> Result<(), String> {
        self.graded.inputs().map_err(|error| error.to_string())?;
        state.decisions.change(|review| review.owes_grading = true)
    }

    fn spec(&self) -> Result<SpecFile, String> {
        let inputs = self.graded.inputs().map_err(|error| error.to_string())?;
        SpecFile::read(&inputs.spec, inputs.flags.seed)
    }
}
