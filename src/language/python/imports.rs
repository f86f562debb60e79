//! What a program imports, as far as that decides how Python is started for it.

use crate::language::source::{extension, text_of};
use crate::process::Files;
use crate::text::decode;

/// Standard modules that are slow to import, and come out the same whenever they are.
const SLOW: [&str; 8] = [
    "string",
    "re",
    "collections",
    "typing",
    "dataclasses",
    "json",
    "unittest",
    "secrets",
];

/// Each large library, and the imports that bring it in.
const LARGE: [(&str, &[&str]); 7] = [
    (
        "numpy",
        &["numpy", "pandas", "matplotlib", "pylab", "seaborn", "scipy"],
    ),
    (
        "numpy.random",
        &["numpy", "pandas", "matplotlib", "pylab", "seaborn", "scipy"],
    ),
    ("pandas", &["pandas", "seaborn"]),
    ("matplotlib", &["matplotlib"]),
    ("matplotlib.pyplot", &["pylab", "seaborn"]),
    ("scipy", &["scipy"]),
    ("seaborn", &["seaborn"]),
];

/// With these, pandas imports matplotlib by itself.
const PLOTS_OF_PANDAS: [&str; 3] = [".plot", ".hist(", ".boxplot("];

/// Of the Python files among these.
pub fn all_text(files: &Files) -> String {
    let sources = files
        .iter()
        .filter(|(name, _)| ["py", "ipynb"].contains(&&*extension(name)));
    sources.map(|(_, file)| text_of(file) + "\n").collect()
}

/// The top-level packages.
pub fn imported(source: &str) -> Vec<&str> {
    let lists = source
        .lines()
        .filter_map(|line| match line.trim_start().split_once(' ')? {
            ("import", modules) => modules.split('#').next(),
            ("from", rest) => Some(rest.split_once(" import")?.0),
            _ => None,
        });
    let modules = lists.flat_map(|list| list.split(','));
    modules
        .filter_map(|module| module.trim().split([' ', '.']).next())
        .collect()
}

pub fn large(source: &str) -> Vec<&'static str> {
    let mut named = imported(source);
    // `import matplotlib` alone gives no `pyplot`, and importing that beforehand would mend the program.
    let imports_pyplot = |line: &str| {
        imported(line).contains(&"matplotlib")
            && ["pyplot", "pylab"].iter().any(|it| line.contains(it))
    };
    let pandas_plots =
        named.contains(&"pandas") && PLOTS_OF_PANDAS.iter().any(|sign| source.contains(sign));
    if pandas_plots || source.lines().any(imports_pyplot) {
        named.push("pylab");
    }
    let wanted = LARGE
        .into_iter()
        .filter(|(_, importers)| importers.iter().any(|name| named.contains(name)));
    wanted.map(|(library, _)| library).collect()
}

pub fn may_draw(source: &str) -> bool {
    source.contains("turtle") || large(source).iter().any(|it| it.starts_with("matplotlib"))
}

/// The modules for a warm Python to import, with spaces between. Large libraries bring in the slow modules anyway.
pub fn preloaded(main: &str, large: &[&str]) -> String {
    if !large.is_empty() {
        return large.join(" ");
    }
    let named = imported(main);
    Vec::from_iter(SLOW.into_iter().filter(|slow| named.contains(slow))).join(" ")
}

pub fn warm_key(source: &[u8]) -> String {
    let text = decode(source).text;
    preloaded(&text, &large(&text))
}
