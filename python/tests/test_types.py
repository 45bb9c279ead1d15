"""Every type makes the trip both ways."""

import uuid
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

import mrsql

VALUES: dict[str, object] = {
    "true": True,
    "-9223372036854775807": -(2**63) + 1,
    "12.50": Decimal("12.50"),
    "'12345678901234567890123456.789'::decimal(38, 3)": Decimal("12345678901234567890123456.789"),
    "'inf'::double": float("inf"),
    "'it''s 日本'": "it's 日本",
    "''": "",
    "'\\xFF\\x00'::blob": b"\xff\x00",
    "date '0001-01-01'": date(1, 1, 1),
    "time '23:59:59.000001'": time(23, 59, 59, 1),
    "timestamp '9999-12-31 08:15:00.000001'": datetime.fromisoformat("9999-12-31 08:15:00.000001"),
    "interval 3 day + interval 1 second": timedelta(days=3, seconds=1),
    "-interval 1 hour": timedelta(hours=-1),
    "interval 14 month": pa.MonthDayNano([14, 0, 0]),
    "[[1, null], null, []]": [[1, None], None, []],
    "{'a': [{'b': 1.5}, null], 'c': 'x'}": {"a": [{"b": Decimal("1.5")}, None], "c": "x"},
    "map {1: ['a'], 2: null}": {1: ["a"], 2: None},
    "[interval 1 day]": [timedelta(days=1)],
}
ONE_WAY: dict[str, object] = {
    "null": None,
    "'{\"a\": 1}'::json": '{"a": 1}',
    "['1'::json]": ["1"],
    "map {'a': 1}": {"a": 1},
    "map {[1]: 2}": [([1], 2)],
    "{'i': map {'a': interval 1 month}}": {"i": {"a": pa.MonthDayNano([1, 0, 0])}},
}


def with_null(literal: str) -> str:
    return f"select case when range = 1 then {literal} end as v from range(3)"


def test_a_parameter_equals_its_literal_and_comes_back(db: mrsql.Connection) -> None:
    for literal, value in VALUES.items():
        assert db.sql(f"select $v, $v = {literal}", {"v": value}).fetchall() == [(value, True)]


def test_a_column_comes_out_and_goes_back(db: mrsql.Connection) -> None:
    for literal, value in (VALUES | ONE_WAY).items():
        result = db.sql(with_null(literal))
        assert "NULL" in repr(result)
        db.register("t", result.arrow())
        assert result.fetchall() == db.sql("from t").fetchall() == [(None,), (value,), (None,)]


def test_a_column_goes_through_pandas(db: mrsql.Connection) -> None:
    pytest.importorskip("pandas")
    for literal, value in VALUES.items():
        db.register("t", db.sql(with_null(literal)).df(exact=True))
        assert db.sql(f"select v = {literal} from t").fetchall() == [(None,), (True,), (None,)], value
    for literal, value in ONE_WAY.items():
        assert db.sql(with_null(literal)).df()["v"][1] == value


def test_a_column_goes_through_polars(db: mrsql.Connection) -> None:
    pytest.importorskip("polars")
    for literal, value in (VALUES | ONE_WAY).items():
        frame = db.sql(with_null(literal)).pl()
        assert frame["v"].is_null().to_list() == [True, value is None, True]
        if "map" not in literal and "month" not in literal:
            db.register("t", frame)
            assert db.sql("from t").fetchall() == [(None,), (value,), (None,)]
    assert db.sql("select interval 2 month").pl().item() == {"months": 2, "days": 0, "nanoseconds": 0}


def test_other_parameters_take_the_nearest_type(db: mrsql.Connection) -> None:
    noon = datetime(2024, 1, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    given: list[object] = [None, 2**70, Decimal("1E+3"), (1, 2.5), Path("a"), uuid.UUID(int=0), bytearray(b"a"), [], {}, noon]
    row = db.sql("select ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::text", given).fetchone()
    assert row == (None, 2**70, 1000, [1, 2.5], "a", str(uuid.UUID(int=0)), b"a", [], {}, "2024-01-01 10:00:00")


def test_the_values_of_pandas_are_parameters(db: mrsql.Connection) -> None:
    pd = pytest.importorskip("pandas")
    day = pd.Timestamp("2024-01-31").as_unit("ns")
    given = [pd.NA, pd.NaT, day, day.to_numpy(), pd.Series([1, 2]).to_numpy(), pd.Series([7]).sum()]
    assert db.sql("select ?, ?, ?, ?, ?, ?", given).fetchone() == (None, None, day, day, [1, 2], 7)


def test_a_parameter_is_never_sql(db: mrsql.Connection) -> None:
    text = "'); drop table t; -- ? $1 \0"
    assert db.sql("select ?", [text]).fetchall() == [(text,)]


def test_bad_parameters_are_refused(db: mrsql.Connection) -> None:
    for value in (object(), [1, "a"], 10**40, Decimal("NaN"), time(1, tzinfo=timezone.utc), {None: 1}):
        with pytest.raises(mrsql.ProgrammingError, match="parameter 1"):
            db.sql("select ?", [value])
    for parameters in ("a", [], [1, 2], {"x": 1}):
        with pytest.raises(mrsql.ProgrammingError):
            db.sql("select ?", parameters)


def test_a_date_beyond_python_names_the_cure(db: mrsql.Connection) -> None:
    result = db.sql("select date '9999-12-31' + 1")
    assert "10000-01-01" in repr(result)
    with pytest.raises(mrsql.DataError, match="TEXT"):
        result.fetchall()
