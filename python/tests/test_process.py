"""The life of the engine's process: how it ends, and what interrupts it."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pytest

import mrsql

StartPython = Callable[[str], subprocess.Popen[str]]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and sends signals")


def stat(pid: int) -> list[str]:
    """Returns the fields of a process from its state on, which is Z once it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return ["Z"]


def eventually(holds: Callable[[], bool]) -> bool:
    return any(holds() or time.sleep(0.02) for _ in range(500))  # type: ignore[func-returns-value]


def ends(pid: int) -> bool:
    return eventually(lambda: stat(pid)[0] == "Z")


def first_number(process: subprocess.Popen[str]) -> int:
    assert process.stdout is not None
    return int(process.stdout.readline())


def test_close_ends_the_process(db: mrsql.Connection, endless: str) -> None:
    result = db.sql(endless)
    db.close()
    db.close()
    assert stat(db.pid)[0] == "Z"
    for use in (lambda: db.sql("select 1"), result.fetchall, db.cursor, db.commit):
        with pytest.raises(mrsql.InterfaceError, match="closed"):
            use()


def test_a_connection_lasts_as_long_as_its_results(endless: str) -> None:
    db = mrsql.connect()
    pid = db.pid
    result = db.sql(endless)
    del db
    assert result.fetchone() == (0,)
    del result
    assert ends(pid)


def test_the_process_ends_quietly_with_the_interpreter(start_python: StartPython, endless: str) -> None:
    process = start_python(f"import mrsql; db = mrsql.connect(); r = db.sql({endless!r}); r.fetchone(); print(db.pid)")
    output, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (0, "")
    assert stat(int(output))[0] == "Z"


def test_the_process_ends_when_the_interpreter_is_killed_and_a_fork_lives_on(start_python: StartPython, slow: str) -> None:
    process = start_python(f"""
        import mrsql, os, time
        db = mrsql.connect()
        fork = os.fork()
        if fork == 0:
            time.sleep(60)
            os._exit(0)
        print(db.pid, fork, sep="\\n")
        db.sql({slow!r}).fetchall()
    """)
    engine = first_number(process)
    fork = first_number(process)
    process.kill()
    has_ended = ends(engine)
    os.kill(fork, signal.SIGKILL)
    assert has_ended


def test_a_fork_needs_its_own_connection_and_spares_its_parents(start_python: StartPython, endless: str) -> None:
    process = start_python(f"""
        import mrsql, os, sys
        db = mrsql.default_connection()
        result = db.sql({endless!r})
        if os.fork() == 0:
            try:
                db.sql("select 1")
            except mrsql.InterfaceError as error:
                print("fork" in str(error), mrsql.sql("select 2").fetchone())
            sys.exit()
        os.wait()
        print(result.fetchone())
    """)
    assert process.communicate(timeout=30)[0] == "True (2,)\n(0,)\n"


def test_a_dead_engine_is_reported(db: mrsql.Connection, endless: str) -> None:
    result = db.sql(endless)
    os.kill(db.pid, signal.SIGKILL)
    for use in (lambda: db.sql("select 1"), result.fetchall, result.fetchall):
        with pytest.raises(mrsql.OperationalError, match=r"died.*signal 9"):
            use()
    assert db.closed


def test_ctrl_c_cancels_and_leaves_the_connection_usable(db: mrsql.Connection, slow: str) -> None:
    db.sql("create temp table kept as select 1 as n")
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        db.sql(slow).fetchall()
    assert db.sql("from kept").fetchall() == [(1,)]

    def is_idle() -> bool:
        before = stat(db.pid)[11]
        time.sleep(0.1)
        return stat(db.pid)[11] == before

    assert any(is_idle() for _ in range(50))


def test_an_interrupted_result_never_looks_complete(db: mrsql.Connection, endless: str) -> None:
    result = db.sql(endless)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        result.arrow()
    with pytest.raises(mrsql.OperationalError, match="cancelled"):
        result.arrow()


def test_interrupt_cancels_from_another_thread(db: mrsql.Connection, slow: str) -> None:
    threading.Timer(0.2, db.interrupt).start()
    with pytest.raises(mrsql.OperationalError):
        db.sql(slow).fetchall()


def test_dropping_a_result_cancels_its_query(db: mrsql.Connection, tmp_path: Path) -> None:
    db.sql("copy (from range(3000000)) to 'big.csv'")

    def is_reading() -> bool:
        return any(link.resolve().name == "big.csv" for link in Path(f"/proc/{db.pid}/fd").iterdir())

    result = db.sql("from 'big.csv', range(1000)")
    assert result.fetchone() is not None
    assert is_reading()
    del result
    assert eventually(lambda: not is_reading())


def test_the_module_runs_the_command() -> None:
    command = [sys.executable, "-m", "mrsql", "--format", "csv"]
    root = Path(mrsql.__file__).parent.parent
    good = subprocess.run([*command, "select 1 as n"], cwd=root, capture_output=True, text=True, check=False)
    bad = subprocess.run([*command, "select nope"], cwd=root, capture_output=True, text=True, check=False)
    assert (good.returncode, good.stdout) == (0, "n\n1\n")
    assert bad.returncode != 0
    assert "nope" in bad.stderr
