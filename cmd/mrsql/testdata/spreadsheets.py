"""Has other programs read what mrsql writes for spreadsheets, and prints what differs.

Usage: spreadsheets.py CHECK MRSQL FOLDER
"""

import csv
import gzip
import itertools
import subprocess
import sys
from datetime import datetime, time
from pathlib import Path

CHECK, MRSQL, FOLDER = sys.argv[1], sys.argv[2], Path(sys.argv[3])
moment = datetime.fromisoformat

# An expression, the value of its cell, and what a spreadsheet shows.
CELLS: list[tuple[str, object, str]] = [
    ("-999999999999999", -999999999999999, "-999999999999999"),
    ("1000000000000001", "1000000000000001", "1000000000000001"),
    ("12.50", 12.5, "12.50"),
    ("0.5::decimal(38, 16)", 0.5, "0.5000000000000000"),
    ("1234567890.1234567", "1234567890.1234567", "1234567890.1234567"),
    ("0.25::double", 0.25, "0.25"),
    ("'nan'::double", "nan", "nan"),
    ("true", True, "TRUE"),
    ("null", None, ""),
    ("date '1900-03-01'", moment("1900-03-01"), "1900-03-01"),
    ("date '1900-02-28'", "1900-02-28", "1900-02-28"),
    ("date '9999-12-31'", moment("9999-12-31"), "9999-12-31"),
    ("time '08:15:01'", time(8, 15, 1), "08:15:01"),
    (
        "timestamp '2024-01-31 08:15:00.25'",
        moment("2024-01-31 08:15:00.250"),
        "2024-01-31 08:15:00.250",
    ),
    ("'=1+1'", "=1+1", "=1+1"),
    ("'007'", "007", "007"),
    ("' <a> & \"日本\" '", ' <a> & "日本" ', ' <a> & "日本" '),
    ("'_x0041_x0042_'", "_x0041_x0042_", "_x0041_x0042_"),
    ("'pos_x1_a'", "pos_x1_a", "pos_x1_a"),
    ("'_x0041' || chr(1)", "_x0041\x01", "_x0041\x01"),
    ("'a' || chr(10) || 'b'", "a\nb", "a\nb"),
    ("{'a': ['x', null]}", '{"a":["x",null]}', '{"a":["x",null]}'),
]


def run(sql: str) -> None:
    subprocess.run([MRSQL, "-q", sql], cwd=FOLDER, check=True)


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted or type(got) is not type(wanted):
        print(f"{what}: got {got!r}, want {wanted!r}")


def write_workbook() -> Path:
    columns = ", ".join(f"{cell[0]} as c{i}" for i, cell in enumerate(CELLS))
    run(f"copy (select {columns}) to 'book.xlsx' (sheet 'P&L \"1\"')")
    return FOLDER / "book.xlsx"


def check_cells(book: Path) -> None:
    from openpyxl import load_workbook  # type: ignore[import-untyped,unused-ignore]

    sheet = load_workbook(book, data_only=True)['P&L "1"']
    expect("the last name", sheet.cell(1, len(CELLS)).value, f"c{len(CELLS) - 1}")
    for (sql, wanted, _), cell in zip(CELLS, sheet[2], strict=True):
        # openpyxl leaves the escapes of the format as they are.
        if "_x0041" not in sql:
            expect(sql, cell.value, wanted)
        if isinstance(wanted, str):
            expect(f"the type of {sql}", cell.data_type, "s")


def check_openpyxl() -> None:
    check_cells(write_workbook())


def convert(book: Path, target: str) -> None:
    profile = f"-env:UserInstallation={(FOLDER / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", target]
    command += ["--outdir", str(FOLDER / "saved"), str(book)]
    subprocess.run(command, check=True, capture_output=True)


def check_libreoffice() -> None:
    book = write_workbook()
    convert(book, "xlsx")
    check_cells(FOLDER / "saved/book.xlsx")

    convert(book, "csv:Text - txt - csv (StarCalc):44,34,76")
    with open(FOLDER / "saved/book.csv", encoding="utf-8", newline="") as file:
        _, shown = csv.reader(file)
    for (sql, _, wanted), got in zip(CELLS, shown, strict=True):
        expect(sql, got, wanted)


def check_csv() -> None:
    texts = ["表;能", 'a"b', "it's", "x,y", "two\r\nlines", "NA", "", "a\tb"]
    values = ", ".join("('" + text.replace("'", "''") + "')" for text in texts)
    query = f"""select t as 名, -1.50 as n, date '2024-01-31' as d, null as z,
        timestamp '2024-01-31 08:15' as ts from values {values} v(t)"""
    wanted = [["名", "n", "d", "z", "ts"]]
    wanted += [[text, "-1,50", "31.01.2024", "NA", "Jan 31, 08:15"] for text in texts]

    encodings = {
        "utf-8-sig": "bom",
        "cp932": "encoding 'shift_jis'",
        "utf-16": "encoding 'utf-16'",
    }
    forced = ["", ", force_quote *", ", force_quote (n, z)"]
    dialects = list(itertools.product(encodings, ",;\t.", "\"'", forced))
    script = ""
    for i, (encoding, delimiter, quote, force) in enumerate(dialects):
        script += f"""copy ({query}) to '{i}.csv.gz' ({encodings[encoding]},
            delimiter '{delimiter}', quote '{quote.replace("'", "''")}',
            decimal_separator ',', nullstr 'NA', new_line '\\r\\n' {force},
            dateformat '%d.%m.%Y', timestampformat '%b %d, %H:%M');"""
    run(script)

    for i, (encoding, delimiter, quote, force) in enumerate(dialects):
        path = FOLDER / f"{i}.csv.gz"
        with gzip.open(path, "rt", encoding=encoding, newline="") as file:
            rows = csv.reader(file, delimiter=delimiter, quotechar=quote, strict=True)
            expect(repr((encoding, delimiter, quote, force)), list(rows), wanted)


{"openpyxl": check_openpyxl, "libreoffice": check_libreoffice, "csv": check_csv}[CHECK]()
