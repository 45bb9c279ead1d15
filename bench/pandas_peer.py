"""The peer of the workbook benchmark: pandas_peer.py convert CSV WORKBOOK, or query WORKBOOK OUTPUT."""

import sys

import pandas as pd


def convert(csv: str, workbook: str) -> None:
    from openpyxl import Workbook  # here, since python_peer.py imports this module without it

    sales = pd.read_csv(csv, parse_dates=["sold"])
    sales["sold"] = sales["sold"].dt.date
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sales")
    sheet.append(list(sales.columns))
    for row in sales.itertuples(index=False):
        sheet.append([None if pd.isna(value) else value for value in row])
    book.save(workbook)


def by_region(sales: pd.DataFrame) -> pd.DataFrame:
    measures = {
        "id": "max",
        "sold": "max",
        "customer": "nunique",
        "invoice": "max",
        "quantity": "sum",
        "price": "sum",
        "discount": "max",
        "paid": "sum",
        "note": "count",
    }
    return sales.groupby("region").agg(measures)


def query(workbook: str, output: str) -> None:
    by_region(pd.read_excel(workbook)).to_csv(output)


if __name__ == "__main__":
    action, source, target = sys.argv[1:]
    {"convert": convert, "query": query}[action](source, target)
