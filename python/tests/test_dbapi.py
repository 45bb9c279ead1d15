from datetime import date, time, timedelta
from decimal import Decimal

import pytest

import mrsql


def test_a_cursor_describes_and_fetches(db: mrsql.Connection) -> None:
    cursor = db.cursor()
    assert (cursor.description, cursor.rowcount) == (None, -1)
    cursor.execute("select range as n, 'a' as s, 1.5::decimal(9, 2) as d, ? as day, ? as b from range(5)", (date.min, mrsql.Binary(b"a")))
    assert cursor.description is not None
    assert [column[1] for column in cursor.description] == [mrsql.NUMBER, mrsql.STRING, mrsql.NUMBER, mrsql.DATETIME, mrsql.BINARY]
    assert tuple(cursor.description[2]) == ("d", "DECIMAL", None, None, 9, 2, True)
    assert cursor.rowcount == 5
    assert cursor.fetchone() == (0, "a", Decimal("1.50"), date.min, b"a")
    cursor.arraysize = 2
    assert [row[0] for row in cursor.fetchmany()] == [1, 2]
    assert [row[0] for row in cursor] == [3, 4]


def test_executemany_counts_its_rows(db: mrsql.Connection) -> None:
    cursor = db.execute("create temp table t (n bigint, s text)")
    assert cursor.description is None
    assert cursor.executemany("insert into t values (?, ?)", [(1, "a"), (2, None)]).rowcount == 2
    with pytest.raises(mrsql.ProgrammingError, match="no rows"):
        cursor.fetchall()
    assert db.execute("from t order by n").fetchall() == [(1, "a"), (2, None)]


def test_a_closed_cursor_says_so(db: mrsql.Connection) -> None:
    with db.cursor() as cursor:
        cursor.execute("select 1")
    for use in (cursor.fetchone, lambda: cursor.execute("select 1")):
        with pytest.raises(mrsql.InterfaceError, match="closed"):
            use()


def test_there_are_no_transactions(db: mrsql.Connection) -> None:
    db.commit()
    with pytest.raises(mrsql.NotSupportedError):
        db.rollback()


@pytest.mark.filterwarnings("ignore:pandas only supports SQLAlchemy")
def test_pandas_read_sql(db: mrsql.Connection) -> None:
    pd = pytest.importorskip("pandas")
    assert pd.read_sql("select ? as n, 1.5 as x", db, params=[7]).to_dict("records") == [{"n": 7, "x": 1.5}]
    assert [len(chunk) for chunk in pd.read_sql("from range(5)", db, chunksize=2)] == [2, 2, 1]


def test_polars_read_database(db: mrsql.Connection) -> None:
    pl = pytest.importorskip("polars")
    row: tuple[object, ...] = (2**40, 0.1, Decimal("1.50"), "a", True, date(2024, 1, 31), time(8), timedelta(1), b"a", [1], {"a": 1}, None)
    row += (mrsql.Timestamp(2024, 1, 31, 8, 0, 0, 1),)
    query = "select " + ", ".join(f"? as c{place}" for place in range(len(row)))
    assert pl.read_database(query, db, execute_options={"parameters": row}).rows() == [row]
    assert [len(batch) for batch in pl.read_database("from range(5)", db, iter_batches=True, batch_size=2)] == [2, 2, 1]
