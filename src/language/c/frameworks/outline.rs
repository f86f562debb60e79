//! The parts of a test file: its tests, and the declarations around them. Tests are macros, which no grammar of C++ reads.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Comments and directives come first, so that nothing within them is a token.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r"//(?:\\\n|.)*|(?s:/\*.*?\*/)|(?m:^)[ \t]*#(?:\\\n|(?s:/\*.*?\*/)|.)*";
    let literal =
        r#"(?:u8|[uUL])?R"([^(\s"]*)\(|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.']*"#;
    Regex::new(&format!(r"({skipped})|{literal}|\w+|::|\S")).expect("a valid pattern")
});

#[derive(Debug, Clone)]
pub struct Token<'s> {
    pub text: &'s str,
    pub bytes: Range<usize>,
}

/// A declaration at the top of the file, or of a namespace or a suite.
#[derive(Debug, Clone, Default)]
pub struct Item {
    pub bytes: Range<usize>,
    /// What it declares. A `using namespace` or a `static_assert` declares nothing.
    pub name: Option<String>,
    /// With their braces: its own, or those of a class's methods.
    pub bodies: Vec<Range<usize>>,
    /// The name of the macro that it is, and each word or text among that macro's arguments.
    pub call: Option<(String, Vec<String>)>,
    /// The name of the test that it is.
    pub test: Option<String>,
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(found) = TOKEN.captures_at(source, at) {
        let start = found.get_match().start();
        at = found.get_match().end();
        if let Some(fence) = found.get(2) {
            let closing = format!("){}\"", fence.as_str());
            at = (source[at..].find(&closing)).map_or(source.len(), |end| at + end + closing.len());
        }
        if found.get(1).is_none() {
            let (text, bytes) = (&source[start..at], start..at);
            tokens.push(Token { text, bytes });
        }
    }
    tokens
}

pub fn line_at(source: &str, byte: usize) -> usize {
    source[..byte].matches('\n').count() + 1
}

/// The source with each of these ranges replaced. Lines keep their numbers, and a range within an earlier one is passed over.
pub fn edited(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
    let (mut text, mut done) = (String::new(), 0);
    for (bytes, new) in edits {
        if bytes.start >= done {
            text += &source[done..bytes.start];
            text += &new;
            done = bytes.end;
            text.extend(source[bytes].matches('\n'));
        }
    }
    text + &source[done..]
}

pub fn items(source: &str) -> Vec<Item> {
    let tokens = tokens(source);
    let mut items = Vec::new();
    read_scope(&tokens, "", &mut items);
    name_plain_tests(&tokens, &mut items);
    // doctest lets two tests have one name.
    for at in 0..items.len() {
        let (earlier, rest) = items.split_at_mut(at);
        let line = line_at(source, rest[0].bytes.start);
        match &mut rest[0].test {
            Some(name) if name.is_empty() => *name = format!("line {line}"),
            Some(name) if earlier.iter().any(|it| it.test.as_ref() == Some(name)) => {
                *name += &format!(".line {line}");
            }
            _ => {}
        }
    }
    items
}

/// Unity's tests are plain functions: those that `main` runs, or else those that are named as tests.
fn name_plain_tests(tokens: &[Token], items: &mut [Item]) {
    let run = tokens.windows(3).filter(|it| it[0].text == "RUN_TEST");
    let run = Vec::from_iter(run.map(|it| it[2].text));
    if run.is_empty() && items.iter().any(|item| item.test.is_some()) {
        return;
    }
    for item in items.iter_mut().filter(|item| item.bodies.len() == 1) {
        let heading = within(tokens, &(item.bytes.start..item.bodies[0].start));
        let is_test = |name: &String| match String::from_iter(heading.iter().map(|it| it.text)) {
            _ if !run.is_empty() => run.contains(&&**name),
            heading => {
                ["test", "spec", "should"]
                    .iter()
                    .any(|it| name.starts_with(it))
                    && (heading.replace("(void)", "()")).ends_with(&format!("void{name}()"))
            }
        };
        item.test = item.test.take().or(item.name.clone().filter(is_test));
    }
}

pub fn within<'t, 's>(tokens: &'t [Token<'s>], bytes: &Range<usize>) -> &'t [Token<'s>] {
    let before = |end| tokens.partition_point(|token| token.bytes.start < end);
    &tokens[before(bytes.start)..before(bytes.end)]
}

/// The index of the bracket that closes the one at `open`, or else of the last token.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let is_last = |at: &usize| {
        depth += match tokens[*at].text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        depth <= 0
    };
    (open..tokens.len())
        .find(is_last)
        .unwrap_or(tokens.len() - 1)
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && !text.ends_with('"')
}

fn is_macro(text: &str) -> bool {
    is_word(text) && text.len() > 2 && !text.contains(char::is_lowercase)
}

