//! `feed` gives exactly its text, on both back ends.

use serde_json::json;

use crate::support::{folder, has_tool, run_in};

/// The program prints the input that it read, with `/` for each newline. `ends_lines` is for one that reads by lines.
#[track_caller]
fn reads_exactly(name: &str, source: &str, ends_lines: bool) {
    let long = "x".repeat(4_000);
    let item = |(text, id): (&str, usize)| {
        let mut shown = text.replace('\n', "/");
        if ends_lines && !text.is_empty() && !text.ends_with('\n') {
            shown.push('/');
        }
        let steps = json!([{"feed": text}, {"output": {"text": format!("<{shown}>")}}]);
        json!({"id": format!("i{id}"), "points": 1, "checks": [{"steps": steps}]})
    };
    let texts = ["", "abc", "abc\n", "a\nb", "a\n\n", "\n", &long];
    let rubric = Vec::from_iter(texts.into_iter().zip(0..).map(item));
    let spec = json!({"format": 1, "program": name, "rubric": rubric}).to_string();
    let work = folder(&[("gradeline.yaml", &*spec), (name, source)]);
    for flags in [&[][..], &["--portable"]] {
        let args = [
            &["check", "gradeline.yaml", name, "--format", "json"],
            flags,
        ]
        .concat();
        run_in(&work, &args).graded().loses(&[]);
    }
}

#[test]
fn python_reads_it_all() {
    for read in ["sys.stdin.read()", "''.join(sys.stdin)"] {
        let source = format!("import sys\nprint('<' + {read}.replace('\\n', '/') + '>')");
        reads_exactly("a.py", &source, false);
    }
}

#[test]
fn python_reads_lines() {
    let source = "text = ''\ntry:\n    while True:\n        text += input() + '/'\nexcept EOFError:\n    print(f'<{text}>')";
    reads_exactly("a.py", source, true);
}

#[test]
fn c() {
    let source = "#include <stdio.h>\nint main(void) { putchar('<'); for (int c; (c = getchar()) != EOF;) putchar(c == 10 ? '/' : c); puts(\">\"); }";
    if has_tool("gcc") {
        reads_exactly("a.c", source, false);
    }
}

#[test]
fn java() {
    let source = "public class A { public static void main(String[] a) throws Exception {
        System.out.println('<' + new String(System.in.readAllBytes()).replace('\\n', '/') + '>'); } }";
    if has_tool("javac") {
        reads_exactly("A.java", source, false);
    }
}

#[test]
fn javascript_reads_it_all() {
    let source =
        "console.log('<' + require('fs').readFileSync(0, 'utf8').replaceAll('\\n', '/') + '>');";
    if has_tool("node") {
        reads_exactly("a.js", source, false);
    }
}

#[test]
fn javascript_reads_lines() {
    let source = "let text = '';
        require('readline').createInterface({input: process.stdin, output: process.stdout})
          .on('line', (line) => { text += line + '/'; }).on('close', () => console.log(`<${text}>`));";
    if has_tool("node") {
        reads_exactly("a.js", source, true);
    }
}
