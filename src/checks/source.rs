//! Rules about the program's syntax tree. Nothing is run.

use super::{Observed, Subject, Trouble, condition};
use crate::language::syntax::Found;
use crate::outcome::{CheckResult, Finding};
use crate::spec::{Scope, SourceRule, Variable, Variables};

const MOST_PLACES: usize = 10;

/// What is known of one construct, behind the case's own variables.
struct Facts<'a>(&'a Variables, &'a Found);

impl Scope for Facts<'_> {
    fn variable(&self, name: &str) -> Option<Variable> {
        self.0.variable(name).or_else(|| {
            Some(Variable::new(minijinja::value::Serde(
                self.1.facts.get(name)?,
            )))
        })
    }
}

pub fn run(rule: &SourceRule, case: &Variables, subject: &Subject) -> Result<Observed, Trouble> {
    let tree = subject.syntax_tree().ok_or_else(|| {
        Trouble::Spec("source rules cannot read this program's language".to_owned())
    })?;
    let mut chosen = Vec::new();
    for found in tree.find(rule.construct) {
        if rule
            .filter
            .as_ref()
            .map_or(Ok(true), |filter| filter.holds(&Facts(case, &found)))?
        {
            chosen.push(found);
        }
    }
    let mut values = case.clone();
    values.insert("count".to_owned(), Variable::new(chosen.len()));
    let at = |found: &Found, finding| Finding {
        place: Some(found.place.clone()),
        ..finding
    };
    let mut findings = Vec::new();
    if chosen.len() < rule.at_least as usize {
        let message = message(
            rule,
            &values,
            format!("at least {}", rule.at_least),
            chosen.len(),
        );
        findings.push(Finding::new(message));
    }
    if let Some(most) = rule.at_most {
        for found in chosen.iter().skip(most as usize).take(MOST_PLACES) {
            let limit = if most == 0 {
                "none".to_owned()
            } else {
                format!("at most {most}")
            };
            findings.push(at(
                found,
                Finding::new(message(rule, &Facts(&values, found), limit, chosen.len())),
            ));
        }
    }
    for (found, satisfies) in chosen.iter().zip(rule.satisfies.iter().cycle()) {
        findings.extend(
            condition::judge(satisfies, &Facts(&values, found))?.map(|finding| at(found, finding)),
        );
    }
    findings.truncate(MOST_PLACES);
    Ok(Observed {
        result: CheckResult::from_findings(findings),
        values,
        ..Observed::default()
    })
}

fn message(rule: &SourceRule, scope: &dyn Scope, limit: String, count: usize) -> String {
    rule.message
        .as_ref()
        .and_then(|message| message.render(scope).ok())
        .unwrap_or_else(|| {
            let which = rule
                .filter
                .as_ref()
                .map(|filter| format!(" where {}", filter.source()))
                .unwrap_or_default();
            format!(
                "We looked for each {}{which}. Your program should have {limit}, and has {count}.",
                rule.construct.noun()
            )
        })
}
