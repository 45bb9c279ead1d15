"""The mrsql command, as the wheel puts it on PATH."""

import os
import signal
import subprocess
import sys

from ._binary import find_binary
from ._errors import Error


def main() -> None:
    """Becomes the binary, with this process's arguments."""
    try:
        binary = find_binary()
    except Error as error:
        sys.exit(f"mrsql: {error}")

    command = [binary, *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows has no exec. Ctrl-C reaches the binary too, and is for it to handle.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))

    # Python ignores this signal, and exec would hand that down.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(binary, command)


if __name__ == "__main__":
    main()
