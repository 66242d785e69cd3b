"""Many machines: each thread of a Dask worker keeps one warm worker process."""

import re
import threading
from collections.abc import Generator, Sequence
from importlib import import_module
from itertools import islice
from typing import Any

from promovid import cores, progress
from promovid.batch.task import Result, Task, result_of
from promovid.batch.workers import Worker
from promovid.errors import InputError, PromovidError

CONNECT_SECONDS = 10

_own = threading.local()


def check_address(address: str) -> None:
    if not re.fullmatch(r"(tcp|tls)://[^/\s]+:\d{1,5}", address):
        raise InputError(f"--scheduler {address}: write tcp://HOST:PORT or tls://HOST:PORT.")


def run_on_farm(tasks: Sequence[Task], jobs: int | None, address: str) -> Generator[Result]:
    """Results as they come. Dask gives the task of a lost worker to another."""
    dask = _dask()
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:  # the last two are for faults of TLS
        raise PromovidError(
            f"{address}: cannot reach the scheduler ({error}). "
            "Check that 'dask scheduler' runs there, and any TLS settings."
        ) from error
    with client:
        if not client.nthreads():
            progress.notice(f"{address}: has no workers yet. Waiting for 'dask worker' to join.")
        waiting, sent = iter(enumerate(tasks)), {}
        finished = dask.as_completed(loop=client.loop)

        def send(count: int | None) -> None:
            for number, task in islice(waiting, count):
                future = client.submit(
                    run_remotely, task, key=f"promovid-{task.order.run}-{number}"
                )
                sent[future.key] = task
                finished.add(future)

        send(jobs)
        for future in finished:
            if future.cancelled():
                raise PromovidError(
                    f"{address}: the scheduler is gone, or dropped the jobs. Run the batch again."
                )
            send(1)
            yield _result(future, sent.pop(future.key))


def run_remotely(task: Task) -> Result:
    if getattr(_own, "run", None) != task.order.run:  # a new batch inherits nothing from the last
        if hasattr(_own, "worker"):
            _own.worker.close()
        threads = max(cores.available() // _dask().get_worker().state.nthreads, 1)
        _own.run, _own.worker = task.order.run, Worker(threads)
    worker: Worker = _own.worker
    return worker.run(task)


def _result(future: Any, task: Task) -> Result:
    try:
        result: Result = future.result()
    except Exception as error:
        return result_of(task.entry, "failed", cause=f"Dask: {type(error).__name__}: {error}")
    return result


def _dask() -> Any:
    try:
        return import_module("distributed")
    except ImportError as error:
        raise InputError(
            '--scheduler needs Dask. Install it from your clone of promovid: pip install ".[farm]"'
        ) from error
