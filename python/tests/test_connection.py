import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import mrsql


def test_definitions_carry_over(db: mrsql.Connection) -> None:
    db.sql("create temp table t as select 20 as n; create macro twice(x) as 2 * x")
    db.sql("create view v as select twice(n) + 2 as n from t")
    assert db.sql("from v").fetchall() == [(42,)]


def test_a_write_is_done_when_sql_returns(db: mrsql.Connection, tmp_path: Path) -> None:
    assert db.sql("copy (select 1 as n) to 'out.csv'").rowcount == 1
    assert (tmp_path / "out.csv").read_text() == "n\n1\n"


def test_keywords_are_flags(tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    with mrsql.connect(tmp_path, header=False, memory="128MB", threads=1, temp_dir=tmp_path, cache=False, strict=False) as db:
        assert db.sql("from t").fetchall() == [("a", "b"), ("1", "2")]


@pytest.mark.parametrize(("flags", "cause"), [({"memory": "lots"}, "lots"), ({"colour": True}, "colour"), ({"dir": "absent"}, "absent")])
def test_a_wrong_flag_is_named(flags: dict[str, Any], cause: str) -> None:
    with pytest.raises(mrsql.Error, match=cause):
        mrsql.connect(**flags)


def test_a_missing_binary_names_the_cure(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("MRSQL_BINARY", str(tmp_path / "absent"))
    with pytest.raises(mrsql.InterfaceError, match="pip"):
        mrsql.connect()


def test_an_error_has_its_place(db: mrsql.Connection) -> None:
    with pytest.raises(mrsql.ProgrammingError, match="nope") as caught:
        db.sql("select 1,\n  nope")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.line, copy.column) == (2, 3)
    assert db.sql("select 1").fetchone() == (1,)


def test_text_that_is_not_unicode_is_refused(db: mrsql.Connection) -> None:
    with pytest.raises(mrsql.ProgrammingError, match="Unicode"):
        db.sql("select '\ud800'")
    assert db.sql("select 1").fetchone() == (1,)


def test_a_notice_is_a_warning_at_the_callers_line(db: mrsql.Connection, tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    (tmp_path / "b.csv").write_text("x\n3\n")
    with pytest.warns(mrsql.Warning, match="y") as caught:
        assert len(db.sql("from '*.csv'").fetchall()) == 2
    assert caught[0].filename == __file__


def test_threads_share_a_connection(db: mrsql.Connection) -> None:
    def count(rows: int) -> int:
        return len(db.sql("from range(?)", [rows]).arrow())

    sizes = [*range(40), 1_000_000, 1_500_000]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(count, reversed(sizes))) == sizes[::-1]


def test_the_default_connection_follows_the_working_directory(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "t.csv").write_text(f"id,place\n1,{name}\n")
        monkeypatch.chdir(tmp_path / name)
        mrsql.sql("create temp view v as select place from t")
        assert mrsql.sql("from v").fetchall() == [(name,)]

    mrsql.default_connection().close()
    assert mrsql.sql("select 1").fetchall() == [(1,)]
    mrsql.default_connection().close()


@pytest.mark.filterwarnings("error")
def test_a_write_is_counted_without_a_warning(db: mrsql.Connection) -> None:
    assert db.sql("copy (select 1 as n) to 't.csv'").rowcount == 1
    assert db.sql("insert into t values (2), (3)").rowcount == 2
