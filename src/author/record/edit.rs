//! Adds a check to a spec's text, and leaves every other line as it is.

use crate::author::WORDING;
use crate::outcome::Points;
use crate::spec::edit::{self, Slot, Step};
use crate::spec::{Node, yaml};

/// A check for the item `id`. The title, the points and the program are for a new item.
pub struct Addition<'a> {
    pub id: &'a str,
    pub title: Option<String>,
    pub points: Points,
    pub program: &'a [String],
    pub check: Node,
}

impl Addition<'_> {
    pub fn as_item(&self) -> Node {
        let title = self
            .title
            .as_ref()
            .map(|title| ("title", Node::text(title)));
        let program = match self.program {
            [] => None,
            [only] => Some(Node::text(only)),
            names => Some(Node::List(
                names.iter().map(|name| Node::text(name)).collect(),
            )),
        };
        let rest = [
            ("points", serde_json::json!(self.points).into()),
            ("checks", Node::List(vec![self.check.clone()])),
        ];
        Node::map(
            [("id", Node::text(self.id))]
                .into_iter()
                .chain(title)
                .chain(program.map(|program| ("program", program)))
                .chain(rest),
        )
    }

    /// Where it belongs in this spec, and its lines, for a person to paste.
    pub fn instructions(&self, spec: &Node) -> String {
        match position(spec, self.id) {
            Some(_) => format!("To the checks of `{}`:\n{}", self.id, entry(&self.check)),
            None => format!("To the rubric:\n{}", entry(&self.as_item())),
        }
    }

    /// Adds to the item, or else makes it. `None` if the spec's layout does not allow that.
    pub fn applied(&self, text: &str) -> Option<String> {
        let spec = Node::parse(text).ok()?;
        match position(&spec, self.id) {
            Some(item) => with_check(text, &spec, item, &self.check),
            None => self.with_item(text, &spec),
        }
    }

    fn with_item(&self, text: &str, spec: &Node) -> Option<String> {
        let count = spec.list("rubric").len();
        // The answers matter more, so the wording stays last.
        let at = position(spec, WORDING).filter(|at| at + 1 == count);
        let slot = Slot::Apart(at.unwrap_or(count));
        let text = edit::insert(text, &[Step::Key("rubric")], slot, &self.as_item())?;
        let Some(total) = spec.get("total").and_then(Node::spelling) else {
            return Some(text);
        };
        let sum = (total.parse::<Points>().ok()? + self.points).to_string();
        let line = |line: &str| match line.starts_with("total:") {
            true => line.replacen(total, &sum, 1),
            false => line.to_owned(),
        };
        Some(text.split_inclusive('\n').map(line).collect())
    }
}

/// Adds to the item with this index. A check that differs from one of the item's only in its case joins that one's table.
pub fn with_check(text: &str, spec: &Node, item: usize, check: &Node) -> Option<String> {
    let checks = [Step::Key("rubric"), Step::Index(item), Step::Key("checks")];
    let written = spec.list("rubric").get(item)?.list("checks");
    let is_table =
        |own: &Node| is_twin(own, check) && matches!(own.get("each"), Some(Node::List(_)));
    let in_table = written.iter().position(is_table).and_then(|twin| {
        let table = [&checks[..], &[Step::Index(twin), Step::Key("each")]].concat();
        let mut rows = check.list("each").iter();
        rows.try_fold(text.to_owned(), |text, row| {
            edit::insert(&text, &table, Slot::Last, row)
        })
    });
    in_table.or_else(|| edit::insert(text, &checks, Slot::Last, check))
}

fn position(spec: &Node, id: &str) -> Option<usize> {
    spec.list("rubric").iter().position(|item| {
        let own = item.get("id").and_then(Node::spelling);
        own.is_some_and(|own| own.eq_ignore_ascii_case(id))
    })
}

fn entry(node: &Node) -> String {
    yaml::write(&Node::List(vec![node.clone()]))
}

/// Whether two checks run the program alike, each on the rows of a table.
fn is_twin(written: &Node, new: &Node) -> bool {
    let rest = |check: &Node| {
        let free = ["each", "name", "hint", "weight", "match"];
        check.clone().without(&free)
    };
    let columns = |check: &Node| match check.list("each").first()? {
        Node::Map(row) => Some(row.keys().cloned().collect::<Vec<_>>()),
        _ => None,
    };
    rest(written) == rest(new) && columns(new).is_some() && columns(written) == columns(new)
}
