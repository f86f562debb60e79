//! Adds a check to a spec's text, and leaves every other line as it is.

use crate::outcome::Points;
use crate::spec::yaml;
use crate::spec::{Node, Spec, first_entry};

/// Adds to the item of this id, or else makes one. The error holds the lines to paste.
pub fn add_check(
    text: &str,
    spec: &Spec,
    id: &str,
    points: Points,
    check: Node,
) -> Result<String, String> {
    let existing = spec
        .items
        .iter()
        .position(|item| item.id.eq_ignore_ascii_case(id));
    let item = || {
        Node::map([
            ("id", Node::text(id)),
            ("points", serde_json::json!(points).into()),
            ("checks", Node::List(vec![check.clone()])),
        ])
    };
    let entry = yaml::write(&Node::List(vec![if existing.is_some() {
        check.clone()
    } else {
        item()
    }]));
    let list = if existing.is_some() {
        format!("the checks of `{id}`")
    } else {
        "the rubric".to_owned()
    };
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let (end, indent) = end_of_list(&lines, first_entry(text, existing)).ok_or_else(|| {
        format!(
            "{list} must be a list with a `- ` on each entry for gradeline to add to it. Add this yourself:\n{entry}"
        )
    })?;
    let gap = existing.is_none().then(String::new);
    lines.splice(
        end..end,
        gap.into_iter()
            .chain(entry.lines().map(|line| format!("{:indent$}{line}", ""))),
    );
    if let (None, Some(total)) = (existing, spec.tree.get("total").and_then(Node::spelling)) {
        let sum = total.parse::<Points>()? + points;
        for line in lines.iter_mut().filter(|line| line.starts_with("total:")) {
            *line = line.replacen(total, &sum.to_string(), 1);
        }
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(lines.join(line_end) + line_end)
}

/// The index of the line after a block list, and how far its dashes are indented.
fn end_of_list(lines: &[String], (line, column): (usize, usize)) -> Option<(usize, usize)> {
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let first = lines.get(line - 1)?;
    (first.chars().take(column - 1).collect::<String>().trim() == "-").then_some(())?;
    let indent = indent_of(first);
    let is_inside = |line: &str| {
        indent_of(line) > indent || indent_of(line) == indent && line.trim_start().starts_with('-')
    };
    let rest = lines
        .iter()
        .enumerate()
        .skip(line - 1)
        .filter(|(_, line)| !line.trim().is_empty());
    let content = rest.filter(|(_, line)| is_inside(line) || !line.trim_start().starts_with('#'));
    content
        .take_while(|(_, line)| is_inside(line))
        .last()
        .map(|(last, _)| (last + 1, indent))
}
