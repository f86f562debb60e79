"""Skips the student's `time.sleep`, and moves the clocks on as if it had been waited out."""

from __future__ import annotations

import _thread
import os
import sys
import time

import gradeline_wire as wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Past this, sleeping is real again: the program may be waiting on a clock that we do not move.
MOST_SKIPPED_SECONDS = 600


class Sleep(wire.BuiltIn):
    """Stands in for `time.sleep`."""

    def __init__(self, folder: str, wall_limit: float) -> None:
        super().__init__(time.sleep)
        self.folder, self.wall_limit = folder, wall_limit
        self.skipped = 0.0

    def __call__(self, seconds: float, /) -> None:
        alone = _thread._count() == 0
        by_student = wire.is_in_folder(sys._getframe(1).f_code.co_filename, self.folder)
        if not (alone and by_student and isinstance(seconds, (int, float)) and seconds >= 0):
            self.really(seconds)
        elif seconds >= self.wall_limit:
            wire.notify('{"stopped":"Wall"}')
            os._exit(1)
        elif self.skipped + seconds > MOST_SKIPPED_SECONDS:
            self.really(seconds)
        else:
            self.skipped += seconds


class Clock(wire.BuiltIn):
    """Stands in for a clock of `time`, and adds the sleeps that were skipped."""

    def __init__(self, really: Callable[[], float], sleep: Sleep, per_second: int) -> None:
        super().__init__(really)
        self.sleep, self.per_second = sleep, per_second

    def __call__(self) -> float:
        ahead = self.sleep.skipped * self.per_second
        return self.really() + (ahead if self.per_second == 1 else int(ahead))


def begin(folder: str, wall_limit: float) -> None:
    sleep = Sleep(folder, wall_limit)
    names = vars(time)
    names["sleep"] = sleep
    for clock in ("time", "monotonic", "perf_counter"):
        names[clock] = Clock(names[clock], sleep, 1)
        names[clock + "_ns"] = Clock(names[clock + "_ns"], sleep, 10**9)
