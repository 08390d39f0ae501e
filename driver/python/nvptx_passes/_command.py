"""`nvptxc`, which is in the library."""

import os
import signal
import sys

from ._library import LIBDEVICE_VARIABLE, call_with_words, lib, wheels_libdevice


def main() -> int:
    if not os.environ.get(LIBDEVICE_VARIABLE) and (libdevice := wheels_libdevice()):
        os.environ[LIBDEVICE_VARIABLE] = str(libdevice)
    # Python would hold Ctrl-C back until the library returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return call_with_words(lib.nvptxcMain, words=sys.argv)
