"""gradeline beside check50 and a pexpect script: the same submissions, Python and number of workers, in one run."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import GRADELINE, REPO, WORKERS, Usage, measured, run

PEERS = REPO / "benches/peers"
SAMPLES = REPO / "fixtures/classes/mindnumber"
CLASS_SIZE = 60
ROUNDS = 5
# Runs a script's own code as often as the spec does, with nothing around it.
STUDENT_CODE = """
import builtins, io, json, sys, time
runs = json.load(sys.stdin)
code, sys.stdout = compile(open("mindNumber.py", "rb").read(), "mindNumber.py", "exec"), io.StringIO()
import random
started = time.process_time()
for lines in runs:
    builtins.input = lambda prompt="", lines=iter(lines): next(lines)
    try:
        exec(code, {"__name__": "__main__"})
    except (StopIteration, SystemExit):
        pass
print(time.process_time() - started, file=sys.__stdout__)
"""


def with_check50(work: Path) -> float:
    report = run(
        Path(sys.executable).with_name("check50"), "--dev", PEERS / "check50_mindnumber", "-o", "json", folder=work
    )
    return float(sum(result["data"].get("points", 0) for result in json.loads(report)["results"]))


def with_pexpect(work: Path) -> float:
    return float(json.loads(run(sys.executable, PEERS / "pexpect_mindnumber.py", work / "mindNumber.py"))["total"])


def with_gradeline(work: Path) -> float:
    return float(json.loads(run(GRADELINE, "check", "mindnumber", work, "--format", "json"))["score"])


def grade_class(folder: Path, out: Path) -> list[float]:
    run(GRADELINE, "grade", "mindnumber", folder, "--out", out, "--jobs", str(WORKERS))
    with open(out / "results.jsonl", encoding="utf-8") as results:
        return [json.loads(line)["score"] for line in results]


def correct_samples() -> list[Path]:
    labels = json.loads((SAMPLES / "labels.json").read_text())
    folders = [SAMPLES / "submissions" / name for name, label in labels.items() if not label["marks"]]
    return [folder for folder in folders if [file.name for file in folder.iterdir()] == ["mindNumber.py"]]


def make_class(samples: list[Path], size: int, folder: Path) -> list[Path]:
    """Each has a statement of its own, so that no cache can help."""
    students = [folder / f"s{number:05}" for number in range(size)]
    for number, student in enumerate(students):
        student.mkdir(parents=True)
        source = (samples[number % len(samples)] / "mindNumber.py").read_bytes()
        (student / "mindNumber.py").write_bytes(source + f"\nSTUDENT = {number}\n".encode())
    return students


def use_one_python() -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    os.environ.setdefault("TERM", "xterm")


def passes_quickly(tool: Callable[[Path], float], work: Path) -> bool:
    """A program that sleeps would only show that gradeline skips sleeps."""
    try:
        return b"sleep" not in (work / "mindNumber.py").read_bytes() and tool(work) == 100
    except SystemExit:
        return False


def student_seconds(work: Path) -> float:
    result = json.loads(run(GRADELINE, "check", "mindnumber", work, "--format", "json"))
    runs = [run for item in result["items"] for check in item["checks"] for run in check.get("transcripts", [])]
    typed = {tuple(turn["typed"]["line"] for turn in one["exchanges"][1:]) for one in runs}
    longest = [lines for lines in typed if not any(other != lines == other[: len(lines)] for other in typed)]
    command = [sys.executable, "-c", STUDENT_CODE]
    return float(
        subprocess.run(command, cwd=work, input=json.dumps(longest), capture_output=True, text=True, check=True).stdout
    )


def main(scratch: Path) -> None:
    tools = {"check50": with_check50, "pexpect": with_pexpect, "gradeline": with_gradeline}
    samples = [work for work in correct_samples() if all(passes_quickly(tool, work) for tool in tools.values())]
    students = make_class(samples, CLASS_SIZE, scratch / "class")
    classes: dict[str, list[Usage]] = {name: [] for name in tools}
    singles: dict[str, list[float]] = {name: [] for name in tools}
    for timed in [False] + [True] * ROUNDS:
        for name, tool in tools.items():
            shutil.rmtree(scratch / "out", ignore_errors=True)
            with measured(with_memory=not timed) as usage, ThreadPoolExecutor(WORKERS) as pool:
                scores = (
                    grade_class(scratch / "class", scratch / "out")
                    if name == "gradeline"
                    else list(pool.map(tool, students))
                )
            if scores != [100] * CLASS_SIZE:
                raise SystemExit(f"{name} did not give everyone 100: {scores}")
            classes[name].append(usage)
            for work in students[: len(samples) * timed]:
                started = time.perf_counter()
                tool(work)
                singles[name].append(time.perf_counter() - started)

    typical = {name: sorted(usages[1:], key=lambda usage: usage.wall)[ROUNDS // 2] for name, usages in classes.items()}
    single = {name: statistics.median(times) for name, times in singles.items()}
    python, ours = sys.version.split()[0], typical["gradeline"]
    print(f"{CLASS_SIZE} submissions made from {len(samples)} programs; {WORKERS} workers; Python {python}\n")
    print("| Tool | Class, wall | CPU | Peak memory | Against gradeline | One check | Against gradeline |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, usage in typical.items():
        print(
            f"| {name} | {usage.wall:.2f} s | {usage.cpu:.2f} s | {classes[name][0].megabytes:.0f} MB "
            f"| {usage.wall / ours.wall:.1f}× | {1000 * single[name]:.0f} ms "
            f"| {single[name] / single['gradeline']:.1f}× |"
        )
    own = statistics.mean(map(student_seconds, samples)) * CLASS_SIZE
    print(f"\nThe students' own dialog code is {100 * own / ours.cpu:.1f}% of gradeline's CPU time.")


if __name__ == "__main__":
    use_one_python()
    with tempfile.TemporaryDirectory() as folder_name:
        main(Path(folder_name))
