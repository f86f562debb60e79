//! Says which construct a node is, and what can be read from that node alone. One reader serves all five grammars.

use serde_json::{Value, json};
use tree_sitter::Node;

use super::ConstructKind;
use super::dialect::Dialect;
use super::grammar::{
    bare, declarators, descendants, field, is_comment, is_lone_string, is_number, is_string,
    last_name, parts,
};
use super::vocabulary::STATEMENTS;

const MOST_OPERAND_BYTES: usize = 500;
const FUNCTION_VALUES: [&str; 5] = [
    "lambda",
    "arrow_function",
    "function_expression",
    "generator_function",
    "lambda_expression",
];

#[derive(Clone, Copy)]
pub struct Reader<'s> {
    pub dialect: &'s Dialect,
    pub source: &'s str,
}

pub fn is_function_value(node: Node) -> bool {
    node.is_named() && FUNCTION_VALUES.contains(&node.kind())
}

pub fn is_call(node: Node) -> bool {
    matches!(
        node.kind(),
        "call"
            | "call_expression"
            | "method_invocation"
            | "new_expression"
            | "object_creation_expression"
    )
}

impl<'s> Reader<'s> {
    pub fn text(self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn short(self, node: Option<Node>) -> &'s str {
        let text = node.map_or("", |node| self.text(node));
        &text[..text.floor_char_boundary(MOST_OPERAND_BYTES)]
    }

    /// `parent` is given because finding it again walks down from the root.
    pub fn constructs(self, node: Node, parent: Option<Node>) -> Vec<(ConstructKind, Value)> {
        let named = |kind, name: &str| vec![(kind, json!({ "name": name }))];

        match node.kind() {
            _ if !node.is_named() => Vec::new(),
            _ if is_comment(node) || self.dialect.has_docstrings && is_lone_string(node) => {
                vec![(ConstructKind::Comment, json!({}))]
            }
            _ if is_string(node) => vec![(ConstructKind::String, json!({}))],
            _ if is_function_value(node) => self.function_value(node, parent).into_iter().collect(),
            "function_definition"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "method_declaration"
            | "constructor_declaration" => vec![self.function(node, self.declared_name(node))],
            "class"
            | "class_definition"
            | "class_declaration"
            | "class_specifier"
            | "struct_specifier"
            | "interface_declaration"
            | "record_declaration" => self.class(node, parent).into_iter().collect(),
            _ if is_call(node) => self.call(node),
            "for_statement" | "for_in_statement" | "enhanced_for_statement" | "for_range_loop" => {
                named(ConstructKind::Loop, "for")
            }
            "while_statement" => named(ConstructKind::Loop, "while"),
            "do_statement" => named(ConstructKind::Loop, "do"),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => named(ConstructKind::Loop, "comprehension"),
            "if_statement"
                if !self.dialect.has_elif
                    && parent.is_some_and(|parent| continues_an_if(parent, node)) =>
            {
                named(ConstructKind::Branch, "elif")
            }
            "if_statement" => named(ConstructKind::Branch, "if"),
            "elif_clause" => named(ConstructKind::Branch, "elif"),
            "switch_statement" | "switch_expression" => named(ConstructKind::Branch, "switch"),
            "match_statement" => named(ConstructKind::Branch, "match"),
            "conditional_expression" | "ternary_expression" => {
                named(ConstructKind::Branch, "ternary")
            }
            "try_statement" | "try_with_resources_statement" => {
                vec![(
                    ConstructKind::Try,
                    json!({ "handlers": self.handlers(node) }),
                )]
            }
            "except_clause" | "except_group_clause" | "catch_clause" => {
                vec![(
                    ConstructKind::Handler,
                    json!({ "types": self.caught_by(node), "empty": self.does_nothing(node) }),
                )]
            }
            "binary_operator"
            | "binary_expression"
            | "boolean_operator"
            | "comparison_operator" => self.operators(node),
            "assignment"
            | "augmented_assignment"
            | "assignment_expression"
            | "augmented_assignment_expression" => self.assignment(node),
            "named_expression" | "variable_declarator" | "init_declarator"
                if field(node, &["value"]).is_some() =>
            {
                named(ConstructKind::Assignment, self.declared_name(node))
            }
            "import_statement"
            | "import_from_statement"
            | "import_declaration"
            | "preproc_include" => self
                .imported(node)
                .into_iter()
                .flat_map(|name| named(ConstructKind::Import, &name))
                .collect(),
            kind => match kind.strip_suffix("_statement").unwrap_or_default() {
                name if STATEMENTS.contains(&name) => named(ConstructKind::Statement, name),
                _ => Vec::new(),
            },
        }
    }

