//! Writes the bindings of a C file.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use gimli::constants as dwarf;

use super::debug_info::{DebugInfo, Entry};
use super::macros::Macro;
use super::spelling::{heading, literal, unit_name};

const QUALIFIERS: [gimli::DwTag; 5] = [
    dwarf::DW_TAG_typedef,
    dwarf::DW_TAG_const_type,
    dwarf::DW_TAG_volatile_type,
    dwarf::DW_TAG_restrict_type,
    dwarf::DW_TAG_atomic_type,
];

/// The lengths in `struct gl_more`.
const MOST_WORDS: usize = 16;
const MOST_REALS: usize = 8;
/// These pass a `double` for `...` in registers of its own, so one list of arguments serves every mix of types.
const KEEPS_REALS_APART: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

#[derive(Default)]
struct Type {
    kind: &'static str,
    /// How C names it, if a value of it can be passed.
    spelling: Option<String>,
    size: i64,
    element: Option<usize>,
    length: i64,
}

struct Binder<'a> {
    info: &'a DebugInfo,
    called: &'a BTreeSet<String>,
    types: Vec<Type>,
    /// The index in `types` of each entry.
    known: HashMap<Option<usize>, usize>,
    definitions: String,
    statements: String,
}

/// Binds the functions, globals and enumerators that `called` names. `info` is that of what `source` compiles to.
/// The harness does not hear of the functions in `copies`.
pub fn bindings(
    info: &DebugInfo,
    path: &str,
    source: &str,
    called: &BTreeSet<String>,
    copies: &BTreeSet<String>,
    macros: &[Macro],
) -> String {
    let mut binder = Binder {
        info,
        called,
        types: Vec::new(),
        known: HashMap::new(),
        definitions: String::new(),
        statements: String::new(),
    };
    let macros = || macros.iter().filter(|one| called.contains(&one.name));
    for &offset in &info.top_level {
        let entry = &info.entries[&offset];
        match entry.tag {
            dwarf::DW_TAG_subprogram
                if entry.name.as_ref().is_some_and(|it| copies.contains(it)) => {}
            dwarf::DW_TAG_subprogram => {
                let renaming = macros().filter(|one| entry.name.as_ref() == Some(&one.stands_for));
                for known_as in entry.name.iter().chain(renaming.map(|one| &one.name)) {
                    binder.function(entry, known_as, path, source);
                }
            }
            dwarf::DW_TAG_variable => binder.variable(entry),
            dwarf::DW_TAG_enumeration_type => binder.enumerators(offset),
            _ => {}
        }
    }
    // A macro has no types to give a call's literals, so any other that is called goes to review.
    for one in macros().filter(|one| one.has_parameters) {
        let heading = literal(&format!("#define {}(...)", one.name));
        let rest = format!(".heading = {heading}, {}, 1", literal(path));
        binder.bind("GL_UNSUPPORTED", &one.name, &rest);
    }
    let types: String = binder.types.iter().map(Type::row).collect();
    let (count, unit) = (binder.types.len() + 1, unit_name(path));
    format!(
        "static const struct gl_type gl_types[{count}] = {{{types}{{GL_VOID}}}};\n{}static void {unit}(void) {{\n{}}}\nGL_UNIT({unit});\n",
        binder.definitions, binder.statements
    )
}

impl Type {
    fn row(&self) -> String {
        let (kind, size, length) = (self.kind, self.size, self.length);
        let name = literal(self.spelling.as_deref().unwrap_or_default());
        let element = self.element.map(|element| format!("&gl_types[{element}]"));
        let element = element.as_deref().unwrap_or("0");
        format!("{{{kind}, {name}, {size}, {element}, {length}}},\n")
    }
}

