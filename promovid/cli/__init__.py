"""The command line. Each command parses, calls one job and prints; jobs are imported late."""

import os
import signal
import sys
from contextlib import suppress

from promovid.errors import PromovidError
from promovid.files.atomic import discard_partials

INTERRUPTED = 130


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # NumPy's threads would spin on the cores that the models and the codecs need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = run(sys.argv[1:])
    discard_partials()
    with suppress(OSError):
        sys.stdout.flush()
    sys.stderr.flush()
    # A normal exit would wait for any decoder or download that is still at work in a thread.
    os._exit(code)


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
        cause = f"{type(error).__name__}: {error}"
        return _fail(f"unexpected {cause}. Set PROMOVID_DEBUG=1 for the traceback.", 1)
    return 0


def _fail(message: str, code: int) -> int:
    from promovid.cli.console import printable

    print(f"error: {printable(message)}", file=sys.stderr)
    return code
