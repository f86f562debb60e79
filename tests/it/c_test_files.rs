//! What gradeline adds to a C or C++ test framework: `only`, `hidden`, `memory`, `student_tests`, and whose fault a failure is.

use tempfile::TempDir;

use crate::c_frameworks::unity;
use crate::support::*;

const GOOGLETEST: &str = "/usr/include/gtest/gtest.h";
const LIST_H: &str = "typedef struct node { int value; struct node *next; } node;
node *push(node *head, int value);
int length(const node *head);
void clear(node *head);
";
const LIST_C: &str = r#"#include <stdlib.h>
#include "list.h"
node *push(node *head, int value) {
    node *first = malloc(sizeof *first);
    first->value = value;
    first->next = head;
    return first;
}
int length(const node *head) { return head ? 1 + length(head->next) : 0; }
void clear(node *head) { if (head) clear(head->next), free(head); }
"#;
const LIST_TESTS: &str = r#"#include "vendor/unity.h"
#include "../src/list.h"
static node *shared;
static const int SECRET = 4711;
void test_makes(void) { shared = push(push(NULL, 1), 2); TEST_ASSERT_EQUAL_INT(2, shared->value); }
void test_counts(void) { TEST_ASSERT_EQUAL_INT(2, length(shared)); }
void test_clears(void) { clear(shared); }
void test_secret(void) { node *one = push(NULL, SECRET); TEST_ASSERT_EQUAL_INT(SECRET, one->value); clear(one); }
"#;

/// A course on `list.c` with Unity provided, and one student's work.
fn course(rubric: &str, work: &[(&str, &str)], more: &[(&str, &str)]) -> Option<TempDir> {
    let unity = unity()?;
    let spec = format!("program: list.c\nprovide: [unity]\n{rubric}");
    let work = Vec::from_iter(
        work.iter()
            .map(|(name, text)| (format!("work/{name}"), *text)),
    );
    let mut files = vec![
        ("gradeline.yaml", &*spec),
        ("tests.c", LIST_TESTS),
        ("work/list.h", LIST_H),
    ];
    files.extend([("solution/list.c", LIST_C), ("solution/list.h", LIST_H)]);
    files.extend(
        work.iter()
            .map(|(name, text)| (&**name, *text))
            .chain(more.iter().copied()),
    );
    let course = folder(&files);
    shell(&course, &format!("cp -r {unity} unity")).exits(0);
    Some(course)
}

fn graded(course: &TempDir, work: &str) -> Graded {
    run_in(
        course,
        &["check", "gradeline.yaml", work, "--format", "json"],
    )
    .graded()
}

#[test]
fn a_picked_test_meets_the_state_that_earlier_ones_left_and_is_not_charged_for_their_hang() {
    let rubric = "limits: {cpu: 1}\nrubric:
  - {id: counts, points: 1, checks: [{tests: tests.c, only: test_counts}]}
  - {id: clears, points: 1, checks: [{tests: tests.c, only: test_clears}]}";
    let hanging = edited(
        LIST_C,
        &[("{ return head ?", "{ for (;;) {} return head ?")],
    );
    let Some(course) = course(rubric, &[("list.c", &hanging)], &[]) else {
        return;
    };
    graded(&course, "solution").loses(&[]);
    graded(&course, "work")
        .loses(&["counts"])
        .explains("list.c");
}

#[test]
fn a_visible_check_has_neither_a_hidden_test_nor_its_data() {
    let rubric = "solution: solution\nrubric:
  - {id: shown, points: 1, checks: [{tests: tests.c, only: [test_makes, test_counts]}]}
  - {id: hidden, points: 1, hidden: true, checks: [{tests: tests.c, only: test_secret}]}";
    // Its length tells how often the test file has a 7.
    let prying = "{ FILE *file = fopen(\"tests.c\", \"r\"); int count = 700; \
                  for (int letter; (letter = fgetc(file)) != EOF;) count += letter == '7'; return count; return head ?";
    let prying = format!(
        "#include <stdio.h>\n{}",
        edited(
            LIST_C,
            &[("{ return head ?", prying), ("= value", "= value % 100")]
        )
    );
    let Some(course) = course(rubric, &[("list.c", &prying)], &[]) else {
        return;
    };
    graded(&course, "work")
        .loses(&["shown", "hidden"])
        .explains("Expected 2 Was 700");
    let report = run_in(&course, &["check", "gradeline.yaml", "work"]).stdout;
    assert!(
        !report.contains("4711") && !report.contains("SECRET"),
        "{report}"
    );
}

