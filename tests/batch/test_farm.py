"""A real Dask scheduler and two workers, on loopback only."""

import json
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from promovid import PromovidError, run_batch
from promovid.batch import farm
from tests.tiny_catalogue import frames_in, is_gone, start_batch, wait_for, write_catalogue

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Long enough to be caught half written on a busy machine.
FRAMES = 900


@pytest.fixture
def cluster(tmp_path):
    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(psutil.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))

    def address():
        with suppress(OSError, ValueError):
            return json.loads((tmp_path / "scheduler.json").read_text())["address"]

    processes = []
    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        for _ in range(2):
            start(
                "worker",
                wait_for(address),
                "--nthreads",
                "1",
                "--no-nanny",
                "--local-directory",
                ".",
            )
        yield address(), processes[1:]
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()


def frozen_in_mid_job(workers):
    """A Dask worker and its process, stopped with a video half written."""
    for worker in workers:
        for child in worker.children():
            with suppress(psutil.NoSuchProcess):
                child.suspend()
                if any("/work/" in f.path and "partial" in f.path for f in child.open_files()):
                    return worker, child
                child.resume()
    return None


def test_every_video_arrives_once_and_whole_though_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    catalogue, out = (
        write_catalogue(tmp_path / "shop", 6, frames=FRAMES, side=160),
        tmp_path / "out",
    )
    batch = start_batch(catalogue, "-o", out, "--scheduler", address, "--jobs", 4, "--json")
    try:
        caught = wait_for(lambda: frozen_in_mid_job(workers) or batch.poll() is not None)
        assert caught is not True, batch.stderr.read()
        worker, child = caught
        worker.kill()
        wait_for(lambda: is_gone(child))
        printed, told = batch.communicate(timeout=120)
    finally:
        with suppress(psutil.NoSuchProcess):
            batch.kill()
    assert batch.returncode == 0, told
    assert json.loads(printed)["rendered"] == told.count("rendered: ") == 6
    assert {v.name: frames_in(v) for v in out.rglob("*.mp4")} == {
        f"p{n}.mp4": FRAMES for n in range(6)
    }
    assert not list(out.rglob("*partial"))
    assert {result.status for result in run_batch(catalogue, out).results} == {"unchanged"}


def test_a_scheduler_that_is_not_there_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(farm, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(PromovidError, match="cannot reach the scheduler"):
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run_batch(write_catalogue(tmp_path, 1), tmp_path / "out", scheduler=address)
