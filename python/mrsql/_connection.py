"""A connection: one engine process, and what has been defined in it."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from . import _errors, _frames
from ._call import Call
from ._child import Child
from ._cursor import Cursor
from ._parameters import Parameters, encode_parameters
from ._register import ArrowStream, encode_stream, open_frame
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Self

Flag = bool | int | str | os.PathLike[str] | Sequence[str] | Mapping[str, object] | None


def connect(dir: str | os.PathLike[str] = ".", *, progress: bool = True, **flags: Flag) -> "Connection":
    """Starts an engine on the tables in `dir`, which is also where relative paths in SQL start.

    The keywords are the engine's flags, with `_` for `-`: `memory="1GB"`, `threads=2`, `strict=True`, `temp_dir=path`,
    `spark_conf={"name": "value"}`. `progress=False` hides the bar of slow queries.
    """
    arguments = [argument for name, value in {"dir": dir, **flags}.items() for argument in _arguments(name, value)]
    return Connection(Child(arguments), progress)


def _arguments(name: str, value: Flag) -> list[str]:
    flag = name.replace("_", "-")
    match value:
        case None:
            return []
        case False if flag in ("header", "cache"):
            return [f"--no-{flag}"]
        case True if flag == "cache":
            return []
        case bool():
            return [f"--{flag}={str(value).lower()}"]
        case os.PathLike():
            return [f"--{flag}={os.fspath(value)}"]
        case Mapping():
            return [f"--{flag}={key}={setting}" for key, setting in value.items()]
        case list() | tuple():
            return [f"--{flag}={each}" for each in value]
        case _:
            return [f"--{flag}={value}"]


def _require_text(role: str, value: object) -> None:
    if not isinstance(value, str):
        raise _errors.ProgrammingError(f"{role} is a str, not {type(value).__name__}")


class Connection:
    """An engine, made by `connect`. Views, macros, temporary tables and the cache last as long as it does.

    It ends with `close`, when nothing refers to it or its results, and with the interpreter. Threads may share it.
    """

    Warning = _errors.Warning
    Error = _errors.Error
    InterfaceError = _errors.InterfaceError
    DatabaseError = _errors.DatabaseError
    DataError = _errors.DataError
    OperationalError = _errors.OperationalError
    IntegrityError = _errors.IntegrityError
    InternalError = _errors.InternalError
    ProgrammingError = _errors.ProgrammingError
    NotSupportedError = _errors.NotSupportedError

    def __init__(self, child: Child, shows_progress: bool) -> None:
        self._child = child
        self._shows_progress = shows_progress
        weakref.finalize(self, child.close)

    @property
    def pid(self) -> int:
        """The id of the engine's process."""
        return self._child.pid

    @property
    def closed(self) -> bool:
        """Whether it was closed, was inherited through a fork, or has reported that its engine died."""
        return self._child.is_known_ended

    def sql(self, query: str, parameters: Parameters | None = None) -> Result:
        """Runs a statement or a script, and returns the result of its last statement once all writes are done.

        A sequence gives the values of `?` or `$1`, and a dict those of `$name`.
        """
        _require_text("SQL", query)
        names, values = encode_parameters(parameters)
        call = self._call()
        result = Result(self, call, call.ask(_frames.QUERY, {"sql": query, "names": names, "lazy": True}, values))
        call.issue_notices()
        return result

    def register(self, name: str, frame: "ArrowStream | pd.DataFrame") -> None:
        """Makes a temporary table of a frame's rows as they are now, in place of any of that name."""
        _require_text("a table's name", name)
        reader = open_frame(frame)
        call = self._call()
        try:
            call.send(_frames.TABLE, {"name": name})
            for piece in encode_stream(reader):
                call.send_bytes(piece)
        except BaseException:
            call.cancel()
            raise
        call.ask(_frames.BYTES, {})
        call.issue_notices()

    def unregister(self, name: str) -> None:
        """Drops a temporary table, if there is one."""
        _require_text("a table's name", name)
        self._call().ask(_frames.UNREGISTER, {"name": name})

    def interrupt(self) -> None:
        """Cancels every running query and unfinished result, from any thread."""
        self._child.cancel_all()

    def check(self) -> None:
        """Raises an error if the connection is closed, or its engine has died."""
        self._child.check()

    def cursor(self) -> Cursor:
        self.check()
        return Cursor(self)

    def execute(self, operation: str, parameters: Parameters | None = None) -> Cursor:
        """Runs a statement on a new cursor."""
        return self.cursor().execute(operation, parameters)

    def executemany(self, operation: str, seq_of_parameters: Iterable[Parameters]) -> Cursor:
        """Runs a statement once for each set of parameters, on a new cursor."""
        return self.cursor().executemany(operation, seq_of_parameters)

    def commit(self) -> None:
        """Does nothing, since each statement is committed as it ends."""
        self.check()

    def rollback(self) -> None:
        raise _errors.NotSupportedError("there is nothing to roll back: each statement is committed as it ends")

    def close(self) -> None:
        """Cancels what still runs, and ends the engine's process."""
        self._child.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self) -> Call:
        return Call(self._child, self._shows_progress)
