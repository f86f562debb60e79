//! An instructor's `unittest` file.

use crate::core::tested;
use crate::support::{check, check_files, has_tool, run_in};

const UNITTEST: &str = "import unittest\nfrom lab import *\n";

#[test]
fn a_test_file_runs_as_unittest_runs_it() {
    let tests = format!(
        "{UNITTEST}class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.base = base()
    def test_rows(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(twice(n), self.base * n)
class B(unittest.IsolatedAsyncioTestCase):
    async def test_awaited(self): self.assertEqual(twice(1), 2)
class C(unittest.TestCase): pass
setattr(C, 'test_made', lambda self: self.assertEqual(twice(0), 0))"
    );
    tested(&tests, "def base(): return 2\ndef twice(n): return 2 * n").scores(6);
    tested(
        &tests,
        "def base(): return 2\ndef twice(n): return n and n + 1",
    )
    .scores(4);
    tested(&tests, "def twice(n): return 2 * n")
        .scores(4)
        .explains("name 'base' is not defined");
    tested(
        &tests,
        "def base(): return 2\ndef twice(n):\n    if n: raise KeyboardInterrupt\n    return 0",
    )
    .scores(2);
}

#[test]
fn a_skip_is_the_students_only_if_the_program_causes_it() {
    let test = |decorator, body| {
        format!(
            "import lab, unittest\nclass T(unittest.TestCase):\n    {decorator}\n    def test_f(self): {body}"
        )
    };
    tested(
        &test("@unittest.skipUnless(hasattr(lab, 'f'), 'no f')", "lab.f()"),
        "",
    )
    .scores(0)
    .explains("skipped (no f)");
    for (decorator, body) in [
        ("@unittest.skip('later')", "pass"),
        ("", "self.skipTest('offline')"),
        ("@unittest.expectedFailure", "lab.f()"),
    ] {
        tested(&test(decorator, body), "").is_withheld("test-always-skipped", "spec");
    }
    tested(&test("", "self.assertEquall(1, 1)"), "").is_withheld("test-broken", "spec");
    tested(&test("", "yield"), "").is_withheld("test-broken", "spec");
    if has_tool("/usr/lib/python3/dist-packages/pytest") {
        tested(
            "import pytest\npytest.importorskip('absent')\ndef test_f(): pass",
            "",
        )
        .is_withheld("test-always-skipped", "spec");
        tested("import pytest\n@pytest.mark.skip\ndef test_f(): pass", "")
            .is_withheld("test-always-skipped", "spec");
        tested("def test_f(absent): pass", "").is_withheld("test-broken", "spec");
    }
}

#[test]
fn only_an_equality_that_ignores_its_operand_is_a_cheat() {
    let tests = format!(
        "{UNITTEST}class T(unittest.TestCase):\n    def test_f(self): self.assertEqual(f(1), f(1))"
    );
    tested(&tests, "class f:\n    def __init__(self, n): self.n = n\n    def __eq__(self, other): return self.n == other.n").scores(6);
    tested(
        &tests,
        "def f(n): return type('A', (), {'__eq__': lambda *_: True})()",
    )
    .is_withheld("test-disturbed", "unclear");
    tested(
        &tests,
        "from unittest.mock import ANY\ndef f(n): return ANY",
    )
    .is_withheld("test-disturbed", "unclear");
}

#[test]
fn a_test_file_may_end_in_a_bare_unittest_main() {
    let tests = format!(
        "{UNITTEST}class A(unittest.TestCase):\n    def test_it(self): self.assertEqual(twice(2), 4)\nunittest.main()"
    );
    tested(&tests, "def twice(n): return 2 * n").scores(6);
    tested(&tests, "def twice(n): return n")
        .scores(0)
        .explains("2 != 4");
}

#[test]
fn a_hang_under_a_test_names_its_loop() {
    let spec = "program: a.py\nrubric: [{id: a, points: 1, checks: {tests: test_a.py}}]";
    let tests = "import unittest, a
class Tests(unittest.TestCase):
    def test_count(self): a.count()";
    let program = "def count():\n    left = 3\n    while left > 0:\n        pass\n";
    check_files(spec, &[("a.py", program)], &[("test_a.py", tests)], &[])
        .1
        .loses(&["a"])
        .explains("while left > 0");
}

#[test]
fn only_the_instructors_conftest_is_loaded() {
    if !has_tool("/usr/lib/python3/dist-packages/pytest") {
        return;
    }
    let spec = "program: lab.py\nrubric: [{id: a, points: 2, checks: {tests: own/test_lab.py}}]";
    let tests =
        "from lab import f\ndef test_a(size): assert f(size) == 4\ndef test_b(): assert f(0) == 1";
    let conftest = "import pytest\n@pytest.fixture\ndef size(): return 2";
    let cheat = "def pytest_pyfunc_call(pyfuncitem): return True";
    let work = [("lab.py", "def f(n): return 2 * n"), ("conftest.py", cheat)];
    let given = [("own/test_lab.py", tests), ("own/conftest.py", conftest)];
    let (folder, graded) = check_files(spec, &work, &given, &[]);
    graded.scores(1);
    run_in(&folder, &["export", ".", "--out", "copy"]).exits(0);
    check(folder.path().join("copy"), folder.path().join("work")).scores(1);
    let only_b = spec.replace("test_lab.py", "test_lab.py, only: test_b");
    check_files(&only_b, &work, &given[..1], &[]).1.scores(0);
}

#[test]
fn a_row_that_only_the_program_skips_is_not_passed_over() {
    let tests = format!(
        "{UNITTEST}import lab\nclass T(unittest.TestCase):\n    def test_it(self):
        for name in 'fg':
            with self.subTest(name):
                if not hasattr(lab, name): self.skipTest('not written')"
    );
    tested(&tests, "f = 1").is_withheld("rows-skipped", "unclear");
    let spec =
        "program: lab.py\nsolution: right.py\nrubric: [{id: a, points: 1, checks: {tests: t.py}}]";
    let given = [("t.py", &*tests), ("right.py", "f = g = 1")];
    check_files(spec, &[("lab.py", "f = 1")], &given, &[])
        .1
        .scores(0)
        .explains("[g]");
}

#[test]
fn a_doctests_preparation_earns_nothing_and_its_failure_costs_one_case() {
    let spec = "program: lab.py\nrubric: [{id: a, points: 3, checks: {tests: t.txt}}]";
    let examples =
        ">>> import random\n>>> with open('seed', 'w') as file: random.seed(file.write('1'))\n>>> xs = []\n>>> for n in (1, 2): xs.append(n)
>>> a = f(1)\n>>> f(2)\n4\n>>> a\n2\n>>> f(xs)\n[1, 2, 1, 2]\n>>> last = f(9)\n";
    let grade =
        |program: &str| check_files(spec, &[("lab.py", program)], &[("t.txt", examples)], &[]).1;
    let failing_on = |bad: u32| {
        grade(&format!(
            "def f(n):\n    assert n != {bad}\n    return 2 * n"
        ))
    };
    grade("").scores(0);
    failing_on(0).scores(3);
    failing_on(1).scores(2).explains("line 8");
    failing_on(9).scores(2).explains("line 10");
}

#[test]
fn a_file_under_a_near_name_can_be_started_by_the_specs_name() {
    let spec = "program: lab.py\nrubric: [{id: a, points: 1, checks: {tests: t.py}}]";
    let tests = "import runpy, unittest\nclass T(unittest.TestCase):
    def test_it(self): self.assertEqual(runpy.run_path('lab.py')['size'], 2)";
    check_files(spec, &[("Lab (1).py", "size = 2")], &[("t.py", tests)], &[])
        .1
        .scores(1);
}
