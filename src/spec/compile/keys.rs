//! Tells a check's kind from its keys, and reads each key into the syntax type that it belongs to.

use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;

use super::Compiler;
use crate::spec::mistake::{At, Spot};
use crate::spec::node::{Key, Node};
use crate::spec::reader::{self, keys_of};
use crate::spec::syntax::{
    CallKeys, CaseKeys, CheckKeys, CommandKeys, DialogKeys, RunKeys, SourceKeys, StudentTestKeys,
    TestKeys,
};

pub struct WrittenCheck {
    pub at: At,
    pub common: CheckKeys,
    pub cases: CaseKeys,
    pub runs: RunKeys,
    pub kind: KindKeys,
}

pub enum KindKeys {
    Dialog(DialogKeys),
    /// With the keys of a dialog with the function.
    Call(Box<CallKeys>, Option<DialogKeys>),
    StudentTests(StudentTestKeys),
    Tests(TestKeys),
    Source(SourceKeys),
    Command(CommandKeys),
}

impl KindKeys {
    /// What names a check that has no `name`.
    pub fn title(&self) -> Option<&String> {
        match self {
            Self::Dialog(keys) => keys.transcript.as_ref(),
            Self::Call(keys, _) => Some(&keys.call),
            Self::StudentTests(keys) => Some(&keys.student_tests),
            Self::Tests(keys) => Some(&keys.tests),
            Self::Source(_) | Self::Command(_) => None,
        }
    }
}

/// A kind of check, as it is written.
struct Form {
    description: &'static str,
    /// Any of these keys makes a check of this kind.
    signs: &'static [&'static str],
    keys: Vec<&'static str>,
    read: fn(&Entries) -> KindKeys,
}

/// `talks` if the check has steps or a transcript, which lets a call have the other keys of a dialog too.
fn forms(talks: bool) -> [Form; 6] {
    let (cases, runs) = (keys_of::<CaseKeys>(), keys_of::<RunKeys>());
    [
        Form {
            description: "a dialog (`steps` or `transcript`)",
            signs: &["steps", "transcript", "compare"],
            keys: [keys_of::<DialogKeys>(), cases, runs].concat(),
            read: |entries| KindKeys::Dialog(entries.read()),
        },
        Form {
            description: "a `call`",
            signs: &["call"],
            keys: [
                keys_of::<CallKeys>(),
                cases,
                runs,
                if talks { keys_of::<DialogKeys>() } else { &[] },
            ]
            .concat(),
            read: |entries| {
                KindKeys::Call(
                    Box::new(entries.read()),
                    has_steps(&entries.entries).then(|| entries.read()),
                )
            },
        },
        Form {
            description: "a check of `student_tests`",
            signs: &["student_tests"],
            keys: keys_of::<StudentTestKeys>().into(),
            read: |entries| KindKeys::StudentTests(entries.read()),
        },
        Form {
            description: "a `tests` file",
            signs: &["tests"],
            keys: [keys_of::<TestKeys>(), &["memory"]].concat(),
            read: |entries| KindKeys::Tests(entries.read()),
        },
        Form {
            description: "a `source` rule",
            signs: &["source"],
            keys: [keys_of::<SourceKeys>(), cases].concat(),
            read: |entries| KindKeys::Source(entries.read()),
        },
        Form {
            description: "a `command`",
            signs: &["command"],
            keys: [keys_of::<CommandKeys>(), cases, &["recorded"]].concat(),
            read: |entries| KindKeys::Command(entries.read()),
        },
    ]
}

fn has_steps(entries: &IndexMap<&Key, &Node>) -> bool {
    entries
        .keys()
        .any(|key| ["steps", "transcript"].contains(&key.as_str()))
}

struct Entries<'a> {
    entries: IndexMap<&'a Key, &'a Node>,
    at: &'a At,
    compiler: &'a Compiler<'a>,
}

impl Entries<'_> {
    /// Reads those of the keys that `T` takes.
    fn read<T: DeserializeOwned + Default>(&self) -> T {
        let keys = keys_of::<T>();
        let own = self
            .entries
            .iter()
            .filter(|(key, _)| keys.contains(&key.as_str()));
        let own = Node::Map(
            own.map(|(key, node)| ((*key).clone(), (*node).clone()))
                .collect(),
        );
        reader::read(&own, self.at.clone(), self.compiler.mistakes).unwrap_or_default()
    }
}

impl Compiler<'_> {
    pub(super) fn read_check(&self, node: &Node, at: &At) -> Option<WrittenCheck> {
        let Node::Map(entries) = node else {
            // The reader says what it found in place of keys.
            reader::read::<DialogKeys>(node, at.clone(), self.mistakes);
            return None;
        };
        // An empty list is the same as no key, except where it is the value to expect.
        let entries: IndexMap<_, _> = entries
            .iter()
            .filter(|(key, node)| key.as_str() == "returns" || **node != Node::List(Vec::new()))
            .collect();
        let (forms, common) = (forms(has_steps(&entries)), keys_of::<CheckKeys>());
        let is_given = |form: &&Form| entries.keys().any(|key| form.signs.contains(&key.as_str()));
        // A dialog is the last choice, as a call has `compare` too.
        let form = forms[1..].iter().chain(&forms[..1]).find(is_given);
        for (key, node) in entries.iter().map(|(key, node)| (key.as_str(), node)) {
            match (forms.iter().find(|owner| owner.keys.contains(&key)), form) {
                (Some(owner), Some(form)) if !form.keys.contains(&key) => self.complain(
                    Spot::Key(at.key(key)),
                    format!(
                        "`{key}` belongs to {}, and this check is {}",
                        owner.description, form.description
                    ),
                    "remove it, or make it a check of its own",
                ),
                (None, _) if !common.contains(&key) => {
                    let known: IndexSet<_> = common
                        .iter()
                        .chain(forms.iter().flat_map(|form| &form.keys))
                        .copied()
                        .collect();
                    self.mistakes.borrow_mut().push(reader::unknown_key(
                        key,
                        node,
                        at.key(key),
                        &Vec::from_iter(known),
                    ));
                }
                _ => {}
            }
        }
        let Some(form) = form else {
            self.missing(
                at,
                "this check does nothing",
                "give it `steps`, `transcript`, `call`, `tests`, `student_tests`, `source` or `command`",
            );
            return None;
        };
        let entries = Entries {
            entries,
            at,
            compiler: self,
        };
        Some(WrittenCheck {
            at: at.clone(),
            common: entries.read(),
            cases: entries.read(),
            runs: entries.read(),
            kind: (form.read)(&entries),
        })
    }
}
