//! A hand-in of several programs, and calls that are served by another file than the program.

use serde_json::json;

use crate::support::{Graded, folder, has_tool, read, run_in};

const SET: &str = "rubric:
  - {id: square, points: 2, program: square.py, checks: {each: {n: [3, 4, 0]}, steps: [{type: '${n}'}, {expect: 'Square ${n * n}'}]}}
  - {id: cube, points: 3, program: cube.py, checks: {each: {n: [3, 4, 0]}, steps: [{type: '${n}'}, {expect: 'Cube ${n * n * n}'}]}}
";
const SQUARE: &str = "print('Square', int(input('Number? ')) ** 2)\n";
const CUBE: &str = "print('Cube', int(input('Number? ')) ** 3)\n";

fn graded(spec: &str, files: &[(&str, &str)]) -> Graded {
    let (spec, work) = (folder(&[("gradeline.yaml", spec)]), folder(files));
    let work = work.path().to_str().unwrap();
    run_in(&spec, &["check", work, "--format", "json"]).graded()
}

#[test]
fn the_report_lists_each_program_that_was_expected() {
    let result = graded(SET, &[("week1/Square.py", SQUARE)]);
    assert_eq!(result.0["score"], 2);
    let listed = json!([
        {"expected": "square.py", "found": "week1/Square.py", "items": ["square"]},
        {"expected": "cube.py", "found": null, "items": ["cube"]},
    ]);
    assert_eq!(result.0["programs"], listed);
    let work = folder(&[("gradeline.yaml", SET), ("square.py", SQUARE)]);
    for format in ["text", "markdown", "html", "gradescope"] {
        run_in(&work, &["check", "--format", format]).says("cube.py: not found");
    }
}

#[test]
fn files_under_other_names_are_known_by_what_they_do() {
    let result = graded(SET, &[("q2.py", SQUARE), ("q1.py", CUBE)]);
    assert_eq!(result.0["score"], 5);
    assert_eq!(result.0["programs"][1]["found"], "q1.py");

    let unrelated = graded(SET, &[("square.py", SQUARE), ("hello.py", "print('Hi')")]);
    assert_eq!(unrelated.0["score"], 2);

    let partly = CUBE.replace("** 3", "* 3");
    let doubtful = graded(SET, &[("square.py", SQUARE), ("q2.py", &partly)]);
    assert_eq!(doubtful.0["status"], "needs-review");
    assert_eq!(doubtful.item("square")["score"], 2);
}

#[test]
fn programs_of_one_name_are_told_apart_by_their_folders() {
    let spec = SET
        .replace("square.py", "one/main.py")
        .replace("cube.py", "two/main.py");
    let both = [("lab/one/main.py", SQUARE), ("lab/two/main.py", CUBE)];
    assert_eq!(graded(&spec, &both).0["score"], 5);
    assert_eq!(graded(&spec, &both[..1]).0["score"], 2);
    let renamed = [("Task A/main.py", SQUARE), ("Task B/main.py", CUBE)];
    assert_eq!(graded(&spec, &renamed).0["score"], 5);
}

#[test]
fn one_program_may_use_another() {
    let square = "def square(n): return n * n\nif __name__ == '__main__': print('Square', square(int(input())))";
    let cube = "from square import square\nn = int(input())\nprint('Cube', n * square(n))";
    assert_eq!(
        graded(SET, &[("square.py", square), ("cube.py", cube)]).0["score"],
        5
    );
}

