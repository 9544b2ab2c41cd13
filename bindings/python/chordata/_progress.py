"""A line of progress, for a terminal or a notebook."""

import math
import shutil
import sys
import time

DELAY = 1.0  # seconds of work before anything is shown
BAR_WIDTH = 24


def is_watched() -> bool:
    """Whether standard error goes to a terminal or a notebook, and not to a log."""
    stream = sys.stderr
    if stream is None or getattr(stream, "closed", False):
        return False
    return "ipykernel" in sys.modules or (hasattr(stream, "isatty") and stream.isatty())


class ProgressLine:
    """Draws over itself with carriage returns, which notebooks understand too."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._width = 0

    def __call__(self, stage: str, done: float, best_score: float) -> None:
        """Show how far the work is, once it has proved long."""
        seconds = time.monotonic() - self._began
        if seconds < DELAY:
            return
        line = stage
        if not math.isnan(done):
            done = min(max(done, 0), 1)
            line += f" [{'#' * int(done * BAR_WIDTH):<{BAR_WIDTH}}] {int(100 * done):3}%"
        line += f"  {seconds:.0f} s"
        if math.isfinite(best_score):
            line += f"  best score {best_score:.2f}"
        line = line[: shutil.get_terminal_size().columns - 1].ljust(self._width)
        self._width = len(line)
        print("\r" + line, end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Leave nothing behind."""
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
