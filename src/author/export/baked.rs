//! Writes out what a `compare: solution` check learnt, so that it needs the solution no more.

use crate::spec::{
    Action, Call, Check, Dialog, Expectation, Kind, Node, Template, Value, Variable,
};

/// `learnt` has one case.
pub fn check(written: &Node, learnt: &Check) -> Node {
    let mut node =
        written
            .clone()
            .without(&["compare", "each", "with", "transcript", "only", "steps"]);
    node = node.with("name", Node::text(&learnt.name));
    if !learnt.cases[0].is_empty() {
        let row = learnt.cases[0]
            .iter()
            .map(|(name, variable)| (name.as_str(), cell(variable)));
        node = node.with("each", Node::List(vec![Node::map(row)]));
    }
    match &learnt.kind {
        Kind::Dialog(dialog) => node.with("steps", steps(written, dialog)),
        Kind::Call(call) => answers(node, call),
        _ => node,
    }
}

fn cell(variable: &Variable) -> Node {
    match (
        Node::from(serde_json::to_value(&variable.value).unwrap_or_default()),
        &variable.spelling,
    ) {
        (Node::Scalar { value, .. }, Some(spelling)) => Node::Scalar {
            value,
            spelling: spelling.clone(),
        },
        (node, _) => node,
    }
}

fn lines(expectations: &[Expectation]) -> Node {
    Node::List(
        expectations
            .iter()
            .map(|expectation| Node::text(expectation.template.source()))
            .collect(),
    )
}

fn steps(written: &Node, dialog: &Dialog) -> Node {
    let learnt = dialog.steps.iter().filter_map(|step| match &step.action {
        Action::Type(line) => Some(("type", Node::text(line.source()))),
        Action::Feed(text) => Some(("feed", Node::text(text.source()))),
        Action::EndOfFile => Some(("send", Node::text("end-of-file"))),
        Action::Restart => Some(("restart", true.into())),
        Action::Expect(expectations) if !expectations.is_empty() => {
            Some(("expect", lines(expectations)))
        }
        _ => None,
    });
    let closing = dialog
        .steps
        .iter()
        .rev()
        .take_while(|step| step.action.outlasts_baking())
        .count();
    let as_written = written.list("steps");
    let closing = as_written[as_written.len().saturating_sub(closing)..]
        .iter()
        .cloned();
    let mut steps: Vec<_> = learnt
        .map(|entry| Node::map([entry]))
        .chain(closing)
        .collect();
    if steps.is_empty() {
        // A solution that prints nothing asks only that the program does not crash.
        steps.push(Node::map([("assert", Node::text("true"))]));
    }
    Node::List(steps)
}

fn answers(mut node: Node, call: &Call) -> Node {
    if !call.prints.is_empty() {
        node = node.with("prints", lines(&call.prints));
    }
    if let Some(kind) = &call.raises {
        return node
            .without(&["returns", "satisfies", "schema"])
            .with("raises", Node::text(kind));
    }
    let Some(Value::Plain(value)) = &call.returns else {
        return node;
    };
    let mut returned = Node::from(value.clone());
    for scalar in returned.scalars_mut() {
        if let Node::Scalar {
            value: serde_json::Value::String(text),
            ..
        } = scalar
        {
            *scalar = Node::text(Template::literal(text).source());
        }
    }
    node.with("returns", returned)
}
