//! Moodle VPL's `vpl_evaluate.cases`, as its default evaluator reads it.

use std::collections::HashMap;

use serde_json::json;

use super::{Case, Imported, assertion, expect, literals, searches, shell_words, string};
use crate::spec::Node;

/// Taken as the activity's maximum grade, which the file does not give.
const MAXIMUM: f64 = 100.0;
const RELATIVE_ERROR: f64 = 0.0001;

#[derive(Default)]
struct Written {
    settings: HashMap<String, String>,
    input: String,
    outputs: Vec<String>,
}

pub fn read(text: &str, imported: &mut Imported) {
    let cases = parse(text);
    imported.differ("Each case is worth its grade reduction, out of 100; VPL takes reductions from the maximum, so check the total.");
    for (case, number) in cases.iter().zip(1..) {
        let name = case
            .settings
            .get("case")
            .filter(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| format!("Case {number}"));
        match convert(name.clone(), case, cases.len(), imported) {
            Ok(case) => imported.add_case(case),
            Err(why) => imported.leave_out(&name, &why),
        }
    }
}

fn parse(text: &str) -> Vec<Written> {
    let (mut cases, mut ends) = (Vec::<Written>::new(), HashMap::new());
    let key_of = |line: &str| {
        Some(
            line.split_once('=')?
                .0
                .chars()
                .filter(char::is_ascii_alphabetic)
                .collect::<String>()
                .to_lowercase(),
        )
    };
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let (Some(key), Some((_, value))) = (key_of(line), line.split_once('=')) else {
            continue;
        };
        if let Some(of) = key.strip_suffix("end") {
            ends.insert(of.to_owned(), value.trim().to_owned());
            continue;
        } else if key == "case" || cases.is_empty() {
            cases.push(Written::default());
        }
        let last = cases.len() - 1;
        if key != "input" && key != "output" {
            cases[last].settings.insert(key, value.trim().to_owned());
            continue;
        }
        let mut value = value.to_owned();
        let marker = ends.get(&key).filter(|marker| !marker.is_empty());
        let is_next_key = |line: &str| {
            key_of(line).is_some_and(|next| {
                ["case", "output", "gradereduction"].contains(&&*next)
                    || next == "input" && key == "output"
            })
        };
        while marker.is_none_or(|marker| !value.contains(marker))
            && let Some(more) = lines.next_if(|line| marker.is_some() || !is_next_key(line))
        {
            value = format!("{value}\n{more}");
        }
        value.truncate(
            marker
                .and_then(|marker| value.find(marker))
                .unwrap_or(value.len()),
        );
        if key == "input" {
            cases[last].input = value + if marker.is_some() { "" } else { "\n" }
        } else {
            cases[last].outputs.push(value)
        }
    }
    cases
}

fn convert(
    name: String,
    case: &Written,
    count: usize,
    imported: &mut Imported,
) -> Result<Case, String> {
    let known = [
        "case",
        "gradereduction",
        "failmessage",
        "programarguments",
        "expectedexitcode",
    ];
    if let Some(key) = case
        .settings
        .keys()
        .filter(|key| !known.contains(&key.as_str()))
        .min()
    {
        return Err(format!("it has `{key}`, which a spec has no place for"));
    }
    let points = match case.settings.get("gradereduction") {
        Some(amount) => crate::text::table::number(amount.trim_end_matches('%').trim())?.abs(),
        None => MAXIMUM / count as f64,
    };
    let status = case
        .settings
        .get("expectedexitcode")
        .and_then(|code| code.parse::<i32>().ok());
    let steps = match (&case.outputs[..], status) {
        ([], Some(status)) => vec![json!({ "ends": status }).into()],
        ([], None) => return Err("it has neither an output nor an exit code".to_owned()),
        ([only], _) => Mode::of(only).steps(imported)?,
        (several, _) => {
            let tests: Result<Vec<_>, _> = several
                .iter()
                .map(|output| Mode::of(output).condition())
                .collect();
            let shown: Vec<_> = several.iter().map(|output| output.trim()).collect();
            vec![assertion(
                &tests?.join(" or "),
                &format!("Your program should print {}", shown.join(" or ")),
            )]
        }
    };
    if status.is_some() && !case.outputs.is_empty() {
        imported.differ(
            "In VPL the right exit code alone passes a case; here the output must be right.",
        );
    }
    let args = case
        .settings
        .get("programarguments")
        .map(|line| ("args", literals(&shell_words(line))));
    let hint = case
        .settings
        .get("failmessage")
        .map(|message| ("hint", Node::text(message)));
    Ok(Case {
        name,
        points,
        input: case.input.clone(),
        steps,
        keys: args.into_iter().chain(hint).collect(),
    })
}

