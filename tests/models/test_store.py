"""The model folder, filled from a hub on loopback that serves a tiny model."""

import dataclasses
import hashlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat

import numpy as np
import pytest

from promovid import progress
from promovid.errors import PromovidError
from promovid.models import infer, store
from promovid.models.registry import HubFile
from tests.tiny_hub import TINY, VOCABULARY, WANTED_BYTES, WEIGHT, as_the_hub

WORDS = HubFile("words.txt", len(VOCABULARY), hashlib.sha256(VOCABULARY).hexdigest())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMOVID_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    with as_the_hub(monkeypatch, tmp_path) as server:
        yield server


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


def assert_works():
    # The largest activations against the largest weights: where a saturating sum would show.
    ids, gains = np.array([63, 0, 31]), np.full((1, 64), 255, np.float32)
    (found,) = infer(dataclasses.replace(TINY), ids=ids, gains=gains)  # a copy opens anew
    np.testing.assert_allclose(found, 255 * WEIGHT.cumsum(axis=1).T[ids], rtol=0.01, atol=1)


def test_fetches_only_the_wanted_bytes_and_keeps_only_the_graph(hub, folder, monkeypatch):
    totals, amounts = [], []

    @contextmanager
    def reporter(label, total):
        totals.append(total)
        yield amounts.append

    monkeypatch.setattr(progress, "_reporter", reporter)
    assert_works()
    assert hub.sent == sum(amounts) == sum(totals) == WANTED_BYTES
    assert names(folder) == ["tiny-aaaaaaaa-v1.onnx", "tiny-aaaaaaaa-v1.weights"]


def test_a_prepared_folder_needs_no_network_and_no_writing(hub, folder):
    path = store.prepare(TINY)
    (folder / ".lock").unlink(missing_ok=True)
    before = {file: file.stat().st_mtime_ns for file in [folder, *folder.iterdir()]}
    hub.refusals = repeat((404, {}))
    assert store.prepare(TINY) == path
    assert {file: file.stat().st_mtime_ns for file in [folder, *folder.iterdir()]} == before


@pytest.mark.parametrize("suffix", ["onnx", "weights"])
@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-20], lambda b: b[:50] + bytes([b[50] ^ 1]) + b[51:]]
)
def test_heals_a_damaged_file(hub, suffix, damage, caplog):
    file = store.prepare(TINY)[suffix]
    sound = file.read_bytes()
    file.write_bytes(damage(sound))
    store.prepare(TINY)
    assert file.read_bytes() == sound
    assert "damaged" in caplog.text


def test_clears_what_a_killed_writer_left(hub, folder):
    folder.mkdir()
    (folder / ".1-abcd.promovid-partial").write_bytes(b"half")
    store.prepare(TINY)
    assert len(names(folder)) == 2


def test_a_broken_hub_is_an_error_that_leaves_nothing(hub, folder):
    hub.breaks_after = chain([None, 5000], repeat(0))
    with pytest.raises(PromovidError, match=r"example/tiny: .*keeps breaking.*promovid setup"):
        store.prepare(TINY)
    assert names(folder) == []


def test_keeps_and_heals_the_files_of_another_runtime(hub):
    builder, kept = "tests.tiny_hub:build_for_another_runtime", ("seal", "model.bin", "words.txt")
    model = dataclasses.replace(TINY, builder=builder, companions=(WORDS,), kept=kept)
    store.prepare(model)["words.txt"].write_text("one two thrEe")
    files = store.prepare(model)
    assert files["words.txt"].read_bytes() == VOCABULARY
    assert files["model.bin"].read_bytes() == WEIGHT.tobytes()


@pytest.mark.parametrize(
    "pins", [{"sha256": "0" * 64}, {"companions": (WORDS._replace(sha256="0" * 64),)}]
)
def test_refuses_other_bytes_than_the_pinned_ones(hub, folder, pins):
    with pytest.raises(PromovidError, match="wrong checksum"):
        store.prepare(dataclasses.replace(TINY, **pins))
    assert names(folder) == []


def test_an_unwritable_folder_is_an_error_before_any_download(hub, folder):
    folder.write_text("a file in the way")
    with pytest.raises(PromovidError, match="cannot be written"):
        store.prepare(TINY)
    assert hub.sent == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_that_start_together_fetch_once(hub):
    with ProcessPoolExecutor(4, multiprocessing.get_context("fork")) as pool:
        list(pool.map(store.prepare, [TINY] * 4))
    assert_works()
    assert hub.sent == WANTED_BYTES
