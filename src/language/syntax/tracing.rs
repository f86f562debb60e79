//! Rewrites a program in a language with braces, so that a replay reports the statement behind each print, read and return.
//!
//! Every runtime writes these notices, and stops with `untraced` after some thousands:
//!
//! | Function | Does |
//! |---|---|
//! | `note(head, name, value, ...)` | Makes a [`Trace`](crate::language::harness::Trace) with these values. C fills a variable in its place |
//! | `say(note)` | Reports it: before a print or a read, and after what a `return` works out |
//! | `leave()` | Reports that the print or the read is over, so that later output is that of the statement around it |

use serde_json::{Value, json};
use tree_sitter::Node;

use super::construct_kind::ConstructKind;
use super::dialect::{Placement, Tracing};
use super::facts::{Reader, is_block, is_call};
use super::grammar::{ancestors, descendants, field, last_name, parts};
use super::literals::{Constants, called_name};
use super::outline::ParsedFile;
use super::reads::{Field, read_at};
use super::tree::Tree;
use super::variables::{Variables, conditions_above, falls_into, is_function};
use crate::process::{File, Files};

const PRINTS: [&str; 6] = [
    "printf",
    "puts",
    "putchar",
    "printf_s",
    "std::print",
    "std::println",
];
const PRINTERS: [&str; 6] = [
    "System.out.",
    "System.err.",
    "IO.print",
    "console.",
    "process.stdout.write",
    "alert(",
];
const STREAMS: [&str; 4] = ["cout", "cerr", "stdout", "stderr"];
const STATEMENTS: [&str; 5] = [
    "expression_statement",
    "declaration",
    "local_variable_declaration",
    "lexical_declaration",
    "variable_declaration",
];

struct Tracer<'t> {
    reader: Reader<'t>,
    file: &'t ParsedFile,
    constants: &'t Constants<'t>,
    variables: &'t Variables,
    prefix: String,
    has_finally: bool,
    /// By offset. At one offset, a statement's end comes before the next one's start.
    insertions: Vec<((usize, bool), String)>,
}

impl Tree {
    /// The files that change. `None` for a language whose runtime traces by itself.
    pub fn traced(&self) -> Option<Files> {
        let Tracing {
            runtime,
            placement,
            prefix,
        } = self.dialect.tracing?;
        let constants = self.constants();
        let variables = Variables::of(
            self.outlines
                .iter()
                .flat_map(|file| file.nodes(self.dialect)),
        );
        let mut files = Files::new();
        for (number, file) in self.outlines.iter().enumerate() {
            let numbered = |text: &str| text.replace("FILE", &number.to_string());
            let mut tracer = Tracer {
                reader: Reader {
                    dialect: self.dialect,
                    source: &file.source,
                },
                file,
                constants: &constants,
                variables: &variables,
                prefix: numbered(prefix),
                has_finally: matches!(placement, Placement::After),
                insertions: Vec::new(),
            };
            file.nodes(self.dialect)
                .for_each(|(_, node)| tracer.visit(node));
            let text = tracer.finish(&numbered(runtime));
            files.extend(text.map(|text| (file.path.clone(), File::plain(text.into_bytes()))));
        }
        Some(files)
    }
}

