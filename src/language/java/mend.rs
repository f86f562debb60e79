//! Edits an instructor's test file so that it compiles with a student's code that lacks something. A method whose body
//! does not compile then throws javac's error, and so only the tests that reach it fail. No line moves.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tree_sitter::Node;

use super::absent::is_third_party;
use super::complaints::Complaint;
use super::outline::{Outline, TYPES, parse};
use super::test_files::{annotations, field_text, may_be_test};
use crate::language::syntax::grammar::{descendants, parts};

/// An error of javac's, and the line of code that it is about.
#[derive(Debug, Clone)]
pub struct Misfit {
    pub error: String,
    pub line: String,
}

#[derive(Default)]
pub struct Misfits {
    /// For the name of each field, method or class that was taken out, why it was.
    removed: HashMap<String, Misfit>,
    /// The same for the tests whose headings do not compile.
    pub of_tests: HashMap<String, Misfit>,
    /// Why no test at all can run.
    pub of_all: Option<Misfit>,
}

pub struct Mender<'a> {
    pub files: &'a mut Vec<Outline>,
    pub misfits: &'a mut Misfits,
    /// The tests are only to be listed, perhaps without any program, so no import is missed.
    pub is_for_listing: bool,
}

/// For the start of each piece of a file, its end and what takes its place.
type Edits = BTreeMap<usize, (usize, String)>;

impl Mender<'_> {
    /// The error is a mistake that no student's code can have caused.
    pub fn mend(mut self, complaints: &[Complaint]) -> Result<(), String> {
        let files = self.files.clone();
        self.files.clear();
        for file in &files {
            let own = Vec::from_iter(
                complaints
                    .iter()
                    .filter(|complaint| complaint.path == file.path),
            );
            match own.first() {
                None => self.files.push(file.clone()),
                // A further file of the student's, which only the tests use.
                Some(first) if file.is_own => {
                    let mut misfit = self.misfit(first, file);
                    misfit.error = format!("{}, line {}: {}", file.path, first.line, misfit.error);
                    self.misfits
                        .removed
                        .extend(file.types.iter().map(|name| (name.clone(), misfit.clone())));
                }
                Some(_) => {
                    let text = self.mended(file, &own, &files)?;
                    self.files.push(Outline::of(&file.path, text, false));
                }
            }
        }
        Ok(())
    }

    /// An error about something that we took out is put down to the reason for that.
    fn misfit(&self, complaint: &Complaint, file: &Outline) -> Misfit {
        let earlier = complaint
            .symbol()
            .and_then(|name| self.misfits.removed.get(name));
        earlier.cloned().unwrap_or_else(|| Misfit {
            error: complaint.summary(),
            line: file
                .text
                .lines()
                .nth(complaint.line.saturating_sub(1))
                .unwrap_or_default()
                .trim()
                .to_owned(),
        })
    }

    fn mended(
        &mut self,
        file: &Outline,
        complaints: &[&Complaint],
        files: &[Outline],
    ) -> Result<String, String> {
        let (text, mut edits) = (&*file.text, Edits::new());
        let tree = parse(text.as_bytes()).ok_or("it cannot be read")?;
        // A body that only lets an exception out is kept, unless it has another error too.
        let (unreported, others): (Vec<&Complaint>, Vec<_>) = complaints
            .iter()
            .partition(|complaint| complaint.message.starts_with("unreported exception"));
        for complaint in others.into_iter().chain(unreported) {
            let problem = || {
                format!(
                    "{}, line {}: {}",
                    file.path,
                    complaint.line,
                    complaint.summary()
                )
            };
            let at = offset(text, complaint);
            let member = member_at(tree.root_node(), at)
                .filter(|_| !complaint.is_of_syntax())
                .ok_or_else(problem)?;
            if member.kind() == "import_declaration" {
                if !self.is_for_listing
                    && is_of_library(&text[member.byte_range()], complaint, files)
                {
                    return Err(format!(
                        "{}\nList the jar that has it in the spec's `provide`.",
                        problem()
                    ));
                }
                edits.insert(member.start_byte(), (member.end_byte(), String::new()));
            } else {
                let (range, replacement) = self.edit(member, at, complaint, file);
                edits.entry(range.start).or_insert((range.end, replacement));
            }
        }
        Ok(applied(text, &edits))
    }

    fn edit(
        &mut self,
        member: Node,
        at: usize,
        complaint: &Complaint,
        file: &Outline,
    ) -> (Range<usize>, String) {
        let (text, misfit) = (&*file.text, self.misfit(complaint, file));
        let is_class = TYPES.contains(&member.kind());
        let body = member
            .child_by_field_name("body")
            .filter(|body| !is_class && body.byte_range().contains(&at));
        if let Some(body) = body {
            let is_wrappable = member.kind() == "method_declaration"
                && !text[body.byte_range()].contains("gradeline.Misfit");
            let replacement =
                if complaint.message.starts_with("unreported exception") && is_wrappable {
                    let rethrow = "throw gradeline.Misfit.<RuntimeException>rethrow($thrown);";
                    format!(
                        "{{ try {} catch (Throwable $thrown) {{ {rethrow} }} }}",
                        &text[body.byte_range()]
                    )
                } else {
                    format!(
                        "{{ throw new gradeline.Misfit({}, {}); }}",
                        quoted(&misfit.error),
                        quoted(&misfit.line)
                    )
                };
            // A constructor's call of `super` cannot go, so its second error takes its class.
            if member.kind() == "method_declaration"
                || !text[body.byte_range()].contains("gradeline.Misfit")
            {
                return (body.byte_range(), replacement);
            }
            let class = member
                .parent()
                .and_then(|body| body.parent())
                .unwrap_or(member);
            return self.edit(class, at, complaint, file);
        }
        let names = Vec::from_iter(
            declared_names(member)
                .into_iter()
                .map(|name| text[name.byte_range()].to_owned()),
        );
        let is_set_up = annotations(member, text).any(|name| {
            name.starts_with("Before")
                || name.contains("Rule")
                || name.contains("Extension")
                || name == "Parameters"
        });
        let holds_tests = is_class && descendants(member).any(|node| may_be_test(node, text));
        let is_test = may_be_test(member, text);
        if names.is_empty() || is_set_up || holds_tests || names == ["setUp"] {
            self.misfits.of_all.get_or_insert(misfit.clone());
        }
        let Misfits {
            removed, of_tests, ..
        } = self.misfits;
        let reasons = if is_test { of_tests } else { removed };
        for name in names {
            reasons.entry(name).or_insert(misfit.clone());
        }
        let smaller = simpler_heading(member, at, text).filter(|_| is_test || holds_tests);
        smaller.unwrap_or((member.byte_range(), String::new()))
    }
}

