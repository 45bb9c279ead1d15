"""The Spark application of mrsql. It runs the jobs that the launcher sends, and never looks at a row.

cluster.go defines jobs, frames and blocks, and submit.go the requests and replies.
"""

from __future__ import annotations

import base64
import json
import os
import queue
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import chain
from typing import IO, TypedDict

from pyspark import RDD, Broadcast, SparkConf, SparkContext, SparkFiles

NUMBER = ">I"
HEADER = ">IIII"
TASK_FAILED = "mrsql task failed: "
# Seconds that a standalone cluster has to give the application its first executor.
EXECUTOR_WAIT = 40
PYTHON_MEMORY = "spark.executor.pyspark.memory"
OVERHEAD = "spark.executor.memoryOverhead"

Keyed = tuple[int, bytes]


class Job(TypedDict):
    dataset: int
    partitions: int
    shared: str
    tasks: list[str | None]
    inputs: list[list[int]] | None
    broadcasts: list[int] | None


Piece = TypedDict("Piece", {"dataset": int, "partitions": list[int], "from": int, "to": int})


class Request(TypedDict, total=False):
    job: Job
    fetch: Piece


def write_frame(stream: IO[bytes], frame: bytes) -> None:
    stream.write(struct.pack(NUMBER, len(frame)))
    stream.write(frame)


def run_task(job: Job, broadcasts: list[Broadcast[list[bytes]]], number: int, blocks: Iterable[Keyed]) -> Iterator[Keyed]:
    """Runs on an executor. The process reads all its input before it writes, and ends when its input closes."""
    own = job["tasks"][number]
    if own is None:
        return
    orders = [base64.b64decode(job["shared"]), base64.b64decode(own)]
    frames = chain(orders, *(b.value for b in broadcasts), (block for _, block in blocks), [b""])
    command = [SparkFiles.get("mrsql"), "task"]
    with tempfile.TemporaryFile() as said:
        try:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=said)
        except OSError as error:
            raise RuntimeError(f"{TASK_FAILED}{error.strerror}; give --spark-binary an mrsql built for the executors") from None
        assert process.stdin and process.stdout
        try:
            try:
                for frame in frames:
                    write_frame(process.stdin, frame)
                process.stdin.flush()
            except BrokenPipeError:
                pass  # Its status and its message tell why.
            while len(length := process.stdout.read(4)) == 4:
                block = process.stdout.read(struct.unpack(NUMBER, length)[0])
                yield struct.unpack_from(HEADER, block)[1], block
            if process.wait() != 0:
                said.seek(0)
                raise RuntimeError(f"{TASK_FAILED}{said.readline().decode(errors='replace').strip()} (status {process.returncode})")
        finally:
            process.kill()
            process.wait()


def own_partition(key: int) -> int:
    """One function for all datasets, by which Spark knows them to be partitioned alike."""
    return key


def bodies(keyed: Iterable[Keyed]) -> list[bytes]:
    return [block for _, block in keyed]


def within(piece: Piece, keyed: Iterable[Keyed]) -> list[bytes]:
    return [block for _, block in keyed if piece["from"] <= struct.unpack_from(HEADER, block)[3] < piece["to"]]


