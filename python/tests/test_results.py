import io
import sys
import threading
import types
from pathlib import Path

import pyarrow as pa
import pytest

import mrsql


def test_ways_of_reading_share_one_place(db: mrsql.Connection) -> None:
    result = db.sql("from range(5000)")
    assert result.fetchone() == (0,)
    assert result.fetchmany(2) == [(1,), (2,)]
    assert next(iter(result)) == (3,)
    assert result.arrow()[0].to_pylist() == list(range(4, 5000))
    assert result.fetchall() == [(n,) for n in range(4, 5000)]
    assert result.fetchone() is None
    assert result.fetchall() == []


def test_an_endless_result_streams_and_blocks_nothing(db: mrsql.Connection, endless: str) -> None:
    result = db.sql(endless)
    assert result.fetchone() == (0,)
    db.sql("create temp table t as select 1")
    assert db.sql("from t").fetchall() == [(1,)]

    reader = pa.RecordBatchReader.from_stream(result)
    expected = 1
    while expected < 3_000_000:
        numbers = reader.read_next_batch()[0]
        assert numbers[0].as_py() == expected
        expected += len(numbers)


def test_an_empty_result_has_its_columns(db: mrsql.Connection) -> None:
    assert pa.table(db.sql("select 1 as n where false")).schema == pa.schema({"n": pa.int64()})


def test_a_late_failure_is_never_taken_for_the_end(db: mrsql.Connection) -> None:
    result = db.sql("select (case when range < 4000000 then '1' else 'x' end)::bigint from range(4000001)")
    for _ in range(2):
        with pytest.raises(mrsql.DataError):
            result.arrow()


@pytest.mark.filterwarnings("ignore::mrsql.Warning")
def test_a_wrong_guess_of_a_type_leaves_no_trace(db: mrsql.Connection, tmp_path: Path) -> None:
    rows = 3_000_000
    (tmp_path / "late.csv").write_text("n\n" + "1234\n" * (rows - 7777) + "x\n" + "1234\n" * 7776)
    table = db.sql("from late").arrow()
    assert (len(table), table.schema.types) == (rows, [pa.string()])


def test_a_closed_result_says_so(db: mrsql.Connection, endless: str) -> None:
    with db.sql(endless) as result:
        result.fetchone()
    with pytest.raises(mrsql.InterfaceError, match="closed"):
        result.fetchone()


def test_repr_is_a_table(db: mrsql.Connection) -> None:
    assert repr(db.sql("select * from (values (1.50, '日本'), (null, 'a' || chr(27))) t(n, word)")).splitlines() == [
        "┌─────────┬───────┐",
        "│       n │ word  │",
        "│ DECIMAL │ TEXT  │",
        "├─────────┼───────┤",
        "│    1.50 │ 日本  │",
        "│    NULL │ a\\x1b │",
        "└─────────┴───────┘",
        "2 rows",
    ]
    assert repr(db.sql("create temp view v as select 1")) == "<mrsql.Result: done>"


def test_showing_loses_no_row(db: mrsql.Connection, endless: str) -> None:
    result = db.sql("from range(100)")
    assert repr(result).endswith("the first 20 of 100 rows")
    assert result._repr_html_()
    assert len(result.fetchall()) == 100

    result = db.sql(endless)
    assert repr(result).endswith("more follow")
    assert result.fetchone() == (0,)


def test_html_is_escaped(db: mrsql.Connection) -> None:
    markup = db.sql("""select '<script>' as "<b>", ['<i>'] as list""")._repr_html_()
    assert markup is not None
    assert all(f"<{tag}>" not in markup and f"&lt;{tag}&gt;" in markup for tag in ("script", "b", "i"))


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def run_briefly(db: mrsql.Connection, query: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("mrsql._progress._SECONDS_OF_PATIENCE", 0)
    threading.Timer(1, db.interrupt).start()
    with pytest.raises(mrsql.OperationalError):
        db.sql(query).fetchall()


def test_progress_in_a_terminal_is_erased(db: mrsql.Connection, slow: str, monkeypatch: pytest.MonkeyPatch) -> None:
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    run_briefly(db, slow, monkeypatch)
    assert "stage 1 of" in terminal.getvalue()
    assert terminal.getvalue().endswith("\r\x1b[K")


def test_progress_in_a_notebook_is_erased(db: mrsql.Connection, slow: str, monkeypatch: pytest.MonkeyPatch) -> None:
    shown: list[str] = []
    output = types.SimpleNamespace(update=lambda data, raw: shown.append(data["text/html"]))
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=None)))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=lambda *_, **__: output))
    run_briefly(db, slow, monkeypatch)
    assert any("stage 1 of" in markup for markup in shown)
    assert shown[-1] == ""
