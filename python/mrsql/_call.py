"""One query or registration, from its first frame to its last."""

import contextlib
from collections.abc import Mapping
from queue import Empty
from typing import NamedTuple

import pyarrow as pa

from . import _frames
from ._child import Child
from ._errors import Error, OperationalError, ProgrammingError, error_from, warn
from ._frames import Frame
from ._progress import Progress

# A wait is cut into such parts because Windows notices Ctrl-C only between them.
_SECONDS_PER_WAIT = 0.2


class Answer(NamedTuple):
    bodies: list[pa.Buffer]
    """Each is an Arrow stream of some rows."""
    row_count: int
    """The rows that the call returned, wrote or changed; -1 for a definition, or before its end."""


class Call:
    """An exchange with the engine, which is cancelled if it is dropped or interrupted."""

    def __init__(self, child: Child, shows_progress: bool) -> None:
        self._child = child
        self._shows_progress = shows_progress
        self._id, self._inbox = child.open_call()
        self._notices: list[str] = []
        self._is_sent = False
        self.has_ended = False

    def __del__(self) -> None:
        self._child.cancel(self._id)
        self._child.forget(self._id)

    def send(self, kind: bytes, head: Mapping[str, object], body: pa.Buffer | None = None) -> None:
        try:
            self._child.send(Frame(kind, self._id, head, body))
        except UnicodeEncodeError as error:
            raise ProgrammingError(f"the text is not valid Unicode: {error}") from None
        self._is_sent = True

    def send_bytes(self, body: pa.Buffer) -> None:
        self._child.send_and_wait(Frame(_frames.BYTES, self._id, {}, body))

    def ask(self, kind: bytes, head: Mapping[str, object], body: pa.Buffer | None = None) -> Answer:
        """Sends a request and waits for its answer. The notices of a good answer are kept for `issue_notices`."""
        progress = Progress(self._shows_progress)
        try:
            self.send(kind, head, body)
            return self._receive(progress)
        except Error:
            progress.erase()
            self.issue_notices()
            raise
        except BaseException:
            self.cancel()
            raise
        finally:
            progress.erase()

    def issue_notices(self) -> None:
        """Warns of the notices so far. A filter may make that raise, so the caller stores its answer first."""
        while self._notices:
            warn(self._notices.pop(0))

    def cancel(self) -> None:
        """Ends the call, and waits until the engine has let go of all that it held for it."""
        self.has_ended = True
        self._child.cancel(self._id)
        while self._is_sent and self._child.is_running(self._id):
            with contextlib.suppress(Empty):
                self._inbox.get(timeout=_SECONDS_PER_WAIT)

    def _receive(self, progress: Progress) -> Answer:
        bodies: list[pa.Buffer] = []
        while True:
            try:
                frame = self._take()
            except Empty:
                progress.draw()
                continue

            if frame.body is not None:
                bodies.append(frame.body)
            match frame.kind:
                case _frames.DONE:
                    return Answer(bodies, frame.head.get("rows", 0))
                case _frames.ROWS:
                    return Answer(bodies, -1)
                case _frames.ERROR:
                    raise error_from(frame.head)
                case _frames.RETRACT:
                    bodies.clear()
                case _frames.NOTICE:
                    self._notices.append(frame.head["message"])
                case _frames.PROGRESS:
                    progress.update(frame.head)
                case _frames.WHOLE:
                    pass
                case _:
                    raise OperationalError(f"the engine sent a frame of the unknown kind {frame.kind!r}: is it of another version?")

    def _take(self) -> Frame:
        frame = self._inbox.get(timeout=_SECONDS_PER_WAIT)
        if frame is None:
            self.has_ended = True
            raise self._child.ending()
        if frame.kind in _frames.LAST_KINDS:
            self.has_ended = True
        return frame
