//! The tests that a file writes out, and the one rule for which of them a visible check's copy goes without.

use std::ops::Range;

use tree_sitter::Node;

/// A test's function or method, or a class of them.
pub struct Definition<'s> {
    /// The names of its classes, from the outermost, and then its own.
    pub path: Vec<&'s str>,
    pub is_class: bool,
    /// With its decorators or annotations, which may hold test data.
    pub bytes: Range<usize>,
}

impl<'s> Definition<'s> {
    /// `whole` is the node with what is written before it.
    pub fn of(node: Node, whole: Node, source: &'s str) -> Self {
        let around = std::iter::successors(Some(node), Node::parent);
        let names = around.filter_map(|node| node.child_by_field_name("name"));
        let mut path = Vec::from_iter(names.map(|name| &source[name.byte_range()]));
        path.reverse();
        Self {
            path,
            is_class: node.kind().starts_with("class"),
            bytes: whole.byte_range(),
        }
    }

    fn name(&self) -> &str {
        self.path.last().unwrap_or(&"")
    }
}

pub struct TestText<'s> {
    pub source: &'s str,
    /// In the order of the text.
    pub definitions: Vec<Definition<'s>>,
    /// Each name by which the code may reach one of them, as in a call or a list of parents.
    pub uses: Vec<Range<usize>>,
}

impl TestText<'_> {
    pub fn tests(&self) -> Vec<String> {
        let tests = self.definitions.iter().filter(|found| !found.is_class);
        let names = tests.map(|test| test.path.join("."));
        Vec::from_iter(names.collect::<indexmap::IndexSet<_>>())
    }

    /// See [`super::TestFiles::without`]. `stand_in` keeps the file valid in place of a definition.
    pub fn without(&self, hidden: &[String], kept: &[String], stand_in: &str) -> String {
        let written = self.tests();
        let (mut text, mut copied) = (String::new(), 0);
        for found in &self.definitions {
            let is_part = |test: &String| self.is_part(found, test, written.contains(test));
            let is_used = self
                .uses_of(found.name())
                .any(|at| !found.bytes.contains(&at));
            if found.bytes.start >= copied
                && hidden.iter().any(is_part)
                && !kept.iter().any(is_part)
                && !is_used
            {
                text.extend([&self.source[copied..found.bytes.start], stand_in]);
                text.extend(self.source[found.bytes.clone()].matches('\n'));
                copied = found.bytes.end;
            }
        }
        text + &self.source[copied..]
    }

    /// A test that is not written out may be inherited from any parent, or be made from a method with a shorter name.
    fn is_part(&self, found: &Definition, test: &str, is_written: bool) -> bool {
        let (classes, name) = test.rsplit_once('.').unwrap_or(("", test));
        let owners = &found.path[..found.path.len().saturating_sub(1)];
        if found.is_class {
            classes.split('.').any(|class| class == found.name())
        } else if is_written {
            test == found.path.join(".")
        } else {
            let suffix = name.strip_prefix(found.name());
            let is_parent = |class: &&str| self.uses_of(class).next().is_some();
            match owners.join(".") == classes {
                true => suffix.is_some_and(|suffix| suffix.starts_with(['_', '+'])),
                false => suffix == Some("") && owners.iter().any(is_parent),
            }
        }
    }

    fn uses_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let uses = self
            .uses
            .iter()
            .filter(move |bytes| self.source[(*bytes).clone()] == *name);
        uses.map(|bytes| bytes.start)
    }
}
