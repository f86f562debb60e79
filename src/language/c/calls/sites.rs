//! What a call's text tells about the types of its parts, whatever the program.
//!
//! C++ needs an operator or a template to be compiled for the types that it is used with. So each part of a call is
//! reduced to its [`Shape`], without its values, and is known by a hash of that: its [`Site`]. The build compiles an
//! instance for each site of the spec, and a job names the site whose instances a call may use.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::spelling::operator_name;
use crate::language::lowering::{Names, Node};

/// No function has this name.
pub const STORE_ITEM: &str = "[]=";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u64);

#[derive(Debug, Hash)]
pub enum Shape {
    /// A literal, by its type in C++.
    Scalar(&'static str),
    Text {
        is_letter: bool,
    },
    List {
        items: BTreeSet<Site>,
        length: usize,
        /// Two items keep their order, as they may be a pair.
        pair: Option<[Site; 2]>,
    },
    Map {
        keys: BTreeSet<Site>,
        values: BTreeSet<Site>,
    },
    /// `None`, which has no type to deduce.
    Untyped,
    /// A global, an enumerator or a field.
    Named(Names),
    /// What the setup has assigned. It may have gone into a global.
    Variable {
        name: String,
        value: Site,
    },
    Call {
        names: Names,
        owner: Option<Site>,
        arguments: Vec<Site>,
        /// Without an owner: all the calls of methods in its case, which tell a class template's types.
        methods: BTreeSet<Site>,
    },
    /// `name` is that of the C++ function, if the operator can have one.
    Operation {
        name: Option<String>,
        symbol: String,
        operands: Vec<Site>,
    },
}

#[derive(Debug, Default)]
pub struct Sites {
    pub shapes: BTreeMap<Site, Shape>,
    /// Of the call that is being read.
    variables: HashMap<String, Site>,
    methods: BTreeSet<Site>,
    methods_seen: BTreeSet<Site>,
}

impl Site {
    pub fn of(what: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        what.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// The name in C++, the symbol, the operands and whether the result is used, of all that C++ takes for an operator.
    pub fn operation_in(node: &Node) -> Option<(Option<String>, &'static str, Vec<Node>, bool)> {
        let (symbol, first, others) = match node {
            Node::Operation {
                operator,
                operands,
                is_used,
            } => {
                return Some((
                    operator_name(*operator),
                    operator.symbol(),
                    operands.clone(),
                    *is_used,
                ));
            }
            Node::Index { owner, key } => ("[]", owner, std::slice::from_ref(&**key)),
            Node::Invoke {
                function,
                arguments,
            } => ("()", function, &arguments[..]),
            _ => return None,
        };
        let operands = [&**first].into_iter().chain(others).cloned().collect();
        Some((Some(format!("operator{symbol}")), symbol, operands, true))
    }
}

impl Display for Site {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Sites {
    /// Every name that the calls may ask the program for.
    pub fn names(&self) -> BTreeSet<String> {
        let names = self.shapes.values().flat_map(|shape| match shape {
            Shape::Named(names) | Shape::Call { names, .. } => &names[..],
            Shape::Variable { name, .. } => std::slice::from_ref(name),
            Shape::Operation { name, .. } => name.as_slice(),
            _ => &[],
        });
        names.cloned().collect()
    }

    /// Whether it is a method's result, as `list.begin()` and `list.begin() + 1` are.
    pub fn comes_from_method(&self, site: Site) -> bool {
        match &self.shapes[&site] {
            Shape::Call { owner, .. } => owner.is_some(),
            Shape::Variable { value, .. } => self.comes_from_method(*value),
            Shape::Operation { operands, .. } => {
                operands.iter().any(|it| self.comes_from_method(*it))
            }
            _ => false,
        }
    }

    /// A call with methods is read twice, as a constructor comes before the methods that tell its types.
    pub fn read_call<T>(&mut self, read: impl Fn(&mut Self) -> T) -> T {
        (self.variables, self.methods, self.methods_seen) = Default::default();
        let first = read(self);
        if self.methods_seen.is_empty() {
            return first;
        }
        self.variables.clear();
        self.methods = std::mem::take(&mut self.methods_seen);
        read(self)
    }

    /// `a[0] = 'x'` tells a class template's types as a method's arguments do.
    pub fn store_item(&mut self, owner: &Node, key: &Node, value: &Node) {
        let shape = Shape::Call {
            names: vec![STORE_ITEM.to_owned()],
            owner: Some(self.of(owner)),
            arguments: vec![self.of(key), self.of(value)],
            methods: BTreeSet::new(),
        };
        self.add(shape);
    }

    pub fn define(&mut self, name: &str, value: &Node) {
        let (name, value) = (name.to_owned(), self.of(value));
        let site = self.add(Shape::Variable {
            name: name.clone(),
            value,
        });
        self.variables.insert(name, site);
    }

    pub fn operation(&mut self, name: Option<String>, symbol: &str, operands: &[Node]) -> Site {
        let (symbol, operands): (_, Vec<_>) = (symbol.to_owned(), self.each(operands));
        // The key of `a['x']` may tell a class template's type.
        if let ("[]", &[owner, key]) = (&*symbol, &operands[..]) {
            self.add(Shape::Call {
                names: vec![STORE_ITEM.to_owned()],
                owner: Some(owner),
                arguments: vec![key],
                methods: BTreeSet::new(),
            });
        }
        self.add(Shape::Operation {
            name,
            symbol,
            operands,
        })
    }

    pub fn of(&mut self, node: &Node) -> Site {
        if let Some((name, symbol, operands, _)) = Site::operation_in(node) {
            return self.operation(name, symbol, &operands);
        }
        let shape = match node {
            Node::Bool(_) => Shape::Scalar("bool"),
            Node::Int(digits) if digits.parse::<i32>().is_ok() => Shape::Scalar("int"),
            Node::Int(_) => Shape::Scalar("long long"),
            Node::Float(_) => Shape::Scalar("double"),
            Node::Text(text) => Shape::Text {
                is_letter: text.len() == 1,
            },
            Node::List(items) | Node::Set(items) => Shape::List {
                items: self.each(items),
                length: items.len(),
                pair: <&[_; 2]>::try_from(&items[..])
                    .ok()
                    .map(|two| two.each_ref().map(|item| self.of(item))),
            },
            Node::Map(entries) => Shape::Map {
                keys: self.each(entries.iter().step_by(2)),
                values: self.each(entries.iter().skip(1).step_by(2)),
            },
            Node::Name(names) if let Some(site) = self.variables.get(&names[0]) => return *site,
            Node::Name(names) | Node::Attribute { names, .. } => Shape::Named(names.clone()),
            Node::Call {
                names, arguments, ..
            } => Shape::Call {
                names: names.clone(),
                owner: None,
                methods: self.methods.clone(),
                arguments: self.each(arguments),
            },
            Node::Method {
                owner,
                names,
                arguments,
            } => Shape::Call {
                names: names.clone(),
                owner: Some(self.of(owner)),
                methods: BTreeSet::new(),
                arguments: self.each(arguments),
            },
            _ => Shape::Untyped,
        };
        self.add(shape)
    }

    fn each<'n, C: FromIterator<Site>>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> C {
        nodes.into_iter().map(|node| self.of(node)).collect()
    }

    fn add(&mut self, shape: Shape) -> Site {
        let site = Site::of(&shape);
        if matches!(shape, Shape::Call { owner: Some(_), .. }) {
            self.methods_seen.insert(site);
        }
        self.shapes.insert(site, shape);
        site
    }
}
