"""The model folder, filled from a hub on loopback that serves a tiny model."""

import dataclasses
import hashlib
import json
import multiprocessing
import socket
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from promovid import progress
from promovid.analysis.models import download, store, transformer
from promovid.analysis.models.catalogue import Model
from promovid.analysis.models.graph import Graph
from promovid.errors import PromovidError

WEIGHT = np.linspace(-1, 1, 64 * 64, dtype=np.float32).reshape(64, 64)
UNWANTED = bytes(400)
TABLE = json.dumps(
    {
        "text": {"shape": [100], "data_offsets": [0, 400]},
        "image": {"shape": [64, 64], "data_offsets": [400, 400 + WEIGHT.nbytes]},
    }
).encode()
HEADER = len(TABLE).to_bytes(8, "little") + TABLE
FILE = HEADER + UNWANTED + WEIGHT.tobytes()
TINY = Model(
    name="tiny",
    repository="example/tiny",
    revision="a" * 40,
    header_bytes=len(HEADER),
    tensor_bytes=range(len(HEADER + UNWANTED), len(FILE)),
    sha256=hashlib.sha256(HEADER + WEIGHT.tobytes()).hexdigest(),
)
WANTED_BYTES = len(FILE) - len(UNWANTED)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = FILE[first : last + 1]
        pinned = self.path == f"/example/tiny/resolve/{'a' * 40}/model.safetensors"
        self.send_response(self.server.status if pinned else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body = body[: self.server.breaks_after]
        self.server.sent += len(body)
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def build_tiny(model, tensors, weights_name):
    assert list(tensors) == ["image"]
    graph = Graph(weights_name)
    x = graph.op("Cast", "pixels", to=1)
    output = graph.linear(x, tensors["image"], np.zeros(64, np.float32))
    return graph.serialise([1, 64], [output]), graph.weights


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMOVID_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(transformer, "build", build_tiny)
    return tmp_path / "models"


@pytest.fixture
def hub(folder, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.breaks_after, server.sent = 206, None, 0
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


def assert_works(path):
    import onnxruntime  # after promovid, which turns its telemetry off

    # The largest activations against the largest weights: where a saturating sum would show.
    pixels = np.full((1, 64), 255, np.uint8)
    (found,) = onnxruntime.InferenceSession(path).run(None, {"pixels": pixels})
    np.testing.assert_allclose(found, pixels @ WEIGHT.T, rtol=0.01, atol=1)


def test_a_mirror_may_end_in_a_slash(monkeypatch):
    asked = []
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1/mirror/")
    monkeypatch.setattr(download, "_fetch", lambda url, *_: asked.append(url) or b"")
    with pytest.raises(PromovidError, match="wrong checksum"):
        download.fetch_tensors(TINY)
    assert asked[0].startswith(f"http://127.0.0.1/mirror/{TINY.repository}/resolve/")


def test_fetches_only_the_wanted_bytes_and_keeps_only_the_graph(hub, folder, monkeypatch):
    totals, amounts = [], []

    @contextmanager
    def reporter(label, total):
        totals.append(total)
        yield amounts.append

    monkeypatch.setattr(progress, "_reporter", reporter)
    path = store.prepare(TINY)
    assert_works(path)
    assert hub.sent == sum(amounts) == sum(totals) == WANTED_BYTES
    assert names(folder) == [path.name, path.with_suffix(".weights").name]


def test_a_prepared_folder_needs_no_network_and_no_writing(hub, folder):
    path = store.prepare(TINY)
    (folder / ".lock").unlink(missing_ok=True)
    before = {file: file.stat().st_mtime_ns for file in [folder, *folder.iterdir()]}
    hub.status = 503
    assert store.prepare(TINY) == path
    assert {file: file.stat().st_mtime_ns for file in [folder, *folder.iterdir()]} == before


@pytest.mark.parametrize("suffix", [".onnx", ".weights"])
@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-20], lambda b: b[:50] + bytes([b[50] ^ 1]) + b[51:]]
)
def test_heals_a_damaged_file(hub, suffix, damage, caplog):
    file = store.prepare(TINY).with_suffix(suffix)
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


def test_resumes_a_transfer_that_breaks(hub):
    hub.breaks_after = 5000
    assert_works(store.prepare(TINY))
    assert hub.sent == WANTED_BYTES


@pytest.mark.parametrize(
    ("status", "breaks_after", "cause"),
    [
        (503, None, "HTTP 503"),
        (200, None, "byte range"),
        (206, 0, "cannot download"),
        (206, 200, "keeps breaking"),
    ],
)
def test_a_broken_hub_is_an_error_that_leaves_nothing(hub, folder, status, breaks_after, cause):
    hub.status, hub.breaks_after = status, breaks_after
    with pytest.raises(PromovidError, match=f"example/tiny: .*{cause}.*promovid setup"):
        store.prepare(TINY)
    assert names(folder) == []


def test_refuses_other_bytes_than_the_pinned_ones(hub, folder):
    with pytest.raises(PromovidError, match="wrong checksum"):
        store.prepare(dataclasses.replace(TINY, sha256="0" * 64))
    assert names(folder) == []


def test_no_network_is_an_error_with_a_remedy(folder, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # bound but not listening, so it refuses
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(PromovidError, match=r"cannot download.*PROMOVID_MODELS"):
            store.prepare(TINY)


def test_an_unwritable_folder_is_an_error_before_any_download(hub, folder):
    folder.write_text("a file in the way")
    with pytest.raises(PromovidError, match="cannot be written"):
        store.prepare(TINY)
    assert hub.sent == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_that_start_together_fetch_once(hub):
    with ProcessPoolExecutor(4, multiprocessing.get_context("fork")) as pool:
        (path,) = set(pool.map(store.prepare, [TINY] * 4))
    assert_works(path)
    assert hub.sent == WANTED_BYTES
