"""Runs a file of doctest examples in order. Each is named by its line."""

from __future__ import annotations

import ast
import builtins
import doctest
import sys

from gradeline_test_file import BrokenTest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gradeline_test_file import Results, TestFile

MOST_TEXT = 2_000
IMPORTS = (ast.Import, ast.ImportFrom)
PREPARATIONS = (
    *IMPORTS,
    ast.Assign,
    ast.AnnAssign,
    ast.AugAssign,
    ast.Delete,
    ast.FunctionDef,
    ast.AsyncFunctionDef,
    ast.ClassDef,
)


class Checker(doctest.OutputChecker):
    """Nobody can see blanks at the end of a line."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        def trimmed(text: str) -> str:
            return "\n".join(line.rstrip() for line in text.split("\n"))

        return super().check_output(trimmed(want), trimmed(got), optionflags)


class Example(doctest.Example):
    """`own` are the names that the examples before it have made without the program."""

    def __init__(self, parsed: doctest.Example, own: set[str]) -> None:
        vars(self).update(vars(parsed))
        self.options.pop(doctest.REPORT_ONLY_FIRST_FAILURE, None)
        self.name = f"line {self.lineno + 1}"
        # What was raised, or what was printed in place of the expected text, and in which example.
        self.failure: tuple[Example, BaseException | str] | None = None
        try:
            body = ast.parse(self.source).body
        except SyntaxError:
            body = ast.parse("assert False").body
        nodes = [node for statement in body for node in ast.walk(statement)]
        self.reads = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        # What it is given, it may change.
        self.makes = {getattr(node, "id", None) or getattr(node, "name", "") for node in nodes} - {"", *vars(builtins)}
        self.is_import = any(isinstance(statement, IMPORTS) for statement in body)
        imported = {getattr(node, "module", None) or node.names[0].name for node in body if isinstance(node, IMPORTS)}
        local = {getattr(node.target, "id", "") for node in nodes if isinstance(node, (ast.For, ast.comprehension))}
        is_own = self.reads - local <= own and imported <= set(getattr(sys, "stdlib_module_names", ()))
        (own.update if is_own else own.difference_update)(self.makes)
        tries = (isinstance(it, ast.Assert) or not (is_own or isinstance(it, PREPARATIONS)) for it in body)
        self.is_case = bool(self.want) or any(tries)


def read(file: TestFile) -> list[Example]:
    # The fence that closes a block of Markdown is no expected output.
    fences = ("```", "~~~") if file.path.lower().endswith(".md") else "```"
    lines = ["" if line.strip().startswith(fences) else line.rstrip("\r") for line in file.source.split("\n")]
    try:
        parsed = doctest.DocTestParser().get_examples("\n".join(lines) + "\n", "it")
    except ValueError as error:
        raise BrokenTest(str(error)) from None
    own = set(vars(builtins)) - {"_"}
    examples = [Example(example, own) for example in parsed if not example.options.get(doctest.SKIP)]
    if not any(example.is_case for example in examples):
        raise BrokenTest("no example in it tests anything")
    return examples


class Runner(doctest.DocTestRunner):
    def __init__(self, examples: list[Example], results: Results, modules: list[str]) -> None:
        super().__init__(Checker(), verbose=False)
        self.results, self.modules, self.remaining = results, modules, list(examples)
        self.cases = [example for example in examples if example.is_case or example.name in results.waiting]

    def report_start(self, out: Any, test: Any, example: Any) -> None:
        # What an import prints is asked for, so the program's top level must run again.
        for name in self.modules if example.is_import and example.want else []:
            sys.modules.pop(name, None)

    def report_success(self, out: Any, test: Any, example: Any, got: str) -> None:
        self.note(None)

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        self.note(got)

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        is_miswritten = str(getattr(exc_info[1], "filename", "")).startswith("<doctest")
        self.note(BrokenTest(str(exc_info[1])) if is_miswritten else exc_info[1])

    def note(self, found: BaseException | str | None) -> None:
        """Of the first example that remains. The last case waits for the preparations that follow it."""
        example = self.remaining.pop(0)
        # The program's names are there without an import.
        if found is not None and (example.is_case or not example.is_import):
            case = self.case_for(example)
            case.failure = case.failure or (example, found)
        if example is not self.cases[-1]:
            self.report(example)
        if not self.remaining:
            self.report(self.cases[-1])

    def case_for(self, example: Example) -> Example:
        """A preparation counts toward the first case that uses what it makes, or else the next, or else the last."""
        made = example.makes - example.reads or set(example.makes)
        for later in [example, *self.remaining]:
            if later is example or later.reads & made:
                if later in self.cases:
                    return later
                made |= later.makes - later.reads
        return next((later for later in self.remaining if later in self.cases), self.cases[-1])

    def report(self, case: Example) -> None:
        if case.name not in self.results.waiting[:1]:
            return
        example, found = case.failure or (case, None)
        if isinstance(found, str):
            expected, actual = last_line_of_traceback(example.want), last_line_of_traceback(found)
            wrong = {"source": example.source.rstrip(), "expected": expected, "actual": actual}
            self.results.report({"tested": {"wrong-example": wrong}})
        else:
            self.results.parts.append(("", found))
            self.results.finish(line=example.source.rstrip())


def last_line_of_traceback(text: str) -> str:
    return text.rstrip().rpartition("\n")[2] if text.startswith("Traceback (") else text.rstrip()[:MOST_TEXT]


def run(file: TestFile, results: Results, program: Any, modules: list[str], stuck: list[str]) -> None:
    """An example that was not asked for may prepare for one that was, so it runs too, unless it is known to hang."""
    try:
        examples = [example for example in read(file) if example.name not in stuck]
    except BrokenTest as error:
        results.fail_all(error)
        return
    runner = Runner(examples, results, modules)
    names = [example.name for example in examples]
    if results.waiting[-1] in names and results.waiting[-1] != runner.cases[-1].name:
        del runner.remaining[names.index(results.waiting[-1]) + 1 :]
    test = doctest.DocTest([], {}, "example", None, None, None)
    # A variable of the program's that is named `list` or `sum` is not what an example means.
    test.globs.update((name, it) for name, it in vars(program).items() if callable(it) or name not in vars(builtins))
    test.globs["__name__"] = "__main__"
    while runner.remaining:
        test.examples = list(runner.remaining)
        try:
            runner.run(test, clear_globs=False)
        except KeyboardInterrupt as interrupt:
            runner.note(interrupt)
    results.fail_all(BrokenTest("doctest finds no example there; put a space after `>>>`"))
