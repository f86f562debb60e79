//! Which parts of a source file are keywords, strings and so on, for pages that colour them.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, Parser};

use super::grammar::{descendants, is_comment, is_number, is_string};
use crate::language::Language;

/// Recovering from errors can take quadratic time. The parser reports after every hundred steps, and gives up after
/// this many reports, so that a page is the same on every machine.
const MOST_REPORTS: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Keyword,
    Text,
    Number,
    Comment,
    Function,
    Type,
}

/// The bytes of each token, in order and without overlap. A file in no known language has none.
///
/// The grammars' own highlight queries would say more, but compiling one takes longer than grading a submission.
pub fn tokens(path: &str, source: &str) -> Vec<(Range<usize>, Token)> {
    let (mut parser, mut reports) = (Parser::new(), 0..MOST_REPORTS);
    let mut go_on = |_: &_| {
        reports
            .next()
            .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let tree = Language::of_source(path).and_then(|language| {
        parser
            .set_language(&(language.profile().dialect.grammar)())
            .ok()?;
        let mut read = |from: usize, _| source.as_bytes().get(from..).unwrap_or_default();
        parser.parse_with_options(
            &mut read,
            None,
            Some(ParseOptions::new().progress_callback(&mut go_on)),
        )
    });
    let (mut tokens, mut callees, mut done) = (Vec::new(), Vec::new(), 0);
    for node in tree.iter().flat_map(|tree| descendants(tree.root_node())) {
        callees.extend(function_name(node).map(|name| name.id()));
        let callee = callees
            .iter()
            .rposition(|id| *id == node.id())
            .map(|at| callees.swap_remove(at));
        let token = token_of(node).or(callee.map(|_| Token::Function));
        if let Some(token) =
            token.filter(|_| node.start_byte() >= done && source.get(node.byte_range()).is_some())
        {
            tokens.push((node.byte_range(), token));
            done = node.end_byte();
        }
    }
    tokens
}

fn token_of(node: Node) -> Option<Token> {
    let kind = node.kind();
    let is_word = || {
        kind.trim_start_matches('#')
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b' ')
    };
    match kind {
        _ if !node.is_named() => is_word().then_some(Token::Keyword),
        _ if is_comment(node) => Some(Token::Comment),
        _ if is_string(node) => Some(Token::Text),
        _ if is_number(node) => Some(Token::Number),
        "char_literal" | "character_literal" | "system_lib_string" | "regex" => Some(Token::Text),
        "true" | "false" | "none" | "null" | "null_literal" | "undefined" | "this" | "super" => {
            Some(Token::Keyword)
        }
        "type_identifier"
        | "primitive_type"
        | "integral_type"
        | "floating_point_type"
        | "boolean_type"
        | "void_type" => Some(Token::Type),
        _ => None,
    }
}

/// Lines keep their numbers.
pub fn without_comments(name: &str, source: &str) -> String {
    let (mut code, mut done) = (String::new(), 0);
    let comments = tokens(name, source).into_iter();
    for (bytes, _) in comments.filter(|(_, token)| *token == Token::Comment) {
        code += &source[done..bytes.start];
        code += " ";
        done = bytes.end;
        code.extend(source[bytes].matches('\n'));
    }
    code + &source[done..]
}

/// The name in a call or a definition: `b` in `a.b()`.
fn function_name(node: Node) -> Option<Node> {
    let field = match node.kind() {
        "call" | "call_expression" => "function",
        "function_declarator" => "declarator",
        "function_definition"
        | "function_declaration"
        | "method_declaration"
        | "method_definition"
        | "method_invocation" => "name",
        _ => return None,
    };
    let whole = node.child_by_field_name(field)?;
    let name =
        super::grammar::field(whole, &["attribute", "property", "field", "name"]).unwrap_or(whole);
    name.kind().ends_with("identifier").then_some(name)
}
