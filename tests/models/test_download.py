"""The download, against servers on loopback and with a made-up token."""

import select
import socket
import time
from itertools import repeat
from socketserver import BaseRequestHandler

import numpy as np
import pytest
from huggingface_hub import constants

from promovid.errors import PromovidError
from promovid.models.download import download
from tests.tiny_hub import TINY, WANTED_BYTES, WEIGHT, as_the_hub, serving

TOKEN = "hf_madeUp"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with as_the_hub(monkeypatch, tmp_path) as server:
        server.waits = []
        monkeypatch.setattr(time, "sleep", server.waits.append)
        yield server


def outcome():
    try:
        np.testing.assert_array_equal(download(TINY).tensors["image"], WEIGHT)
    except (PromovidError, ImportError, ValueError) as error:
        return str(error)
    return "fetched"


class SocksProxy(BaseRequestHandler):
    """RFC 1928 with no login. Whatever is asked for, it connects to the tiny hub."""

    def handle(self):
        client = self.request
        client.recv(257)
        client.sendall(b"\5\0")
        client.recv(262)
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.hub.server_address) as hub:
            other = {client: hub, hub: client}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                self.server.sent += len(data)
                other[ready].sendall(data)


class NotAProxy(BaseRequestHandler):
    def handle(self):
        self.request.recv(257)
        self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


def test_no_token_is_needed(hub):
    assert outcome() == "fetched"
    assert set(hub.tokens) == {None}


@pytest.mark.parametrize("place", ["variable", "login file"])
def test_the_token_is_sent(hub, place, tmp_path, monkeypatch):
    if place == "variable":
        monkeypatch.setenv("HF_TOKEN", TOKEN)
    else:
        (tmp_path / "token").write_text(f"{TOKEN}\n")
    assert outcome() == "fetched"
    assert set(hub.tokens) == {f"Bearer {TOKEN}"}


def test_the_token_does_not_follow_a_redirect_to_another_server(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    with serving() as storage:
        file = f"http://{storage.address}/example/tiny/resolve/{TINY.revision}/model.safetensors"
        hub.refusals, storage.breaks_after = repeat((302, {"Location": file})), repeat(5000)
        assert outcome() == "fetched"
    assert (set(hub.tokens), set(storage.tokens)) == ({f"Bearer {TOKEN}"}, {None})
    assert storage.sent == WANTED_BYTES


@pytest.mark.parametrize("refusal", [(429, {}), (500, {}), (502, {}), (503, {}), "hang up"])
def test_a_passing_fault_is_waited_out(hub, refusal):
    hub.refusals = iter([refusal, refusal, None, refusal])
    assert outcome() == "fetched"
    assert hub.waits == [1, 2, 1]


@pytest.mark.parametrize("status", [429, 503])
def test_the_wait_is_as_long_as_the_server_asks(hub, status):
    hub.refusals = iter([(status, {"Retry-After": 40})])
    assert outcome() == "fetched"
    assert hub.waits == [pytest.approx(40.5, abs=0.5)]


@pytest.mark.parametrize("breaks_after", [[], [None, 300, 5000, 2000]])
def test_a_mirror_may_ignore_ranges(hub, breaks_after):
    hub.ignores_range, hub.breaks_after = True, iter(breaks_after)
    assert outcome() == "fetched"


def test_a_mirror_may_have_a_path_that_ends_in_a_slash(hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://{hub.address}/mirror/")
    assert outcome() == "fetched"


def test_a_transfer_is_resumed_as_often_as_it_gets_further(hub):
    hub.breaks_after = iter([None, 0, *[1000] * 20])
    assert outcome() == "fetched"
    assert hub.sent == WANTED_BYTES


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy_is_used(hub, scheme, monkeypatch):
    with serving(SocksProxy) as proxy:
        proxy.hub = hub
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        assert outcome() == "fetched"
    assert proxy.sent > WANTED_BYTES


@pytest.mark.parametrize("scheme", ["socks", "socks4", "socks5"])
def test_a_wrong_proxy_is_named(hub, scheme, monkeypatch):
    with serving(NotAProxy) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        assert "Set ALL_PROXY" in outcome()


@pytest.mark.parametrize(
    ("status", "step", "requests"),
    [(401, "HF_TOKEN", 1), (404, "HF_ENDPOINT", 1), (429, "HF_TOKEN", 6), (503, "network", 6)],
)
def test_a_lasting_refusal_names_its_remedy(hub, status, step, requests):
    hub.refusals = repeat((status, {}))
    message = outcome()
    assert f"(HTTP {status})" in message and step in message and hub.address not in message
    assert len(hub.tokens) == requests


@pytest.mark.parametrize("token", [f"{TOKEN}\u201d", f"{TOKEN}\x0bx"])
def test_a_token_that_cannot_be_sent_is_not_quoted(hub, token, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", token)
    message = outcome()
    assert "HF_TOKEN" in message and TOKEN not in message


def test_offline_mode_asks_nobody(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Unset HF_HUB_OFFLINE" in outcome()
    assert hub.tokens == []


def test_no_network_is_an_error_at_once(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # bound but not listening, so it refuses
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "PROMOVID_MODELS" in outcome()
    assert hub.waits == []
