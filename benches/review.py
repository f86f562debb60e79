"""How long an instructor waits in `gradeline review` on a large class, beside grading it in the same run."""

from __future__ import annotations

import json
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import GRADELINE, WORKERS, measured, run
from speed import use_one_python

SIZE = 600
MARKS = 20
POLL_SECONDS = 0.02
# The solution's words, other words for them, and how many students have those.
REWORDINGS = [
    ("Need 5 digit inputs only", "A guess has 5 characters", 30),
    ("You only get", "You have used up all", 150),
]


def make_class(folder: Path, solution: str) -> None:
    for number in range(SIZE):
        text = solution
        for words, other, count in REWORDINGS:
            if number % (SIZE // count) == 0:
                text = text.replace(words, other)
        student = folder / f"s{number:03}"
        student.mkdir(parents=True)
        # No two are identical, so each is run.
        (student / "mindNumber.py").write_text(f"{text}\nSTUDENT = {number}\n")


class Server:
    def __init__(self, address: str) -> None:
        self.address = address
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, path: str, body: object = None) -> str:
        sent = None if body is None else json.dumps(body).encode()
        with self.opener.open(f"{self.address}/{path}", sent) as answer:
            return answer.read().decode()

    def wait_until(self, is_reached: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while not is_reached(state := json.loads(self.ask("state"))):
            time.sleep(POLL_SECONDS)
        if state["problems"]:
            raise SystemExit(f"the review has problems: {state['problems']}")
        return state

    def settle(self) -> None:
        self.wait_until(lambda state: not state["activity"])


@contextmanager
def served(out: Path) -> Iterator[Server]:
    command = [str(GRADELINE), "review", str(out), "--no-open", "--jobs", str(WORKERS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split()[-1].rsplit("/", 1)[0])
        finally:
            process.terminate()


def give_mark(server: Server, number: int) -> float:
    mark = {"submission": f"s{number:03}", "item": "dialog", "score": "5", "marker": "Bench"}
    started = time.perf_counter()
    server.ask("decide", {"id": f"mark-{number}", "marks": [mark]})
    return time.perf_counter() - started


def accept(server: Server, words: str, count: int) -> float:
    """Sends what the page would. Gives the time until the page can list the new scores."""
    data = json.loads(server.ask("class.js").removeprefix("takeClass(").removesuffix(");\n"))
    group = next(it for it in data["groups"] if it["kind"] == "wording" and words in it["title"])
    synonyms = {(it["wording"]["phrase"], it["wording"]["other"]) for it in group["members"]}
    affected = {it["id"]: it["items"] for it in group["members"]}
    started = time.perf_counter()
    server.ask("decide", {"id": words, "edit": {"accept": {"synonyms": list(synonyms)}}, "affected": affected})
    moved = server.wait_until(lambda state: words in state["moved"])["moved"][words]
    if len(moved) != count:
        raise SystemExit(f"{len(moved)} scores moved for {words!r}, and not {count}")
    return time.perf_counter() - started


def main(scratch: Path) -> None:
    spec, out = scratch / "spec", scratch / "out"
    run(GRADELINE, "init", "mindnumber", "--out", spec)
    make_class(scratch / "class", (spec / "solution.py").read_text())
    with measured(with_memory=False) as grading:
        run(GRADELINE, "grade", spec, scratch / "class", "--out", out, "--jobs", str(WORKERS))

    def report(step: str, seconds: float) -> None:
        print(f"| {step} | {seconds:.3f} s | {seconds / grading.wall:.3f} |", flush=True)

    print("| Step | Wall | In full runs |\n|---|--:|--:|")
    report(f"`grade`, {SIZE} submissions", grading.wall)
    with served(out) as server:
        for words, _, count in REWORDINGS:
            started = time.perf_counter()
            report(f"A wording of {count} students is accepted, and their scores show", accept(server, words, count))
            marks = [give_mark(server, count + number) for number in range(MARKS)]
            report(f"A mark is stored meanwhile, median of {MARKS}", statistics.median(marks))
            report("The slowest of those", max(marks))
            server.settle()
            report("The rest of the class has been checked", time.perf_counter() - started)
        with measured(with_memory=False) as publishing:
            give_mark(server, 0)
            server.settle()
        report("A mark is in the gradebook and the feedback", publishing.wall)


if __name__ == "__main__":
    use_one_python()
    with tempfile.TemporaryDirectory() as folder_name:
        main(Path(folder_name))
