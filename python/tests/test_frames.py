import tracemalloc
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

import mrsql

pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")


def test_df_has_types_that_plot(db: mrsql.Connection) -> None:
    frame = db.sql("select 1 as n, 0.35 as price, date '2024-01-31' as day, interval 1 day as wait, [0.35] as prices").df()
    assert [dtype.kind for dtype in frame.dtypes] == ["i", "f", "M", "m", "O"]
    assert (frame["price"][0], frame["prices"][0]) == (0.35, [0.35])


def test_decimals_become_the_nearest_floats(db: mrsql.Connection) -> None:
    for factor in ("0.01", "-0.07::decimal(38, 2)", "123456789012345678.91"):
        result = db.sql(f"select nullif(range, 7) * {factor} as x from range(40000)")
        result.fetchone()
        exact = result.df(exact=True)["x"].dropna()
        assert isinstance(exact[0], Decimal)
        assert result.df()["x"].dropna().to_dict() == {row: float(value) for row, value in exact.items()}


@pytest.mark.skipif(int(pd.__version__.split(".")[0]) < 3, reason="earlier pandas holds text as objects")
def test_df_makes_no_object_for_each_value(db: mrsql.Connection) -> None:
    rows = 200_000
    result = db.sql("select 'name ' || range as name, range * 0.01 as price from range(?)", [rows])
    result.df()
    tracemalloc.start()
    result.df()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 16 * rows


def test_a_frame_can_be_changed(db: mrsql.Connection) -> None:
    for rows in (1, 300_000):
        result = db.sql("select range as n, nullif(range, 0) as m, range / 2 as x, timestamp '2024-01-01' as t from range(?)", [rows])
        frame = result.df()
        frame.loc[0] = [5, 5, 5.0, pd.Timestamp("2025-01-01")]
        assert result.df()["n"][0] == 0


def test_repeated_names_and_no_rows(db: mrsql.Connection) -> None:
    result = db.sql("select 1 as x, 2.5 as x, [interval 1 day] as x_1, 'a' as y, '1'::json as z where false")
    assert list(result.df().columns) == result.pl().columns == ["x", "x_2", "x_1", "y", "z"]


def test_frames_join_with_files(db: mrsql.Connection, tmp_path: Path) -> None:
    (tmp_path / "sales.csv").write_text("city,sold\nOslo,3\nRome,4\n")
    data = {"city": ["Rome", None], "target": [10, 20]}
    for frame in (pd.DataFrame(data), pl.DataFrame(data), pa.table(data), pa.table(pl.DataFrame(data)).to_reader()):
        db.register('my "targets"', frame)
        assert db.sql('select city, target - sold from sales join "my ""targets""" using (city)').fetchall() == [("Rome", 6)]


def test_register_takes_a_snapshot(db: mrsql.Connection) -> None:
    frame = pd.DataFrame({"n": [1]})
    db.register("t", frame)
    frame.loc[0, "n"] = 2
    assert db.sql("from t").fetchall() == [(1,)]
    db.unregister("t")
    with pytest.raises(mrsql.ProgrammingError):
        db.sql("from t")


def test_only_a_named_index_is_a_column(db: mrsql.Connection) -> None:
    frame = pd.DataFrame({"k": pd.Categorical(["a", "b", "a"]), 0: [1.0, float("nan"), 3.0]})
    db.register("t", frame.iloc[[1, 0]])
    assert db.sql("from t").arrow().to_pydict() == {"k": ["b", "a"], "0": [None, 1.0]}
    db.register("t", frame.groupby("k", observed=True).sum())
    assert db.sql("from t").fetchall() == [("a", 4.0), ("b", 0.0)]


def test_a_period_is_its_start(db: mrsql.Connection) -> None:
    db.register("t", pd.DataFrame({"month": pd.PeriodIndex(["2024-02", None], freq="M")}))
    assert db.sql("select month::date::text from t").fetchall() == [("2024-02-01",), (None,)]


def test_a_wide_integer_of_polars_is_a_decimal(db: mrsql.Connection) -> None:
    db.register("t", pl.DataFrame({"n": pl.Series([2**100], dtype=pl.Int128)}))
    assert db.sql("from t").fetchall() == [(2**100,)]


def test_a_large_frame_fits_a_small_budget(tmp_path: Path) -> None:
    frame = pl.select(n=pl.int_range(1_500_000)).with_columns(text=pl.col("n").cast(pl.String).str.pad_start(40))
    with mrsql.connect(tmp_path, memory="64MB") as db:
        db.register("t", pa.table(frame))
        assert db.sql("select count(*), sum(n - trim(text)::bigint) from t").fetchall() == [(1_500_000, 0)]


def test_a_result_of_the_same_connection_can_be_registered(db: mrsql.Connection) -> None:
    db.register("t", db.sql("from range(2000000)"))
    assert db.sql("select count(*) from t").fetchall() == [(2_000_000,)]


def test_a_failed_register_keeps_the_old_table(db: mrsql.Connection) -> None:
    old = pa.record_batch({"n": [1]})

    def failing() -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"n": [2]})
        raise ValueError("the source broke")

    db.register("t", old)
    for frame, cause in [
        (pa.RecordBatchReader.from_batches(old.schema, failing()), "the source broke"),
        (pd.DataFrame({"mixed": [1, "a"]}), "mixed"),
        (pl.DataFrame({"things": [object()]}), "things"),
        ([1], "list"),
    ]:
        with pytest.raises(mrsql.Error, match=cause):
            db.register("t", frame)
    with pytest.raises(mrsql.ProgrammingError, match="name"):
        db.register(old, "t")  # type: ignore[arg-type, unused-ignore]
    assert db.sql("from t").fetchall() == [(1,)]


def test_an_unnamed_index_of_labels_is_a_column(db: mrsql.Connection) -> None:
    db.register("labelled", pd.DataFrame({"n": [7]}, index=["mean"]))
    db.register("numbered", pd.DataFrame({"n": [7]}, index=[3]))
    assert db.sql("from labelled").arrow().to_pylist() == [{"index": "mean", "n": 7}]
    assert db.sql("from numbered").arrow().to_pylist() == [{"n": 7}]


def test_text_has_one_dtype_with_rows_and_without(db: mrsql.Connection) -> None:
    for query in ("select 'a' as t", "select null::text as t", "select 'a' as t where false"):
        assert db.sql(query).df()["t"].dtype == pd.Series(["a"]).dtype
