"""Usage: round_trip.py MRSQL FOLDER. Prints each value of pyarrow's that a trip through mrsql changes."""

import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

INSTANT = pa.timestamp("us", tz="UTC")
NOON = datetime(2024, 1, 31, 12, tzinfo=timezone.utc)
LOCAL = NOON.replace(tzinfo=None)
ITEM = pa.struct([("sku", pa.string()), ("price", pa.decimal128(9, 2)), ("at", INSTANT), ("local", pa.timestamp("us"))])

WRITTEN = pa.table(
    {
        "id": [1, 2, 3, 4],
        "part": [1, 1, 2, 2],
        "instant": pa.array([NOON, None, NOON, NOON], INSTANT),
        "local": pa.array([LOCAL, None, LOCAL, LOCAL], pa.timestamp("us")),
        "bytes": [b"\xff", b"\\xFF", b"", None],
        "grid": pa.array([[[1, None], [], None], [], None, [[4]]], pa.list_(pa.list_(pa.int32()))),
        "items": pa.array(
            [[{"sku": "é", "price": Decimal("-1.50"), "at": NOON, "local": LOCAL}, None, {}], [], None, [{"sku": ""}]],
            pa.list_(ITEM),
        ),
        "user": [{"born": date(1815, 12, 10), "home": {"at": [1.5]}}, {"born": None, "home": None}, None, {"home": {"at": []}}],
        "seen": pa.array([[(2, [NOON]), (1, None)], [], None, [(7, [])]], pa.map_(pa.int64(), pa.list_(INSTANT))),
        "keys": pa.array([[("a", b"\x00\x01")], [("b", None)], [], None], pa.map_(pa.string(), pa.binary())),
        "nothing": [[], [None], None, []],
    }
)


def compare(trip: str, table: pa.Table) -> None:
    for name in WRITTEN.column_names:
        got, want = table[name].to_pylist(), WRITTEN[name].to_pylist()
        if got != want:
            print(f"{trip}, column {name}: got {got}, want {want}")


def main(mrsql: str, folder: Path) -> None:
    def run(*arguments: str) -> bytes:
        return subprocess.run([mrsql, "-q", *arguments], cwd=folder, check=True, stdout=subprocess.PIPE).stdout

    pq.write_table(WRITTEN, folder / "t.parquet")

    run("copy (from t) to 'copied.parquet'")
    compare("COPY", pq.read_table(folder / "copied.parquet"))

    run("-o", "sorted.arrow", "with a as (from t where id > 2 union all from t where id <= 2) from a order by id")
    compare("-o", pa.ipc.open_stream((folder / "sorted.arrow").read_bytes()).read_all())

    compare("--nested", pa.ipc.open_stream(run("--nested", "--format", "arrow", "from t")).read_all())

    run("copy (from t) to 'parts' (format parquet, partition_by (part))")
    compare("PARTITION_BY", pq.read_table(folder / "parts"))

    run(
        "copy (select * replace (instant + interval 0 day as instant) from t where part = 1) "
        "to 'parts' (partition_by (part), overwrite_partitions)"
    )
    compare("OVERWRITE_PARTITIONS", pq.read_table(folder / "parts"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
