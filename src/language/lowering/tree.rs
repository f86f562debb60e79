//! A lowered call, as a harness is given it.

use serde::Serialize;

use crate::value::Operator;

/// A name as the spec writes it, and then the others that will do, in the order to try them.
pub type Names = Vec<String>;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Call {
    pub setup: Vec<Statement>,
    pub code: Node,
    pub times: u32,
    /// Evaluated once the call has returned. The variable `result` then holds its value.
    pub after: Vec<Node>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    Evaluate(Node),
    /// Sets a variable of the case's own.
    Define {
        name: String,
        value: Node,
    },
    /// Sets the program's global, or the case's own variable if there is none. If the global cannot take the value, the
    /// case's own will do only if `is_read`.
    SetGlobal {
        names: Names,
        value: Node,
        is_read: bool,
    },
    SetAttribute {
        owner: Node,
        names: Names,
        value: Node,
    },
    SetItem {
        owner: Node,
        key: Node,
        value: Node,
    },
    /// `target += value`, where the target's class has such an operator.
    Update {
        operator: Operator,
        target: Node,
        value: Node,
        otherwise: Box<Statement>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Node {
    None,
    Bool(bool),
    /// In decimal, of any size.
    Int(String),
    /// As C, Java and JavaScript all read it: `1.5e0`, `Infinity` or `NaN`.
    Float(String),
    Text(String),
    /// A tuple is one too.
    List(Vec<Node>),
    Set(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
    /// The case's own variable, or else what the program has under one of the names.
    Name(Names),
    Attribute {
        owner: Box<Node>,
        names: Names,
    },
    Index {
        owner: Box<Node>,
        key: Box<Node>,
    },
    /// Of the program's function or class. Only if it has none of these names is this the operation `otherwise`.
    Call {
        names: Names,
        arguments: Vec<Node>,
        otherwise: Option<Operator>,
        is_used: bool,
    },
    Method {
        owner: Box<Node>,
        names: Names,
        arguments: Vec<Node>,
    },
    /// Of a value, as in `adder(1)(2)`.
    Invoke {
        function: Box<Node>,
        arguments: Vec<Node>,
    },
    /// A function for the program to call. Its body gives plain values, as the program is to use them.
    Lambda {
        parameters: Vec<String>,
        body: Box<Node>,
    },
    /// On an object, its class's operator. On other values a harness computes nothing, and writes the operands for
    /// [`Operator::apply`]. But if the result `is_used`, as by a function of the program's, it computes arithmetic on
    /// numbers, `+` on texts, `len` and `str`, and gives up on the rest.
    Operation {
        operator: Operator,
        operands: Vec<Node>,
        is_used: bool,
    },
}
