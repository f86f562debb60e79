//! Turns the syntax of a call into its tree.

use super::request::Lowering;
use super::tree::{Call, Node, Statement};
use crate::value::{self, Expression, Operator, Unshared, Value};

impl Lowering<'_> {
    pub fn call(mut self, takes_lambdas: bool) -> Result<Call, Unshared> {
        self.takes_lambdas = takes_lambdas;
        let setup = value::Statement::parse_all(self.setup)?;
        let result = |source: &str| self.node(&Expression::parse(source)?, false);
        // `after` may pass the result on, or ask it for a member.
        let is_used = self.usages[2..]
            .iter()
            .any(|usage| usage.read.contains("result"));
        let code = self
            .node(&Expression::parse(self.code)?, is_used)
            .or_else(|_| result(self.code))?;
        Ok(Call {
            setup: setup
                .iter()
                .map(|one| self.statement(one))
                .collect::<Result<_, _>>()?,
            code,
            times: self.times,
            after: self
                .after
                .iter()
                .map(|source| result(source))
                .collect::<Result<_, _>>()?,
        })
    }

    fn statement(&self, statement: &value::Statement) -> Result<Statement, Unshared> {
        match statement {
            value::Statement::Evaluate(value) => Ok(Statement::Evaluate(self.node(value, false)?)),
            value::Statement::Assign(target, value) => self.assignment(target, value),
            value::Statement::Update(operator, target, value) => {
                let updated = Expression::Operation(*operator, vec![target.clone(), value.clone()]);
                Ok(Statement::Update {
                    operator: *operator,
                    target: self.node(target, true)?,
                    value: self.node(value, true)?,
                    otherwise: self.assignment(target, &updated)?.into(),
                })
            }
        }
    }

    fn assignment(&self, target: &Expression, value: &Expression) -> Result<Statement, Unshared> {
        let value = self.node(value, true)?;
        Ok(match target {
            Expression::Name(name) if self.own.contains(name) => Statement::Define {
                name: name.clone(),
                value,
            },
            Expression::Name(name) => Statement::SetGlobal {
                names: self.names(name),
                value,
                is_read: self.usages[..2]
                    .iter()
                    .any(|usage| usage.read.contains(name)),
            },
            Expression::Attribute(owner, name) => Statement::SetAttribute {
                owner: self.node(owner, true)?,
                names: self.names(name),
                value,
            },
            Expression::Index(owner, key) => Statement::SetItem {
                owner: self.node(owner, true)?,
                key: self.node(key, true)?,
                value,
            },
            _ => return Err("a, b = ...".into()),
        })
    }

    fn nodes<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e Expression>,
        is_used: bool,
    ) -> Result<Vec<Node>, Unshared> {
        parts
            .into_iter()
            .map(|part| self.node(part, is_used))
            .collect()
    }

    /// A value `is_used` unless it only goes into the answer.
    fn node(&self, part: &Expression, is_used: bool) -> Result<Node, Unshared> {
        let used = |part| self.node(part, true).map(Box::new);
        Ok(match part {
            Expression::Scalar(value) => literal(value)?,
            Expression::List(items) | Expression::Tuple(items) => {
                Node::List(self.nodes(items, is_used)?)
            }
            Expression::Set(items) => Node::Set(self.nodes(items, true)?),
            Expression::Map(entries) => {
                let entry =
                    |(key, value): &_| Ok([self.node(key, true)?, self.node(value, is_used)?]);
                Node::Map(
                    entries
                        .iter()
                        .map(entry)
                        .collect::<Result<Vec<_>, Unshared>>()?
                        .concat(),
                )
            }
            Expression::Lambda(..) if !self.takes_lambdas => return Err("lambda".into()),
            Expression::Lambda(parameters, body) => {
                let mut inner = self.clone();
                inner.is_in_lambda = true;
                inner.usages[0].bound.extend(parameters.iter().cloned());
                Node::Lambda {
                    parameters: parameters.clone(),
                    body: inner.node(body, true)?.into(),
                }
            }
            Expression::Name(name) => Node::Name(self.names(name)),
            Expression::Attribute(owner, name) => Node::Attribute {
                owner: used(owner)?,
                names: self.names(name),
            },
            Expression::Index(owner, key) => Node::Index {
                owner: used(owner)?,
                key: used(key)?,
            },
            Expression::Operation(operator, operands) => match part.literal() {
                Some(value) if !repeats_a_container(part) => literal(&value)?,
                _ => self.operation(*operator, operands, is_used)?,
            },
            Expression::Call(function, arguments) => match &**function {
                Expression::Name(name)
                    if self.may_be_built_in(name)
                        && let Some(value) = part.literal() =>
                {
                    literal(&value)?
                }
                Expression::Name(name) if !self.usages[0].bound.contains(name) => {
                    let otherwise = name
                        .parse()
                        .ok()
                        .filter(|_| self.may_be_built_in(name) && arguments.len() == 1);
                    Node::Call {
                        names: self.names(name),
                        arguments: self.nodes(arguments, true)?,
                        is_used: is_used || otherwise == Some(Operator::Buffer),
                        otherwise,
                    }
                }
                Expression::Attribute(owner, name) => Node::Method {
                    owner: used(owner)?,
                    names: self.names(name),
                    arguments: self.nodes(arguments, true)?,
                },
                other => Node::Invoke {
                    function: used(other)?,
                    arguments: self.nodes(arguments, true)?,
                },
            },
        })
    }

    fn operation(
        &self,
        operator: Operator,
        operands: &[Expression],
        is_used: bool,
    ) -> Result<Node, Unshared> {
        let values: Vec<_> = operands.iter().map(Expression::literal).collect();
        let is_sequence = |operand: &Expression| match operand {
            Expression::Scalar(Value::Text(_)) => {
                matches!(operator, Operator::Multiply | Operator::Remainder)
            }
            other => matches!(
                other,
                Expression::List(_) | Expression::Tuple(_) | Expression::Set(_)
            ),
        };
        let is_beyond_harness = match operator {
            Operator::In if self.is_in_lambda => is_sequence(&operands[0]),
            _ => operator.is_test() && !self.is_in_lambda || operands.iter().any(is_sequence),
        };
        // Literals that could not be folded have no result, as in `1 / 0`, or none that a tree can hold.
        if is_used && is_beyond_harness || values.iter().all(Option::is_some) {
            let shown =
                |value: &Option<Value>| value.as_ref().map_or("...".to_owned(), Value::brief);
            return Err(Unshared {
                part: operator.written(&values.iter().map(shown).collect::<Vec<_>>()),
                is_operation: true,
            });
        }
        Ok(Node::Operation {
            operator,
            operands: self.nodes(operands, is_used)?,
            is_used,
        })
    }
}