    /// C wraps a name in declarators, one for each `*`, `[]` and `()`.
    pub fn declared_name(self, mut node: Node) -> &'s str {
        loop {
            let wraps = node.kind().ends_with("_declarator") || node.kind().ends_with("parameter");
            let inner = || {
                parts(node)
                    .into_iter()
                    .next()
                    .filter(|_| wraps || node.kind().ends_with("_pattern"))
            };
            match field(node, &["name", "declarator", "left"]).or_else(inner) {
                Some(inner) if node.kind() != "qualified_identifier" => node = inner,
                _ => return self.short(Some(node)),
            }
        }
    }

    fn function(self, node: Node, name: &str) -> (ConstructKind, Value) {
        let list = declarators(node)
            .filter_map(|node| field(node, &["parameters", "parameter"]))
            .last();
        let each = list.map(|list| {
            if list.kind() == "identifier" {
                vec![list]
            } else {
                parts(list)
            }
        });
        let parameters: Vec<_> = each
            .into_iter()
            .flatten()
            .map(|one| self.declared_name(one))
            .collect();
        let parameters: Vec<_> = parameters
            .into_iter()
            .filter(|name| !["void", "*", "/"].contains(name))
            .collect();
        let lines = self
            .text(node)
            .lines()
            .filter(|line| !line.trim().is_empty())
            .count();
        let owner = name.rsplit_once("::").map(|(owner, _)| last_name(owner));
        (
            ConstructKind::Function,
            json!({ "name": last_name(name), "parameters": parameters, "lines": lines, "class": owner }),
        )
    }

    /// In JavaScript, `const f = () => ...` is the usual way to define a function.
    fn function_value(self, node: Node, parent: Option<Node>) -> Option<(ConstructKind, Value)> {
        let parent = parent.filter(|_| self.dialect.names_function_values)?;
        let name = field(parent, &["name", "left", "key", "property"]).filter(|name| *name != node);
        let is_stored = [
            "variable_declarator",
            "assignment_expression",
            "pair",
            "field_definition",
        ];
        let name = name
            .filter(|_| is_stored.contains(&parent.kind()))
            .or(field(node, &["name"]))?;
        Some(self.function(node, self.short(Some(name))))
    }

    fn class(self, node: Node, parent: Option<Node>) -> Option<(ConstructKind, Value)> {
        field(node, &["body"])?;
        let heritage = [
            "argument_list",
            "superclass",
            "super_interfaces",
            "extends_interfaces",
            "base_class_clause",
            "class_heritage",
        ];
        let listed = parts(node)
            .into_iter()
            .filter(|part| heritage.contains(&part.kind()))
            .flat_map(parts);
        let bases: Vec<_> = listed
            .flat_map(|base| {
                if base.kind() == "type_list" {
                    parts(base)
                } else {
                    vec![base]
                }
            })
            .filter(|base| !["access_specifier", "keyword_argument"].contains(&base.kind()))
            .map(|base| last_name(self.short(Some(base))))
            .collect();
        let typedef = parent.filter(|parent| parent.kind() == "type_definition");
        let name = field(node, &["name"]).or_else(|| field(typedef?, &["declarator"]));
        let name = match name {
            // JavaScript names it after its variable.
            None if node.kind() == "class" => (parent.and_then(|it| field(it, &["name", "left"])))
                .map_or("default", |holder| last_name(self.short(Some(holder)))),
            name => self.short(name),
        };
        Some((
            ConstructKind::Class,
            json!({ "name": name, "bases": bases }),
        ))
    }

    fn call(self, node: Node) -> Vec<(ConstructKind, Value)> {
        let callee = field(node, &["function", "constructor", "type", "name"]).map(bare);
        let member = callee.and_then(|callee| field(callee, &["attribute", "property", "field"]));
        let name = last_name(self.short(member.or(callee)));
        let object =
            field(node, &["object"]).map(|object| format!("{}.", self.short(Some(object))));
        let full_name = object.unwrap_or_default() + self.short(callee);
        let arguments = match field(node, &["arguments"]) {
            Some(list) if list.kind().starts_with("argument") => parts(list),
            lone => Vec::from_iter(lone),
        };
        let mut found = vec![(
            ConstructKind::Call,
            json!({"name": name, "full_name": full_name, "arguments": arguments.len()}),
        )];
        if let [module] = arguments[..]
            && self.dialect.import_function == Some(name)
        {
            found.push((
                ConstructKind::Import,
                json!({ "name": self.unquoted(module) }),
            ));
        }
        found
    }

    fn unquoted(self, node: Node) -> &'s str {
        self.short(Some(node))
            .trim_matches(['"', '\'', '`', '<', '>'])
    }

    fn imported(self, node: Node) -> Vec<String> {
        match field(node, &["module_name", "source", "path"]) {
            Some(module) => vec![self.unquoted(module).to_owned()],
            None if self.dialect.has_import_lists => parts(node)
                .into_iter()
                .map(|part| self.declared_name(part).to_owned())
                .collect(),
            None => vec![
                parts(node)
                    .into_iter()
                    .map(|part| self.text(part))
                    .collect::<Vec<_>>()
                    .join("."),
            ],
        }
    }

    /// One for each operator of `a < b < c`.
    fn operators(self, node: Node) -> Vec<(ConstructKind, Value)> {
        let operator = |pair: &[Node]| {
            let between = self
                .source
                .get(pair[0].end_byte()..pair[1].start_byte())
                .unwrap_or_default();
            let between =
                field(node, &["operator"]).map_or(between, |operator| self.text(operator));
            let words: Vec<_> = between
                .split_whitespace()
                .filter(|word| *word != "\\")
                .collect();
            self.operator(&words.join(" "), pair[0], pair[1])
        };
        let operands: Vec<_> = parts(node)
            .into_iter()
            .filter(|part| part.kind() != "line_continuation")
            .collect();
        operands.windows(2).map(operator).collect()
    }

    fn operator(self, name: &str, left: Node, right: Node) -> (ConstructKind, Value) {
        let mut value = bare(right);
        if let ("unary_operator" | "unary_expression", &[signed]) =
            (value.kind(), &parts(value)[..])
        {
            value = signed;
        }
        let constant = is_number(value) || is_string(value);
        let (left, right) = (self.short(Some(left)), self.short(Some(right)));
        (
            ConstructKind::Operator,
            json!({ "name": name, "left": left, "right": right, "constant": constant }),
        )
    }

    fn assignment(self, node: Node) -> Vec<(ConstructKind, Value)> {
        let (Some(left), Some(right)) = (field(node, &["left"]), field(node, &["right"])) else {
            return Vec::new();
        };
        let targets = if left.kind().contains("pattern") {
            parts(left)
        } else {
            vec![left]
        };
        let assigned = targets.into_iter().map(|one| {
            (
                ConstructKind::Assignment,
                json!({ "name": self.short(Some(one)) }),
            )
        });
        let operator = self.short(field(node, &["operator"])).trim_end_matches('=');
        assigned
            .chain((!operator.is_empty()).then(|| self.operator(operator, left, right)))
            .collect()
    }

    /// The types that each handler of a `try` catches.
    pub fn handlers(self, node: Node) -> Vec<Vec<String>> {
        let is_handler =
            |part: &Node| part.kind().starts_with("except") || part.kind() == "catch_clause";
        parts(node)
            .into_iter()
            .filter(is_handler)
            .map(|handler| self.caught_by(handler))
            .collect()
    }

    /// An empty name stands for a handler that names no type.
    fn caught_by(self, handler: Node) -> Vec<String> {
        let heading: Vec<_> = parts(handler)
            .into_iter()
            .take_while(|part| !is_block(*part))
            .collect();
        let types = (self.dialect.caught_types)(&heading);
        let names: Vec<_> = types
            .into_iter()
            .map(|one| last_name(self.short(Some(one))).to_owned())
            .collect();
        if names.is_empty() {
            vec![String::new()]
        } else {
            names
        }
    }

    /// The types of Python's `with suppress(...)`.
    pub fn suppressed(self, with: Node) -> Vec<String> {
        let items = parts(with).into_iter().take(1).flat_map(descendants);
        let is_suppress =
            |call: &Node| last_name(self.short(field(*call, &["function"]))) == "suppress";
        let types = items
            .filter(is_suppress)
            .filter_map(|call| field(call, &["arguments"]))
            .flat_map(parts);
        types
            .map(|one| last_name(self.short(Some(one))).to_owned())
            .collect()
    }

    fn does_nothing(self, handler: Node) -> bool {
        let is_idle = |statement: Node| {
            is_lone_string(statement) || ["pass", "...", ";"].contains(&self.text(statement))
        };
        parts(handler)
            .into_iter()
            .filter(|part| is_block(*part))
            .flat_map(parts)
            .all(is_idle)
    }
}

pub fn is_block(node: Node) -> bool {
    matches!(
        node.kind(),
        "block" | "compound_statement" | "statement_block"
    )
}

fn continues_an_if(parent: Node, node: Node) -> bool {
    parent.kind() == "else_clause" || field(parent, &["alternative"]) == Some(node)
}
