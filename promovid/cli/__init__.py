"""The command line. Each command parses, calls one job and prints; jobs are imported late."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from promovid.errors import PromovidError, describe
from promovid.files.atomic import discard_partials

INTERRUPTED = 130
# How long an interrupted job may take to wind down by itself.
GRACE_SECONDS = 1.5
# Imports make many objects and no garbage, so the first collection waits until they are done.
IMPORTED_OBJECTS, YOUNG_OBJECTS = 200_000, 20_000
SHOW_CURSOR = "\x1b[?25h"


def main() -> None:
    for number in signal.Signals:
        is_stop = number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        if is_stop and signal.getsignal(number) != signal.SIG_IGN:  # as nohup sets it
            signal.signal(number, _interrupt)
    # NumPy's and OpenCV's threads would spin on the cores that the models and the codecs need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    gc.set_threshold(IMPORTED_OBJECTS)
    gc.callbacks.append(lambda phase, info: gc.set_threshold(YOUNG_OBJECTS))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # the reader has seen enough
    except OSError as error:
        code = code or _fail(f"cannot print the result ({error.strerror}).", 1)
    _leave(code)


def run(arguments: list[str]) -> int:
    """Run one command, and give its exit code."""
    try:
        from promovid.cli import console
        from promovid.cli.app import app

        with console.restored():
            app(arguments, prog_name="promovid")
    except SystemExit as done:
        code = int(done.code or 0)
        return _fail("interrupted", code) if code == INTERRUPTED else code
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except PromovidError as error:
        return _fail(str(error), error.exit_code)
    except Exception as error:
        if os.environ.get("PROMOVID_DEBUG"):
            raise
        return _fail(describe(error), 1)
    return 0


def _interrupt(number: int, frame: object) -> None:
    """Unwind the job, but do not wait long for its threads. A further signal changes nothing."""

    def give_up() -> None:
        if sys.stderr.isatty():
            print(SHOW_CURSOR, file=sys.stderr)
        _leave(_fail("interrupted", INTERRUPTED))

    for other in signal.Signals:
        if signal.getsignal(other) is _interrupt:
            signal.signal(other, signal.SIG_IGN)
    threading.Timer(GRACE_SECONDS, give_up).start()
    raise KeyboardInterrupt


def _leave(code: int) -> NoReturn:
    discard_partials()
    # A normal exit would wait for any decoder or download that is still at work in a thread.
    os._exit(code)


def _fail(message: str, code: int) -> int:
    from promovid.cli.console import printable

    with suppress(OSError):  # the terminal may have gone
        print(f"error: {printable(message)}", file=sys.stderr, flush=True)
    return code