impl<'t> Tracer<'t> {
    fn visit(&mut self, node: Node<'t>) {
        let is_return = node.kind() == "return_statement";
        if !(is_return || STATEMENTS.contains(&node.kind())) || !self.is_run(node) {
            return;
        }
        if is_return {
            self.trace_return(node);
        } else if self.reader.text(node).contains("sync_with_stdio") {
            // Our notices must keep their place in the output.
            self.insertions
                .push(((node.start_byte(), true), "if (0) ".to_owned()));
        } else if let Some(taken) = self.taken_by(node) {
            self.trace_step(node, json!({"at": "asked", "takes": taken}), &[]);
        } else if self.prints(node) {
            let next = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling)
                .find(|it| !it.is_extra());
            let is_read =
                |next: Node<'t>| STATEMENTS.contains(&next.kind()) && self.taken_by(next).is_some();
            let at = if next.is_some_and(is_read) {
                "asked"
            } else {
                "printed"
            };
            let shown = self.variables.shown(self.reader, node);
            self.trace_step(
                node,
                json!({"at": at, "insight": self.insight(node, &shown)}),
                &shown,
            );
        }
    }

    /// Whether the node is a statement that others may be put around.
    fn is_run(&self, node: Node) -> bool {
        let is_constant = |outer: Node| self.reader.text(outer).starts_with("constexpr ");
        let is_heading =
            |outer: Node| outer.kind().starts_with("for") && field(outer, &["body"]) != Some(node);
        let is_wrapped = |outer: Node| {
            is_heading(outer)
                || ["export_statement", "condition_clause", "init_statement"]
                    .contains(&outer.kind())
        };
        !node.has_error()
            && !node.parent().is_some_and(is_wrapped)
            && !ancestors(node).any(is_constant)
            && (!self.reader.dialect.declares_types || ancestors(node).any(is_function))
    }

    /// The statement's nodes, without those of the blocks in it.
    fn own_nodes(statement: Node<'t>) -> impl Iterator<Item = Node<'t>> {
        let mut skipped_to = 0;
        descendants(statement).filter(move |node| {
            if is_block(*node) {
                skipped_to = skipped_to.max(node.end_byte());
            }
            node.start_byte() >= skipped_to
        })
    }

    fn prints(&self, statement: Node<'t>) -> bool {
        let is_print = |node: Node| {
            let text = self.reader.text(node);
            let callee = field(node, &["function"]).map_or("", |it| self.reader.text(it));
            is_call(node)
                && (PRINTS.contains(&callee)
                    || PRINTERS.iter().any(|start| text.starts_with(start)))
                || node.kind() == "identifier" && STREAMS.contains(&last_name(text))
        };
        statement.kind() == "expression_statement" && Self::own_nodes(statement).any(is_print)
    }

    /// How much of a line the statement reads, if any. See [`Taken`](crate::language::harness::Taken).
    fn taken_by(&self, statement: Node<'t>) -> Option<&'static str> {
        let reads = Self::own_nodes(statement)
            .filter_map(|node| Some((node, read_at(self.reader, node, self.constants)?.1)));
        let (node, read) = reads.last()?;
        let text = self.reader.text(statement);
        let is_dropped = parts(statement).first() == Some(&node)
            && field(node, &["arguments"]).is_some_and(|it| parts(it).is_empty());
        let skips_blanks = !["\"%c", "\"%[", "getline", "fgets", "getchar", "nextLine"]
            .iter()
            .any(|sign| text.contains(sign));
        Some(
            match (is_dropped || text.contains("ignore"), skips_blanks) {
                (true, _) => "dropped",
                (_, true)
                    if read.fields.last() != Some(&Field::Line)
                        && !called_name(self.reader, node).starts_with(['p', 'q', 'r']) =>
                {
                    "word"
                }
                (_, true) => "line",
                (_, false) => "rest",
            },
        )
    }

    fn trace_step(&mut self, node: Node, facts: Value, shown: &[&str]) {
        // A `case` with an arrow may stand for its value.
        if node
            .parent()
            .is_some_and(|outer| outer.kind() == "switch_rule")
            && facts.get("takes").is_some()
        {
            return;
        }
        let (note, name) = self.note(node, facts, shown, "");
        // A declaration stands in a block already, and its variable has to outlive ours.
        let [open, close] = if node.kind() == "expression_statement" {
            ["{", "}"]
        } else {
            ["", ""]
        };
        let (prefix, address) = (&self.prefix, if self.has_finally { "" } else { "&" });
        let ends = if self.reader.text(node).ends_with(';') {
            ""
        } else {
            ";"
        };
        self.surround(
            node,
            format!("{open}{{ {note} {prefix}say({address}{name}); }} "),
            format!("{ends} {prefix}leave();{close}"),
        );
    }

    fn trace_return(&mut self, node: Node<'t>) {
        let Some(outer) = ancestors(node).find(|outer| is_function(*outer)) else {
            return;
        };
        let is_own = |id: usize| id == outer.id() || outer.parent().is_some_and(|it| it.id() == id);
        let Some(function) = self
            .file
            .all(ConstructKind::Function)
            .find(|it| is_own(it.node))
        else {
            return;
        };
        let mut shown = self.variables.shown(self.reader, node);
        if shown.is_empty() {
            let parameters = function.facts["parameters"]
                .as_array()
                .into_iter()
                .flatten();
            shown.extend(
                parameters
                    .filter_map(Value::as_str)
                    .filter(|name| self.variables.has(name)),
            );
        }
        let facts = json!({"at": "returned", "function": function.fact("name"), "insight": self.insight(node, &shown)});
        let (note, name) = self.note(
            node,
            facts,
            &shown,
            "__attribute__((cleanup(gradeline_say)))",
        );
        match self.has_finally {
            true => self.surround(
                node,
                format!("{{ {note} try {{ "),
                format!(" }} finally {{ {}say({name}); }} }}", self.prefix),
            ),
            false => self.surround(node, format!("{{ {note} "), " }".to_owned()),
        }
    }

    /// The statements that make a note, and the name of its variable. `attribute` is for that variable in C.
    fn note(
        &self,
        node: Node,
        mut facts: Value,
        shown: &[&str],
        attribute: &str,
    ) -> (String, String) {
        facts["file"] = self.file.path.as_str().into();
        facts["line"] = (node.start_position().row + 1).into();
        let facts = facts.to_string();
        let head = json!(format!(
            r#"{{"traced":{},"values":["#,
            &facts[..facts.len() - 1]
        ));
        let (name, prefix) = (format!("gradeline_{}", node.start_byte()), &self.prefix);
        let code = if self.has_finally {
            let pairs = String::from_iter(shown.iter().map(|it| format!(", {}, {it}", json!(it))));
            let kind = if self.reader.dialect.declares_types {
                "java.lang.String"
            } else {
                "const"
            };
            format!("{kind} {name} = {prefix}note({head}{pairs});")
        } else {
            let values = String::from_iter(
                shown
                    .iter()
                    .map(|it| format!(" gradeline_value(&{name}, {}, {it});", json!(it))),
            );
            format!(
                "struct gradeline_note {name} {attribute}; gradeline_begin(&{name}, {head});{values}"
            )
        };
        (code, name)
    }

    /// A mistake on the statement, in the conditions above it, or where its variables get their values.
    fn insight(&self, statement: Node<'t>, shown: &[&str]) -> Option<Value> {
        let (reader, variables) = (self.reader, self.variables);
        let function = ancestors(statement).find(|outer| is_function(*outer));
        let scope = function.or(ancestors(statement).last())?;
        let sets_shown = |node: &Node| {
            let is_setting = node.kind() == "assignment_expression"
                || node.kind().ends_with("declarator") && field(*node, &["value"]).is_some();
            is_setting
                && node.start_byte() < statement.start_byte()
                && shown.contains(&reader.declared_name(*node))
        };
        let settings: Vec<_> = descendants(scope).filter(sets_shown).collect();
        let sources = || [statement].into_iter().chain(settings.iter().copied());
        let mut decisions = sources().flat_map(|node| conditions_above(node).chain([node]));
        let overwritten = |node: &Node<'t>| {
            falls_into(node.parent()?)
                .filter(|last| settings.iter().any(|it| it.parent() == Some(*last)))
        };
        let found = [
            (
                "compared-strings",
                decisions.find_map(|code| variables.compared_strings(reader, self.file, code)),
            ),
            (
                "whole-division",
                sources().find_map(|node| variables.whole_division(reader, node)),
            ),
            (
                "falls-through",
                falls_into(statement)
                    .filter(|last| self.prints(*last))
                    .or_else(|| settings.iter().find_map(overwritten)),
            ),
        ];
        found
            .into_iter()
            .find_map(|(name, node)| Some(json!({name: node?.start_position().row + 1})))
    }

    fn surround(&mut self, node: Node, open: String, close: String) {
        self.insertions.extend([
            ((node.start_byte(), true), open),
            ((node.end_byte(), false), close),
        ]);
    }

    /// `None` if the file has nothing to trace. No line moves.
    fn finish(mut self, runtime: &str) -> Option<String> {
        let (source, first) = (self.reader.source, self.insertions.first()?.0.0);
        if self.has_finally {
            self.insertions
                .push(((source.len(), true), format!("\n{runtime}")));
        } else {
            // Below the includes, so that a precompiled header still serves.
            let mut definitions = parts(self.file.tree.as_ref()?.root_node()).into_iter();
            let definition = definitions.find(|it| it.end_byte() > first)?;
            let line = definition.start_position().row + 1;
            self.insertions.push((
                (definition.start_byte(), true),
                format!("\n{runtime}#line {line}\n"),
            ));
        }
        self.insertions.sort_by_key(|(at, _)| *at);
        let (mut text, mut done) = (String::new(), 0);
        for ((offset, _), inserted) in &self.insertions {
            text.extend([&source[done..*offset], inserted]);
            done = *offset;
        }
        Some(text + &source[done..])
    }
}