fn read_scope(mut tokens: &[Token], suite: &str, items: &mut Vec<Item>) {
    let mut suite = suite.to_owned();
    while !tokens.is_empty() {
        let (end, brace) = extent(tokens);
        let (own, rest) = tokens.split_at(end + 1);
        tokens = rest;
        let heading = without_template(&own[..brace.unwrap_or(own.len())]);
        let inside = brace.map(|at| own.get(at + 1..closing(own, at)).unwrap_or_default());
        let call = macro_call(heading);
        let first_text = || Some(format!("{}.", text_in(heading)?));
        match (
            call.as_ref()
                .map(|(name, _)| name.trim_start_matches("DOCTEST_")),
            inside,
        ) {
            (Some("TEST_SUITE"), Some(inside)) => {
                read_scope(inside, &first_text().unwrap_or_default(), items);
            }
            (Some("TEST_SUITE_BEGIN"), _) => suite = first_text().unwrap_or_default(),
            (Some("TEST_SUITE_END"), _) => suite.clear(),
            (_, Some(inside)) if opens_scope(heading) => read_scope(inside, &suite, items),
            _ => {
                let mut item = Item {
                    bytes: own[0].bytes.start..own[end].bytes.end,
                    name: call.is_none().then(|| declared(heading, own)).flatten(),
                    ..Item::default()
                };
                if let Some(brace) = brace.filter(|_| own[end].text == "}") {
                    item.bodies.push(own[brace].bytes.start..item.bytes.end);
                    let test = call.as_ref().and_then(|call| test_name(call, heading));
                    item.test = test.map(|name| format!("{suite}{name}"));
                } else if let Some(inside) = inside.filter(|_| is_class(heading)) {
                    let mut members = Vec::new();
                    read_scope(inside, "", &mut members);
                    item.bodies
                        .extend(members.into_iter().flat_map(|it| it.bodies));
                }
                items.push(Item { call, ..item });
            }
        }
    }
}

/// The index of the last token of the first declaration, and that of the brace which opens its body or its members.
fn extent(tokens: &[Token]) -> (usize, Option<usize>) {
    let first = tokens.len() - without_template(tokens).len();
    let (mut at, mut brace) = (first, None);
    let (mut has_parameters, mut has_value, mut has_initialisers) = (false, false, false);
    while let Some(token) = tokens.get(at) {
        let before = at.checked_sub(1).map_or("", |at| tokens[at].text);
        match token.text {
            ";" => return (at, brace),
            "=" => has_value |= tokens[..at].iter().all(|it| it.text != "operator"),
            ":" => has_initialisers = has_parameters,
            "[" => at = closing(tokens, at),
            "(" => {
                let is_call = at == first + 1 && is_macro(before);
                (has_parameters, at) = (true, closing(tokens, at));
                // A macro needs no semicolon.
                if is_call && tokens.get(at + 1).is_some_and(|next| is_word(next.text)) {
                    return (at, None);
                }
            }
            "{" if has_initialisers && (is_word(before) || before == ">") => {
                at = closing(tokens, at)
            }
            "{" if has_parameters && !has_value || opens_scope(&tokens[..at]) => {
                return (closing(tokens, at), Some(at));
            }
            "{" => (brace, at) = (brace.or(Some(at)), closing(tokens, at)),
            _ => {}
        }
        at += 1;
    }
    (tokens.len() - 1, None)
}

fn without_template<'t, 's>(tokens: &'t [Token<'s>]) -> &'t [Token<'s>] {
    if !matches!(tokens, [first, second, ..] if first.text == "template" && second.text == "<") {
        return tokens;
    }
    let mut depth = 0;
    let end = tokens.iter().skip(1).position(|token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0
    });
    end.map_or(tokens, |end| &tokens[end + 2..])
}

fn opens_scope(heading: &[Token]) -> bool {
    match heading {
        [first, second] if first.text == "extern" => second.text.starts_with('"'),
        _ => heading.iter().take(2).any(|it| it.text == "namespace"),
    }
}

fn is_class(heading: &[Token]) -> bool {
    let has = |words: &[&str]| heading.iter().any(|it| words.contains(&it.text));
    has(&["class", "struct", "union"]) && !has(&["=", "enum"])
}

fn declared(heading: &[Token], whole: &[Token]) -> Option<String> {
    let first = heading.first()?.text;
    let has = |word| heading.iter().any(|it| it.text == word);
    if has("operator") {
        return Some("operator".to_owned());
    }
    if has("namespace") && !has("=")
        || ["static_assert", "_Static_assert", "template"].contains(&first)
    {
        return None;
    }
    let ends_name = |token: &Token| ["(", "=", "[", ":", ";"].contains(&token.text);
    let before = match first {
        "typedef" => whole,
        _ => heading.split(ends_name).next()?,
    };
    let mut words = before.iter().rev().map(|it| it.text);
    Some(words.find(|it| is_word(it) && *it != "final")?.to_owned())
}

