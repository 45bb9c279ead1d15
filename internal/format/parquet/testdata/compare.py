"""Compares a Parquet file, as pyarrow reads it, with the Arrow stream that mrsql made of it.

The arguments are a folder of Parquet files, and one that has NAME.arrow for each file to compare.
"""

import math
import struct
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def same_float(theirs: float, ours: float, kind: pa.DataType) -> bool:
    if math.isnan(theirs):
        return math.isnan(ours)
    layout = {16: "e", 32: "f", 64: "d"}[kind.bit_width]
    return struct.pack(layout, theirs) == struct.pack(layout, ours)


def same(theirs: object, ours: object, kind: pa.DataType) -> bool:
    """Allows for the types that docs/parquet.md gives to Parquet's."""
    if theirs is None or ours is None:
        return theirs is ours
    if isinstance(theirs, list) and pa.types.is_map(kind):
        return (
            isinstance(ours, list)
            and [key for key, _ in theirs] == [key for key, _ in ours]
            and all(same(a, b, kind.item_type) for (_, a), (_, b) in zip(theirs, ours, strict=True))
        )
    if isinstance(theirs, list):
        return (
            isinstance(ours, list)
            and len(theirs) == len(ours)
            and all(same(a, b, kind.value_type) for a, b in zip(theirs, ours, strict=True))
        )
    if isinstance(theirs, dict):
        return (
            isinstance(ours, dict)
            and list(theirs) == list(ours)
            and all(same(theirs[field.name], ours[field.name], field.type) for field in kind)
        )
    if isinstance(theirs, float):
        return same_float(theirs, float(str(ours)), kind)
    if isinstance(theirs, Decimal):
        return theirs == Decimal(str(ours))
    return theirs == ours


def times_as_numbers(kind: pa.DataType) -> pa.DataType:
    """Python's datetime ends with the year 9999, so the timestamps in structs are compared as microseconds."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(times_as_numbers(field.type)) for field in kind])
    return pa.int64() if pa.types.is_timestamp(kind) else kind


def differences(theirs: pa.Table, ours: pa.Table) -> list[str]:
    if theirs.shape != ours.shape or theirs.column_names != ours.column_names:
        return [f"{ours.shape} {ours.column_names}, not {theirs.shape} {theirs.column_names}"]

    found = []
    for name, their_column, our_column in zip(theirs.column_names, theirs.columns, ours.columns, strict=True):
        kind = their_column.type
        if pa.types.is_timestamp(kind):
            their_values = their_column.cast(pa.timestamp("us"), safe=False).cast(pa.int64()).to_pylist()
            our_values = our_column.cast(pa.int64()).to_pylist()
        else:
            their_values = their_column.cast(times_as_numbers(kind)).to_pylist()
            our_values = our_column.cast(times_as_numbers(our_column.type)).to_pylist()

        for row, (a, b) in enumerate(zip(their_values, our_values, strict=True)):
            if not same(a, b, kind):
                found.append(f"column {name}, row {row}: {b!r}, not {a!r}")
                break
    return found


def main() -> None:
    originals, streams = map(Path, sys.argv[1:])
    for stream in sorted(streams.glob("*.arrow")):
        theirs = pq.ParquetFile(originals / stream.stem, coerce_int96_timestamp_unit="us").read()
        ours = pa.ipc.open_stream(stream.read_bytes()).read_all()
        for difference in differences(theirs, ours):
            print(f"{stream.stem}: {difference}")


if __name__ == "__main__":
    main()