#[test]
fn java_programs_may_each_have_a_helper_class_of_one_name() {
    if !has_tool("javac") {
        return;
    }
    let program = |name: &str, power: &str| {
        format!(
            "class Maths {{ static int of(int n) {{ return {power}; }} }}
            public class {name} {{ public static void main(String[] args) {{
                System.out.println(\"{name} \" + Maths.of(new java.util.Scanner(System.in).nextInt())); }} }}"
        )
    };
    let spec = SET
        .replace("square.py", "Square.java")
        .replace("cube.py", "Cube.java");
    let (square, cube) = (program("Square", "n * n"), program("Cube", "n * n * n"));
    let result = graded(&spec, &[("Square.java", &square), ("Cube.java", &cube)]);
    assert_eq!(result.0["score"], 5, "{}", result.findings());
}

const LIBRARY: &str = "program: lab.py
rubric:
  - {id: twice, points: 1, checks: {call: twice(4), returns: 8}}
  - {id: half, points: 2, checks: {call: half(4), returns: 2}}
";
const TWICE: &str = "def twice(n): return 2 * n\n";
const HALF: &str = "def half(n): return n / 2\n";

#[test]
fn a_broken_program_costs_only_the_functions_that_it_holds() {
    let broken = [("lab.py", "def twice(n): return 2 *\n"), ("parts.py", HALF)];
    assert_eq!(graded(LIBRARY, &broken).0["score"], 2);
}

#[test]
fn a_draft_lends_the_program_no_function() {
    let draft = [TWICE, HALF].concat();
    assert_eq!(
        graded(LIBRARY, &[("lab.py", TWICE), ("old.py", &draft)]).0["score"],
        1
    );
}

#[test]
fn a_file_that_shares_only_a_helper_with_the_program_is_no_draft() {
    let with_helper = |code| [code, "def show(): pass\n"].concat();
    let (lab, parts) = (with_helper(TWICE), with_helper(HALF));
    let result = graded(LIBRARY, &[("lab.py", &lab), ("parts.py", &parts)]);
    assert_eq!(result.0["score"], result.0["max_score"]);
}

#[test]
fn only_a_file_that_imports_the_program_is_started_in_its_place() {
    let spec = "program: lab.py
rubric: [{id: a, points: 1, checks: {steps: [{type: '4'}, {expect: Square 16}]}}]";
    let lab = |code| format!("def main(): {code}");
    let draft = format!("# The earlier lab.\n{SQUARE}");
    let beside_a_draft = graded(spec, &[("lab.py", &lab(CUBE)), ("old.py", &draft)]);
    assert_eq!(beside_a_draft.0["score"], 0);
    let starter = "import lab\nlab.main()\n";
    let beside_a_starter = graded(spec, &[("lab.py", &lab(SQUARE)), ("run.py", starter)]);
    assert_eq!(beside_a_starter.0["score"], 1);
}

#[test]
fn an_item_without_a_program_is_refused_if_the_spec_has_none() {
    let spec = SET.replace("program: cube.py, ", "");
    run_in(folder(&[("gradeline.yaml", spec)]), &["check"])
        .exits(2)
        .says("this item does not say which file to run");
}

#[test]
fn init_record_and_verify_follow_a_folder_of_programs() {
    let work = folder(&[
        ("set/square.py", SQUARE),
        ("set/cube.py", CUBE),
        ("five", "5\n"),
    ]);
    run_in(&work, &["init", "set"]).exits(0);
    run_in(&work, &["record", "--input", "five"])
        .exits(2)
        .says("--program one of: cube.py, square.py");
    for program in ["cube.py", "square.py"] {
        run_in(&work, &["record", "--program", program, "--input", "five"]).exits(0);
    }
    assert!(read(work.path().join("gradeline.yaml")).contains("id: cube-answers"));
    run_in(&work, &["verify"])
        .exits(0)
        .says("12 of 12 small faults");
    let wrong = folder(&[
        ("square.py", SQUARE),
        ("cube.py", &CUBE.replace("** 3", "* 3")),
    ]);
    let wrong = wrong.path().to_str().unwrap();
    let result = run_in(&work, &["check", wrong, "--format", "json"]).graded();
    result.loses(&["cube-answers"]);
}

const TOGETHER: &str = "program: NAME
rubric:
  - {id: both, points: 1, checks: {call: twice(half(12)), compare: solution}}
  - {id: third, points: 2, checks: {call: third(12), returns: 4}}
";

/// The solution is the hand-in itself, so it too is spread over files.
fn score_of_library(program: &str, files: &[(&str, &str)]) -> serde_json::Value {
    let spec = TOGETHER.replace("NAME", program) + "solution: work\n";
    let names: Vec<_> = files
        .iter()
        .map(|(name, _)| format!("work/{name}"))
        .collect();
    let mut all: Vec<_> = names
        .iter()
        .zip(files)
        .map(|(name, (_, text))| (&**name, *text))
        .collect();
    all.push(("gradeline.yaml", &spec));
    let ran = run_in(folder(&all), &["check", "--solution", "--format", "json"]);
    ran.graded().0["score"].take()
}

#[test]
fn one_call_may_use_several_files_and_a_broken_one_costs_only_its_own() {
    let python = [
        ("twice.py", TWICE),
        (
            "more/half.py",
            "def half(n): return n // 2\nprint(half(int(input())))",
        ),
        ("third.py", "def third(n) return n // 3"),
    ];
    assert_eq!(score_of_library("twice.py", &python), 1);
    assert_eq!(score_of_library("'*.py'", &python[..2]), 1);
    if has_tool("gcc") {
        let c = [
            ("src/twice.c", "int twice(int n) { return 2 * n; }"),
            ("src/half.c", "int half(int n) { return n / 2; }"),
            ("src/third.c", "int third(int n) { return n / 3 }"),
            ("lib.h", "int twice(int); int half(int); int third(int);"),
        ];
        for program in ["twice.c", "'*.c'", "lib.h"] {
            assert_eq!(score_of_library(program, &c), 1, "{program}");
        }
    }
    if has_tool("node") {
        let javascript = [
            ("twice.js", "export const twice = (n) => 2 * n;"),
            (
                "half.js",
                "export default function half(n) { return n / 2; }",
            ),
            ("third.js", "function third(n) { return n / 3; }"),
        ];
        assert_eq!(score_of_library("twice.js", &javascript), 3);
    }
}

#[test]
fn another_file_does_not_mend_a_missing_import() {
    let spec = LIBRARY.replace("twice(4)", "twice(half(8))");
    let lab = "def twice(n): return half(4 * n)\n";
    graded(&spec, &[("lab.py", lab), ("parts.py", HALF)])
        .loses(&["twice"])
        .explains("NameError");
}

#[test]
fn a_makefile_names_the_program_and_its_macros_and_calls_still_work() {
    if !has_tool("gcc") {
        return;
    }
    let spec = "program: '*.c'
rubric:
  - {id: runs, points: 1, checks: {steps: {expect: Room 64}, memory: [errors, leaks]}}
  - {id: room, points: 1, checks: {call: room(), returns: 64}}
";
    let files = [
        (
            "Makefile",
            "CFLAGS = -Iinclude -DSIZE=64\napp: src/app.o src/room.o\n\t$(CC) $^ -lm -lnowhere\n",
        ),
        ("include/room.h", "int room(void);"),
        ("src/room.c", "int room(void) { return SIZE; }"),
        (
            "src/app.c",
            "#include <stdio.h>\n#include \"room.h\"\nint main(void) { printf(\"Room %d\\n\", room()); }",
        ),
        ("scratch.c", "int main(void) { return 0; }"),
    ];
    assert_eq!(graded(spec, &files).0["score"], 2);
    graded(&format!("compiler: gcc -DSIZE=1\n{spec}"), &files).loses(&["runs", "room"]);
}

#[test]
fn calls_reach_a_class_that_is_only_a_header() {
    if !has_tool("g++") {
        return;
    }
    let spec = "program: Slot.h\ncompiler: g++ -Wall -Werror
rubric:
  - {id: holds, points: 1, checks: {call: Slot(4).get(), returns: 4}}
";
    let header = "#pragma once\nclass Slot { int held; public: Slot(int value) : held(value) {} int get() const { return held; } };";
    let result = graded(spec, &[("Slot.hpp", header)]);
    assert_eq!(result.0["score"], 1, "{}", result.findings());
}

#[test]
fn a_class_template_gets_its_types_from_each_case() {
    if !has_tool("g++") {
        return;
    }
    let spec = "program: Pile.h
rubric:
  - {id: numbers, points: 1, checks: {setup: 'p = Pile(2); p.push(7); p.push(8)', call: p.top(), returns: 8}}
  - {id: halves, points: 1, checks: {setup: 'p = Pile(2); p.push(1); p.push(0.5)', call: p.top(), returns: 0.5}}
  - {id: words, points: 1, checks: {setup: 'p = Pile(2); p.push(\"ab\")', call: Pile(p).top(), returns: ab}}
  - {id: inherited, points: 1, checks: {call: Pile(2).size(), returns: 0}}
  - {id: pairs, points: 1, checks: {call: 'Tag(\"a\", 2).value()', returns: 2}}
  - {id: items, points: 1, checks: {setup: 'c = Cell(); c[0] = \"ab\"', call: 'c[0]', returns: ab}}
  - {id: wrong, points: 1, checks: {setup: 'p = Pile(2); p.push(7); p.push(8)', call: p.bottom(), returns: 7}}
  - {id: missing, points: 1, checks: {call: Pile(2).clear(), returns: null}}
  - {id: broken, points: 1, checks: {setup: 'p = Pile(2); p.push(7)', call: p.pop(), returns: 7}}
";
    let header = "#pragma once
#include <vector>
template <class Item> class Bag { protected: std::vector<Item> all; public: int size() const { return all.size(); } };
template <typename T> class Pile : public Bag<T> {
public:
    explicit Pile(int room) { this->all.reserve(room); }
    void push(const T &item);
    T top() const { return this->all.back(); }
    T bottom() const { return this->all.back(); }
    T pop() { return this->al.back(); }
};
template <typename T> void Pile<T>::push(const T &item) { this->all.push_back(item); }
template <class T> struct Cell { T held; Cell<T>(void) : held() {} ~Cell<T>() {} T &operator[](int) { return held; } };
template <class K, class V> struct Tag { K k; V v; Tag(K key, V value) : k(key), v(value) {} V value() { return v; } };
";
    let result = graded(spec, &[("Pile.h", header)]);
    let scores: Vec<_> = result.items().iter().map(|item| &item["score"]).collect();
    assert_eq!(
        json!(scores),
        json!([1, 1, 1, 1, 1, 1, 0, 0, 0]),
        "{}",
        result.findings()
    );
    result.explains("it does not compile: Pile.h:10");
}

#[test]
fn the_mains_that_try_a_library_out_are_no_rivals() {
    if !has_tool("gcc") {
        return;
    }
    let files = [
        ("0-twice.c", "int twice(int n) { return 2 * n; }"),
        (
            "0-main.c",
            "int twice(int); int main(void) { return twice(0); }",
        ),
        ("1-half.c", "int half(int n) { return n / 2; }"),
        (
            "1-main.c",
            "int half(int); int main(void) { return half(0); }",
        ),
    ];
    assert_eq!(
        graded(&LIBRARY.replace("lab.py", "'*.c'"), &files).0["score"],
        3
    );
}

#[test]
fn a_constant_may_be_the_length_of_a_global_array() {
    if !(has_tool("gcc") && has_tool("clang")) {
        return;
    }
    let spec = LIBRARY.replace("lab.py", "lab.c");
    let files = [(
        "lab.c",
        "const int N = 2;\nint seen[N];\nint twice(int n) { return N * n; }",
    )];
    assert_eq!(graded(&spec, &files).0["score"], 1);
    let with_main = [
        files[0],
        (
            "main.c",
            "int twice(int); int main(void) { return twice(0); }",
        ),
    ];
    let started =
        spec.replace("lab.c", "main.c") + "  - {id: runs, points: 4, checks: {steps: {ends: 0}}}";
    assert_eq!(graded(&started, &with_main).0["score"], 5);
    assert_eq!(
        graded(&format!("compiler: gcc\n{spec}"), &files).0["score"],
        0
    );
}

#[test]
fn a_returned_reference_to_freed_memory_is_a_memory_error() {
    if !has_tool("g++") {
        return;
    }
    let spec =
        "program: lab.cpp\nrubric: [{id: a, points: 1, checks: {call: last(), memory: errors}}]";
    let program =
        |end: &str| format!("int &last() {{ static int *cell = new int(4); {end} return *cell; }}");
    assert_eq!(graded(spec, &[("lab.cpp", &program(""))]).0["score"], 1);
    assert_eq!(
        graded(spec, &[("lab.cpp", &program("delete cell;"))]).0["score"],
        0
    );
}
