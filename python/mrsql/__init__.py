"""SQL straight on files.

    import mrsql

    with mrsql.connect("data", memory="1GB") as db:
        frame = db.sql("select * from sales where day >= $since", {"since": since}).df()

The engine runs in a child process, one for each connection. The module follows PEP 249.
"""

from ._connection import Connection, connect
from ._cursor import Cursor
from ._dbapi_types import (
    BINARY,
    DATETIME,
    NUMBER,
    ROWID,
    STRING,
    Binary,
    Date,
    DateFromTicks,
    Time,
    TimeFromTicks,
    Timestamp,
    TimestampFromTicks,
)
from ._default import default_connection, register, sql, unregister
from ._errors import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Warning,
)
from ._result import Result

apilevel = "2.0"
threadsafety = 2  # Threads may share a connection, but not a cursor or a result.
paramstyle = "qmark"

__all__ = [
    "BINARY",
    "DATETIME",
    "NUMBER",
    "ROWID",
    "STRING",
    "Binary",
    "Connection",
    "Cursor",
    "DataError",
    "DatabaseError",
    "Date",
    "DateFromTicks",
    "Error",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "NotSupportedError",
    "OperationalError",
    "ProgrammingError",
    "Result",
    "Time",
    "TimeFromTicks",
    "Timestamp",
    "TimestampFromTicks",
    "Warning",
    "apilevel",
    "connect",
    "default_connection",
    "paramstyle",
    "register",
    "sql",
    "threadsafety",
    "unregister",
]
