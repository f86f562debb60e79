//! Writes a spec's tree as YAML. serde's writer would not keep a scalar's spelling, such as `1.50`.

use serde_json::Value;

use super::node::{Key, Node};

const WIDEST_FLOW: usize = 100;
const WIDEST_BRIEF: usize = 16;

pub fn write(node: &Node) -> String {
    lines(node).into_iter().map(|line| line + "\n").collect()
}

fn lines(node: &Node) -> Vec<String> {
    let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("  {line}"));
    match node {
        Node::List(items) if !items.is_empty() => {
            let entry = |item: &Node| {
                let mut entry: Vec<_> =
                    indented(short(item).map_or_else(|| lines(item), |line| vec![line])).collect();
                entry[0].replace_range(..1, "-");
                entry
            };
            items.iter().flat_map(entry).collect()
        }
        Node::Map(entries) if !entries.is_empty() => {
            let entry = |(key, value): (&Key, &Node)| match short(value) {
                Some(line) => vec![format!("{}: {line}", written(key))],
                None => [format!("{}:", written(key))]
                    .into_iter()
                    .chain(indented(lines(value)))
                    .collect(),
            };
            entries.iter().flat_map(entry).collect()
        }
        _ => vec![flow(node)],
    }
}

/// One line, for a scalar or a few of them.
fn short(node: &Node) -> Option<String> {
    let is_scalar = |node: &Node| matches!(node, Node::Scalar { .. });
    let is_flat = match node {
        Node::Scalar { .. } => return Some(flow(node)),
        Node::List(items) => items.iter().all(is_scalar),
        Node::Map(entries) => entries.values().all(is_scalar),
    };
    // A line for each of many short inputs would hide the list's end.
    let is_brief =
        matches!(node, Node::List(items) if items.iter().all(|it| flow(it).len() <= WIDEST_BRIEF));
    Some(flow(node)).filter(|line| is_flat && (is_brief || line.len() <= WIDEST_FLOW))
}

pub(super) fn flow(node: &Node) -> String {
    match node {
        Node::Scalar {
            value: Value::String(text),
            ..
        } => quoted(text),
        Node::Scalar { spelling, .. } if spelling.is_empty() => "null".to_owned(),
        Node::Scalar { spelling, .. } => spelling.clone(),
        Node::List(items) => format!(
            "[{}]",
            items.iter().map(flow).collect::<Vec<_>>().join(", ")
        ),
        Node::Map(entries) => {
            let entries = entries
                .iter()
                .map(|(key, value)| format!("{}: {}", written(key), flow(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

fn written(key: &Key) -> String {
    if key.value.is_string() {
        quoted(key)
    } else {
        key.to_string()
    }
}

/// Text that YAML reads back as that text, also inside `[ ]` and `{ }`.
pub fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || " -_./()".contains(letter))
        && !text.ends_with(' ')
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"]
            .contains(&&*text.to_lowercase());
    if is_plain {
        return text.to_owned();
    }
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        _ if letter.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(letter) => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::fuzzing::seeded())]

        #[test]
        fn any_text_reads_back(key in "[a-z :#]{1,9}", text in "(?s)[ -~]{0,8}|.{0,8}|[0-9.e]{1,4}") {
            let node = Node::map([(&*key, Node::List(vec![Node::text(&text), Node::map([("a", Node::text(&text))])]))]);
            prop_assert_eq!(Node::parse(&write(&node)).unwrap(), node);
        }
    }
}
