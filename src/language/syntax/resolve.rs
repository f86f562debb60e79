//! Which of the program's functions a call leads to, going by its receiver and its arguments.

use super::facts::is_function_value;
use super::grammar::{ancestors, last_name, parts};
use super::reach::CONSTRUCTORS;
use super::symbols::{Binding, Routine, Site, Symbols};
use super::types::callee;

const NUMBERS: [&str; 7] = ["int", "long", "short", "char", "float", "double", "size_t"];
/// A receiver of unknown type with such a word in its name is taken for another node of the same structure.
const LINKS: [&str; 11] = [
    "next", "prev", "left", "right", "rest", "child", "parent", "node", "subtree", "branch", "kid",
];
/// Otherwise one with a method of these names is taken for a collection or a text.
const OF_LIBRARIES: &str = "__len__ __repr__ __str__ add append clear close concat copy count delete discard entries \
                            extend filter find forEach format get has includes index indexOf insert items join keys \
                            lower map pop push read reduce remove replace reverse set shift slice sort split strip \
                            toString unshift update upper values write";

/// Indexes of routines.
#[derive(Default)]
pub struct Targets {
    pub routines: Vec<usize>,
    /// The call may lead to only one of them, or to none.
    pub is_doubtful: bool,
}

impl From<Vec<usize>> for Targets {
    fn from(routines: Vec<usize>) -> Self {
        Self {
            routines,
            is_doubtful: false,
        }
    }
}

