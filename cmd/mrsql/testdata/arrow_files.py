"""Has mrsql read the Arrow files that pyarrow writes, and prints what differs.

The arguments are mrsql and an empty folder.
"""

import json
import subprocess
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

mrsql, folder = sys.argv[1], Path(sys.argv[2])


def pair(value: object, kind: pa.DataType) -> pa.Array:
    return pa.array([value, None], kind)


LONG = "a text too long to be inline é"
# Each column has one value and a NULL. With it are its type in mrsql, and the value's text.
COLUMNS: list[tuple[pa.Array, str, str]] = [
    (pair(True, pa.bool_()), "BOOLEAN", "true"),
    *[(pair(-7, t), "BIGINT", "-7") for t in (pa.int8(), pa.int16(), pa.int32(), pa.int64())],
    *[(pair(255, t), "BIGINT", "255") for t in (pa.uint8(), pa.uint16(), pa.uint32())],
    (pair(2**64 - 1, pa.uint64()), "DECIMAL(20,0)", "18446744073709551615"),
    (pair(-1.5, pa.float32()).cast(pa.float16()), "DOUBLE", "-1.5"),
    (pair(0.1, pa.float32()), "DOUBLE", "0.1"),
    *[(pair(Decimal("-1.25"), t(9, 2)), "DECIMAL(9,2)", "-1.25") for t in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256)],
    (pair(Decimal("12E+2"), pa.decimal128(2, -2)), "DECIMAL(4,0)", "1200"),
    (pair(Decimal("-" + "9" * 50 + ".5"), pa.decimal256(60, 1)), "TEXT", "-" + "9" * 50 + ".5"),
    (pair(-1, pa.date32()), "DATE", "1969-12-31"),
    (pair(86_400_000, pa.date64()), "DATE", "1970-01-02"),
    (pair(61, pa.time32("s")), "TIME", "00:01:01"),
    (pair(10**9, pa.time64("ns")), "TIME", "00:00:01"),
    (pair(-1, pa.timestamp("s")), "TIMESTAMP", "1969-12-31 23:59:59"),
    (pair(1000, pa.timestamp("ms", "Asia/Tokyo")), "TIMESTAMP", "1970-01-01 00:00:01"),
    (pair(90, pa.duration("s")), "INTERVAL", "00:01:30"),
    (pair((2, 3, 10**9), pa.month_day_nano_interval()), "INTERVAL", "2 months 3 days 00:00:01"),
    *[(pair(LONG, t), "TEXT", LONG) for t in (pa.string(), pa.large_string(), pa.string_view())],
    *[(pair(b"ab", t), "BLOB", "ab") for t in (pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2))],
    (pair("x", pa.string()).dictionary_encode(), "TEXT", "x"),
    (pc.run_end_encode(pair("x", pa.string())), "TEXT", "x"),
    *[
        (pair([1, None], t), "BIGINT[]", "[1,null]")
        for t in (*(f(pa.int8()) for f in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)), pa.list_(pa.int8(), 2))
    ],
    (pair(["x"], pa.list_(pa.dictionary(pa.int8(), pa.string()))), "TEXT[]", '["x"]'),
    (pair({"a": 1}, pa.struct({"a": pa.int8()})), "STRUCT(a BIGINT)", '{"a":1}'),
    (pair([("k", 1)], pa.map_(pa.string(), pa.int8())), "MAP(TEXT, BIGINT)", '{"k":1}'),
    (pair("[1]", pa.json_()), "JSON", "[1]"),
    (pair(uuid.UUID(int=1).bytes, pa.uuid()), "TEXT", str(uuid.UUID(int=1))),
    (pair(2, pa.bool8()), "BOOLEAN", "true"),
    (pair(5, pa.opaque(pa.int8(), "kind", "vendor")), "BIGINT", "5"),
]


def run(sql: str, piped: bytes = b"") -> tuple[list[list[object]], str]:
    done = subprocess.run([mrsql, "-d", folder, "--format", "jsonl", sql], input=piped, capture_output=True, check=False)
    return [list(json.loads(line).values()) for line in done.stdout.splitlines()], done.stderr.decode()


def expect(sql: str, want: list[list[object]], message: str = "", piped: bytes = b"") -> None:
    got, said = run(sql, piped)
    if got != want or message not in said:
        print(f"{sql[-80:]}: got {got} and {said!r}, want {want} and {message!r}")


def write(name: str, table: pa.Table, compression: str | None = None) -> bytes:
    start = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    (folder / name).parent.mkdir(exist_ok=True)
    with start(str(folder / name), table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(table)
    return (folder / name).read_bytes()


def check_types() -> None:
    table = pa.table({f"c{i}": values for i, (values, _, _) in enumerate(COLUMNS)})
    texts = "select " + ", ".join(f"{name}::text" for name in table.column_names)
    for name, compression in ("a.arrows", None), ("b.arrows", "zstd"), ("c.arrow", None), ("d.feather", "lz4"):
        write(name, table, compression)
        expect(f"{texts} from '{name}'", [[text for _, _, text in COLUMNS], [None] * len(COLUMNS)])
    expect("select " + ", ".join(f"typeof({name})" for name in table.column_names) + " from d limit 1", [[t for _, t, _ in COLUMNS]])


def check_pipes() -> None:
    table = pa.Table.from_batches(pa.table({"n": range(100_000)}).to_batches(7000))
    for name in "long.arrows", "long.arrow":
        content = write(name, table)
        expect("select count(*), sum(n) from read_arrow('-')", [[100_000, 4_999_950_000]], piped=content)
        expect("select count(*) from read_arrow('-')", [], "cut short", content[:-5])


def check_refusals() -> None:
    union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])
    write("odd.arrow", pa.table({"n": [1], "u": union, "none": [None], "at": pa.array([1500], pa.timestamp("ns", "UTC"))}))
    expect("select n, none from odd", [[1, None]])
    expect("select u from odd", [], "sparse_union is not supported")
    expect("select at from odd", [["1970-01-01 00:00:00.000001"]], "nanoseconds")
    (folder / "old.feather").write_bytes(b"FEA1" + bytes(20) + b"FEA1")
    expect("from old", [], "Feather version 1")


def check_folder() -> None:
    write("many/1.arrow", pa.table({"n": [1], "s": [{"a": 1}]}))
    write("many/2.arrows", pa.table({"n": [2.5], "s": [{"b": "x", "a": 2}]}))
    expect("select n, s.a, s.b from many", [[1.0, 1, None], [2.5, 2, "x"]])


def check_writing() -> None:
    run("copy (select n, at from odd) to 'out.feather'")
    written = pa.ipc.open_file(str(folder / "out.feather")).read_all()
    if written["n"].to_pylist() != [1] or written["at"].type != pa.timestamp("us", "UTC"):
        print(f"out.feather holds {written}")


check_types()
check_pipes()
check_refusals()
check_folder()
check_writing()
