"""The exceptions and the warning of PEP 249."""

import inspect
import warnings
from collections.abc import Mapping
from typing import Any


class Warning(UserWarning):
    """A notice of the engine, such as that a row was skipped."""


class Error(Exception):
    """Any failure. `line` and `column`, from 1, place it in the SQL, and are None where it has no place."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None, excerpt: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        self.excerpt = excerpt

    def __str__(self) -> str:
        if self.line is None:
            return self.message
        return f"line {self.line}, column {self.column}: {self.message}\n{self.excerpt}".rstrip()


class InterfaceError(Error):
    """A connection, cursor or result that can no longer be used, or a package without its binary."""


class DatabaseError(Error):
    """A failure of the engine."""


class DataError(DatabaseError):
    """A file or a value that cannot be read or computed with."""


class OperationalError(DatabaseError):
    """Spent memory or disk, a failure of the system, a cancelled query, or an engine that has died."""


class IntegrityError(DatabaseError):
    """A broken constraint. PEP 249 asks for the class; mrsql has no constraints."""


class InternalError(DatabaseError):
    """A bug in mrsql."""


class ProgrammingError(DatabaseError):
    """Wrong SQL, parameters or flags."""


class NotSupportedError(DatabaseError):
    """A part of PEP 249 that mrsql lacks."""


_CLASS_OF_KIND: dict[str, type[Error]] = {
    "query": ProgrammingError,
    "usage": ProgrammingError,
    "too_large": ProgrammingError,
    "data": DataError,
    "bug": InternalError,
}


def error_from(head: Mapping[str, Any]) -> Error:
    """Returns the exception for the head of an error frame."""
    error_class = _CLASS_OF_KIND.get(head.get("kind", ""), OperationalError)
    return error_class(head.get("message", ""), head.get("line") or None, head.get("column") or None, head.get("excerpt", ""))


def warn(notice: str) -> None:
    """Issues a notice as a warning about the nearest line outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(notice, Warning, stacklevel=level)
