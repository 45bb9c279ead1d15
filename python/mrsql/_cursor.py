"""The cursor of PEP 249."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ._dbapi_types import ColumnDescription
from ._errors import InterfaceError, ProgrammingError
from ._parameters import Parameters
from ._result import Result
from ._values import Row

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from typing_extensions import Self

    from ._connection import Connection


class Cursor:
    """Runs statements on its connection, and holds the result of the latest."""

    lastrowid = None

    def __init__(self, connection: "Connection") -> None:
        self.connection = connection
        self.arraysize = 1
        self._result: Result | None = None
        self._description: list[ColumnDescription] | None = None
        self._rows_of_many = -1
        self._is_closed = False

    @property
    def description(self) -> list[ColumnDescription] | None:
        return self._description

    @property
    def rowcount(self) -> int:
        return self._rows_of_many if self._result is None else self._result.rowcount

    def execute(self, operation: str, parameters: Parameters | None = None) -> "Self":
        self._reset()
        self._result = self.connection.sql(operation, parameters)
        self._description = self._result.description
        return self

    def executemany(self, operation: str, seq_of_parameters: Iterable[Parameters]) -> "Self":
        """Runs a statement once for each set of parameters. If one run fails, those before it stay done."""
        self._reset()
        counts = [self.connection.sql(operation, parameters).rowcount for parameters in seq_of_parameters]
        self._rows_of_many = -1 if -1 in counts else sum(counts)
        return self

    def fetchone(self) -> Row | None:
        return self._rows().fetchone()

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return self._rows().fetchmany(self.arraysize if size is None else size)

    def fetchall(self) -> list[Row]:
        return self._rows().fetchall()

    def df(self, *, exact: bool = False) -> "pd.DataFrame":
        return self._rows().df(exact=exact)

    def pl(self) -> "pl.DataFrame":
        return self._rows().pl()

    def arrow(self) -> pa.Table:
        return self._rows().arrow()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return self._rows().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[Row]:
        return self

    def __next__(self) -> Row:
        return next(self._rows())

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing, as PEP 249 allows."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing, as PEP 249 allows."""

    def close(self) -> None:
        self._is_closed = True
        if self._result is not None:
            self._result.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reset(self) -> None:
        self._check()
        self._result = None
        self._description = None
        self._rows_of_many = -1

    def _rows(self) -> Result:
        self._check()
        if self._result is None or self._description is None:
            raise ProgrammingError("there are no rows to fetch: execute a query first")
        return self._result

    def _check(self) -> None:
        if self._is_closed:
            raise InterfaceError("the cursor is closed")
        self.connection.check()
