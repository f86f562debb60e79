//! Tables of cases, and expected values.

use super::Compiler;
use crate::spec::expected::Expected;
use crate::spec::expr::{Variable, Variables};
use crate::spec::mistake::At;
use crate::spec::node::{Key, Node};

const MOST_ROWS: usize = 1_000;

impl Compiler<'_> {
    /// A list of rows, lists of values to combine, or a number of rows.
    pub(super) fn table(&mut self, node: &Node, at: &At) -> Vec<Variables> {
        let rows = match node {
            Node::List(rows) => self.listed_rows(rows, at),
            Node::Map(columns) => {
                columns
                    .iter()
                    .fold(vec![Variables::new()], |rows, (name, values)| {
                        let values = match values {
                            Node::List(values) => values.as_slice(),
                            lone => std::slice::from_ref(lone),
                        };
                        let with = |row: &Variables, value| {
                            row.clone()
                                .into_iter()
                                .chain([(name.to_string(), variable(value))])
                                .collect()
                        };
                        rows.iter()
                            .flat_map(|row| values.iter().map(move |value| with(row, value)))
                            .take(MOST_ROWS + 1)
                            .collect()
                    })
            }
            Node::Scalar { value, .. } => {
                (1..=value.as_u64().unwrap_or(0).min(MOST_ROWS as u64 + 1))
                    .map(|number| Variables::from([("case".to_owned(), Variable::new(number))]))
                    .collect()
            }
        };
        if rows.is_empty() || rows.len() > MOST_ROWS {
            let help =
                "write a number, {name: [value, value]}, or a list of rows such as {a: 1, b: 2}";
            self.complain(
                at.clone(),
                format!("`each` must give from 1 to {MOST_ROWS} cases"),
                help,
            );
        }
        for name in rows.first().into_iter().flat_map(Variables::keys) {
            self.define(name, at.clone());
        }
        rows
    }

    fn listed_rows(&self, rows: &[Node], at: &At) -> Vec<Variables> {
        let mut table: Vec<Variables> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let Node::Map(cells) = row else {
                self.complain(
                    at.index(index),
                    "a row names its values",
                    "write {name: value}, or each: {name: [value, value]}",
                );
                return vec![Variables::new()];
            };
            let row: Variables = cells
                .iter()
                .map(|(name, value)| (name.to_string(), variable(value)))
                .collect();
            if let Some(first) = table.first().filter(|first| !first.keys().eq(row.keys())) {
                let names = first.keys().cloned().collect::<Vec<_>>().join(", ");
                self.complain(
                    at.index(index),
                    "this row has other names than the first",
                    format!("every row needs: {names}"),
                );
            }
            table.push(row);
        }
        table
    }

    pub(super) fn expected(&mut self, node: &Node, at: &At) -> Option<Expected> {
        Some(match node {
            Node::Scalar {
                value: serde_json::Value::String(text),
                ..
            } => Expected::Text(self.text(text, at.clone())?),
            Node::Scalar { .. } => Expected::Scalar(node.to_value()),
            Node::List(items) => Expected::List(
                items
                    .iter()
                    .enumerate()
                    .filter_map(|(index, item)| self.expected(item, &at.index(index)))
                    .collect(),
            ),
            Node::Map(entries) => {
                let entry = |(key, value): (&Key, _)| {
                    self.expected(&key.to_node(), &at.key(key))
                        .zip(self.expected(value, &at.key(key)))
                };
                Expected::Map(entries.iter().filter_map(entry).collect())
            }
        })
    }
}

fn variable(node: &Node) -> Variable {
    let spelling = if let Node::Scalar { spelling, .. } = node {
        Some(spelling.clone())
    } else {
        None
    };
    Variable {
        value: node
            .to_value()
            .to_jinja()
            .unwrap_or_else(|| minijinja::value::Serde(node.to_json()).into()),
        spelling,
    }
}
