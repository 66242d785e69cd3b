"""A model's tensors from the Hugging Face hub, straight into memory.

The hub's client supplies the token, the proxies, offline mode and the waits between retries. Its
own download takes whole files, which would double the size of ours.
"""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import httpx2
import numpy as np
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import get_token_to_send, http_stream_backoff  # type: ignore[attr-defined]
from socksio import SOCKSError

from promovid import progress
from promovid.arrays import Floats
from promovid.errors import PromovidError
from promovid.models.registry import Model

# A mirror may fetch the file itself before it answers.
TIMEOUT = httpx2.Timeout(max(60, constants.HF_HUB_DOWNLOAD_TIMEOUT), connect=8.0)
# A transfer that breaks is resumed where it stopped, until this many in a row add nothing.
MAX_FRUITLESS_TRANSFERS = 3
# Until a server has sent something, only these are retried: with no network, waiting is no use.
HANG_UPS = (httpx2.ReadError, httpx2.RemoteProtocolError)
WEIGHTS_FILE = "model.safetensors"
LENGTH_BYTES = 8  # a safetensors file opens with the length of its JSON header
CHECK_NETWORK = "Check the network"
CHECK_PROXY = "Set ALL_PROXY and HTTPS_PROXY to a working http:// or socks5:// address"
CHECK_TOKEN = "Set HF_TOKEN to a valid token, or HF_HUB_DISABLE_IMPLICIT_TOKEN=1 to send none,"
STEPS_BY_STATUS = {
    401: CHECK_TOKEN,
    403: CHECK_TOKEN,
    404: "Check HF_ENDPOINT",
    429: "Wait, or set HF_TOKEN for a higher rate limit,",
}
REMEDY = "and run `{0}`, or set PROMOVID_MODELS to a folder that `{0}` filled on another machine."
SETUP = "promovid setup"


class Download(NamedTuple):
    tensors: dict[str, Floats]
    companions: dict[str, bytearray]


def download(model: Model) -> Download:
    """Fetch and verify the pinned bytes, and view the weights as named float32 arrays."""
    runs = (model.tensor_bytes, *model.further_bytes)
    pieces = [(WEIGHTS_FILE, span) for span in (range(model.header_bytes), *runs)]
    pieces += [(file.name, range(file.size)) for file in model.companions]
    total = sum(len(span) for _, span in pieces)
    label = f"Fetching {model.name} ({total / 1e6:.0f} MB, once)"
    with fetching(model.repository, SETUP), progress.task(label, total) as advance:
        header, *rest = (
            fetch(model.repository, model.revision, *piece, advance) for piece in pieces
        )
    bodies, rest = rest[: len(runs)], rest[len(runs) :]
    digest = hashlib.sha256(header)
    for body in bodies:
        digest.update(body)
    found = [each.hexdigest() for each in (digest, *map(hashlib.sha256, rest))]
    if found != [model.sha256, *(file.sha256 for file in model.companions)]:
        raise wrong_checksum(model.repository, SETUP)
    tensors: dict[str, Floats] = {}
    for run, body in zip(runs, bodies, strict=True):
        if run:  # a graph that is published ready to run has none
            tensors |= _unpack(header, body, run.start - model.header_bytes)
    return Download(tensors, dict(zip((file.name for file in model.companions), rest, strict=True)))


def wrong_checksum(name: str, command: str) -> PromovidError:
    remedy = REMEDY.format(command)
    return PromovidError(f"{name}: the download has the wrong checksum. {CHECK_NETWORK} {remedy}")


@contextmanager
def fetching(name: str, command: str) -> Iterator[None]:
    """A failure names its cause, and the `command` that would fetch `name` ahead of time."""
    try:
        with _waits_as_notices():
            yield
    except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError, OSError, ValueError) as error:
        cause, step = _explain(error)
        remedy = REMEDY.format(command)
        raise PromovidError(f"{name}: cannot download ({cause}). {step} {remedy}") from error


@contextmanager
def _waits_as_notices() -> Iterator[None]:
    """The hub's client would print past the progress bar, and in spite of --quiet."""
    log = logging.getLogger("huggingface_hub")
    before, log.handlers = log.handlers, logging.getLogger("promovid").handlers
    try:
        yield
    finally:
        log.handlers = before


def fetch(
    repository: str, revision: str, name: str, span: range, advance: progress.Advance
) -> bytearray:
    # The hub strips the slash from the variable, but not from its argument.
    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    url = hf_hub_url(repository, name, revision=revision, endpoint=endpoint)
    received, fruitless = bytearray(), 0
    while len(received) < len(span):
        if fruitless == MAX_FRUITLESS_TRANSFERS:
            raise ConnectionError("the transfer keeps breaking off")
        rest, fruitless = span[len(received) :], fruitless + 1
        with http_stream_backoff(
            "GET",
            url,
            headers=_headers(rest),
            timeout=TIMEOUT,
            retry_on_exceptions=httpx2.TransportError if rest.start else HANG_UPS,
        ) as response:
            for chunk in _arriving(response.raise_for_status(), rest):
                received += chunk
                advance(len(chunk))
                fruitless = 0
    return received


def _headers(span: range) -> dict[str, str]:
    """With the user's token, if any. The client drops it when it is redirected to another host."""
    headers = {"Range": f"bytes={span[0]}-{span[-1]}", "Accept-Encoding": "identity"}
    # The hub's `build_hf_headers` would also report which tools the user runs.
    if token := get_token_to_send(None):
        headers["Authorization"] = f"Bearer {token}"
    return headers


def _arriving(response: httpx2.Response, span: range) -> Iterator[bytes]:
    """As much of the span as arrives. A server that ignores Range starts from the first byte."""
    position = span.start if response.status_code == httpx2.codes.PARTIAL_CONTENT else 0
    with suppress(httpx2.TransportError):
        for chunk in response.iter_bytes():
            if wanted := chunk[max(span.start - position, 0) : span.stop - position]:
                yield wanted
            position += len(chunk)
            if position >= span.stop:
                return


def _explain(error: Exception) -> tuple[str, str]:
    """The cause and what to do. Messages get shared, so they quote no address and no token."""
    match error:
        case OfflineModeIsEnabled():
            return "offline mode is on", "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE"
        case httpx2.HTTPStatusError() | HfHubHTTPError():
            status = error.response.status_code
            return f"HTTP {status}", STEPS_BY_STATUS.get(status, CHECK_NETWORK)
        case httpx2.LocalProtocolError() | UnicodeError():
            return "the token has a character that cannot be sent", CHECK_TOKEN
        case httpx2.UnsupportedProtocol() | httpx2.InvalidURL():
            return "an address is malformed", "Check HF_ENDPOINT and the proxy variables"
        case httpx2.ProxyError() | SOCKSError():
            return f"the proxy failed: {error}", CHECK_PROXY
        case ValueError():
            return "the proxy is of an unknown kind", CHECK_PROXY
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__, CHECK_NETWORK


def _unpack(header: bytearray, body: bytearray, first_offset: int) -> dict[str, Floats]:
    entries = json.loads(header[LENGTH_BYTES:])
    entries.pop("__metadata__", None)
    tensors: dict[str, Floats] = {}
    for name, entry in entries.items():
        start, stop = (offset - first_offset for offset in entry["data_offsets"])
        if start >= 0 and stop <= len(body):
            values = np.frombuffer(memoryview(body)[start:stop], "<f4")
            tensors[name] = values.reshape(entry["shape"])
    return tensors