fn macro_call(heading: &[Token]) -> Option<(String, Vec<String>)> {
    let [name, open, arguments @ ..] = heading else {
        return None;
    };
    let plain = |token: &Token| match is_word(token.text) {
        true => Some(token.text.to_owned()),
        false => text_in(std::slice::from_ref(token)),
    };
    (is_macro(name.text) && open.text == "(").then(|| {
        (
            name.text.to_owned(),
            arguments.iter().filter_map(plain).collect(),
        )
    })
}

/// The first text, of however many literals it is made.
fn text_in(tokens: &[Token]) -> Option<String> {
    let is_text = |token: &&Token| token.text.len() > 1 && token.text.starts_with('"');
    let mut literals = (tokens
        .iter()
        .skip_while(|it| !is_text(it))
        .take_while(is_text))
    .peekable();
    literals.peek()?;
    let text = String::from_iter(literals.map(|it| &it.text[1..it.text.len() - 1]));
    Some(text.replace("\\\"", "\"").replace("\\\\", "\\"))
}

/// Of a macro with a body. One whose name is computed is known only to its framework.
fn test_name((name, words): &(String, Vec<String>), heading: &[Token]) -> Option<String> {
    const WITH_SUITE: [&str; 6] = [
        "TEST",
        "TEST_F",
        "TEST_P",
        "TYPED_TEST",
        "TYPED_TEST_P",
        "GTEST_TEST",
    ];
    match &words[..] {
        [suite, test] if WITH_SUITE.contains(&&**name) => Some(format!("{suite}.{test}")),
        [] if name.ends_with("TEST_CASE") => Some(String::new()),
        _ if name.contains("TEST_CASE") || name.contains("SCENARIO") => {
            // The first of Catch2's two texts is the name, and the second holds tags.
            let is_named = heading[2..]
                .split(|it| it.text == ",")
                .find(|it| text_in(it).is_some());
            let plain = is_named.filter(|it| it[0].text.starts_with('"'));
            text_in(plain?).filter(|text| !text.starts_with('['))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str, of: fn(Item) -> Option<String>) -> Vec<String> {
        items(source).into_iter().filter_map(of).collect()
    }

    #[test]
    fn tests_are_found_in_namespaces_and_suites_and_not_in_comments_or_texts() {
        let source = "namespace a { TEST(Pile, top) { f(R\"x(} TEST(No, raw) {)x\", '}', 1'000); } }\n\
            // TEST(No, comment) {}\n#define M TEST(No, directive) {\n\
            TEST_SUITE(\"s\") { TEST_CASE(\"one \" \"two\") {} }\nTYPED_TEST_SUITE(A, B)\n\
            TEST_CASE_METHOD(Fix, \"same\", \"[tag]\") {}\nSCENARIO(\"same\") {}";
        let tests = names(source, |item| item.test);
        assert_eq!(tests, ["Pile.top", "s.one two", "same", "same.line 7"]);
    }

    #[test]
    fn unitys_tests_are_those_that_main_runs_or_else_those_named_as_tests() {
        let functions = "void test_a(void) {} static void b() {} void test_with(int n) {}";
        assert_eq!(names(functions, |item| item.test), ["test_a"]);
        let with_main = format!("{functions} int main() {{ RUN_TEST(b); }}");
        assert_eq!(names(&with_main, |item| item.test), ["b"]);
    }

    #[test]
    fn a_declaration_has_its_name_and_its_bodies() {
        let source = "template <class T = int> struct Fix final : Base { Fix() : a{1}, b(2) {} \
            public: void SetUp() override { x(); } int a{0}; };\nusing namespace std; static_assert(f(1), \"\");\n\
            const int ROWS[] = {1, 2}; auto half = [](int n) { return n; }; typedef struct { int a; } row;";
        assert_eq!(
            names(source, |item| item.name),
            ["Fix", "ROWS", "half", "row"]
        );
        let bodies = items(source).into_iter().flat_map(|item| item.bodies);
        assert_eq!(
            Vec::from_iter(bodies.map(|it| &source[it])),
            ["{}", "{ x(); }"]
        );
    }

    #[test]
    fn any_start_of_a_file_can_be_read() {
        let source = "template <> struct A { A() : b{1} {} }; TEST_CASE(\"é\") { } extern \"C\" { ) } ] namespace {";
        for (end, _) in source.char_indices() {
            assert!(
                items(&source[..end])
                    .iter()
                    .all(|item| item.bytes.end <= end)
            );
        }
    }
}
