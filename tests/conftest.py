import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def _run_folder(tmp_path_factory):
    """One that all test processes share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROMOVID_CACHE", str(_run_folder(tmp_path_factory) / "cache"))
        yield


@pytest.fixture(scope="session")
def shared_media():
    if not SHARED.is_dir():
        pytest.skip("needs the shared folder beside the project")
    return SHARED / "media"


@pytest.fixture(scope="session")
def awkward(shared_media, tmp_path_factory):
    """The folder of awkward files and their answers, made once for all test processes."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg to make the awkward files")
    folder = Path(os.environ.get("AWKWARD_FILES", _run_folder(tmp_path_factory) / "awkward"))
    with FileLock(f"{folder}.lock"):
        if not (folder / "expected.json").exists():
            subprocess.run([sys.executable, SHARED / "make_awkward.py", folder], check=True)
    answers = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return {folder / name: answer for name, answer in answers.items()}


@pytest.fixture
def batch_in_process(monkeypatch):
    """A batch's jobs run in this process, to save start-up."""
    from promovid.batch.__main__ import run_guarded

    monkeypatch.setattr(
        "promovid.batch.run.run_here", lambda tasks, jobs: (run_guarded(t) for t in tasks)
    )


@pytest.fixture
def music_in_turn(monkeypatch):
    """Whether two threads' buffers coincide is chance, and moves a peak by 10 MB."""

    class InTurn(ThreadPoolExecutor):
        def submit(self, *work):
            wait([future := super().submit(*work)])
            return future

    monkeypatch.setattr("promovid.analysis.music.features.ThreadPoolExecutor", InTurn)
