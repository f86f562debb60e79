//! Turns a notebook's cell into plain Python, line for line, for all that reads it without running it.

use std::sync::LazyLock;

use regex::Regex;

/// The cell magics whose body is Python that runs once, with the notebook's variables.
const RUN_THEIR_BODY: [&str; 3] = ["time", "capture", "prun"];

/// `%magic`, `!command`, `x = !command`, and `len?` for help. `%time` runs the `code` after it.
static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<indent>\s*)(?:(?<target>[\w, .]+=\s*)?(?:%time\s+(?<code>\S.*)|% ?[a-zA-Z%].*|!(?:[^=].*)?)|\?.*|[\w.]+\?+\s*)$")
        .expect("a valid pattern")
});

/// What is pasted along from a session, and a magic that may go without its `%` as it is all that a cell holds.
static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^ *(?:>>>|In \[\d+\]:|\.{3,}:?)(?: |$)").expect("a valid pattern")
});
static BARE_MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A\s*((?:pip|conda|cd|run|mkdir) +[\w.].*\s*)\z").expect("a valid pattern")
});

/// Each line without its magic, and with it.
pub fn lines(cell: &str) -> Vec<(String, String)> {
    let mut cell = BARE_MAGIC.replace(cell, "%$1").into_owned();
    if [">>>", "In ["]
        .iter()
        .any(|it| cell.trim_start().starts_with(it))
    {
        cell = PROMPT.replace_all(&cell, "").into_owned();
    }
    let cell_magic = cell
        .trim_start()
        .strip_prefix("%%")
        .and_then(|rest| rest.split_whitespace().next());
    if cell_magic.is_some_and(|name| !RUN_THEIR_BODY.contains(&name)) {
        return Vec::from_iter(cell.lines().map(|line| (String::new(), line.to_owned())));
    }
    // Jupyter lets a whole cell be indented.
    let first = cell
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    let (mut statement, mut is_magic_continued) = (Statement::default(), false);
    let both = |line: &str| {
        let line = line.strip_prefix(indent).unwrap_or(line);
        let magic = MAGIC.captures(line).filter(|_| !statement.is_open());
        let goes_on = (magic.is_some() || is_magic_continued) && line.ends_with('\\');
        let typed = line.trim_end_matches('\\').replacen("%%", "%", 1);
        let (plain, typed) = match magic {
            _ if is_magic_continued => (String::new(), None),
            Some(magic) if magic.name("code").is_some() => {
                let target = magic.name("target").map_or("", |target| target.as_str());
                ([&magic["indent"], target, &magic["code"]].concat(), None)
            }
            // It may be all that a block holds.
            Some(magic) if !magic["indent"].is_empty() => {
                (format!("{}pass", &magic["indent"]), Some(typed))
            }
            Some(_) => (String::new(), Some(typed)),
            None => (line.to_owned(), None),
        };
        statement.read(&plain);
        is_magic_continued = goes_on && !statement.is_open();
        (plain.clone(), typed.unwrap_or(plain))
    };
    cell.lines().map(both).collect()
}

/// Tells whether a statement goes on in the next line, where `%` is an operator or text.
#[derive(Default)]
struct Statement {
    brackets: usize,
    quote: Option<&'static str>,
    has_backslash: bool,
}

impl Statement {
    fn is_open(&self) -> bool {
        self.brackets > 0 || self.quote.is_some() || self.has_backslash
    }

    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        while let Some(byte) = rest.first() {
            let is_next = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.quote, byte) {
                (Some(_), b'\\') => length = 2,
                (Some(_), _) => {
                    length = self
                        .quote
                        .take_if(|quote| is_next(quote))
                        .map_or(1, str::len)
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(is_next);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.has_backslash = rest.is_empty() && line.ends_with('\\');
        self.quote
            .take_if(|quote| quote.len() == 1 && !self.has_backslash);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_magics_go() {
        let plain =
            |cell: &str| Vec::from_iter(lines(cell).into_iter().map(|(plain, _)| plain)).join("\n");
        assert_eq!(
            plain("%matplotlib inline\nif x:\n  !pip install \\\n   a\nlen?\nfiles = !ls"),
            "\nif x:\n  pass\n\n\n"
        );
        assert_eq!(
            plain("%%time\n%time a = f()\nb = %time g()"),
            "\na = f()\nb = g()"
        );
        assert_eq!(plain("%%bash\necho hi"), "\n");
        assert_eq!(plain("  a = 1\n  b = 2"), "a = 1\nb = 2");
        for code in [
            "a = ('%d'\n  %n)",
            "a = b \\\n  %c",
            "s = '''\n%d items\n!'''",
            "a != b",
            "# why?",
        ] {
            assert_eq!(plain(code), code);
        }
    }
}
