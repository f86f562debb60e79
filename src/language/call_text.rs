//! A spec's call, written as it would be in the student's language.

use crate::value::{Expression, Statement, Value};

/// How a language writes what Python's syntax says. It is for reading, so variables get no types.
pub struct CallStyle {
    pub null: &'static str,
    pub list: [&'static str; 2],
    /// Before and after the key of a dict's entry.
    pub key: [&'static str; 2],
    /// Before the call of a name that starts with a capital.
    pub new: &'static str,
    /// Whether a `lambda` can be passed. It is written as an arrow function.
    pub takes_lambdas: bool,
    /// Whether a value will do for the expected one, whose type the language does not tell apart from its own.
    pub stands_for: fn(expected: &Value, actual: &Value) -> bool,
}

/// The same words in the other style: `sort_up` is `sortUp`, and the reverse.
pub fn other_spelling(name: &str) -> String {
    let (mut other, mut last) = (String::new(), '_');
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '_' if last != '_'
                && let Some(next) = letters.next_if(|next| next.is_ascii_alphanumeric()) =>
            {
                other.push(next.to_ascii_uppercase());
            }
            'A'..='Z'
                if !name.contains('_')
                    && name.starts_with(char::is_lowercase)
                    && !last.is_uppercase() =>
            {
                other.extend(['_', letter.to_ascii_lowercase()]);
            }
            _ => other.push(letter),
        }
        last = letter;
    }
    other
}

pub struct Writer<'a> {
    pub style: &'a CallStyle,
    /// Whether the student's source has this word.
    pub has_word: &'a dyn Fn(&str) -> bool,
}

impl Writer<'_> {
    /// `None` for what only Python can say.
    pub fn statements(&self, source: &str) -> Option<String> {
        let line = |statement: &Statement| match statement {
            Statement::Evaluate(value) => format!("{};", self.expression(value)),
            Statement::Assign(target, value) => {
                format!("{} = {};", self.expression(target), self.expression(value))
            }
            Statement::Update(operator, target, value) => {
                format!(
                    "{} {}= {};",
                    self.expression(target),
                    operator.symbol(),
                    self.expression(value)
                )
            }
        };
        Some(Vec::from_iter(Statement::parse_all(source).ok()?.iter().map(line)).join("\n"))
    }

    pub fn call(&self, source: &str) -> Option<String> {
        Some(self.expression(&Expression::parse(source).ok()?))
    }

    fn name(&self, name: &str) -> String {
        let other = other_spelling(name);
        if !(self.has_word)(name) && (self.has_word)(&other) {
            other
        } else {
            name.to_owned()
        }
    }

    fn operand(&self, part: &Expression) -> String {
        match part {
            Expression::Operation(..) if part.literal().is_none() => {
                format!("({})", self.expression(part))
            }
            _ => self.expression(part),
        }
    }

    fn expression(&self, part: &Expression) -> String {
        let all = |items: &[Expression]| {
            Vec::from_iter(items.iter().map(|item| self.expression(item))).join(", ")
        };
        let CallStyle {
            null,
            list,
            key,
            new,
            ..
        } = self.style;
        match part {
            Expression::Scalar(Value::None) => (*null).to_owned(),
            Expression::Scalar(Value::Bool(flag)) => flag.to_string(),
            Expression::Scalar(Value::Text(text)) => serde_json::json!(text).to_string(),
            Expression::Scalar(other) => other.to_string(),
            Expression::List(items) | Expression::Tuple(items) | Expression::Set(items) => {
                format!("{}{}{}", list[0], all(items), list[1])
            }
            Expression::Map(entries) => {
                let entry = |(name, value): &(Expression, Expression)| {
                    let name = match name {
                        Expression::Scalar(Value::Text(field)) if key[0] == "." => field.clone(),
                        other => self.expression(other),
                    };
                    format!("{}{name}{}{}", key[0], key[1], self.expression(value))
                };
                format!(
                    "{{{}}}",
                    Vec::from_iter(entries.iter().map(entry)).join(", ")
                )
            }
            // Another language's `/`, `%` and `==` would mislead, so a literal is shown by its value.
            Expression::Operation(..) if let Some(value) = part.literal() => {
                value.spelt_with(null).brief()
            }
            Expression::Operation(operator, operands) => {
                let operands: Vec<_> = operands.iter().map(|one| self.operand(one)).collect();
                operator.written(&operands)
            }
            Expression::Lambda(parameters, body) => {
                format!("({}) => {}", parameters.join(", "), self.expression(body))
            }
            Expression::Name(name) => self.name(name),
            Expression::Attribute(owner, name) => {
                format!("{}.{}", self.operand(owner), self.name(name))
            }
            Expression::Index(owner, index) => {
                format!("{}[{}]", self.operand(owner), self.expression(index))
            }
            Expression::Call(function, arguments) => {
                let is_class = matches!(&**function, Expression::Name(name) if name.starts_with(char::is_uppercase));
                format!(
                    "{}{}({})",
                    if is_class { new } else { "" },
                    self.expression(function),
                    all(arguments)
                )
            }
        }
    }
}
