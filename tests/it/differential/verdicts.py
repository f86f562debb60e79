"""Runs a test file with its real tool, in the current folder, and writes each test's verdict to verdicts.json.

Usage: verdicts.py TOOL FILE

A test with rows fails if any row does. Under Gradescope's runner, a test has its score in place of a verdict.
"""

from __future__ import annotations

import doctest
import io
import json
import re
import subprocess
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Rows = Iterator[tuple[str, Any]]
JARS = (
    "junit4 hamcrest opentest4j apiguardian-api univocity-parsers picocli junit-jupiter-api junit-jupiter-engine "
    "junit-jupiter-params junit-vintage-engine junit-platform-commons junit-platform-engine junit-platform-launcher "
    "junit-platform-console junit-platform-reporting opentest4j-reporting-events opentest4j-reporting-schema"
)


def verdict_in(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    return "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def by_pytest(file: Path) -> Rows:
    subprocess.run([sys.executable, "-m", "pytest", "-q", "--junitxml=report.xml", file], check=False)
    for case in ElementTree.parse("report.xml").iter("testcase"):
        name = case.attrib["classname"].split(".")[1:] + [case.attrib["name"].partition("[")[0]]
        yield ".".join(name), verdict_in(case)


def leaves(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from leaves(test) if isinstance(test, unittest.TestSuite) else [test]


def by_unittest(file: Path) -> Rows:
    suite = unittest.defaultTestLoader.loadTestsFromName(file.stem)
    names = [test.id() for test in leaves(suite)]
    result = unittest.TextTestRunner().run(suite)
    failed = [getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors]
    for name in names:
        has_failed = name in failed or f"setUpClass ({name.rpartition('.')[0]})" in failed
        yield name.removeprefix(f"{file.stem}."), "failed" if has_failed else "passed"


def by_gradescope(file: Path) -> Rows:
    runner = __import__("gradescope_utils.autograder_utils.json_test_runner", fromlist=["*"]).JSONTestRunner
    report = io.StringIO()
    runner(stream=report, descriptions=False).run(unittest.defaultTestLoader.loadTestsFromName(file.stem))
    for test in json.loads(report.getvalue())["tests"]:
        yield test["name"].partition(f"({file.stem}.")[2].rstrip(")"), float(test.get("score", 0))


def by_doctest(file: Path) -> Rows:
    """Only the examples that expect some output."""
    report = subprocess.run([sys.executable, "-m", "doctest", file], capture_output=True, text=True, check=False)
    failed = re.findall(r'^File ".*", (line \d+), in .*\nFailed example', report.stdout, re.M)
    for example in doctest.DocTestParser().get_examples(file.read_text()):
        name = f"line {example.lineno + 1}"
        if example.want and not example.options.get(doctest.SKIP):
            yield name, "failed" if name in failed else "passed"


def by_junit(file: Path) -> Rows:
    path = ":".join(
        ["classes", *(f"/usr/share/java/{name}.jar" for name in JARS.split()), *map(str, Path().glob("*.jar"))]
    )
    subprocess.run(["javac", "-nowarn", "-cp", path, "-d", "classes", *Path().rglob("*.java")], check=True)
    launcher = ["java", "-ea", "-cp", path, "org.junit.platform.console.ConsoleLauncher"]
    pattern = rf"(.*\.)?{file.stem}.*"
    subprocess.run([*launcher, "--scan-class-path=classes", "-n", pattern, "--reports-dir=reports"], check=False)
    for report in Path("reports").glob("*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            place = case.findtext("system-out", "").split("display-name")[0]
            classes = re.findall(r"\[(?:nested-)?class:([^\]]+)", place) or [case.attrib["classname"]]
            method = re.findall(r"\[(?:method|test-template|test-factory|test):(\w+)", place)[-1]
            yield ".".join([classes[0].rpartition(".")[2].replace("$", "."), *classes[1:], method]), verdict_in(case)


def main() -> None:
    tool, file = sys.argv[1:]
    sys.path[0] = str(Path.cwd())
    verdicts: dict[str, Any] = {}
    for name, verdict in globals()[f"by_{tool}"](Path(file)):
        if verdicts.get(name, "skipped") == "skipped" or verdict == "failed":
            verdicts[name] = verdict
    Path("verdicts.json").write_text(json.dumps(verdicts))


main()
