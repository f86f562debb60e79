//! What a Java file declares and mentions.

use std::collections::BTreeSet;

use tree_sitter::{Node, Parser};

use crate::language::paths::stem;

const TYPES: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

#[derive(Default)]
pub struct Outline<'a> {
    pub path: &'a str,
    pub package: String,
    /// At the top level.
    pub types: Vec<String>,
    public_type: Option<String>,
    /// Such as `Outer$Inner`.
    mains: Vec<String>,
    /// The names that it uses and does not declare as types.
    pub mentions: BTreeSet<String>,
}

impl<'a> Outline<'a> {
    pub fn of(path: &'a str, source: &[u8]) -> Self {
        let mut outline = Self {
            path,
            ..Self::default()
        };
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_java::LANGUAGE.into())
            .expect("a grammar of this tree-sitter");
        let tree = parser.parse(source, None);
        let text = |node: Node| node.utf8_text(source).unwrap_or_default().to_owned();
        let mut declared = BTreeSet::new();
        let mut pending: Vec<(Node, Option<String>)> =
            tree.iter().map(|tree| (tree.root_node(), None)).collect();
        while let Some((node, mut class)) = pending.pop() {
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            let name = || {
                node.child_by_field_name("name")
                    .map(text)
                    .unwrap_or_default()
            };
            match node.kind() {
                "package_declaration" => {
                    let name = children
                        .iter()
                        .find(|child| child.kind().ends_with("identifier"));
                    outline.package = name
                        .map(|name| text(*name).split_whitespace().collect())
                        .unwrap_or_default();
                }
                "identifier" | "type_identifier" => drop(outline.mentions.insert(text(node))),
                "method_declaration" if name() == "main" => {
                    outline
                        .mains
                        .push(class.clone().unwrap_or_else(|| class_for(path)));
                }
                kind if TYPES.contains(&kind) => {
                    let is_public = |child: &Node| {
                        child.kind() == "modifiers"
                            && child
                                .children(&mut child.walk())
                                .any(|it| it.kind() == "public")
                    };
                    if class.is_none() {
                        outline.types.push(name());
                        outline.public_type = outline
                            .public_type
                            .or(children.iter().any(is_public).then(name));
                    }
                    declared.insert(name());
                    class = Some(class.map_or_else(name, |outer| format!("{outer}${}", name())));
                }
                _ => {}
            }
            pending.extend(
                children
                    .into_iter()
                    .rev()
                    .map(|child| (child, class.clone())),
            );
        }
        outline.mentions.retain(|name| !declared.contains(name));
        if outline.types.is_empty() {
            outline.types.push(class_for(path));
        }
        outline
    }

    /// The name that javac demands of this file.
    pub fn file_name(&self) -> String {
        format!(
            "{}.java",
            self.public_type
                .clone()
                .unwrap_or_else(|| class_for(self.path))
        )
    }

    /// The full name of the class to start.
    pub fn main_class(&self) -> Option<String> {
        let named = self
            .mains
            .iter()
            .find(|class| format!("{class}.java") == self.file_name());
        let class = named.or(self.mains.first())?;
        Some(if self.package.is_empty() {
            class.clone()
        } else {
            format!("{}.{class}", self.package)
        })
    }

    pub fn can_see(&self, other: &Self) -> bool {
        other.package == self.package
            || !other.package.is_empty()
                && other
                    .package
                    .split('.')
                    .all(|part| self.mentions.contains(part))
    }
}

/// The class that a file stands for when it does not say.
fn class_for(path: &str) -> String {
    let name: String = stem(path)
        .chars()
        .filter(|letter| letter.is_alphanumeric() || *letter == '_')
        .collect();
    if name.starts_with(char::is_alphabetic) {
        name
    } else {
        format!("_{name}")
    }
}
