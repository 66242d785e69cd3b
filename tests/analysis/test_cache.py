import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

from promovid.analysis import cache
from promovid.files.atomic import PARTIAL_SUFFIX


@dataclass
class Entry:
    values: np.ndarray


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path))
    return tmp_path


def ramp(key, length=1200):
    found = cache.cached(Entry, (key,), lambda: Entry(np.arange(length, dtype=np.float32) + key))
    return found.values.tolist() == list(range(key, key + length))


def test_no_flipped_bit_gives_a_wrong_result(folder):
    ramp(0)
    (path,) = folder.iterdir()
    sound = path.read_bytes()
    for place in [*range(0, 450, 2), *range(len(sound) - 150, len(sound))]:
        damaged = bytearray(sound)
        damaged[place] ^= 1
        path.write_bytes(damaged)
        assert ramp(0), place


def test_a_folder_that_cannot_be_written_only_costs_time(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("PROMOVID_CACHE", str(folder / "file/cache"))
    assert ramp(1)


def test_writers_that_prune_each_other_stay_right_and_within_bounds(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 30_000)
    monkeypatch.setattr(cache, "PRUNE_EVERY_BYTES", 300)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(ramp, [number % 20 for number in range(200)]))
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= 30_000


def test_pruning_takes_abandoned_partials_and_nothing_of_the_users(folder):
    for name in (f".old{PARTIAL_SUFFIX}", "mine.npz"):
        (folder / name).touch()
        os.utime(folder / name, (0, 0))
    (folder / f".live{PARTIAL_SUFFIX}").touch()
    cache.prune(0)
    assert {path.name for path in folder.iterdir()} == {f".live{PARTIAL_SUFFIX}", "mine.npz"}
