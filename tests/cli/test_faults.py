"""Each fault gives its exit code and message, leaves nothing behind and harms nothing."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import pytest
from PIL import Image

from promovid import progress
from promovid.files.atomic import PARTIAL_SUFFIX
from promovid.files.digest import file_digest
from tests.commands import promovid, write_plan

SAMPLES = Path(__file__).parents[2] / "sample_assets"
PHOTO = SAMPLES / "dress" / "01_front.jpg"
# Only a guard against a test that hangs.
PATIENCE_SECONDS = 60


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def start():
    started = []

    def start(*arguments, program=("-m", "promovid"), **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([sys.executable, *program, *arguments], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def finish(process):
    _, err = process.communicate(timeout=PATIENCE_SECONDS)
    return process.returncode, err


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def partials(folder):
    return list(folder.glob(f".*{PARTIAL_SUFFIX}"))


def zoom(folder, frames):
    clip = {"source": PHOTO, "frames": frames, "crop": [0, 0, 1, 1], "crop_end": [0, 0, 0.5, 0.5]}
    return write_plan(folder / "plan.json", [clip])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_while_encoding_keeps_the_old_video(tmp_path, out, start, number):
    (out / "a.mp4").write_text("old")
    process = start(
        *("render", zoom(tmp_path, 3000), "-o", out / "a.mp4", "--force"),
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # whatever the tests inherited
    )
    wait_until(lambda: any(path.stat().st_size for path in partials(out)), process)
    process.send_signal(number)
    assert finish(process) == (130, "error: interrupted\n")
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("a.mp4", "old")]


def test_a_signal_while_analysing_leaves_nothing(tmp_path, out, start):
    cache = tmp_path / "cache"
    environment = os.environ | {"PROMOVID_CACHE": str(cache)}
    process = start("render", SAMPLES / "dress", "-o", out, env=environment)
    wait_until(lambda: any(cache.glob("*.npz")), process)
    process.terminate()
    assert finish(process) == (130, "error: interrupted\n")
    assert not [*out.iterdir(), *partials(cache)]


def test_a_signal_does_not_wait_for_a_thread_that_is_stuck(tmp_path, out, start):
    stuck = (
        "import time, promovid.cli, promovid.render.video as video;"
        "video.mix = lambda plan: time.sleep(3600); promovid.cli.main()"
    )
    process = start("render", zoom(tmp_path, 5), "-o", out, program=("-c", stuck))
    wait_until(lambda: partials(out), process)
    time.sleep(0.3)
    process.terminate()
    assert finish(process) == (130, "error: interrupted\n")
    assert not list(out.iterdir())


def test_a_full_disk_keeps_the_old_video(tmp_path, out, start):
    (out / "a.mp4").write_text("old")
    process = start(
        *("render", zoom(tmp_path, 100), "-o", out / "a.mp4", "--force"),
        program=("-B", "-m", "promovid"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    code, err = finish(process)
    assert code == 1
    assert "a.mp4: cannot write (File too large). Free some space" in err
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("a.mp4", "old")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_result_that_cannot_be_printed_is_a_failure(start):
    with Path("/dev/full").open("w") as full:
        code, err = finish(start("--version", stdout=full))
    assert code == 1
    assert "No space left on device" in err


def test_of_two_runs_at_once_one_wins_whole(tmp_path, out, start):
    plan = zoom(tmp_path, 100)
    runs = [start("render", plan, "-o", out / "a.mp4") for _ in range(2)]
    (won, _), (lost, err) = sorted(map(finish, runs))
    assert (won, lost) == (0, 2)
    assert "a.mp4: already exists" in err
    assert [path.name for path in out.iterdir()] == ["a.mp4"]
    with av.open(str(out / "a.mp4")) as video:
        assert sum(1 for _ in video.decode(video=0)) == 100


def test_an_output_that_cannot_be_written_is_refused(tmp_path):
    plan = zoom(tmp_path, 1)
    result = promovid("render", plan, "-o", plan / "videos" / "a.mp4")
    assert result.code == 1
    assert f"cannot write in {plan}" in result.err
    result = promovid("render", plan, "-o", tmp_path / f"{'a' * 300}.mp4")
    assert result.code == 2
    assert result.err.endswith("a.mp4' is too long for a file. Choose a shorter one.\n")


def test_an_input_is_never_replaced(tmp_path):
    Image.new("RGB", (64, 64)).save(photo := tmp_path / "a.jpg")
    plan, before = write_plan(tmp_path / "a.json", [{"source": photo, "frames": 1}]), photo.stat()
    result = promovid("render", plan, "-o", tmp_path, "--poster", "--force")
    assert result.code == 2
    assert "a.jpg: is also an input" in result.err
    assert photo.stat().st_mtime_ns == before.st_mtime_ns


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (Path.unlink, "a.jpg: no such file"),
        (lambda path: Image.new("RGB", (99, 99)).save(path), "a.jpg: has changed since the plan"),
    ],
)
def test_a_source_that_is_not_as_planned_is_named(tmp_path, out, harm, message):
    Image.new("RGB", (64, 64)).save(photo := tmp_path / "a.jpg")
    prints = [{"source": photo, "digest": file_digest(photo)}]
    plan = write_plan(tmp_path / "a.json", [{"source": photo, "frames": 1}], fingerprints=prints)
    harm(photo)
    result = promovid("render", plan, "-o", out)
    assert result.code == 2
    assert message in result.err
    assert not list(out.iterdir())


def test_a_command_leaves_logging_as_it_was(tmp_path, caplog):
    promovid("segment", tmp_path, "--quiet")
    progress.notice("heard")
    assert caplog.messages == ["heard"]
