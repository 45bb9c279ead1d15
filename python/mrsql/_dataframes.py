"""The engine's Arrow tables as frames of pandas and Polars, which are imported only here, and only when asked for."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ._parameters import to_arrow
from ._values import to_python

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import polars as pl

# A double holds every integer and every power of ten up to these, so that one division rounds as it should.
_LARGEST_EXACT_INTEGER = 1 << 53
_LARGEST_EXACT_SCALE = 22

# Enough to spread the cost of NumPy's calls, and few enough to stay in the processor's cache.
_DECIMALS_PER_STEP = 1 << 15

_MICROSECONDS_PER_DAY = 86_400_000_000
_MOST_DAYS = (1 << 62) // _MICROSECONDS_PER_DAY


def to_pandas(table: pa.Table, exact: bool) -> "pd.DataFrame":
    import pandas as pd

    names = _unique(table.column_names)
    columns = {name: _series(column, exact) for name, column in zip(names, table.columns, strict=True)}
    return pd.DataFrame(columns, copy=False)


def to_polars(table: pa.Table) -> "pl.DataFrame":
    import polars as pl

    columns = [_for_polars(column.combine_chunks()) if _is_foreign(column.type) else column for column in table.columns]
    return pl.DataFrame(pa.table(columns, names=_unique(table.column_names)))


def _unique(names: list[str]) -> list[str]:
    """Turns a repeated x into x_1, as the engine does in JSON and Parquet."""
    taken = set(names)
    unique: dict[str, None] = {}
    for name in names:
        candidate = name
        count = 0
        while candidate in unique or (count and candidate in taken):
            count += 1
            candidate = f"{name}_{count}"
        unique[candidate] = None
    return list(unique)


def _series(column: pa.ChunkedArray, exact: bool) -> "pd.Series[Any]":
    import pandas as pd

    if pa.types.is_decimal(column.type) and not exact:
        return pd.Series(_floats(column), copy=False)
    if isinstance(column.type, pa.BaseExtensionType):
        column = column.cast(column.type.storage_type)
    if pa.types.is_interval(column.type):
        durations = _durations(column)
        column = column if durations is None else pa.chunked_array([durations])
    if pa.types.is_nested(column.type) or pa.types.is_interval(column.type):
        return pd.Series([value for chunk in column.chunks for value in to_python(chunk, exact)], dtype=object)

    # NumPy's integers and booleans have no NULL, and floats would lose digits.
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()} if column.null_count else {}
    # A column's own to_pandas would lend memory that cannot be assigned to, and pass text through Python objects.
    return pa.table({"values": column}).to_pandas(date_as_object=False, types_mapper=nullable.get)["values"]


def _floats(column: pa.ChunkedArray) -> "np.ndarray[Any, Any]":
    """Returns the nearest double to each decimal. Arrow's own cast is slower, and makes 0.35000000000000003 of 0.35."""
    import numpy as np

    floats = np.empty(len(column))
    for start in range(0, len(column), _DECIMALS_PER_STEP):
        chunk = column.slice(start, _DECIMALS_PER_STEP).combine_chunks()
        part = floats[start : start + len(chunk)]
        integers = _unscaled(chunk)
        if integers is None:
            part[:] = chunk.cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
            continue
        np.divide(integers, float(10**chunk.type.scale), out=part)
        if chunk.null_count:
            part[chunk.is_null().to_numpy(zero_copy_only=False)] = np.nan
    return floats


def _unscaled(decimals: pa.Array) -> "np.ndarray[Any, Any] | None":
    """Returns the decimals' digits as integers, if doubles hold them and their scale exactly."""
    import numpy as np

    if not pa.types.is_decimal128(decimals.type) or decimals.type.scale > _LARGEST_EXACT_SCALE:
        return None
    words = np.frombuffer(decimals.buffers()[1], np.int64, count=2 * len(decimals), offset=16 * decimals.offset)
    low = words[0::2]
    high = words[1::2]
    if 10**decimals.type.precision <= _LARGEST_EXACT_INTEGER:
        return low
    is_small = low.min() >= -_LARGEST_EXACT_INTEGER and low.max() <= _LARGEST_EXACT_INTEGER
    return low if is_small and np.array_equal(high, low >> 63) else None


def _durations(intervals: pa.Array | pa.ChunkedArray) -> pa.Array | None:
    """Returns the intervals as microseconds, unless one has months, whose length is not fixed, or is too long."""
    values = intervals.to_pylist()
    if any(value.months or abs(value.days) > _MOST_DAYS for value in values if value is not None):
        return None
    micros = [None if value is None else value.days * _MICROSECONDS_PER_DAY + value.nanoseconds // 1000 for value in values]
    return pa.array(micros, pa.duration("us"))


def _is_foreign(arrow_type: pa.DataType) -> bool:
    """Reports whether a type has a part that Polars lacks: an interval or JSON."""
    if isinstance(arrow_type, pa.BaseExtensionType) or pa.types.is_interval(arrow_type):
        return True
    return any(_is_foreign(arrow_type.field(place).type) for place in range(arrow_type.num_fields))


def _for_polars(array: pa.Array) -> pa.Array:
    """Makes text of JSON, and of intervals durations or else structs. The array starts at offset 0."""
    if not _is_foreign(array.type):
        return array
    if isinstance(array.type, pa.BaseExtensionType):
        return array.storage
    if pa.types.is_interval(array.type):
        durations = _durations(array)
        if durations is not None:
            return durations
        names = ("months", "days", "nanoseconds")
        return to_arrow([None if value is None else dict(zip(names, value, strict=True)) for value in array.to_pylist()])
    if pa.types.is_struct(array.type):
        fields = [_for_polars(field) for field in array.flatten()]
        return pa.StructArray.from_arrays(fields, [field.name for field in array.type], mask=array.is_null())
    return pa.ListArray.from_arrays(array.offsets, _for_polars(array.values), mask=array.is_null())
