//! A group of students that one decision settles, as the page gets it.

use serde::Serialize;

use crate::text::sha256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Wording,
    Failure,
    Review,
    Zero,
    /// An input on which work with full marks differs from the solution.
    Difference,
    /// A case that otherwise perfect work fails.
    Disputed,
}

#[derive(Debug, Serialize)]
pub struct Group {
    /// The same in every run, so that a decision can name it.
    pub id: String,
    pub kind: Kind,
    pub title: String,
    /// What the members have in common, each with its label.
    pub facts: Vec<(&'static str, String)>,
    pub members: Vec<Member>,
    /// The files to choose among.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// What one key does to the spec, as the page sends it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Member {
    pub id: String,
    /// The items that it is about.
    pub items: Vec<String>,
    /// What this one printed or was told.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wording: Option<Offer>,
}

/// What would accept a member's line.
#[derive(Debug, Clone, Serialize)]
pub struct Offer {
    pub phrase: String,
    pub other: String,
    pub needs_synonym: bool,
    /// The name of the check that would have to compare its numbers by value.
    pub by_value: Option<String>,
    pub agrees: bool,
    /// The reason for `agrees`.
    pub why: &'static str,
    #[serde(skip)]
    pub has_wrong_value: bool,
}

impl Group {
    pub(super) fn new(kind: Kind, key: &str, title: String) -> Self {
        Self {
            id: sha256([&format!("{kind:?}"), key])[..12].to_owned(),
            kind,
            title,
            facts: Vec::new(),
            members: Vec::new(),
            candidates: Vec::new(),
            edit: None,
        }
    }

    /// A student is a member once, with all the items.
    pub(super) fn join(&mut self, student: &str, item: &str, text: &str) -> &mut Member {
        if self.members.last().is_none_or(|last| last.id != student) {
            self.members.push(Member {
                id: student.to_owned(),
                text: text.to_owned(),
                ..Member::default()
            });
        }
        let last = self.members.len() - 1;
        let member = &mut self.members[last];
        if !member.items.iter().any(|own| own == item) {
            member.items.push(item.to_owned());
        }
        member
    }
}
