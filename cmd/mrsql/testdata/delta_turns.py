"""Usage: delta_turns.py MRSQL FOLDER SEED.

mrsql and deltalake take turns at random changes of Delta tables, and mrsql is killed in some.
After each change both must read what a model holds.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

Value = int | float | str | bool | Decimal | date | None
Row = dict[str, Value]
Rows = dict[int, Row]  # by id

TURNS = 7
SCHEMA = pa.schema(
    [
        ("id", pa.int64()),
        ("n", pa.int32()),
        ("label", pa.string()),
        ("price", pa.decimal128(12, 2)),
        ("ratio", pa.float64()),
        ("day", pa.date32()),
        ("moment", pa.timestamp("us")),
        ("flag", pa.bool_()),
    ]
)
VALUES: dict[str, list[Value]] = {
    "n": [-(2**31), -1, 0, 7, 2**31 - 1],
    "label": ["plain", "a b", "a/b", "k=v", "100%", "%20", "a+b", "x:y?#", "it's", 'é"日本', "..", "(a,b);!`~$&@", "z" * 70],
    "price": [Decimal("0.05"), Decimal("1.50"), Decimal("-20.00"), Decimal("9999999999.99")],
    "ratio": [-1.5, 0.1, 3.0, 1e300],
    "day": [date(1969, 12, 31), date(2024, 2, 29), date(9999, 12, 31)],
    "moment": [datetime.fromisoformat(text) for text in ("1969-12-31 23:59:59.5", "2024-01-31 12:00:00", "2024-01-31 12:00:00.000999")],
    "flag": [False, True],
}


@dataclass
class Change:
    """One change, as each program is told to make it, and the rows that it leaves."""

    sql: str
    by_deltalake: Callable[[DeltaTable], object]
    after: Rows


def literal(value: Value) -> str:
    """Spells a value in SQL that both programs read."""
    if value is None:
        return "null"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, datetime):
        return f"timestamp '{value}'"
    if isinstance(value, date):
        return f"date '{value}'"
    if isinstance(value, Decimal):
        return f"cast('{value}' as decimal(12, 2))"
    return str(value)


def expect(reader: str, got: pa.Table, rows: Rows) -> None:
    found = got.select(SCHEMA.names).sort_by("id").to_pylist()
    wanted = [rows[key] for key in sorted(rows)]
    if found != wanted:
        extra = [row for row in found if row not in wanted]
        missing = [row for row in wanted if row not in found]
        sys.exit(f"{reader}: {len(found)} rows for {len(wanted)}\nextra: {extra}\nmissing: {missing}")


class Game:
    def __init__(self, mrsql: str, folder: Path, chance: random.Random) -> None:
        folder.mkdir()
        self.mrsql = [mrsql, "--quiet", "--dir", str(folder)]
        self.folder = folder
        self.table = folder / "t"
        self.chance = chance
        self.last_id = 0
        self.rows: Rows = {}
        self.versions: dict[int, Rows] = {}  # those that VACUUM has left readable
        self.usual_seconds = 0.0
        self.has_escaped_folders = False

    def value(self, column: str) -> Value:
        return self.chance.choice([None, *VALUES[column]])

    def source(self, known_ids: list[int]) -> tuple[Rows, pa.Table]:
        """Makes rows for the known ids and some new ones, and leaves them in source.parquet."""
        first = self.last_id + 1
        self.last_id += self.chance.randint(2, 6)
        ids = [*known_ids, *range(first, self.last_id + 1)]
        rows: Rows = {key: {"id": key, **{column: self.value(column) for column in VALUES}} for key in ids}
        return rows, self.stage(rows)

    def stage(self, rows: Rows) -> pa.Table:
        table = pa.Table.from_pylist(list(rows.values()), SCHEMA)
        pq.write_table(table, self.folder / "source.parquet")
        return table

    def condition(self) -> tuple[str, Rows]:
        """Returns a condition by which files can be skipped, and its rows."""
        column = self.chance.choice(list(VALUES))
        value = self.value(column)
        sql = f"{column} is null" if value is None else f"{column} = {literal(value)}"
        return sql, {key: row for key, row in self.rows.items() if row[column] == value}

    def append(self) -> Change:
        rows, table = self.source([])
        sql = self.chance.choice(["insert into t by name from source", "copy (from source) to 't' (format delta, append)"])
        return Change(sql, lambda t: write_deltalake(t, table, mode="append"), self.rows | rows)

    def update(self) -> Change:
        where, found = self.condition()
        column = self.chance.choice(list(VALUES))
        value = self.value(column)
        after = self.rows | {key: row | {column: value} for key, row in found.items()}
        sql = f"update t set {column} = {literal(value)} where {where}"
        return Change(sql, lambda t: t.update({column: literal(value)}, predicate=where), after)

    def delete(self) -> Change:
        where, found = self.condition()
        after = {key: row for key, row in self.rows.items() if key not in found}
        return Change(f"delete from t where {where}", lambda t: t.delete(where), after)

    def merge(self) -> Change:
        rows, table = self.source(self.chance.sample(sorted(self.rows), len(self.rows) // 3))
        deleted = {key for key, row in rows.items() if key in self.rows and row["flag"]}
        after = {key: row for key, row in (self.rows | rows).items() if key not in deleted}
        sql = """merge into t using source s on t.id = s.id
            when matched and s.flag then delete when matched then update by name when not matched then insert by name"""

        def by_deltalake(t: DeltaTable) -> object:
            merger = t.merge(table, "t.id = s.id", source_alias="s", target_alias="t")
            return merger.when_matched_delete("s.flag is true").when_matched_update_all().when_not_matched_insert_all().execute()

        return Change(sql, by_deltalake, after)

    def optimize(self) -> Change:
        return Change("optimize t", lambda t: t.optimize.compact(), self.rows)

    def run(self, sql: str, *flags: str) -> bytes:
        return subprocess.run([*self.mrsql, *flags, sql], check=True, stdout=subprocess.PIPE).stdout

    def run_and_kill(self, change: Change) -> None:
        """The change counts if its commit is there, whenever the kill came."""
        process = subprocess.Popen([*self.mrsql, change.sql])
        time.sleep(self.usual_seconds * self.chance.uniform(0.4, 1.1))
        process.kill()
        status = process.wait()
        if status > 0:
            sys.exit("mrsql failed")
        if status == 0 or DeltaTable(self.table).version() > max(self.versions):
            self.rows = change.after

    def play(self, player: str) -> None:
        moves = [self.append, self.update, self.delete, self.optimize]
        # deltalake 1.5's merge fails to remove the files it replaces in a folder with a %, also in its own tables.
        if player != "deltalake" or not self.has_escaped_folders:
            moves += [self.merge, self.merge]
        change = self.chance.choice(moves)()
        print(f"{player}: {change.sql}", flush=True)
        if player == "killed mrsql":
            self.run_and_kill(change)
            return
        if player == "mrsql":
            started = time.monotonic()
            self.run(change.sql)
            self.usual_seconds = time.monotonic() - started
        else:
            change.by_deltalake(DeltaTable(self.table))
        self.rows = change.after

    def forget_the_past(self) -> None:
        """Leaves only what the newest checkpoint needs, whoever wrote it, so that both must read that."""
        print("vacuum, and remove the commits before the last checkpoint", flush=True)
        self.run("vacuum t retain 0 hours")
        log = self.table / "_delta_log"
        newest = max((path.name[:20] for path in log.glob("*.checkpoint.parquet")), default="")
        for path in log.glob("0*"):
            if path.name < newest:
                path.unlink()
        self.versions = {max(self.versions): self.rows}

    def compare(self) -> None:
        table = DeltaTable(self.table)
        self.versions[table.version()] = self.rows
        where, found = self.condition()
        earlier = self.chance.choice(sorted(self.versions))
        queries = {"t": self.rows, f"t where {where}": found, f"delta_scan('t', version = {earlier})": self.versions[earlier]}
        for source, rows in queries.items():
            stream = self.run(f"select * from {source}", "--format", "arrow")
            expect(f"mrsql, from {source}", pa.ipc.open_stream(stream).read_all(), rows)
        expect("deltalake", table.to_pyarrow_table(), self.rows)
        filtered = QueryBuilder().register("t", table).execute(f"select * from t where {where}").read_all()
        expect(f"deltalake, where {where}", pa.table(filtered).cast(SCHEMA), found)

    def create(self, creator: str, partitions: list[str]) -> None:
        print(f"{creator} creates a table partitioned by {partitions}", flush=True)
        self.has_escaped_folders = "label" in partitions or "moment" in partitions
        self.last_id = len(VALUES["label"])
        for key in range(self.last_id + 1):
            row: Row = {column: [None, *values][key % (len(values) + 1)] for column, values in VALUES.items()}
            self.rows[key] = {"id": key, **row}
        table = self.stage(self.rows)
        if creator == "mrsql":
            self.run(f"copy (from source) to 't' (format delta, partition_by ({', '.join(partitions)}))")
        else:
            write_deltalake(self.table, table, partition_by=partitions, configuration={"delta.checkpointInterval": "3"})

    def replace_every_file(self) -> None:
        """Has deltalake remove a file of each odd partition, and put the tombstones into a checkpoint."""
        print("deltalake: update every row", flush=True)
        DeltaTable(self.table).update({"id": "id"})
        DeltaTable(self.table).create_checkpoint()
        self.compare()
        self.forget_the_past()

    def take_turns(self) -> None:
        self.compare()
        self.replace_every_file()
        for turn in range(1, TURNS + 1):
            self.play(["mrsql", "deltalake", "killed mrsql", "mrsql", "deltalake"][turn % 5])
            if self.chance.random() < 0.1:
                DeltaTable(self.table).create_checkpoint()
            self.compare()
            if turn % 4 == 0:
                self.forget_the_past()


def main(mrsql: str, folder: Path, seed: str) -> None:
    tables = [("deltalake", []), ("mrsql", ["label"]), ("deltalake", ["label", "day"]), ("mrsql", ["moment", "flag", "n"])]
    for number, (creator, partitions) in enumerate(tables):
        game = Game(mrsql, folder / str(number), random.Random(f"{seed} {number}"))
        game.create(creator, partitions)
        game.take_turns()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
