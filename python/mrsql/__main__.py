"""The command as `python -m mrsql`."""

import sys

from _mrsql_command import become

from ._binary import find_binary
from ._errors import Error

if __name__ == "__main__":
    try:
        become(find_binary())
    except Error as error:
        sys.exit(f"mrsql: {error}")
