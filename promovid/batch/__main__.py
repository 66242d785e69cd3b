"""A worker process: tasks come pickled on standard input, and results leave on standard output."""

import ctypes
import logging
import os
import pickle
import queue
import signal
import sys
import threading

from promovid.batch.task import Result, Task, result_of
from promovid.errors import PromovidError, describe

PR_SET_PDEATHSIG = 1


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.said: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() not in self.said:
            self.said.append(record.getMessage())


def main() -> None:
    if sys.platform == "linux":  # die with the parent, even while stuck in native code
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the results
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    while True:
        results.write(pickle.dumps(run_guarded(tasks.get())))
        results.flush()


def _listen(tasks: queue.SimpleQueue[Task]) -> None:
    """Standard input ends when the parent does, however it dies."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


def run_guarded(task: Task) -> Result:
    """Whatever goes wrong in the task becomes its result."""
    from promovid.batch.job import run_task

    notices, log = _Notices(), logging.getLogger("promovid")
    log.addHandler(notices)
    try:
        return run_task(task, notices.said)
    except PromovidError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename or task.order.output}: {error.strerror or error}."
    except Exception as error:
        if os.environ.get("PROMOVID_DEBUG"):
            raise
        cause = describe(error)
    finally:
        log.removeHandler(notices)
    return result_of(task.entry, "failed", cause=cause, notices=tuple(notices.said))


if __name__ == "__main__":
    main()
