"""Write the workbooks of workbook_test.go with openpyxl: workbooks.py DIR."""

import os
import sys
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904


def book_of(rows: Sequence[Sequence[object]]) -> Workbook:
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def report() -> Workbook:
    rich = CellRichText("a, ", TextBlock(InlineFont(b=True), '"b" <&>'))
    book = book_of(
        [
            ["Sales in 2024"],
            [],
            ["day", "zip", "amount", "paid", "note"],
            [date(2024, 1, 31), 731, 0.1 + 0.2, True, rich],
            [date(2024, 2, 29), 10115, None, False, " two\nlines"],
            ["2024-03-01", 99, 19.99],
        ]
    )
    sheet = book.active
    sheet.merge_cells("A1:E1")
    for row in range(4, 7):
        sheet.cell(row, 2).number_format = "00000"
        sheet.cell(row, 3).number_format = '#,##0.00 "days";[Red]-0.00'
    book.create_sheet("Notes").append(["note"])
    book["Notes"].append(["late"])
    book.create_sheet("Lookup", 0).sheet_state = "hidden"
    book.active = 1
    return book


def moments() -> Workbook:
    row = [date(1999, 12, 31), datetime.fromisoformat("2024-01-31 23:59:59"), time(9, 5), timedelta(hours=36, minutes=1)]
    return book_of([["day", "moment", "clock", "spent"], row])


def main() -> None:
    os.chdir(sys.argv[1])
    report().save("report.xlsx")
    moments().save("moments.xlsx")
    mac = moments()
    mac.epoch = CALENDAR_MAC_1904
    mac.save("moments1904.xlsx")
    book_of([["item", "n"], ["a", 1], ["b", 2], ["Total", "=SUM(B2:B3)"]]).save("formula.xlsx")
    book_of([["item", "n"], ["a", 1], ["b", "#DIV/0!"]]).save("error.xlsx")
    book_of([["item", "n"], ["a", "2.500,75"], ["b", 1.234]]).save("marks.xlsx")
    many: list[list[object]] = [[i, i] for i in range(3000)]
    book_of([["id", "n"], *many, [3000, 1, "aside"]]).save("wider.xlsx")


if __name__ == "__main__":
    main()
