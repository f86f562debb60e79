//! What the one reader of syntax trees needs to know of each language.

use tree_sitter::{Language, Node, Parser, Tree};

/// What makes a member private.
#[derive(Clone, Copy)]
pub enum Privacy {
    Underscore,
    Hash,
    Modifier,
    /// A label such as `private:`, or `static` outside a class.
    Section,
}

/// How a language's programs get the probes' runtime.
#[derive(Clone, Copy)]
pub struct Probing {
    /// Its source. `FUEL` stands for how many calls it allows, and `FILE` for a number that each file has to itself.
    pub runtime: &'static str,
    pub placement: Placement,
    /// What precedes the name of each of its functions.
    pub prefix: &'static str,
}

/// The same for the runtime of traces, in a language that cannot watch itself.
pub type Tracing = Probing;

#[derive(Clone, Copy)]
pub enum Placement {
    Before,
    After,
    /// In a file of this name, beside the main one.
    Beside(&'static str),
}

pub struct Dialect {
    pub grammar: fn() -> Language,
    /// Variables and fields are declared with their types, and a method can name its class's members without `this`.
    pub declares_types: bool,
    pub privacy: Privacy,
    /// A string that stands alone is a comment.
    pub has_docstrings: bool,
    /// `elif` is a word of its own, so an `if` inside an `else` is a new branch.
    pub has_elif: bool,
    /// `import a, b` names two modules.
    pub has_import_lists: bool,
    /// `const f = () => ...` is a usual way to define a function.
    pub names_function_values: bool,
    /// The function that imports a module, such as `require`.
    pub import_function: Option<&'static str>,
    /// A file belongs to the program only if it is imported. Otherwise each file without a `main` does.
    pub imports_its_files: bool,
    /// What takes the place of a statement that is dropped.
    pub empty_statement: &'static str,
    /// `//` is an operator.
    pub has_floor_division: bool,
    /// Text often holds codes such as `%d`.
    pub has_format_codes: bool,
    /// Whether a node with this text is no part of what an assignment asks for, as an import is not.
    pub is_boilerplate: fn(Node, &str) -> bool,
    /// The types that a handler catches, from its parts before its block.
    pub caught_types: for<'t> fn(&[Node<'t>]) -> Vec<Node<'t>>,
    pub probing: Probing,
    pub tracing: Option<Tracing>,
}

impl Dialect {
    /// For a language of C's family.
    pub const fn with_braces(grammar: fn() -> Language) -> Self {
        Self {
            grammar,
            probing: Probing {
                runtime: include_str!("../c/probes.h"),
                placement: Placement::Before,
                prefix: "gradeline_",
            },
            tracing: Some(Tracing {
                runtime: include_str!("../c/traces.h"),
                placement: Placement::Before,
                prefix: "gradeline_",
            }),
            declares_types: true,
            privacy: Privacy::Section,
            has_docstrings: false,
            has_elif: false,
            has_import_lists: false,
            names_function_values: false,
            import_function: None,
            imports_its_files: false,
            empty_statement: ";",
            has_floor_division: false,
            has_format_codes: true,
            is_boilerplate: |node, _| ["preproc_include", "annotation"].contains(&node.kind()),
            caught_types: |_| Vec::new(),
        }
    }

    /// Text with syntax errors still gives a tree, with error nodes in it.
    pub fn parse(&self, source: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).ok()?;
        parser.parse(source, None)
    }
}
