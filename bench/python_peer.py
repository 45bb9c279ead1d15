"""One run of the benchmark of the Python package: python_peer.py LIBRARY TASK FOLDER SQL REPORT.

It prints the answer as CSV, and writes to REPORT how many nanoseconds the task took, without the imports.
"""

import importlib
import os
import statistics
import sys
import time
from pathlib import Path
from types import ModuleType

import pandas as pd
import pyarrow  # noqa: F401  (the libraries would import it while they are timed)
from pandas_peer import by_region

REPEATS = 2000


def read_frame(library: ModuleType, sql: str) -> tuple[pd.DataFrame, int]:
    """The connection is a new one, so that nothing is cached."""
    start = time.perf_counter_ns()
    if library is pd:
        return pd.read_csv("sales.csv"), time.perf_counter_ns() - start
    with library.connect() as db:
        return db.sql(sql).df(), time.perf_counter_ns() - start


def repeat(library: ModuleType, sql: str) -> tuple[pd.DataFrame, int]:
    times = []
    with library.connect() as db:
        for _ in range(REPEATS):
            start = time.perf_counter_ns()
            rows = db.execute(sql).fetchall()
            times.append(time.perf_counter_ns() - start)
    return pd.DataFrame(rows), statistics.median_low(times)


def main() -> None:
    name, task, folder, sql, report = sys.argv[1:]
    library = importlib.import_module(name)
    os.chdir(folder)
    frame, nanoseconds = repeat(library, sql) if task == "repeat" else read_frame(library, sql)
    if task == "load":
        frame = by_region(frame).reset_index()
    frame.to_csv(sys.stdout, index=False)
    Path(report).write_text(str(nanoseconds))


if __name__ == "__main__":
    main()