class Driver:
    def __init__(self, spark: SparkContext, replies: IO[bytes]) -> None:
        self.spark = spark
        self.replies = replies
        self.datasets: dict[int, RDD[Keyed]] = {}
        self.broadcasts: dict[int, Broadcast[list[bytes]]] = {}

    def begin(self) -> None:
        """Drops the last query's data, and tells how many tasks can run at once."""
        for broadcast in self.broadcasts.values():
            broadcast.destroy()
        self.datasets, self.broadcasts = {}, {}
        if self.spark.master.startswith("spark://") and self.spark.getConf().get("spark.dynamicAllocation.enabled") != "true":
            deadline = time.monotonic() + EXECUTOR_WAIT
            while len(self.spark._jsc.sc().statusTracker().getExecutorInfos()) < 2:  # The driver counts as one.
                if time.monotonic() > deadline:
                    raise RuntimeError("the master gave no executor; check that it has workers with free cores and memory")
                time.sleep(0.05)
        reply(self.replies, b"P", struct.pack(NUMBER, self.spark.defaultParallelism))

    def broadcast(self, number: int) -> Broadcast[list[bytes]]:
        if number not in self.broadcasts:
            dataset = self.datasets[number]
            self.broadcasts[number] = self.spark.broadcast(self.spark.runJob(dataset, bodies, range(dataset.getNumPartitions() - 1)))
        return self.broadcasts[number]

    def run(self, job: Job) -> None:
        if job["inputs"]:
            # A union zips datasets that are partitioned alike, and puts others one after another.
            groups = [self.spark.union([self.datasets[n] for n in group]) for group in job["inputs"]]
            source = groups[0] if len(groups) == 1 else self.spark.union([group.mapPartitions(iter) for group in groups])
        else:
            source = self.spark.parallelize([], len(job["tasks"]))
        task = partial(run_task, job, [self.broadcast(n) for n in job["broadcasts"] or []])
        output = source.mapPartitionsWithIndex(task).partitionBy(job["partitions"] + 1, own_partition)
        self.datasets[job["dataset"]] = output
        with ThreadPoolExecutor(1) as background:
            reports = background.submit(self.spark.runJob, output, bodies, [job["partitions"]])
            while not wait([reports], timeout=0.25).done:
                self.tell_progress()
        for block in reports.result():
            reply(self.replies, b"B", block)

    def tell_progress(self) -> None:
        tracker = self.spark.statusTracker()
        stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
        if stages and stages[0] and stages[0].numTasks > 1:
            reply(self.replies, b"P", struct.pack(NUMBER, stages[0].numCompletedTasks))

    def fetch(self, piece: Piece) -> None:
        for block in sorted(self.spark.runJob(self.datasets[piece["dataset"]], partial(within, piece), piece["partitions"])):
            reply(self.replies, b"B", block)


def reply(replies: IO[bytes], kind: bytes, body: bytes = b"") -> None:
    write_frame(replies, kind + body)
    replies.flush()


def reason(error: Exception) -> str:
    """Picks the line that tells most from what may be a Java trace around a Python one."""
    lines = str(error).splitlines() or [repr(error)]
    for marker in ("RuntimeError: " + TASK_FAILED, "Exception: "):
        for line in lines:
            if marker in line:
                return line.partition(marker)[2]
    return lines[0]


def listen(connection: socket.socket, requests: queue.Queue[Request]) -> None:
    """Ends the application as soon as the launcher is gone, whatever is running."""
    try:
        for line in connection.makefile("rb"):
            requests.put(json.loads(line))
    finally:
        os._exit(0)  # spark-submit then stops the context.


def configuration() -> SparkConf:
    """Moves Python's memory into the executor's overhead, which leaves its container as large.

    PySpark would make it a hard limit on the address space of its workers. Our tasks would inherit that,
    and Go maps far more than it uses.
    """
    SparkContext._ensure_initialized()
    conf = SparkConf()
    settings = conf._jconf
    assert settings is not None
    if conf.contains(PYTHON_MEMORY):
        factor = settings.getDouble("spark.executor.memoryOverheadFactor", 0.1)
        least = settings.getSizeAsMb("spark.executor.minMemoryOverhead", "384m")
        usual = max(int(factor * settings.getSizeAsMb("spark.executor.memory", "1g")), least)
        overhead = settings.getSizeAsMb(OVERHEAD, f"{usual}m") + settings.getSizeAsMb(PYTHON_MEMORY)
        conf.set(OVERHEAD, f"{overhead}m")
        settings.remove(PYTHON_MEMORY)
    return conf


def main(address: str, binary: str) -> None:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    requests: queue.Queue[Request] = queue.Queue()
    listener = threading.Thread(target=listen, args=(connection, requests))
    listener.start()
    replies = connection.makefile("wb")
    try:
        spark = SparkContext(conf=configuration())
        spark.addFile(binary)
        driver = Driver(spark, replies)
        while True:
            request = requests.get()
            if "job" in request:
                driver.run(request["job"])
            elif "fetch" in request:
                driver.fetch(request["fetch"])
            else:
                driver.begin()
            reply(replies, b"D")
    except Exception as error:  # noqa: BLE001 - whatever it is, the launcher must hear of it
        traceback.print_exc()
        sys.stderr.flush()
        reply(replies, b"F", reason(error).encode())
    listener.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
