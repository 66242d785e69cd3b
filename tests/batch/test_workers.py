"""Real processes that crash, hang and are killed."""

import json
import random
import select
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from promovid import run_batch
from promovid.batch import workers
from promovid.batch.state import State
from tests.tiny_catalogue import (
    FRAMES,
    frames_in,
    is_gone,
    start_batch,
    statuses,
    wait_for,
    write_catalogue,
)


def identities(out):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in out.glob("*.mp4")}


def test_twenty_kills_leave_whole_files_and_no_process_and_lose_no_work(tmp_path):
    count, out, chance = 100, tmp_path / "out", random.Random(6)
    catalogue, finished = write_catalogue(tmp_path / "shop", count), {}
    for kill in range(20):
        batch = start_batch(catalogue, "-o", out, "--jobs", 2 if kill % 5 == 0 else 1)
        if kill % 2:  # among the jobs
            assert batch.stderr.readline().startswith("rendered")
            time.sleep(chance.uniform(0, 0.05))
        else:  # while it checks, while its workers start, or in its first job
            select.select([batch.stderr], [], [], chance.uniform(0, 1.2))
        batch.suspend()  # so that it starts no process after they are listed
        children = batch.children(recursive=True)
        batch.kill()
        batch.communicate()
        assert batch.returncode == -signal.SIGKILL
        wait_for(lambda children=children: all(map(is_gone, children)))
        now = identities(out)
        assert finished.items() <= now.items()
        assert all(frames_in(out / name) == FRAMES for name in now.keys() - finished.keys())
        finished = now
    last = run_batch(catalogue, out)
    assert last.ok
    assert {f"{r.name}.mp4" for r in last.results if r.status == "unchanged"} == finished.keys()
    assert finished.items() <= identities(out).items()
    assert len(list(out.iterdir())) == count + 3  # with the state, the report and the gallery
    assert not list(out.glob(".promovid/work/*"))


def test_a_sweep_takes_the_remains_of_dead_jobs_only(tmp_path):
    state = State(tmp_path, tmp_path)
    with state.workspace("live") as live:
        (live / "part").touch()
        (live.with_name("dead") / "part").mkdir(parents=True)
        State(tmp_path, tmp_path).sweep()
        assert list(tmp_path.glob(".promovid/work/**/part")) == [live / "part"]


def test_a_crash_is_retried_a_bounded_number_of_times_and_costs_one_job(tmp_path, monkeypatch):
    start, started = workers._start, []

    def start_and_kill_the_first_three(threads):
        started.append(process := start(threads))
        if len(started) <= 3:
            process.kill()
        return process

    monkeypatch.setattr(workers, "_start", start_and_kill_the_first_three)
    results = run_batch(write_catalogue(tmp_path, 3), tmp_path / "out", jobs=1).results
    outcomes = [(result.status, result.attempts) for result in results]
    assert outcomes == [("failed", 2), ("rendered", 2), ("rendered", 1)]
    assert "crashed" in results[0].cause
    assert len(started) == 4
    assert all(process.poll() is not None for process in started)


def test_a_job_that_hangs_is_ended(tmp_path):
    catalogue, out = write_catalogue(tmp_path, 1), tmp_path / "out"
    with State(out, tmp_path).lock("p0"):
        (result,) = run_batch(catalogue, out, timeout=0.5).results
    assert (result.status, result.attempts) == ("failed", 2)
    assert "longer than 0.5 s" in result.cause


def test_workers_share_out_the_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMOVID_THREADS", "5")
    seen = []

    def look(result):
        seen.extend(child.environ().get("PROMOVID_THREADS") for child in own_workers())

    def own_workers():
        return [p for p in psutil.Process().children() if "promovid.batch" in p.cmdline()]

    run_batch(write_catalogue(tmp_path, 2), tmp_path / "out", jobs=2, on_result=look)
    assert set(seen) == {"2", "3"}


def test_two_batches_in_one_folder_render_each_job_once(tmp_path):
    catalogue, out = write_catalogue(tmp_path, 8), tmp_path / "out"
    with ThreadPoolExecutor() as pool:
        one, two = pool.map(lambda _: statuses(run_batch(catalogue, out, jobs=1)), range(2))
    assert all({one[name], two[name]} == {"rendered", "unchanged"} for name in one)


def test_an_interrupt_ends_the_workers_and_leaves_a_report(tmp_path):
    catalogue, out = write_catalogue(tmp_path, 2), tmp_path / "out"
    with State(out, tmp_path).lock("p1"):
        batch = start_batch(catalogue, "-o", out, "--jobs", 1)
        assert batch.stderr.readline().startswith("rendered: p0")
        children = batch.children()
        batch.terminate()
        batch.communicate()
    assert batch.returncode == 130
    assert children and all(map(is_gone, children))
    lines = (out / "report.jsonl").read_text().splitlines()
    assert [json.loads(line)["status"] for line in lines] == ["rendered", "pending"]