impl Binder<'_> {
    fn bind(&mut self, role: &str, name: &str, rest: &str) {
        let fields = format!("{role}, {}, {rest}", literal(name));
        let _ = writeln!(self.statements, "gl_bind((struct gl_binding){{{fields}}});");
    }

    fn called_name(&self, entry: &Entry) -> Option<String> {
        entry.name.clone().filter(|name| self.called.contains(name))
    }

    fn variable(&mut self, entry: &Entry) {
        let Some(name) = self.called_name(entry) else {
            return;
        };
        let entries = &self.info.entries;
        let is_constant = std::iter::successors(entry.type_at, |at| entries[at].type_at)
            .map(|at| entries[&at].tag)
            .take_while(|tag| QUALIFIERS.contains(tag) || *tag == dwarf::DW_TAG_array_type)
            .any(|tag| tag == dwarf::DW_TAG_const_type);
        let role = match is_constant {
            true => "GL_CONSTANT",
            false => "GL_GLOBAL",
        };
        let of = self.type_of(entry.type_at);
        let rest = format!("0, &gl_types[{of}], 0, (void *)&{name}");
        self.bind(role, &name, &rest);
    }

    fn enumerators(&mut self, offset: usize) {
        let info = self.info;
        for entry in info.children(&info.entries[&offset], dwarf::DW_TAG_enumerator) {
            if let Some(name) = self.called_name(entry) {
                let of = self.type_of(Some(offset));
                let spelling = self.types[of].spelling.as_deref().unwrap_or("int");
                self.definitions += &format!("static {spelling} gl_constant_{name} = {name};\n");
                let rest = format!("0, &gl_types[{of}], 0, &gl_constant_{name}");
                self.bind("GL_CONSTANT", &name, &rest);
            }
        }
    }

    fn function(&mut self, entry: &Entry, known_as: &str, path: &str, source: &str) {
        let (Some(name), None) = (&entry.name, entry.number(dwarf::DW_AT_declaration)) else {
            return;
        };
        let line = entry.number(dwarf::DW_AT_decl_line).unwrap_or(1);
        let from_line: Vec<_> = source.lines().skip(line as usize - 1).take(8).collect();
        let from_line = from_line.join("\n");
        // A function that a header defines has its line there.
        let written = from_line.split('{').next();
        let written = written.filter(|text| text.contains(name)).unwrap_or(name);
        let place = format!("{}, {}, {line}", literal(&heading(written)), literal(path));
        if !self.called.contains(known_as) {
            return self.bind("GL_UNCALLABLE", known_as, &format!(".heading = {place}"));
        }
        let (info, mut arguments, mut types) = (self.info, Vec::new(), String::new());
        for parameter in info.children(entry, dwarf::DW_TAG_formal_parameter) {
            let of = self.type_of(parameter.type_at);
            let Some(spelling) = &self.types[of].spelling else {
                return self.bind("GL_UNSUPPORTED", known_as, &format!(".heading = {place}"));
            };
            arguments.push(format!("*({spelling} *)gl_arguments[{}]", arguments.len()));
            types += &format!("&gl_types[{of}], ");
        }
        let mut dots = info.children(entry, dwarf::DW_TAG_unspecified_parameters);
        let takes_more = !arguments.is_empty() && dots.next().is_some();
        if takes_more && !KEEPS_REALS_APART {
            return self.bind("GL_UNSUPPORTED", known_as, &format!(".heading = {place}"));
        } else if takes_more {
            let more = format!("((struct gl_more *)gl_arguments[{}])", arguments.len());
            arguments.extend((0..MOST_WORDS).map(|at| format!("{more}->words[{at}]")));
            arguments.extend((0..MOST_REALS).map(|at| format!("{more}->reals[{at}]")));
        }
        let (id, result) = (self.definitions.len(), self.type_of(entry.type_at));
        let call = format!("({name})({})", arguments.join(", "));
        let body = match self.types[result].kind {
            "GL_VOID" => format!("{call};"),
            _ => format!(
                "__auto_type gl_value = {call}; __builtin_memcpy(gl_result, &gl_value, sizeof gl_value);"
            ),
        };
        self.definitions += &format!(
            "static void gl_call{id}(void *gl_self, void **gl_arguments, void *gl_result) {{ {body} }}\n\
             static const struct gl_type *const gl_parameters{id}[] = {{{types}0}};\n"
        );
        let rest = format!(
            "0, &gl_types[{result}], gl_call{id}, (void *)&{name}, gl_parameters{id}, {place}, 0, {}",
            u8::from(takes_more)
        );
        self.bind("GL_FUNCTION", known_as, &rest);
    }

    /// The index in `types` of the type at this offset; `None` is `void`.
    fn type_of(&mut self, mut at: Option<usize>) -> usize {
        let (info, mut alias) = (self.info, None);
        while let Some(layer) = at.map(|at| &info.entries[&at])
            && QUALIFIERS.contains(&layer.tag)
        {
            (at, alias) = (layer.type_at, layer.name.clone().or(alias));
        }
        if let Some(known) = self.known.get(&at) {
            return *known;
        }
        // The index and the size are there first, as a struct may point to itself.
        let index = self.types.len();
        self.known.insert(at, index);
        self.types.push(Type::default());
        let Some(entry) = at.map(|at| &info.entries[&at]) else {
            self.types[index].kind = "GL_VOID";
            return index;
        };
        let size = entry.number(dwarf::DW_AT_byte_size).unwrap_or(0);
        self.types[index].size = size;
        let named = |keyword: &str| {
            let tagged = entry.name.as_ref().map(|tag| format!("{keyword} {tag}"));
            tagged.or(alias)
        };
        (self.types[index].kind, self.types[index].spelling) = match entry.tag {
            dwarf::DW_TAG_base_type => (number_kind(entry, size), entry.name.clone()),
            dwarf::DW_TAG_enumeration_type => ("GL_SIGNED", named("enum").or(Some("int".into()))),
            dwarf::DW_TAG_pointer_type => {
                self.types[index].size = size_of::<usize>() as i64;
                self.types[index].element = Some(self.type_of(entry.type_at));
                ("GL_POINTER", Some("void *".to_owned()))
            }
            dwarf::DW_TAG_array_type => {
                self.types[index] = self.array(entry);
                ("GL_ARRAY", None)
            }
            dwarf::DW_TAG_structure_type if size > 0 && self.fields(entry, index).is_some() => {
                ("GL_STRUCT", named("struct"))
            }
            dwarf::DW_TAG_structure_type => ("GL_OTHER", named("struct")),
            dwarf::DW_TAG_subroutine_type => ("GL_CODE", None),
            dwarf::DW_TAG_union_type => ("GL_OTHER", named("union")),
            _ => ("GL_OTHER", None),
        };
        index
    }

    /// One entry has all the dimensions, the outermost first.
    fn array(&mut self, entry: &Entry) -> Type {
        let (info, mut element) = (self.info, self.type_of(entry.type_at));
        for range in info.children(entry, dwarf::DW_TAG_subrange_type).rev() {
            let beyond = range.number(dwarf::DW_AT_upper_bound).map(|last| last + 1);
            let length = range.number(dwarf::DW_AT_count).or(beyond).unwrap_or(0);
            self.types.push(Type {
                kind: "GL_ARRAY",
                spelling: None,
                size: self.types[element].size * length,
                element: Some(element),
                length,
            });
            element = self.types.len() - 1;
        }
        self.types.pop().unwrap_or_default()
    }

    /// Binds the fields, unless one is a bit field or has no name.
    fn fields(&mut self, entry: &Entry, owner: usize) -> Option<()> {
        let place = |field: &Entry| {
            let offset = field.number(dwarf::DW_AT_data_member_location)?;
            let is_whole = field.number(dwarf::DW_AT_bit_size).is_none();
            is_whole.then_some((field.name.clone()?, offset, field.type_at))
        };
        let fields = self.info.children(entry, dwarf::DW_TAG_member).map(place);
        for (name, offset, at) in fields.collect::<Option<Vec<_>>>()? {
            let of = self.type_of(at);
            let rest = format!("&gl_types[{owner}], &gl_types[{of}], 0, (void *){offset}");
            self.bind("GL_FIELD", &name, &rest);
        }
        Some(())
    }
}

fn number_kind(entry: &Entry, size: i64) -> &'static str {
    match gimli::DwAte(entry.number(dwarf::DW_AT_encoding).unwrap_or(0) as u8) {
        _ if entry.name.as_deref() == Some("char") => "GL_CHAR",
        dwarf::DW_ATE_boolean => "GL_BOOL",
        dwarf::DW_ATE_float => "GL_FLOAT",
        dwarf::DW_ATE_signed | dwarf::DW_ATE_signed_char if size <= 8 => "GL_SIGNED",
        dwarf::DW_ATE_unsigned | dwarf::DW_ATE_unsigned_char if size <= 8 => "GL_UNSIGNED",
        _ => "GL_OTHER",
    }
}
