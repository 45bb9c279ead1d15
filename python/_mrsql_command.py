"""The mrsql command that pip puts on PATH. It stands outside the package, so that it starts without importing pyarrow."""

import os
import signal
import sys


def main() -> None:
    name = "mrsql.exe" if sys.platform == "win32" else "mrsql"
    become(os.path.join(os.path.dirname(__file__), "mrsql", "bin", name))


def become(binary: str) -> None:
    """Runs the binary in place of this process, with its arguments."""
    arguments = [binary, *sys.argv[1:]]
    if sys.platform == "win32":
        import subprocess

        # Windows cannot replace a process. Ctrl-C reaches both, and is the binary's to handle.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(arguments))
    else:
        # Python ignores SIGPIPE, and the binary would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(binary, arguments)
