"""The engine's process, and the two threads that own its pipes.

Python raises KeyboardInterrupt in neither, so Ctrl-C never leaves half a frame. Another thread writes only a frame that is
short enough to go in one piece. Cancelling and closing use a SimpleQueue and take no lock, so a finalizer may do them.
"""

import contextlib
import io
import itertools
import os
import subprocess
import sys
import tempfile
import threading
import weakref
from queue import SimpleQueue
from typing import NamedTuple, cast

from . import _frames
from ._binary import find_binary
from ._errors import Error, InterfaceError, OperationalError, ProgrammingError
from ._frames import Frame

# The frames of one call. None says that the process has ended.
Inbox = SimpleQueue[Frame | None]

_SECONDS_TO_EXIT = 10
_LONGEST_COMPLAINT = 2000
_USAGE_STATUS = 2
_LONGEST_ATOMIC_WRITE = 512  # What POSIX promises of a pipe.
_PIPE_SIZE = 1 << 20  # The most that Linux grants by default.


class _Outgoing(NamedTuple):
    pieces: list[memoryview]
    written: threading.Event | None


class Child:
    """A running `mrsql pipe`. It exits when its input ends, which is also so when this process is killed."""

    def __init__(self, flags: list[str]) -> None:
        self._ids = itertools.count(1)
        self._outbox: SimpleQueue[_Outgoing | None] = SimpleQueue()
        self._writing = threading.Lock()
        self._inboxes: dict[int, Inbox] = {}
        self._ending: tuple[type[Error], str] | None = None
        self._is_inherited = False
        self.is_known_ended = False
        """Whether a caller has closed it, or has been told of its end."""

        self._start_process(flags)
        _children.add(self)
        ready = self._inboxes[0] = Inbox()
        self._reader = threading.Thread(target=self._read, name="mrsql reader", daemon=True)
        self._writer = threading.Thread(target=self._write, name="mrsql writer", daemon=True)
        self._reader.start()
        self._writer.start()
        try:
            if ready.get() is None:
                raise self.ending()
        except BaseException:
            self.close()
            raise

    def _start_process(self, flags: list[str]) -> None:
        command = [find_binary(), "pipe", *flags]
        try:
            self._stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the process
            # A session of its own keeps the terminal's signals from it.
            self._process = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr, start_new_session=True
            )
        except OSError as error:
            raise OperationalError(f"cannot start the engine: {error}") from error
        self._requests = cast(io.FileIO, self._process.stdin)
        self._answers = cast(io.FileIO, self._process.stdout)
        _widen(self._requests)
        _widen(self._answers)

    @property
    def pid(self) -> int:
        return self._process.pid

    def open_call(self) -> tuple[int, Inbox]:
        call = next(self._ids)
        inbox = self._inboxes[call] = Inbox()
        return call, inbox

    def forget(self, call: int) -> None:
        """Drops whatever else arrives for a call."""
        self._inboxes.pop(call, None)

    def is_running(self, call: int) -> bool:
        """Reports whether the call's last frame has yet to arrive."""
        return self._ending is None and call in self._inboxes

    def check(self) -> None:
        """Raises the reason why the process cannot be used, if there is one."""
        if self._ending is not None:
            raise self.ending()

    def ending(self) -> Error:
        """Returns the error that says how the process ended."""
        assert self._ending is not None
        self.is_known_ended = True
        error_class, message = self._ending
        return error_class(message)

    def send(self, frame: Frame) -> None:
        """Sends a frame of a call whose earlier frames have all been written."""
        self.check()
        pieces = _frames.encode(frame)
        if sum(map(len, pieces)) > _LONGEST_ATOMIC_WRITE:
            self._outbox.put(_Outgoing(pieces, None))
            return
        # Waking the writer would be much of a short query's time. The reader reports a broken or closed pipe.
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._requests.write(b"".join(pieces))

    def send_and_wait(self, frame: Frame) -> None:
        """Returns once the frame is written, so that a long stream does not pile up in memory."""
        written = threading.Event()
        self._outbox.put(_Outgoing(_frames.encode(frame), written))
        self.check()
        while not written.wait(0.1):
            self.check()

    def cancel(self, call: int) -> None:
        if self.is_running(call):
            self._outbox.put(_Outgoing(_frames.encode(Frame(_frames.CANCEL, call, {})), None))

    def cancel_all(self) -> None:
        for call in self._inboxes.copy():
            self.cancel(call)

    def close(self) -> None:
        """Ends the process, and waits until it has removed its temporary files."""
        if self._is_inherited:
            return
        self.is_known_ended = True
        self._ending = (InterfaceError, "the connection is closed")
        self._outbox.put(None)
        if threading.current_thread() in (self._reader, self._writer):
            return  # The garbage collector has called, on a thread that the exit needs.
        self._reader.join(_SECONDS_TO_EXIT)
        if self._reader.is_alive():
            self._process.kill()
            self._reader.join(_SECONDS_TO_EXIT)

    def disown(self) -> None:
        """Lets go of the pipes after a fork: a second writer would garble them, and would keep the process alive."""
        self._is_inherited = True
        self.is_known_ended = True
        self._ending = (InterfaceError, "the connection belongs to the process that opened it: connect again after a fork")
        self._process.returncode = 0  # Or Popen would warn that it is still running.
        for file in (self._requests, self._answers, self._stderr):
            file.close()

    def _write(self) -> None:
        # A broken pipe means that the process has died, which the reader reports.
        with contextlib.suppress(OSError):
            while outgoing := self._outbox.get():
                with self._writing:
                    _frames.write(self._requests, outgoing.pieces)
                if outgoing.written is not None:
                    outgoing.written.set()
                del outgoing
        with self._writing:
            self._requests.close()

    def _read(self) -> None:
        try:
            while True:
                self._deliver(_frames.read(self._answers))
        except EOFError:
            self._finish("")
        except (OSError, ValueError, MemoryError) as error:
            self._process.kill()
            self._finish(f"its answer could not be read: {error!r}")

    def _deliver(self, frame: Frame) -> None:
        inbox = self._inboxes.get(frame.call)
        if frame.kind in _frames.LAST_KINDS:
            self.forget(frame.call)
        if inbox is not None:
            inbox.put(frame)

    def _finish(self, cause: str) -> None:
        self._outbox.put(None)
        self._answers.close()
        status = self._process.wait()
        with self._stderr:
            self._stderr.seek(0)
            complaint = cause or self._stderr.read(_LONGEST_COMPLAINT).decode(errors="replace").strip()

        was_starting = 0 in self._inboxes
        if was_starting and complaint:
            reason = complaint.removeprefix("error: ").removesuffix("\nRun 'mrsql --help' for usage.")
            ending = (ProgrammingError if status == _USAGE_STATUS else OperationalError, reason)
        else:
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            ending = (OperationalError, f"the engine's process has died (it {how}): connect again\n{complaint}".rstrip())

        # The ending is set first, so a call that opens too late for this loop fails when it sends.
        self._ending = self._ending or ending
        for inbox in self._inboxes.copy().values():
            inbox.put(None)


def _widen(pipe: io.FileIO) -> None:
    """Lets a pipe hold more, so that a large result takes fewer turns between the processes."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # The user's quota may be spent.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)


def _disown_children() -> None:
    for child in _children:
        child.disown()


_children: weakref.WeakSet[Child] = weakref.WeakSet()

if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_children)
