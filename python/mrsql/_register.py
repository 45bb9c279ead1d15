"""Frames on their way to the engine, as temporary tables."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol

import pyarrow as pa

from ._errors import DataError, ProgrammingError
from ._parameters import CONVERSION_ERRORS, to_arrow
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

# The engine holds a batch at a time, within its memory budget.
_BATCH_BYTES = 1 << 20


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def open_frame(frame: object) -> pa.RecordBatchReader:
    pandas = sys.modules.get("pandas")
    polars = sys.modules.get("polars")
    if isinstance(frame, Result):
        return frame.batches()
    if pandas is not None and isinstance(frame, pandas.DataFrame):
        return _from_pandas(frame).to_reader()
    if polars is not None and isinstance(frame, polars.DataFrame):
        return _from_polars(frame).to_reader()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise ProgrammingError(f"cannot register a {type(frame).__name__}: give a data frame, or anything with __arrow_c_stream__")
    try:
        return pa.RecordBatchReader.from_stream(frame)
    except pa.ArrowException as error:
        raise ProgrammingError(f"cannot register this {type(frame).__name__} as a table: {error}") from error


def encode_stream(reader: pa.RecordBatchReader) -> Iterator[pa.Buffer]:
    """Yields the pieces of an Arrow IPC stream."""
    schema = pa.schema([field.with_type(_without_views(field.type)) for field in reader.schema])
    sink = _Pieces()
    try:
        with pa.ipc.new_stream(sink, schema) as writer:
            for batch in reader:
                for part in _split(batch if batch.schema == schema else batch.cast(schema)):
                    writer.write_batch(part)
                    yield sink.take()
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"cannot read the frame: {error}") from error
    yield sink.take()


class _Pieces:
    """A file that hands over what has been written to it."""

    closed = False

    def __init__(self) -> None:
        self._written: list[bytes | pa.Buffer] = []

    def write(self, data: bytes | pa.Buffer) -> None:
        self._written.append(data)

    def take(self) -> pa.Buffer:
        piece = pa.py_buffer(b"".join(self._written))
        self._written.clear()
        return piece


def _split(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    step = max(1, batch.num_rows * _BATCH_BYTES // max(1, batch.nbytes))
    for start in range(0, batch.num_rows, step):
        yield batch.slice(start, step)


def _without_views(arrow_type: pa.DataType) -> pa.DataType:
    """Each slice of a column of views would be written with the bytes of the whole column."""
    if pa.types.is_string_view(arrow_type):
        return pa.large_string()
    if pa.types.is_binary_view(arrow_type):
        return pa.large_binary()
    return arrow_type


def _from_polars(frame: "pl.DataFrame") -> pa.Table:
    """The frame's own stream would have views inside lists, addresses for objects, and integers that Arrow lacks."""
    polars = sys.modules["polars"]
    for name, dtype in frame.schema.items():
        if dtype == polars.Object:
            raise DataError(f"column {name!r} holds Python objects, which have no SQL type: convert it, or drop it")
    wide = {name: polars.Decimal(38, 0) for name, dtype in frame.schema.items() if str(dtype) in ("Int128", "UInt128")}
    try:
        return frame.cast(wide).to_arrow()
    except (pa.ArrowException, polars.exceptions.PolarsError) as error:
        raise DataError(f"cannot read the frame: {error}") from error


def _from_pandas(frame: "pd.DataFrame") -> pa.Table:
    """An index with a name, as groupby makes, is a column. So is one of dates or text, as "index". One of integers is not."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    columns = [(name, frame.index.get_level_values(name)) for name in levels]
    is_label = frame.index.names == [None] and frame.index.inferred_type not in ("integer", "empty")
    if is_label and "index" not in frame.columns:
        columns.append(("index", frame.index))
    columns.extend(frame.items())
    return pa.table([_from_series(name, values) for name, values in columns], names=[str(name) for name, _ in columns])


def _from_series(name: object, values: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
    pandas = sys.modules["pandas"]
    try:
        if isinstance(values.dtype, pandas.PeriodDtype):  # Arrow would give the period's number.
            return pa.array(pandas.PeriodIndex(values).to_timestamp(), from_pandas=True)
        if values.dtype != object or pandas.api.types.infer_dtype(values) in ("string", "bytes", "boolean", "decimal"):
            return pa.array(values, from_pandas=True)
        return to_arrow([None if is_missing else value for value, is_missing in zip(values, values.isna(), strict=True)])
    except CONVERSION_ERRORS as error:
        raise DataError(f"column {name!r} has no SQL type ({error}): convert it, as with astype(str)") from error
