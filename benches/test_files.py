"""What each submission costs on a C++ test file, beside a cold build of that file with its framework."""

from __future__ import annotations

import json
import os
import statistics
import tempfile
from pathlib import Path

from measure import GRADELINE, WORKERS, cpu_seconds, run

CLASS_SIZE = int(os.environ.get("CLASS_SIZE", "60"))
ROUNDS = int(os.environ.get("ROUNDS", "3"))
TESTS = 12
MOST_SHARE = 0.5
PILE = """#pragma once
#include <stdexcept>
#include <vector>

class Pile {
    std::vector<int> items;
public:
    void push(int item) { items.push_back(item); }
    int top() const { if (items.empty()) throw std::out_of_range("empty"); return items.back(); }
    int size() const { return items.size(); }
};
"""
BODY = "{ Pile pile; for (int i = 1; i <= N; i++) pile.push(i); EQUAL(pile.top(), N); EQUAL(pile.size(), N); }"
GOOGLETEST = "/usr/src/googletest/googletest"
# Each framework's name, the start of its file, a test's heading, and what else each kind of cold build takes.
FRAMEWORKS: list[tuple[str, str, str, dict[str, list[str]]]] = [
    (
        "doctest",
        "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n#define EQUAL(a, b) CHECK(a == b)",
        'TEST_CASE("holds N")',
        {"": []},
    ),
    (
        "Catch2 2",
        "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#define EQUAL(a, b) CHECK(a == b)",
        'TEST_CASE("holds N")',
        {"": []},
    ),
    (
        "GoogleTest",
        "#include <gtest/gtest.h>\n#define EQUAL EXPECT_EQ",
        "TEST(Pile, holds_N)",
        {
            ", from its sources": [f"-I{GOOGLETEST}", f"{GOOGLETEST}/src/gtest-all.cc", "-lgtest_main"],
            ", with Debian's library": ["-lgtest_main", "-lgtest"],
        },
    ),
]


def make_class(folder: Path) -> None:
    """Each header is distinct, so that no cache can help. One in five is wrong, and one in twenty lacks a member."""
    for number in range(CLASS_SIZE):
        text = PILE.replace("back(); }\n    int", "front(); }\n    int") if number % 5 == 1 else PILE
        text = text.replace("int size()", "int count()") if number % 20 == 2 else text
        (folder / f"class/s{number}").mkdir(parents=True)
        (folder / f"class/s{number}/pile.h").write_text(f"{text}struct Student{number};\n")
    (folder / "pile.h").write_text(PILE)
    (folder / "gradeline.yaml").write_text(
        "program: pile.h\nsolution: pile.h\nrubric: {id: a, points: 1, checks: [{tests: tests.cpp}]}"
    )


def grade_seconds(folder: Path) -> float:
    """Fails unless exactly the right programs get full marks."""
    seconds = cpu_seconds(GRADELINE, "grade", ".", "class", "--out", "out", "--jobs", str(WORKERS), folder=folder)
    for result in map(json.loads, (folder / "out/results.jsonl").read_text().splitlines()):
        number = int(result["submission"][1:])
        if result["status"] != "graded" or (result["score"] == 1) != (number % 5 != 1 and number % 20 != 2):
            raise SystemExit(f"{result['submission']} got a wrong mark")
    run("rm", "-r", folder / "out")
    return seconds


def main(folder: Path) -> None:
    make_class(folder)
    print(f"Processor time for each of {CLASS_SIZE} submissions on {TESTS} tests")
    print("| Framework | One cold build | gradeline | Share |\n|---|--:|--:|--:|")
    shares: list[float] = []
    for name, start, heading, kinds in FRAMEWORKS:
        tests = [f"{heading} {BODY}".replace("N", str(number + 1)) for number in range(TESTS)]
        (folder / "tests.cpp").write_text("\n".join([start, '#include "pile.h"', *tests, ""]))
        each = statistics.median(grade_seconds(folder) for _ in range(ROUNDS)) / CLASS_SIZE
        for kind, more in kinds.items():
            cold = statistics.median(cpu_seconds("g++", "tests.cpp", *more, folder=folder) for _ in range(ROUNDS))
            # A library is a framework that has been compiled already, so that row is only shown.
            shares += [] if "-lgtest" in more else [each / cold]
            print(f"| {name}{kind} | {cold:.1f} s | {each:.2f} s | {each / cold:.2f} |", flush=True)
    if max(shares) > MOST_SHARE:
        raise SystemExit("a submission costs more than half of a cold build")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder_name:
        main(Path(folder_name))