impl<'t> Symbols<'t> {
    /// Those that it calls, and those that it hands to another function, as in `map(flatten, rows)`.
    pub fn targets(&self, call: Site<'t>) -> Vec<Targets> {
        let Some((receiver, name)) = callee(call) else {
            return Vec::new();
        };
        let arguments =
            call.part(&["arguments"])
                .map(|list| match list.node.kind().starts_with("argument") {
                    true => parts(list.node).into_iter().map(|it| call.at(it)).collect(),
                    false => vec![list],
                });
        let is_typed = call.reader.dialect.declares_types;
        let mut all = vec![match (receiver, name, arguments.as_deref()) {
            (None, "len" | "str" | "repr", Some(&[object]))
                if call.reader.dialect.has_docstrings =>
            {
                self.through(object, self.named(&format!("__{name}__"), call, None))
            }
            (_, _, arguments) if self.is_own(name) => {
                let names = CONSTRUCTORS.into_iter().chain([name]);
                let all = names.flat_map(|name| self.named(name, call, arguments));
                self.best(
                    self.nearest(&all.collect::<Vec<_>>(), vec![name]).into(),
                    arguments,
                )
            }
            (Some(receiver), _, arguments) => {
                // `Tree.size(node)` passes the receiver as an argument.
                let counted = arguments.filter(|_| is_typed || !self.is_own(receiver.text()));
                self.best(
                    self.through(receiver, self.named(name, call, counted)),
                    arguments,
                )
            }
            (None, _, arguments) => {
                let fitting = self.named(name, call, arguments);
                self.best(self.alone(call, fitting).into(), arguments)
            }
        }];
        let arguments = arguments.into_iter().flatten();
        let handed = arguments.clone().filter(|argument| {
            let is_hidden = |bindings: &[Binding]| {
                let is_function = |value: Site| is_function_value(value.node);
                !bindings.iter().any(|it| it.value.is_some_and(is_function))
            };
            !is_typed
                && argument.node.kind() == "identifier"
                && !self.variable(*argument).is_some_and(is_hidden)
        });
        all.extend(handed.map(|name| self.alone(name, self.named(name.text(), name, None)).into()));
        let own_method = |argument: Site<'t>| {
            let (object, name) = (
                argument.part(&["object"])?,
                argument.part(&["property", "attribute"])?,
            );
            (!is_typed && ["this", "self"].contains(&object.text()))
                .then(|| self.through(object, self.named(name.text(), name, None)))
        };
        all.extend(arguments.filter_map(own_method));
        all
    }

    /// The definitions of this name that can take so many arguments.
    fn named(&self, name: &str, call: Site, arguments: Option<&[Site]>) -> Vec<usize> {
        let is_spread = |argument: &Site| {
            let kind = argument.node.kind();
            kind.ends_with("splat") || kind.ends_with("expansion")
        };
        // JavaScript takes any number.
        let count = arguments
            .filter(|all| !call.reader.dialect.names_function_values && !all.iter().any(is_spread))
            .map(<[_]>::len);
        let fits = |routine: &Routine| {
            let most = routine.parameters.len();
            count.is_none_or(|count| {
                count + routine.optional >= most && (count <= most || routine.takes_more)
            })
        };
        let all = self.by_name.get(name).into_iter().flatten().copied();
        all.filter(|at| !self.routines[*at].is_prototype && fits(&self.routines[*at]))
            .collect()
    }

    fn keep(&self, routines: &[usize], is_wanted: impl Fn(&Routine<'t>) -> bool) -> Vec<usize> {
        let all = routines.iter().copied();
        all.filter(|at| is_wanted(&self.routines[*at])).collect()
    }

    /// Those of the first of these classes that has any.
    fn nearest(&self, routines: &[usize], classes: Vec<&str>) -> Vec<usize> {
        classes
            .into_iter()
            .map(|class| self.keep(routines, |routine| routine.class == Some(class)))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// For a name without a receiver.
    fn alone(&self, call: Site<'t>, fitting: Vec<usize>) -> Vec<usize> {
        let is_typed = call.reader.dialect.declares_types;
        let written = call.part(&["function"]).map_or("", Site::text);
        let qualifier = written.rsplit_once("::").map(|(it, _)| last_name(it));
        let methods = match qualifier {
            Some("std") => return Vec::new(),
            // A namespace, too, is a function's `class`.
            Some(class) => self.nearest(&fitting, self.lineage(class)),
            None if is_typed => self.nearest(&fitting, self.in_sight_of(call.class)),
            None => Vec::new(),
        };
        if !methods.is_empty() || qualifier.is_some_and(|class| self.is_own(class)) {
            return methods;
        }
        let has_own_name = |routine: &Routine| {
            let site = routine.site;
            site.node.kind() == "function_expression" && site.part(&["name"]).is_some()
        };
        let free = self.keep(&fitting, |it| it.class.is_none() || has_own_name(it));
        let around = std::iter::successors(call.routine, |at| self.routines[*at].site.routine);
        let mut scopes = around.map(Some).chain([None]);
        let visible = scopes.find_map(|scope| {
            Some(self.keep(&free, |it| it.site.routine == scope)).filter(|it| !it.is_empty())
        });
        let visible = visible.unwrap_or_default();
        let in_file = self.keep(&visible, |it| it.site.file == call.file);
        if is_typed || in_file.is_empty() {
            visible
        } else {
            in_file
        }
    }

    /// For a method of this receiver.
    fn through(&self, receiver: Site<'t>, fitting: Vec<usize>) -> Targets {
        let (own, text) = (receiver.class, receiver.text());
        if text == "super" || text.starts_with("super(") {
            return self
                .nearest(&fitting, self.lineage(own).split_off(1))
                .into();
        } else if ["this", "self", "cls"].contains(&text) {
            return self.nearest(&fitting, self.lineage(own)).into();
        }
        let class = self.type_of(receiver).map(|it| self.class_named(&it));
        let Some(class) = class else {
            return self.through_unknown(receiver, &fitting);
        };
        if let Some((class, _)) = self.bases.get_key_value(&*class) {
            // The object may be of any class that inherits from the declared one.
            let is_heir = |routine: &Routine<'t>| {
                let lineage = routine.class.map(|it| self.lineage(it)).unwrap_or_default();
                text != *class && lineage.iter().skip(1).any(|base| base == class)
            };
            let inherited = self.nearest(&fitting, self.lineage(class));
            return [inherited, self.keep(&fitting, is_heir)].concat().into();
        }
        // A JavaScript object, or a module, whose function names it.
        let is_holder = |routine: &Routine| {
            let holder = ancestors(routine.site.node)
                .find_map(|outer| routine.site.at(outer).part(&["name", "left"]));
            routine.class == Some(&class)
                || routine.class == Some("") && holder.is_some_and(|it| it.text().starts_with(text))
        };
        self.keep(&fitting, is_holder).into()
    }

    fn through_unknown(&self, receiver: Site<'t>, fitting: &[usize]) -> Targets {
        let methods = self.keep(fitting, |routine| routine.class.is_some());
        let Some(first) = methods.first() else {
            return Targets::default();
        };
        let lineage = self.lineage(receiver.class);
        let is_kin = |routine: &Routine<'t>| {
            let other = self.lineage(routine.class.unwrap_or_default());
            routine.class == Some(receiver.class)
                || other
                    .iter()
                    .any(|it| self.is_own(it) && lineage.contains(it))
        };
        let kin = self.keep(&methods, is_kin);
        let text = receiver.text().to_lowercase();
        let name = self.routines[*first].name;
        if LINKS.iter().any(|word| text.contains(word)) && !kin.is_empty() {
            // A list's `node.size()` is rather that of a class of nodes.
            let is_of_nodes = |it: &Routine| it.class.is_some_and(|it| it.contains("Node"));
            let of_nodes = self.keep(&methods, is_of_nodes);
            if of_nodes.is_empty() { kin } else { of_nodes }.into()
        } else if OF_LIBRARIES.split(' ').any(|known| known == name) {
            Targets::default()
        } else {
            Targets {
                is_doubtful: !kin.is_empty() && kin.len() < methods.len(),
                routines: methods,
            }
        }
    }

    /// Of overloads, those whose parameters agree best with the types of the arguments.
    fn best(&self, mut targets: Targets, arguments: Option<&[Site<'t>]>) -> Targets {
        let Some(arguments) = arguments.filter(|_| !targets.routines.is_empty()) else {
            return targets;
        };
        let class_of = |argument: &Site<'t>| Some(self.class_named(&self.type_of(*argument)?));
        let given: Vec<_> = arguments.iter().map(class_of).collect();
        let score = |at: &usize| -> Option<usize> {
            let pairs = self.routines[*at].parameters.iter().zip(&given);
            let pairs = pairs.filter_map(|(wanted, given)| Some((wanted, given.as_deref()?)));
            let is_number = |name: &str| NUMBERS.contains(&name);
            pairs
                .map(|(wanted, given)| match &*self.class_named(wanted) {
                    wanted if wanted.eq_ignore_ascii_case(given) => Some(2),
                    wanted if is_number(wanted) && is_number(given) => Some(1),
                    wanted if self.is_own(wanted) && is_number(given) => None,
                    _ => Some(0),
                })
                .sum()
        };
        let highest = targets.routines.iter().filter_map(score).max();
        targets
            .routines
            .retain(|at| highest.is_some() && score(at) == highest);
        let tied: Vec<_> = targets
            .routines
            .iter()
            .map(|at| &self.routines[*at])
            .collect();
        targets.is_doubtful |= tied
            .windows(2)
            .any(|it| it[0].class == it[1].class && it[0].parameters != it[1].parameters);
        targets
    }
}
