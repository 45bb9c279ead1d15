"""Where the engine's program is."""

import os
import sys
from pathlib import Path

from ._errors import InterfaceError


def find_binary() -> str:
    """Returns the path that MRSQL_BINARY names, or else that of the binary in this package."""
    name = "mrsql.exe" if sys.platform == "win32" else "mrsql"
    path = Path(os.environ.get("MRSQL_BINARY") or Path(__file__).parent / "bin" / name)
    if not path.is_file() or not os.access(path, os.X_OK):
        raise InterfaceError(f"there is no program at {path}: install mrsql with pip, or set MRSQL_BINARY to the binary's path")
    return str(path.absolute())
