#!/usr/bin/env python3
"""A Classroom 50 autograder. It runs in the student's checkout, and leaves result.json and release-body.md there."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LIBRARIES = "{{ libraries }}".split()


def grade(scratch: Path) -> dict[str, Any]:
    binary, result = HERE / "gradeline", scratch / "result.json"
    binary.chmod(0o755)
    command = [str(binary), "check", str(HERE / "spec"), ".", "--format", "json", "--output", str(result)]
    if LIBRARIES:
        subprocess.run([sys.executable, "-m", "venv", scratch / "python"], check=True)
        subprocess.run([scratch / "python/bin/pip", "install", "-q", *LIBRARIES], check=True)
        command += ["--python", str(scratch / "python")]
    summary = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(scratch / "summary.md")}
    # Any other status is our failure, which the runner must not record as a score.
    if subprocess.run(command, env={**os.environ, **summary}).returncode not in (0, 1):
        sys.exit("gradeline could not grade this submission")
    graded: dict[str, Any] = json.loads(result.read_text(encoding="utf-8"))
    return graded


def as_test(item: dict[str, Any]) -> dict[str, Any]:
    """Scores are whole numbers here. A failure never rounds up to full marks."""
    passed, most = item["score"] == item["max_score"], int(item["max_score"] + 0.5)
    score = most if passed else max(0, min(int((item["score"] or 0) + 0.5), most - 1))
    return {"test-name": item["title"], "passed": passed, "score": score, "max-score": most}


def main() -> None:
    outputs = [Path("result.json"), Path("release-body.md")]
    for output in outputs:
        output.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        graded = grade(Path(scratch))
        outputs[1].write_bytes(Path(scratch, "summary.md").read_bytes())
    # No score may pass its maximum, so bonus points appear only in the text.
    tests = [as_test(item) for item in graded["items"] if item["checks"] and not item["bonus"]]
    setting = os.environ.get
    result = {
        "schema": "classroom50/result/v1",
        "classroom": setting("CLASSROOM", ""),
        "assignment": setting("ASSIGNMENT", ""),
        "assignment_type": setting("ASSIGNMENT_TYPE") or "individual",
        "owner": setting("OWNER", ""),
        "submission": setting("SUBMISSION_TAG", ""),
        "commit": setting("COMMIT_URL", ""),
        "release": setting("RELEASE_URL", ""),
        "review": setting("REVIEW_URL") or setting("COMMIT_URL", ""),
        "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }
    if "deducted_from" in graded:
        most = graded["max_score"]
        total = as_test({"title": "", "score": min(graded["earned"], most), "max_score": most})
        result.update({key: total[key] for key in ("score", "max-score")})
    outputs[0].write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    main()
