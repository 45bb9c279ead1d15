"""Time queries in Spark SQL: spark_peer.py DIR TABLES OUTPUT SQL..., where TABLES is mrsql's reply to /tables."""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession


def main() -> None:
    folder, tables, output, *queries = sys.argv[1:]
    spark = SparkSession.builder.getOrCreate()
    for table in json.loads(tables)["tables"]:
        schema = ", ".join(f"{c['name']} {c['type'].replace('TEXT', 'STRING')}" for c in table["columns"])
        rows = spark.read.csv(f"{folder}/{table['name']}.csv", schema=schema, header=True)
        rows.createOrReplaceTempView(table["name"])
    spark.range(100).groupBy().sum().collect()
    ready = time.time()
    runs = []
    for query in queries:
        started = time.monotonic()
        count = len(spark.sql(query).collect())
        runs.append({"seconds": time.monotonic() - started, "rows": count})
    Path(output).write_text(json.dumps({"ready": ready, "runs": runs}))


if __name__ == "__main__":
    main()
