"""The `halocline` command of an installed package. It stands apart so that starting it does not import NumPy."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which the program would inherit
    os.execv(os.path.join(os.path.dirname(__file__), "halocline", "native", "halocline"), sys.argv)
