"""The bar that a slow call shows in a terminal or a notebook."""

import html
import shutil
import sys
import time
from collections.abc import Mapping
from typing import Any

from ._display import visible

_SECONDS_OF_PATIENCE = 1
_BAR_CELLS = 24
_ERASE_LINE = "\r\x1b[K"


class Progress:
    """A bar for one wait, which appears once that has lasted a second."""

    def __init__(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._started = time.monotonic()
        self._latest: Mapping[str, Any] = {}
        self._screen: _Terminal | _Notebook | None = None

    def update(self, head: Mapping[str, Any]) -> None:
        self._latest = head
        self.draw()

    def draw(self) -> None:
        seconds = int(time.monotonic() - self._started)
        if not self._is_wanted or seconds < _SECONDS_OF_PATIENCE:
            return
        self._screen = self._screen or _find_screen()
        if self._screen is not None:
            self._screen.show(_line(self._latest, seconds))

    def erase(self) -> None:
        if self._screen is not None:
            self._screen.show("")
        self._screen = None


class _Terminal:
    def show(self, line: str) -> None:
        # A line that reached the last column would wrap, and could not be erased.
        width = shutil.get_terminal_size().columns - 1
        print(_ERASE_LINE + line[:width], end="", file=sys.stderr, flush=True)


class _Notebook:
    def __init__(self) -> None:
        self._output = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)

    def show(self, line: str) -> None:
        markup = f"<pre>{html.escape(line)}</pre>" if line else ""
        self._output.update({"text/plain": line, "text/html": markup}, raw=True)


def _find_screen() -> _Terminal | _Notebook | None:
    if "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return _Notebook()
    if sys.stderr is not None and sys.stderr.isatty():
        return _Terminal()
    return None


def _line(head: Mapping[str, Any], seconds: int) -> str:
    if not head.get("stages"):
        return f"working, {seconds}s"
    bar = ""
    if head.get("total"):
        share = min(head.get("done", 0) / head["total"], 1)
        cells = "█" * int(_BAR_CELLS * share)
        bar = f" {cells:░<{_BAR_CELLS}} {int(100 * share):3}%"
    return f"stage {head.get('stage', 0)} of {head['stages']}{bar}, {seconds}s: {visible(head.get('label', ''))}"
