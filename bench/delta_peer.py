"""The part of deltalake in the benchmark of Delta tables.

delta_peer.py convert FOLDER...        make a Delta table of each folder's Parquet files
delta_peer.py logs FOLDER              write the tables many_commits and many_files there
delta_peer.py merge TABLE CHANGES      merge a Parquet file into lineitem
delta_peer.py query TABLE SQL          print as CSV the answer to a query of the table, by its folder's name
"""

import io
import json
import os
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, convert_to_deltalake


def one_row(value: int) -> bytes:
    file = io.BytesIO()
    pq.write_table(pa.table({"id": [value]}), file)
    return file.getvalue()


def write_log(folder: Path, commits: int, files_each: int) -> None:
    """Each file has one row. Its id is 1 in the last file, and 0 in all others."""
    DeltaTable.create(folder, pa.schema([("id", pa.int64())]))
    contents = [one_row(0), one_row(1)]
    for version in range(1, commits + 1):
        actions = []
        for number in range(1, files_each + 1):
            value = int(version == commits and number == files_each)
            name = f"{version}-{number}.parquet"
            size = (folder / name).write_bytes(contents[value])
            stats = {"numRecords": 1, "minValues": {"id": value}, "maxValues": {"id": value}, "nullCount": {"id": 0}}
            add = {"path": name, "partitionValues": {}, "size": size, "modificationTime": 0, "dataChange": True, "stats": json.dumps(stats)}
            actions.append(json.dumps({"add": add}) + "\n")
        (folder / "_delta_log" / f"{version:020}.json").write_text("".join(actions))


def write_logs(folder: Path) -> None:
    write_log(folder / "many_commits", commits=10_000, files_each=1)
    write_log(folder / "many_files", commits=10, files_each=10_000)
    DeltaTable(folder / "many_files").create_checkpoint()


def merge(table: str, changes: str) -> None:
    same_line = "t.l_orderkey = s.l_orderkey and t.l_linenumber = s.l_linenumber"
    merger = DeltaTable(table).merge(pq.read_table(changes), same_line, source_alias="s", target_alias="t")
    merger.when_matched_update_all().when_not_matched_insert_all().execute()


def query(table: str, sql: str) -> None:
    rows = QueryBuilder().register(os.path.basename(table), DeltaTable(table)).execute(sql).read_all()
    pyarrow.csv.write_csv(pa.table(rows), sys.stdout.buffer)


def main() -> None:
    match sys.argv[1:]:
        case ["convert", *folders]:
            for folder in folders:
                convert_to_deltalake(folder)
        case ["logs", folder]:
            write_logs(Path(folder))
        case ["merge", table, changes]:
            merge(table, changes)
        case ["query", table, sql]:
            query(table, sql)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
