"""The engine's Arrow columns as Python values."""

import datetime
import itertools
from typing import Any

import pyarrow as pa

from ._errors import DataError

Row = tuple[Any, ...]


def to_rows(batch: pa.RecordBatch) -> list[Row]:
    return list(zip(*[to_python(column) for column in batch.columns], strict=True))


def to_python(array: pa.Array, exact: bool = True) -> list[Any]:
    """Returns lists for lists, and dicts for structs and maps. Decimals are floats unless `exact`."""
    arrow_type = array.type
    values: list[Any]
    if pa.types.is_nested(arrow_type):
        values = _nested(array, exact)
        if not array.null_count:
            return values
        return [value if is_valid else None for value, is_valid in zip(values, array.is_valid().to_pylist(), strict=True)]

    try:
        values = array.to_pylist()
    except (OverflowError, ValueError) as error:
        raise DataError(f"Python cannot hold a value of {arrow_type} ({error}): cast it to TEXT, or use arrow()") from error
    if pa.types.is_interval(arrow_type):
        return [None if value is None else _interval(value) for value in values]
    if not exact and pa.types.is_decimal(arrow_type):
        return [None if value is None else float(value) for value in values]
    return values


def _nested(array: pa.Array, exact: bool) -> list[Any]:
    if pa.types.is_struct(array.type):
        names = [field.name for field in array.type]
        fields = [to_python(field, exact) for field in array.flatten()]
        return [{name: field[row] for name, field in zip(names, fields, strict=True)} for row in range(len(array))]

    offsets = array.offsets.to_pylist()
    first = offsets[0]
    parts = array.values[first : offsets[-1]]
    spans = [slice(start - first, end - first) for start, end in itertools.pairwise(offsets)]
    if not pa.types.is_map(array.type):
        elements = to_python(parts, exact)
        return [elements[span] for span in spans]

    # Keys stay exact, since two decimals may round to one float.
    entries = list(zip(to_python(parts.field(0)), to_python(parts.field(1), exact), strict=True))
    if pa.types.is_nested(array.type.key_type):
        return [entries[span] for span in spans]  # A list or a dict cannot be a dict's key.
    return [dict(entries[span]) for span in spans]


def _interval(value: pa.MonthDayNano) -> datetime.timedelta | pa.MonthDayNano:
    """Returns a timedelta where one says the same: a month has no fixed length."""
    if value.months or abs(value.days) > datetime.timedelta.max.days // 2:
        return value
    return datetime.timedelta(days=value.days, microseconds=value.nanoseconds // 1000)
