"""The type objects and constructors of PEP 249."""

import datetime
import time
from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa

Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes


def DateFromTicks(ticks: float) -> datetime.date:
    return Date(*time.localtime(ticks)[:3])


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


def TimestampFromTicks(ticks: float) -> datetime.datetime:
    return Timestamp.fromtimestamp(ticks)


class TypeGroup:
    """Equals the type code of each of its members."""

    def __init__(self, *names: str) -> None:
        self._names = names

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, str) and other in self._names)

    def __hash__(self) -> int:
        return hash(self._names)


STRING = TypeGroup("TEXT", "JSON")
BINARY = TypeGroup("BLOB")
NUMBER = TypeGroup("BIGINT", "DECIMAL", "DOUBLE")
DATETIME = TypeGroup("DATE", "TIME", "TIMESTAMP", "INTERVAL")
ROWID = TypeGroup()


class ColumnDescription(NamedTuple):
    name: str
    type_code: str | pa.DataType
    """The name of the SQL type. A nested type is given as Arrow has it, since Polars would misread its name."""
    display_size: None
    internal_size: None
    precision: int | None
    scale: int | None
    null_ok: bool


_TYPE_NAMES: dict[str, Callable[[pa.DataType], bool]] = {
    "NULL": pa.types.is_null,
    "BOOLEAN": pa.types.is_boolean,
    "BIGINT": pa.types.is_integer,
    "DECIMAL": pa.types.is_decimal,
    "DOUBLE": pa.types.is_floating,
    "DATE": pa.types.is_date,
    "TIME": pa.types.is_time,
    "TIMESTAMP": pa.types.is_timestamp,
    "INTERVAL": pa.types.is_interval,
    "BLOB": pa.types.is_binary,
    "LIST": pa.types.is_list,
    "STRUCT": pa.types.is_struct,
    "MAP": pa.types.is_map,
    "JSON": lambda arrow_type: isinstance(arrow_type, pa.BaseExtensionType),
}


def type_name(arrow_type: pa.DataType) -> str:
    """Names the SQL type that the engine sends as this Arrow type."""
    return next((name for name, fits in _TYPE_NAMES.items() if fits(arrow_type)), "TEXT")


def describe(field: pa.Field) -> ColumnDescription:
    precision = getattr(field.type, "precision", None)
    scale = getattr(field.type, "scale", None)
    code = field.type if pa.types.is_nested(field.type) else type_name(field.type)
    return ColumnDescription(field.name, code, None, None, precision, scale, null_ok=True)