/// In Python the rows of `[[0] * 3] * 3` are one list, and a change to one shows in all.
fn repeats_a_container(part: &Expression) -> bool {
    let can_change = |item: &Value| matches!(item, Value::List(_) | Value::Set(_) | Value::Map(_));
    let holds_one = |value: Value| value.items().unwrap_or_default().iter().any(can_change);
    match part {
        Expression::Operation(Operator::Multiply, _) => part.literal().is_some_and(holds_one),
        Expression::Operation(_, parts) | Expression::List(parts) | Expression::Tuple(parts) => {
            parts.iter().any(repeats_a_container)
        }
        _ => false,
    }
}

fn literal(value: &Value) -> Result<Node, Unshared> {
    let all =
        |items: &mut dyn Iterator<Item = &Value>| items.map(literal).collect::<Result<_, _>>();
    Ok(match value {
        Value::None => Node::None,
        Value::Bool(flag) => Node::Bool(*flag),
        Value::Int(number) => Node::Int(number.to_string()),
        Value::Float(number) => Node::Float(format!("{number:e}").replace("inf", "Infinity")),
        Value::Text(text) => Node::Text(text.clone()),
        Value::List(items) | Value::Tuple(items) => Node::List(all(&mut items.iter())?),
        Value::Set(items) => Node::Set(all(&mut items.iter())?),
        Value::Map(entries) => Node::Map(all(&mut entries
            .iter()
            .flat_map(|(key, value)| [key, value]))?),
        other => return Err(other.brief().as_str().into()),
    })
}
