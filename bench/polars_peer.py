"""Answer one of the survey's queries with Polars: polars_peer.py DIR QUERY OUTPUT."""

import sys
from datetime import date

import polars as pl


def q01(lineitem: pl.LazyFrame, _orders: pl.LazyFrame) -> pl.LazyFrame:
    discounted = pl.col("l_extendedprice") * (1 - pl.col("l_discount"))
    return (
        lineitem.filter(pl.col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            sum_qty=pl.sum("l_quantity"),
            sum_base_price=pl.sum("l_extendedprice"),
            sum_disc_price=discounted.sum(),
            sum_charge=(discounted * (1 + pl.col("l_tax"))).sum(),
            avg_qty=pl.mean("l_quantity"),
            avg_price=pl.mean("l_extendedprice"),
            avg_disc=pl.mean("l_discount"),
            count_order=pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


def q06(lineitem: pl.LazyFrame, _orders: pl.LazyFrame) -> pl.LazyFrame:
    return lineitem.filter(
        pl.col("l_shipdate").is_between(date(1994, 1, 1), date(1994, 12, 31)),
        pl.col("l_discount").is_between(0.05, 0.07),
        pl.col("l_quantity") < 24,
    ).select((pl.col("l_extendedprice") * pl.col("l_discount")).sum())


def join(lineitem: pl.LazyFrame, orders: pl.LazyFrame) -> pl.LazyFrame:
    return lineitem.join(orders, left_on="l_orderkey", right_on="o_orderkey").group_by("o_orderpriority").agg(pl.sum("l_extendedprice"))


def main() -> None:
    folder, name, output = sys.argv[1:]
    lineitem = pl.scan_csv(f"{folder}/lineitem.csv", try_parse_dates=True)
    orders = pl.scan_csv(f"{folder}/orders.csv", try_parse_dates=True)
    query = {"q01": q01, "q06": q06, "join": join}[name](lineitem, orders)
    query.collect(engine="streaming").write_csv(output)


if __name__ == "__main__":
    main()