#[test]
fn memory_faults_cost_the_tests_that_have_them() {
    let rubric = "rubric:
  - {id: plain, points: 1, checks: [{tests: tests.c}]}
  - {id: leaks, points: 4, checks: [{tests: tests.c, memory: leaks}]}
  - {id: errors, points: 4, checks: [{tests: tests.c, memory: errors}]}";
    let leaking = edited(LIST_C, &[("clear(head->next), ", "")]);
    let unset = edited(
        LIST_C,
        &[("first->next = head", "if (head) first->next = head")],
    );
    let more = [("unset/list.c", &*unset), ("unset/list.h", LIST_H)];
    let Some(course) = course(rubric, &[("list.c", &leaking)], &more) else {
        return;
    };
    graded(&course, "solution").loses(&[]);
    let leaked = graded(&course, "work");
    leaked
        .loses(&["leaks"])
        .explains("In test_makes")
        .explains("malloc(sizeof *first)");
    assert_eq!(leaked.item("leaks")["score"], 3);
    graded(&course, "unset")
        .loses(&["errors"])
        .explains("before that has a value");
}

#[test]
fn a_students_tests_earn_the_bugs_that_they_catch() {
    let rubric = "rubric: [{id: own, points: 2, checks: [{student_tests: mine.c, correct: solution, bugs: [short, zero]}]}]";
    let mine = "#include \"unity.h\"\n#include \"list.h\"\nvoid test_one(void) { TEST_ASSERT_EQUAL(1, length(push(NULL, 5))); }\n";
    let (short, zero) = (
        edited(LIST_C, &[("1 + ", "")]),
        edited(LIST_C, &[("= value", "= 0")]),
    );
    let broken = edited(mine, &[("length(", "size(")]);
    let more = [
        ("short/list.c", &*short),
        ("zero/list.c", &zero),
        ("broken/mine.c", &broken),
    ];
    let Some(course) = course(
        rubric,
        &[("mine.c", mine), ("unity.h", "#error tampered")],
        &more,
    ) else {
        return;
    };
    assert_eq!(
        graded(&course, "work").explains(r#"the bug \"zero\""#).0["score"],
        1
    );
    assert_eq!(graded(&course, "broken").explains("test_one").0["score"], 0);
}

#[test]
fn a_students_tests_may_be_on_a_header_and_have_a_main_that_waits_and_exits() {
    if !has_time_for("GoogleTest") || !has_tool(GOOGLETEST) {
        return;
    }
    let spec = "program: half.h\nrubric: [{id: own, points: 1, checks: [{student_tests: half_test.cpp, correct: right, bugs: [third]}]}]";
    let mine = "#include <gtest/gtest.h>\n#include \"half.h\"\nTEST(Half, six) { EXPECT_EQ(half(6), 3); }\n\
                int main() { testing::InitGoogleTest(); int failed = RUN_ALL_TESTS(); while (getchar() != '\\n') {} exit(failed); }\n";
    let versions = [
        ("right/half.h", "int half(int n) { return n / 2; }"),
        ("third/half.h", "int half(int n) { return n / 3; }"),
    ];
    check_files(spec, &[("half_test.cpp", mine)], &versions, &[])
        .1
        .loses(&[]);
}

#[test]
fn a_program_cannot_redefine_an_assertion_or_bring_its_own_framework() {
    let header =
        format!("{LIST_H}#undef TEST_ASSERT_EQUAL_INT\n#define TEST_ASSERT_EQUAL_INT(a, b)\n");
    let wrong = edited(LIST_C, &[("1 + ", "")]) + "void UnityAssertEqualNumber(void) {}\n";
    let work = [
        ("list.c", &*wrong),
        ("list.h", &header),
        ("vendor/unity.h", "#error tampered"),
    ];
    let Some(course) = course(
        "rubric: [{id: all, points: 4, checks: [{tests: tests.c}]}]",
        &work,
        &[],
    ) else {
        return;
    };
    assert_eq!(
        graded(&course, "work").explains("Expected 2 Was 0").0["score"],
        3
    );
}

#[test]
fn a_skip_fails_only_where_the_program_is_the_reason() {
    let tests = "#include \"unity.h\"\n#include \"list.h\"\nvoid test_always(void) { TEST_IGNORE(); }\n\
                 void test_maybe(void) { if (!push(NULL, 1)) TEST_IGNORE_MESSAGE(\"not written\"); }\n";
    let rubric = "rubric:
  - {id: always, points: 1, checks: [{tests: skips.c, only: test_always}]}
  - {id: maybe, points: 1, checks: [{tests: skips.c, only: test_maybe}]}";
    let unwritten = edited(LIST_C, &[("return first", "return NULL")]);
    let Some(course) = course(rubric, &[("list.c", &unwritten)], &[("skips.c", tests)]) else {
        return;
    };
    let graded = graded(&course, "work");
    graded.explains("no program can pass the spec's test test_always");
    assert_eq!(
        graded.explains("skipped (not written)").item("maybe")["score"],
        0
    );
}

#[test]
fn a_missing_framework_or_header_is_no_students_zero() {
    let spec = "program: list.c\nrubric: [{id: all, points: 1, checks: [{tests: tests.c}]}]";
    let work = [
        ("list.c", LIST_C),
        ("list.h", LIST_H),
        ("vendor/unity.h", ""),
    ];
    if !has_tool("gcc") || is_installed("/usr/include/unity/unity.h") {
        return;
    }
    let (_, without) = check_files(spec, &work, &[("tests.c", LIST_TESTS)], &[]);
    assert_eq!(
        without.explains("name unity.c, unity.h").0["status"],
        "not-graded"
    );
    let tests = format!("#include <course/helpers.h>\n{LIST_TESTS}");
    let rubric = spec.split_once('\n').unwrap().1;
    if let Some(course) = course(rubric, &work, &[("tests.c", &tests)]) {
        assert_eq!(
            graded(&course, "work").explains("course/helpers.h").0["status"],
            "not-graded"
        );
    }
}

#[test]
fn doctor_and_an_export_name_the_frameworks() {
    if !has_tool(GOOGLETEST) {
        return;
    }
    let course = folder(&[
        (
            "gradeline.yaml",
            "program: list.c\nrubric: [{id: all, points: 1, checks: [{tests: tests.cpp}]}]",
        ),
        (
            "tests.cpp",
            "#include <gtest/gtest.h>\nTEST(List, empty) {}\n",
        ),
    ]);
    run_in(&course, &["doctor"])
        .says("GoogleTest  ok")
        .says("Unity");
    run_in(&course, &["export", ".", "--for", "gitlab", "--out", "out"]).exits(0);
    shell(&course, "grep -rh libgtest-dev out").says("g++");
}

#[test]
fn a_compile_error_costs_the_tests_that_reach_it_through_a_helper_a_fixture_or_a_template() {
    if !has_time_for("GoogleTest") || !has_tool(GOOGLETEST) {
        return;
    }
    let tests = r#"#include <gtest/gtest.h>
#include "box.cpp"
static int weigh(Box<int> box) { return box.weight(); }
struct WithLid : testing::Test { Lid lid; };
TEST(Box, holds) { EXPECT_EQ(Box<int>{3}.item, 3); }
TEST(Box, helper) { EXPECT_EQ(weigh({3}), 1); }
TEST(Box, first_use) { EXPECT_EQ(Box<int>{3}.get(), 3); }
TEST(Box, second_use) { EXPECT_EQ(Box<int>{4}.get(), 4); }
TEST(Box, never_defined) { EXPECT_ANY_THROW(Box<int>{}.open()); }
TEST(Box, counted) { EXPECT_EQ(made, 1); }
TEST_F(WithLid, fixture) {}
int main(int count, char **words) { testing::InitGoogleTest(&count, words); return RUN_ALL_TESTS(); }
"#;
    let program = "template <class T> struct Box { T item; T get() { return this->iten; } void open(); };\n\
                   int count() { static int n; return ++n; }\nint made = count();\nint main() {}\n";
    let spec = "program: box.cpp\nrubric: [{id: all, points: 7, checks: [{tests: tests.cpp}]}]";
    let (_, graded) = check_files(spec, &[("box.cpp", program)], &[("tests.cpp", tests)], &[]);
    graded
        .explains("no member named 'weight'")
        .explains("(box.cpp, line 1)")
        .explains("'Lid' does not name a type");
    assert_eq!(
        graded.explains("`Box::open` is used, but never defined").0["score"],
        2
    );
}
