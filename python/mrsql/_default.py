"""The connection that the module's own functions use."""

import os
import sys
import threading
from typing import TYPE_CHECKING

from ._connection import Connection, connect
from ._parameters import Parameters
from ._register import ArrowStream
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd

_lock = threading.Lock()
_by_directory: dict[str, Connection] = {}


def default_connection() -> Connection:
    """Returns the connection on the working directory, and starts one if it is missing or closed.

    An engine's directory is fixed, so after `os.chdir` a new one takes over: the old one would read the wrong files.
    """
    directory = os.getcwd()
    with _lock:
        connection = _by_directory.get(directory)
        if connection is None or connection.closed:
            _by_directory.clear()
            connection = _by_directory[directory] = connect()
        return connection


def sql(query: str, parameters: Parameters | None = None) -> Result:
    """Runs `Connection.sql` on the default connection."""
    return default_connection().sql(query, parameters)


def register(name: str, frame: "ArrowStream | pd.DataFrame") -> None:
    """Runs `Connection.register` on the default connection."""
    default_connection().register(name, frame)


def unregister(name: str) -> None:
    """Runs `Connection.unregister` on the default connection."""
    default_connection().unregister(name)


def _renew_lock() -> None:
    """The thread that held the lock at a fork does not exist after it."""
    global _lock
    _lock = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_renew_lock)
