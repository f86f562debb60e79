"""How gradeline's time and memory grow with the class, and what a rerun costs."""

from __future__ import annotations

import tempfile
from pathlib import Path

from measure import GRADELINE, WORKERS, measured, run
from speed import correct_samples, make_class, use_one_python

# The small class comes twice, to show how far the machine drifted meanwhile.
SIZES = (600, 6000, 600)


def main(scratch: Path) -> None:
    print(
        "| Submissions | Wall | For each | gradeline's memory | With the programs' | Rerun |\n|--:|--:|--:|--:|--:|--:|"
    )
    for number, size in enumerate(SIZES):
        folder, out = scratch / f"class-{number}", scratch / f"out-{number}"
        make_class(correct_samples(), size, folder)
        usages = []
        for _ in ("first", "again"):
            with measured() as usage:
                run(GRADELINE, "grade", "mindnumber", folder, "--out", out, "--jobs", str(WORKERS))
            usages.append(usage)
        first, again = usages
        own = max(usage.own_megabytes for usage in usages)
        print(
            f"| {size} | {first.wall:.1f} s | {1000 * first.wall / size:.1f} ms | {own:.0f} MB "
            f"| {max(first.megabytes, own):.0f} MB | {100 * again.wall / first.wall:.1f}% |"
        )


if __name__ == "__main__":
    use_one_python()
    with tempfile.TemporaryDirectory() as folder_name:
        main(Path(folder_name))
