"""Warm worker processes. One that crashes or hangs is replaced, and costs only its job."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from promovid import cores
from promovid.batch.task import Result, Task, result_of

THREAD_LIMITS = ("PROMOVID_THREADS", "OPENCV_FOR_THREADS_NUM", "OMP_NUM_THREADS")
CGROUP_MEMORY = Path("/sys/fs/cgroup/memory.max")
# Both models, a large photo and an encoder's frames.
WORKER_BYTES = 1 << 30


class Worker:
    """Runs tasks one at a time in a process that lasts, so that the models load once."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._process: subprocess.Popen[bytes] | None = None
        self._is_dismissed = False
        self._starting = threading.Lock()

    def run(self, task: Task) -> Result:
        started = time.monotonic()
        for attempt in range(1, task.order.retries + 2):
            outcome = self._attempt(task)
            if isinstance(outcome, Result) or attempt > task.order.retries:
                break
        if isinstance(outcome, str):
            outcome = result_of(task.entry, "failed", cause=outcome)
        return replace(outcome, attempts=attempt, seconds=round(time.monotonic() - started, 3))

    def dismiss(self) -> None:
        """From any thread: end the process, and start no other."""
        with self._starting:
            self._is_dismissed = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        if process := self._process:
            with suppress(OSError), process:  # closes its pipes, and waits for it
                process.kill()
            self._process = None

    def _attempt(self, task: Task) -> Result | str:
        """The result, or how the process was lost."""
        with self._starting:
            if self._is_dismissed:
                return "the batch was stopped."
            if not self._process or self._process.poll() is not None:
                self.close()
                self._process = _start(self._threads)
            process = self._process
        assert process.stdin and process.stdout
        timer = threading.Timer(task.order.timeout, process.kill)
        timer.daemon = True
        deadline = time.monotonic() + task.order.timeout
        timer.start()
        try:
            process.stdin.write(pickle.dumps(task))
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
            return result
        except OSError, EOFError, pickle.UnpicklingError:
            self.close()
            if time.monotonic() >= deadline:
                return (
                    f"took longer than {task.order.timeout:g} s. If it needs to, raise --timeout."
                )
            return _crash(process.wait())
        finally:
            timer.cancel()


def run_here(tasks: Sequence[Task], jobs: int | None) -> Generator[Result]:
    """Results as they come. The workers share out the cores."""
    available = cores.available()
    count = min(jobs or min(available, _workers_that_fit() or available), len(tasks))
    workers = [Worker(max((available + n) // count, 1)) for n in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> Result:
        worker = idle.get()
        try:
            return worker.run(task)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(count)
    try:
        for future in as_completed([pool.submit(run, task) for task in tasks]):
            yield future.result()
    finally:
        for worker in workers:
            worker.dismiss()
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def _start(threads: int) -> subprocess.Popen[bytes]:
    limits = {**dict.fromkeys(THREAD_LIMITS, str(threads)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "promovid.batch"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **limits, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the parent, which ends its workers
    )


def _crash(code: int) -> str:
    if code >= 0:
        return f"the worker crashed with exit code {code}."
    hint = " If memory ran out, lower --jobs." if -code == signal.SIGKILL else ""
    return f"the worker crashed ({signal.strsignal(-code)}).{hint}"


def _workers_that_fit() -> int | None:
    with suppress(OSError, ValueError):  # no such file, or a limit of "max"
        return max(int(CGROUP_MEMORY.read_text()) // WORKER_BYTES, 1)
    return None
