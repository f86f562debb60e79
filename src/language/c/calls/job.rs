//! Lowered calls, in the form that the harness reads.
//!
//! Each part is a tag, the number of its own parts, the length of its text, a colon, the text, and then those parts.
//! `harness.h` lists the tags.

use super::sites::{Site, Sites};
use super::spelling::operator_name;
use crate::fault::{Cause, Feature};
use crate::language::harness::{Job, VALUE_LIMITS};
use crate::language::lowering::{Call, Node, Statement, lower};
use crate::language::settings::BuildSettings;

const LANGUAGE: &str = "C or C++";

pub fn job_text(job: &Job) -> Result<String, Cause> {
    let mut sites = Sites::default();
    let calls = lower(job, LANGUAGE)?;
    let calls: Result<Vec<_>, _> = calls.iter().map(|call| write(call, &mut sites)).collect();
    let settings = [
        VALUE_LIMITS.depth,
        VALUE_LIMITS.parts,
        job.shows_objects.into(),
    ];
    let settings = settings.map(|number| part('i', &number.to_string(), []));
    Ok(part('l', "", [list(settings), list(calls?)]))
}

/// Of all the spec's calls. One that C cannot make is left out here, and refused when it is made.
pub fn sites(settings: &BuildSettings) -> Sites {
    let (mut sites, mut job) = (Sites::default(), Job::default());
    job.aliases.clone_from(&settings.aliases);
    for request in &settings.calls {
        job.requests = vec![request.clone()];
        for call in lower(&job, LANGUAGE).unwrap_or_default() {
            let _ = write(&call, &mut sites);
        }
    }
    sites
}

fn write(call: &Call, sites: &mut Sites) -> Result<String, Cause> {
    sites.read_call(|sites| {
        let setup = call.setup.iter().map(|one| statement(one, sites));
        let setup = list(setup.collect::<Result<Vec<_>, _>>()?);
        let code = node(&call.code, sites)?;
        sites.define("result", &call.code);
        let parts = [setup, code, nodes('l', &call.after, sites)?];
        Ok(part('r', &call.times.to_string(), parts))
    })
}

fn part(tag: char, text: &str, parts: impl Into<Vec<String>>) -> String {
    let parts = parts.into();
    let (count, length) = (parts.len(), text.len());
    format!("{tag} {count} {length}:{text}{}", parts.concat())
}

fn list(parts: impl Into<Vec<String>>) -> String {
    part('l', "", parts)
}

fn names(names: &[String]) -> String {
    let names: Vec<_> = names.iter().map(|name| part('s', name, [])).collect();
    part('v', "", names)
}

/// The names of a static member or an enumerator, if the owner should turn out to be a class.
fn qualified(owner: &Node, members: &[String]) -> String {
    let classes = match owner {
        Node::Name(classes) => &classes[..],
        _ => &[],
    };
    let within = |class| members.iter().map(move |name| format!("{class}.{name}"));
    names(&classes.iter().flat_map(within).collect::<Vec<_>>())
}

fn statement(one: &Statement, sites: &mut Sites) -> Result<String, Cause> {
    let (tag, target, value) = match one.clone() {
        Statement::Evaluate(value) => return node(&value, sites),
        Statement::Define { name, value } => ('d', Node::Name(vec![name]), value),
        Statement::SetGlobal {
            names,
            value,
            is_read,
        } => (if is_read { 'G' } else { 'g' }, Node::Name(names), value),
        Statement::SetAttribute {
            owner,
            names,
            value,
        } => {
            let owner = owner.into();
            ('=', Node::Attribute { owner, names }, value)
        }
        Statement::SetItem { owner, key, value } => {
            sites.store_item(&owner, &key, &value);
            let (owner, key) = (owner.into(), key.into());
            ('=', Node::Index { owner, key }, value)
        }
        Statement::Update {
            operator,
            target,
            value,
            otherwise,
        } => {
            let name = operator_name(operator).map(|name| name + "=");
            let update = operation(name, "", &[target, value], true, sites)?;
            return Ok(part('u', "", [update, statement(&otherwise, sites)?]));
        }
    };
    let parts = [node(&target, sites)?, node(&value, sites)?];
    if let Node::Name(names) = &target {
        sites.define(&names[0], &value);
    }
    Ok(part(tag, last_name(&target), parts))
}

/// What a message calls the place that a statement sets.
fn last_name(target: &Node) -> &str {
    match target {
        Node::Name(names) | Node::Attribute { names, .. } => &names[0],
        Node::Index { owner, .. } => last_name(owner),
        _ => "[]",
    }
}

fn nodes(tag: char, all: &[Node], sites: &mut Sites) -> Result<String, Cause> {
    let parts: Result<Vec<_>, _> = all.iter().map(|one| node(one, sites)).collect();
    Ok(part(tag, "", parts?))
}

/// `name` is that of the C++ function, if the operator can have one.
fn operation(
    name: Option<String>,
    symbol: &str,
    operands: &[Node],
    is_used: bool,
    sites: &mut Sites,
) -> Result<String, Cause> {
    let site = sites.operation(name.clone(), symbol, operands);
    let symbol = part(if is_used { 'U' } else { 's' }, symbol, []);
    let parts = [names(name.as_slice()), nodes('l', operands, sites)?, symbol];
    Ok(part('o', &site.to_string(), parts))
}

fn node(whole: &Node, sites: &mut Sites) -> Result<String, Cause> {
    let site = sites.of(whole).to_string();
    if let Some((name, symbol, operands, is_used)) = Site::operation_in(whole) {
        return operation(name, symbol, &operands, is_used, sites);
    }
    Ok(match whole {
        Node::Bool(flag) => part('b', &u8::from(*flag).to_string(), []),
        Node::Int(digits) if digits.parse::<i64>().is_err() && digits.parse::<u64>().is_err() => {
            return Err(Cause::Unsupported {
                feature: Feature::Syntax(digits.clone()),
                language: Some(LANGUAGE),
            });
        }
        Node::Int(digits) => part('i', digits, []),
        Node::Float(digits) => part('f', digits, []),
        Node::Text(text) => part('s', text, []),
        Node::List(items) => nodes('l', items, sites)?,
        Node::Set(items) => nodes('t', items, sites)?,
        Node::Map(items) => nodes('m', items, sites)?,
        Node::Name(all) => names(all),
        Node::Attribute { owner, names: all } => {
            let parts = [names(all), node(owner, sites)?, qualified(owner, all)];
            part('a', "", parts)
        }
        Node::Method {
            owner,
            names: all,
            arguments,
        } => {
            let (receiver, arguments) = (node(owner, sites)?, nodes('l', arguments, sites)?);
            let parts = [names(all), receiver, qualified(owner, all), arguments];
            part('M', &site, parts)
        }
        Node::Call {
            names: all,
            arguments,
            otherwise,
            is_used,
        } => {
            let mut parts = vec![names(all), nodes('l', arguments, sites)?];
            if let Some(operator) = *otherwise {
                let (name, symbol) = (operator_name(operator), operator.symbol());
                parts.push(operation(name, symbol, arguments, *is_used, sites)?);
            }
            part('c', &site, parts)
        }
        _ => part('n', "", []),
    })
}
