//! Pages that need no server and no network. Templates escape every value; none takes markup from outside.

pub mod audit;
mod code;
mod escape;
mod evidence;
pub mod feedback;
pub mod similar;
pub mod staff;

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value};
use serde::Serialize;

pub use code::Code;
use escape::escaped;

macro_rules! resources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("resources/", $name)))),*] };
}

const RESOURCES: &[(&str, &str)] = &resources!(
    "page.html",
    "page.css",
    "parts.html",
    "feedback.html",
    "work.html",
    "index.html",
    "index.js",
    "audit.html",
    "marking.html",
    "marking.js",
    "marking.css",
    "marks.js",
    "deductions.js",
    "keeper.js",
    "files.js",
    "work.js",
    "review.html",
    "review.js",
    "review.css",
    "groups.js",
    "reusable.js",
    "desk.css",
    "comments.js",
    "names.js",
    "similar.html",
    "similar.js"
);

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_loader(|wanted| {
        Ok(RESOURCES
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, text)| (*text).to_owned()))
    });
    templates.add_filter("percent_encoded", |text: &str| {
        text.bytes()
            .map(|byte| format!("%{byte:02x}"))
            .collect::<String>()
    });
    templates.add_filter("with_code", |text: &str| {
        Value::from_safe_string(escape::with_code(text))
    });
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    templates.set_formatter(|out, _, value| {
        let written = match value.as_str() {
            Some(markup) if value.is_safe() => out.write_str(markup),
            Some(text) => out.write_str(&escaped(text)),
            None if value.is_none() => Ok(()),
            None => out.write_str(&escaped(&value.to_string())),
        };
        written.map_err(|_| Error::from(ErrorKind::WriteFailure))
    });
    templates
});

fn render(template: &str, context: impl Serialize) -> String {
    let page = TEMPLATES
        .get_template(template)
        .and_then(|template| template.render(Value::from(Serde(context))));
    page.expect("the templates are part of the build, and the tests draw each one")
}

/// JSON that cannot end the script element that holds it.
fn script_data(data: impl Serialize) -> String {
    serde_json::to_string(&data)
        .unwrap_or_default()
        .replace('<', "\\u003c")
}