/// The flag says that the output need only end so.
enum Mode<'t> {
    Exact(&'t str, bool),
    Regex(&'t str, String),
    Numbers(Vec<&'t str>, bool),
    Words(&'t str),
}

impl<'t> Mode<'t> {
    fn of(written: &'t str) -> Self {
        let text = written.trim();
        let (bare, is_tail) = text
            .strip_prefix('*')
            .map_or((text, false), |rest| (rest.trim_start(), true));
        let regex = text
            .strip_prefix('/')
            .and_then(|rest| rest.rsplit_once('/'))
            .filter(|(_, flags)| flags.chars().all(|flag| "im ".contains(flag)));
        let is_number = |word: &str| {
            word.contains(|letter: char| letter.is_ascii_digit())
                && word.parse::<f64>().is_ok_and(f64::is_finite)
        };
        match (
            bare.strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"')),
            regex,
        ) {
            (Some(exact), _) => Self::Exact(exact, is_tail),
            (_, Some((pattern, flags))) => Self::Regex(
                pattern,
                flags.replace(' ', "") + if flags.contains('m') { "" } else { "s" },
            ),
            _ if bare.split_whitespace().all(is_number) => {
                Self::Numbers(bare.split_whitespace().collect(), is_tail)
            }
            _ => Self::Words(text),
        }
    }

    fn condition(&self) -> Result<String, String> {
        Ok(match self {
            Self::Exact(text, is_tail) => {
                let test = if *is_tail { "is endingwith" } else { "is eq" };
                format!("output | trim {test}({})", string(text.trim()))
            }
            Self::Regex(pattern, flags) => searches(pattern, flags)?,
            Self::Numbers(numbers, is_tail) => {
                let values: Vec<_> = numbers
                    .iter()
                    .filter_map(|number| number.parse::<f64>().ok())
                    .collect();
                let tail = if *is_tail && !values.is_empty() {
                    format!("[-{}:] | list", values.len())
                } else {
                    String::new()
                };
                format!("(output | numbers){tail} == {}", json!(values))
            }
            Self::Words(text) => {
                format!(
                    "(' ' ~ output | words | join(' ')) is endingwith(' ' ~ {} | words | join(' '))",
                    string(text)
                )
            }
        })
    }

    /// An `expect` where there can be one, as that shows the student what differs.
    fn steps(&self, imported: &mut Imported) -> Result<Vec<Node>, String> {
        Ok(match self {
            Self::Exact(text, is_tail) => {
                imported.differ(
                    "In exact text, blank lines and spaces at the end of a line do not count.",
                );
                vec![expect(text, json!({"exact": true, "extra_lines": is_tail}))]
            }
            Self::Numbers(numbers, is_tail) if !numbers.is_empty() => {
                imported
                    .differ("Numbers are compared by value, so 5.0 is 5. With `*`, they need not be the last ones.");
                let decimals = numbers
                    .iter()
                    .filter(|number| number.contains(['.', 'e', 'E']))
                    .filter_map(|number| number.parse::<f64>().ok());
                let tolerance = decimals
                    .map(|number| RELATIVE_ERROR * number.abs().max(f64::from(number == 0.0)))
                    .fold(0.0, f64::max);
                let count = assertion(
                    &format!("output | numbers | length == {}", numbers.len()),
                    "Your program printed other numbers too.",
                );
                [expect(
                    &numbers.join("\n"),
                    json!({ "tolerance": tolerance }),
                )]
                .into_iter()
                .chain((!is_tail).then_some(count))
                .collect()
            }
            Self::Words(text) => {
                imported
                    .differ("Expected words may be anywhere in the output, not only at its end.");
                vec![expect(text, json!({}))]
            }
            Self::Regex(pattern, _) => {
                vec![assertion(
                    &self.condition()?,
                    &format!("Your program's output should match {pattern}"),
                )]
            }
            Self::Numbers(..) => vec![assertion(
                &self.condition()?,
                "Your program should print no number.",
            )],
        })
    }
}
