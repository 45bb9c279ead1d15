"""The rows of a query, which arrive as they are asked for."""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from . import _display, _frames
from ._call import Answer, Call
from ._dataframes import to_pandas, to_polars
from ._dbapi_types import ColumnDescription, describe
from ._errors import Error, InterfaceError, OperationalError
from ._values import Row, to_rows

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from typing_extensions import Self

_SHOWN_ROWS = 20
_ROWS_PER_CONVERSION = 2048


class Result:
    """The rows of a query. Dropping or closing it cancels the query.

    Fetching, iterating and streaming move through the rows, and keep none. `df`, `pl`, `arrow` and `repr` show the rows
    from that place on, and leave them to be read again.
    """

    def __init__(self, connection: object, call: Call, answer: Answer) -> None:
        self._connection = connection  # It closes when nothing refers to it.
        self._call = call
        self._schema: pa.Schema | None = None
        self._batches: deque[pa.RecordBatch] = deque()
        # The rows that come before those of _batches, and the batch whose last rows they are.
        self._rows: deque[Row] = deque()
        self._converted: pa.RecordBatch | None = None
        self._failure: Error | None = None
        self._store(answer)

    @property
    def schema(self) -> pa.Schema:
        """The columns as Arrow has them. There are none if the statement gives no result."""
        while self._schema is None and self._fetch():
            pass
        return pa.schema([]) if self._schema is None else self._schema

    @property
    def columns(self) -> list[str]:
        return list(self.schema.names)

    @property
    def description(self) -> list[ColumnDescription] | None:
        """The columns as PEP 249 describes them."""
        return [describe(field) for field in self.schema] or None

    @property
    def rowcount(self) -> int:
        """The rows returned, written or changed; -1 for a definition, and until the last row has arrived."""
        return self._row_count

    def df(self, *, exact: bool = False) -> "pd.DataFrame":
        """Returns a pandas frame. Decimals are floats, or `Decimal` objects if `exact`."""
        return to_pandas(self.arrow(), exact)

    def pl(self) -> "pl.DataFrame":
        """Returns a Polars frame."""
        return to_polars(self.arrow())

    def arrow(self) -> pa.Table:
        """Returns a pyarrow table."""
        self._fetch(whole=True)
        self._unconvert()
        return pa.Table.from_batches(self._batches, self.schema)

    def batches(self) -> pa.RecordBatchReader:
        """Streams the rows as Arrow record batches."""
        return pa.RecordBatchReader.from_batches(self.schema, self._stream())

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return self.batches().__arrow_c_stream__(requested_schema)

    def fetchone(self) -> Row | None:
        """Returns the next row, or None after the last."""
        if not self._rows and not self._convert():
            return None
        return self._rows.popleft()

    def fetchmany(self, size: int = 1) -> list[Row]:
        """Returns the next rows, which are fewer than `size` only at the end."""
        rows: list[Row] = []
        while len(rows) < size and (row := self.fetchone()) is not None:
            rows.append(row)
        return rows

    def fetchall(self) -> list[Row]:
        """Returns all the remaining rows."""
        self._fetch(whole=True)
        self._unconvert()
        rows = [row for batch in self._batches for row in to_rows(batch)]
        self._batches.clear()
        return rows

    def __iter__(self) -> Iterator[Row]:
        return self

    def __next__(self) -> Row:
        row = self.fetchone()
        if row is None:
            raise StopIteration
        return row

    def close(self) -> None:
        """Cancels the query if it still runs, and drops its rows."""
        self._failure = InterfaceError("the result is closed")
        self._rows.clear()
        self._batches.clear()
        self._converted = None
        self._call.cancel()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return self._summary() or _display.as_text(*self._preview())

    def _repr_html_(self) -> str | None:
        return None if self._summary() else _display.as_html(*self._preview())

    def _summary(self) -> str | None:
        """Returns a line for a result that has no table to show."""
        if self._failure is not None:
            return f"<mrsql.Result: {_display.visible(self._failure.message)}>"
        if self.schema.names:
            return None
        return "<mrsql.Result: done>" if self._row_count < 0 else f"<mrsql.Result: {_counted(self._row_count)} affected>"

    def _preview(self) -> tuple[pa.Table, str]:
        self._unconvert()
        while sum(map(len, self._batches)) <= _SHOWN_ROWS and self._fetch():
            pass
        table = pa.Table.from_batches(self._batches, self.schema)
        if not self._call.has_ended:
            footer = f"the first {_SHOWN_ROWS} rows; more follow"
        elif len(table) > _SHOWN_ROWS:
            footer = f"the first {_SHOWN_ROWS} of {_counted(len(table))}"
        else:
            footer = _counted(len(table))
        return table.slice(0, _SHOWN_ROWS), footer

    def _stream(self) -> Iterator[pa.RecordBatch]:
        while self._has_batch():
            yield self._batches.popleft()

    def _has_batch(self) -> bool:
        self._unconvert()
        while not self._batches:
            if not self._fetch():
                return False
        return True

    def _convert(self) -> bool:
        """Makes Python rows of the start of the next batch, if there is one."""
        if not self._has_batch():
            return False
        batch = self._batches[0]
        self._converted = batch.slice(0, _ROWS_PER_CONVERSION)
        self._rows = deque(to_rows(self._converted))
        if len(batch) > _ROWS_PER_CONVERSION:
            self._batches[0] = batch.slice(_ROWS_PER_CONVERSION)
        else:
            self._batches.popleft()
        return True

    def _unconvert(self) -> None:
        """Puts the converted rows that have not been read back among the batches."""
        if self._rows and self._converted is not None:
            self._batches.appendleft(self._converted[-len(self._rows) :])
            self._rows.clear()

    def _fetch(self, whole: bool = False) -> bool:
        """Gets more rows from the engine, unless all have come. A failure lasts, so that it is never taken for the end."""
        if self._failure is not None:
            raise self._failure.with_traceback(None)
        if self._call.has_ended:
            return False
        try:
            self._store(self._call.ask(_frames.FETCH, {"whole": whole}))
        except Error as error:
            self._failure = error
            raise
        except BaseException:
            self._failure = OperationalError("the query was cancelled")
            self._call.cancel()
            raise
        self._call.issue_notices()
        return True

    def _store(self, answer: Answer) -> None:
        self._row_count = answer.row_count
        for body in answer.bodies:
            reader = pa.ipc.RecordBatchStreamReader(body, options=_READ_OPTIONS)
            self._schema = reader.schema
            self._batches.extend(batch for batch in reader if len(batch))


_READ_OPTIONS = pa.ipc.IpcReadOptions(use_threads=False)


def _counted(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
