//! The syntax of Moodle VPL's `vpl_evaluate.cases`, as its default evaluator reads it.

use std::collections::HashMap;

const SETTINGS: [&str; 6] = [
    "gradereduction",
    "failmessage",
    "programtorun",
    "programarguments",
    "expectedexitcode",
    "variation",
];

#[derive(Default)]
pub struct Written {
    pub name: String,
    settings: HashMap<String, String>,
    pub input: String,
    pub outputs: Vec<String>,
}

#[derive(Default)]
pub struct CasesFile {
    pub cases: Vec<Written>,
    /// The numbers of the lines whose key VPL does not know.
    pub unknown_lines: Vec<usize>,
    /// Those of the lines that look like a setting, but continue an input or an output.
    pub swallowed_lines: Vec<usize>,
}

impl Written {
    pub fn setting(&self, key: &str) -> Option<&str> {
        let value = self.settings.get(key)?;
        (!value.is_empty()).then_some(value)
    }
}

pub fn parse(text: &str) -> CasesFile {
    let (mut file, mut case, mut has_begun) = (CasesFile::default(), Written::default(), false);
    let (mut input_end, mut output_end) = ("", "");
    let mut lines = text.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let Some((key, value)) = split(line) else {
            continue;
        };
        match key.as_str() {
            "case" => {
                file.cases
                    .extend(has_begun.then(|| std::mem::take(&mut case)));
                case.name = value.trim().to_owned();
            }
            "inputend" => input_end = value.trim(),
            "outputend" => output_end = value.trim(),
            "input" | "output" => {
                let is_input = key == "input";
                let marker = Some(if is_input { input_end } else { output_end });
                let marker = marker.filter(|marker| !marker.is_empty());
                let continues = |(line, _): &(&str, usize)| {
                    marker.is_some() || !split(line).is_some_and(|(next, _)| ends(&key, &next))
                };
                let (mut text, mut last) = (String::new(), Some(value));
                while let Some(line) = last.take() {
                    if let Some((before, _)) = marker.and_then(|marker| line.split_once(marker)) {
                        text += before;
                    } else if let Some((next, number)) = lines.next_if(continues) {
                        let is_setting =
                            split(next).is_some_and(|(key, _)| SETTINGS.contains(&&*key));
                        file.swallowed_lines
                            .extend((is_setting && marker.is_none()).then_some(number));
                        text.extend([line, "\n"]);
                        last = Some(next);
                    } else {
                        text.extend([line, if is_input { "\n" } else { "" }]);
                    }
                }
                if is_input {
                    case.input += &text
                } else {
                    case.outputs.push(text)
                }
            }
            known if SETTINGS.contains(&known) => {
                case.settings.insert(key.clone(), value.trim().to_owned());
            }
            _ => file.unknown_lines.push(number),
        }
        has_begun |= ["case", "input", "output", "gradereduction"].contains(&&*key);
    }
    file.cases.extend(has_begun.then_some(case));
    file
}

/// A key is the letters before a line's first `=`.
fn split(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once('=')?;
    let letters = key.chars().filter(char::is_ascii_alphabetic);
    Some((letters.collect::<String>().to_lowercase(), value))
}

/// Whether the key `next` ends a value of `key`. Any other line is a part of that value.
fn ends(key: &str, next: &str) -> bool {
    ["case", "output", "gradereduction"].contains(&next) || (key, next) == ("output", "input")
}
