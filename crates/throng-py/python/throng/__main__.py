"""The `throng` command."""

import signal
import sys

from . import _native
from ._calls import quiet_drivers


def main() -> int:
    # The program has its own way to end on Ctrl-C, which Python's handler would keep from it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    with quiet_drivers():
        return _native.run(["throng", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
