"""The peer of the workbook benchmark: pandas_peer.py convert CSV WORKBOOK, or query WORKBOOK OUTPUT."""

import sys

import pandas as pd
from openpyxl import Workbook


def convert(csv: str, workbook: str) -> None:
    sales = pd.read_csv(csv, parse_dates=["sold"])
    sales["sold"] = sales["sold"].dt.date
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sales")
    sheet.append(list(sales.columns))
    for row in sales.itertuples(index=False):
        sheet.append([None if pd.isna(value) else value for value in row])
    book.save(workbook)


def query(workbook: str, output: str) -> None:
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
    pd.read_excel(workbook).groupby("region").agg(measures).to_csv(output)


if __name__ == "__main__":
    action, source, target = sys.argv[1:]
    {"convert": convert, "query": query}[action](source, target)