/// Takes out only that part of a heading which holds this byte, so that JUnit still finds the tests.
fn simpler_heading(member: Node, at: usize, text: &str) -> Option<(Range<usize>, String)> {
    let within = |node| {
        parts(node)
            .into_iter()
            .find(|part| part.byte_range().contains(&at))
    };
    let part = within(member)?;
    let part = if part.kind() == "modifiers" {
        within(part)?
    } else {
        part
    };
    let simpler = match part.kind() {
        "annotation" => format!("@{}", field_text(part, "name", text)),
        "formal_parameters" => "()".to_owned(),
        "marker_annotation" | "throws" | "superclass" | "super_interfaces" => String::new(),
        _ => return None,
    };
    Some((part.byte_range(), simpler))
}

fn offset(text: &str, complaint: &Complaint) -> usize {
    let start: usize = text
        .split_inclusive('\n')
        .take(complaint.line.saturating_sub(1))
        .map(str::len)
        .sum();
    let line = text[start..].lines().next().unwrap_or_default();
    start
        + line
            .char_indices()
            .take(complaint.column + 1)
            .last()
            .map_or(0, |(at, _)| at)
}

/// The import, the member of a named class, or the heading of such a class, that holds this byte.
fn member_at(parent: Node, at: usize) -> Option<Node> {
    let part = parts(parent)
        .into_iter()
        .find(|part| part.byte_range().contains(&at))?;
    let body = part
        .child_by_field_name("body")
        .filter(|_| TYPES.contains(&part.kind()));
    Some(body.and_then(|body| member_at(body, at)).unwrap_or(part))
}

fn declared_names(member: Node) -> Vec<Node> {
    let declarators = parts(member)
        .into_iter()
        .filter(|part| part.kind() == "variable_declarator");
    declarators
        .chain([member])
        .filter_map(|part| part.child_by_field_name("name"))
        .collect()
}

/// Whether a failed import is of a library, rather than of a class that the student should have written.
fn is_of_library(import: &str, complaint: &Complaint, files: &[Outline]) -> bool {
    let name = import
        .trim_end_matches(';')
        .split_whitespace()
        .last()
        .unwrap_or_default();
    let is_students = |file: &Outline| {
        let mut parts = name.split('.');
        file.is_own && parts.any(|part| file.types.iter().any(|class| class == part))
    };
    let is_foreign = (name.starts_with("javax.") || is_third_party(name, files))
        && !files.iter().any(is_students);
    is_foreign && !complaint.message.starts_with("static import only")
}

/// As a Java literal. An escape such as `\u000a` would be read before the literal is.
fn quoted(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
    serde_json::json!(text).to_string()
}

/// An edit within another one is dropped.
fn applied(text: &str, edits: &Edits) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (start, (end, replacement)) in edits {
        if *start >= copied {
            result.extend([&text[copied..*start], replacement]);
            result.extend(
                text[*start..*end]
                    .matches('\n')
                    .skip(replacement.matches('\n').count()),
            );
            copied = *end;
        }
    }
    result + &text[copied..]
}
