"""A hub on loopback that serves a tiny model, with the faults of real servers."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from huggingface_hub import close_session, constants

from promovid.models.graph import Graph
from promovid.models.registry import Input, Model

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
    builder="tests.tiny_hub:build_tiny",
    inputs={"ids": Input("int64", ("words",)), "gains": Input("float32", (1, 64))},
)
VOCABULARY = b"one two three"
WANTED_BYTES = len(FILE) - len(UNWANTED)


def build_tiny(model, download):
    """Each token's row of a triangle of ones, times the gains, through one int8 layer."""
    assert list(download.tensors) == ["image"]
    graph = Graph(model)
    x = graph.op("Mul", graph.op("Gather", np.tri(64, dtype=np.float32), "ids"), "gains")
    return graph.files(graph.linear(x, download.tensors["image"], np.zeros(64, np.float32)))


def build_for_another_runtime(model, download):
    return {"model.bin": download.tensors["image"].tobytes()}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.tokens.append(self.headers["Authorization"])
        if refusal := next(hub.refusals, None):
            return None if refusal == "hang up" else self.answer(*refusal)
        name = self.path.partition(f"/example/tiny/resolve/{TINY.revision}/")[2]
        if not (file := {"model.safetensors": FILE, "words.txt": VOCABULARY}.get(name)):
            return self.answer(404, {})
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        if hub.ignores_range:
            return self.answer(200, {}, file)
        return self.answer(206, {}, file[first : last + 1])

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        body = body[: next(self.server.breaks_after, None)]
        self.server.sent += len(body)
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serving(handler=Hub):
    """`refusals` and `breaks_after` give one value to each request, until they run out."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.refusals, server.breaks_after, server.ignores_range = iter(()), iter(()), False
        server.sent, server.tokens = 0, []
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def as_the_hub(monkeypatch, tmp_path):
    """Downloads go to the tiny hub, without the token, proxies or offline mode of the machine."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("HF_", "HUGGING_FACE_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setattr(constants, "HF_STORED_TOKENS_PATH", str(tmp_path / "stored_tokens"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    close_session()  # the client reads the proxies once
    with serving() as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://{hub.address}")
        yield hub
    close_session()
