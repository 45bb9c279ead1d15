"""Python values as Arrow columns, which is how parameters reach the engine."""

import datetime
import decimal
import itertools
import os
import sys
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from ._errors import ProgrammingError

Parameters = Sequence[object] | Mapping[str, object]

CONVERSION_ERRORS = (pa.ArrowException, TypeError, ValueError, OverflowError, RecursionError)

_BIGINT_LIMIT = 1 << 63


def encode_parameters(parameters: Parameters | None) -> tuple[list[str], pa.Buffer | None]:
    """Returns the names, which are empty for a sequence, and an Arrow stream of one row."""
    if parameters is None:
        return [], None
    if isinstance(parameters, Mapping):
        names = [str(name) for name in parameters]
        labelled = {f"${name}": value for name, value in parameters.items()}
    elif isinstance(parameters, Sequence) and not isinstance(parameters, str | bytes | bytearray):
        names = []
        labelled = {str(place): value for place, value in enumerate(parameters, 1)}
    else:
        raise ProgrammingError(f"parameters are a list, a tuple or a dict, not {type(parameters).__name__}")
    if not labelled:
        return [], None

    batch = pa.record_batch({label: _parameter(label, value) for label, value in labelled.items()})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return names, sink.getvalue()


def _parameter(label: str, value: object) -> pa.Array:
    try:
        return to_arrow([value])
    except CONVERSION_ERRORS as error:
        raise ProgrammingError(f"parameter {label} has no SQL type: {error}") from error


def to_arrow(values: Sequence[object]) -> pa.Array:
    """Makes a column. A dict is a struct if its keys are text, and otherwise a map."""
    plain = [_plain(value) for value in values]
    kinds = {type(value) for value in plain if value is not None}
    if kinds == {list}:
        elements = to_arrow([element for value in plain for element in value or ()])
        return pa.ListArray.from_arrays(_offsets(plain), elements, mask=_nulls(plain))
    if kinds == {dict}:
        return _dicts(plain)

    # pyarrow would choose by the first value, and cut the others to fit.
    if kinds == {datetime.date, datetime.datetime}:
        plain = [datetime.datetime.combine(value, datetime.time()) if type(value) is datetime.date else value for value in plain]
    elif len(kinds) > 1 and not kinds <= {int, float} and not kinds <= {int, decimal.Decimal}:
        raise TypeError("it mixes " + " and ".join(sorted(kind.__name__ for kind in kinds)))
    return pa.array(plain)


def _dicts(values: list[Any]) -> pa.Array:
    keys = [key for value in values for key in value or ()]
    if keys and all(isinstance(key, str) for key in keys):
        names = list(dict.fromkeys(keys))
        fields = [to_arrow([None if value is None else value.get(name) for value in values]) for name in names]
        return pa.StructArray.from_arrays(fields, names, mask=_nulls(values))

    items = to_arrow([item for value in values if value for item in value.values()])
    key_column = to_arrow(keys) if keys else pa.array([], pa.string())
    if key_column.null_count:
        raise ValueError("a map's key cannot be None")
    return pa.MapArray.from_arrays(_offsets(values), key_column, items, mask=_nulls(values))


def _offsets(values: list[Any]) -> pa.Array:
    return pa.array([0, *itertools.accumulate(len(value or ()) for value in values)], pa.int32())


def _nulls(values: list[Any]) -> pa.Array:
    return pa.array([value is None for value in values], pa.bool_())


def _plain(value: object) -> Any:
    """Returns the same value in the one Python type that stands for its SQL type."""
    match _from_library(value):
        case pa.MonthDayNano() as interval:
            return interval
        case datetime.timedelta() as length:
            sign = -1 if length.days < 0 else 1
            size = abs(length)
            return pa.MonthDayNano([0, sign * size.days, sign * 1000 * (size.seconds * 1_000_000 + size.microseconds)])
        case datetime.time(tzinfo=datetime.tzinfo()):
            raise ValueError("a TIME has no zone")
        case int() as number if not -_BIGINT_LIMIT <= number < _BIGINT_LIMIT:
            return _checked(decimal.Decimal(number))
        case decimal.Decimal() as number:
            return _checked(number)
        case list() | tuple() | set() | frozenset() | range() as elements:
            return list(elements)
        case Mapping() as entries:
            return dict(entries)
        case bytearray() | memoryview() as data:
            return bytes(data)
        case uuid.UUID() as identifier:
            return str(identifier)
        case os.PathLike() as path:
            return os.fspath(path)
        case other:
            return other


def _checked(number: decimal.Decimal) -> decimal.Decimal:
    if not number.is_finite():
        raise ValueError(f"a DECIMAL cannot be {number}")
    if pa.scalar(number).type.precision > 38:
        raise ValueError("a DECIMAL has at most 38 digits")
    return number


def _from_library(value: object) -> object:
    """Unwraps the values of pandas, NumPy and pyarrow. A library that is not imported has made none."""
    pandas = sys.modules.get("pandas")
    if pandas is not None:
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.Timestamp):
            return value.to_pydatetime()
        if isinstance(value, pandas.Series | pandas.Index):
            return list(value)

    numpy = sys.modules.get("numpy")
    if numpy is not None:
        if isinstance(value, numpy.ndarray):
            return list(value) if value.ndim else _from_library(value[()])
        # item() gives an integer for a time in nanoseconds.
        if isinstance(value, numpy.datetime64 | numpy.timedelta64) and numpy.datetime_data(value.dtype)[0] == "ns":
            return value.astype(f"{value.dtype.kind}8[us]").item()
        if isinstance(value, numpy.generic):
            return value.item()

    return value.as_py() if isinstance(value, pa.Scalar) else value
