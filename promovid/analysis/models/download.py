"""A model's tensors from the Hugging Face hub, straight into memory."""

import hashlib
import json
import os

import httpx2
import numpy as np
from huggingface_hub import get_session, hf_hub_url

from promovid import progress
from promovid.analysis.models.catalogue import Model
from promovid.arrays import Floats
from promovid.errors import PromovidError

TIMEOUT = httpx2.Timeout(60.0, connect=8.0)
# A transfer that breaks is resumed where it stopped; a hub that sends nothing is not retried.
MAX_RESUMES = 8
LENGTH_BYTES = 8  # a safetensors file opens with the length of its JSON header
REMEDY = (
    "Check the network and run `promovid setup`, or set PROMOVID_MODELS to a folder that"
    " `promovid setup` filled on another machine."
)


def fetch_tensors(model: Model) -> dict[str, Floats]:
    """Download and verify the pinned bytes, and view them as named float32 arrays."""
    # The hub strips the slash from the variable, but not from its argument.
    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
    url = hf_hub_url(
        model.repository, "model.safetensors", revision=model.revision, endpoint=endpoint
    )
    try:
        total = model.header_bytes + len(model.tensor_bytes)
        with progress.task(f"Fetching {model.name} ({total / 1e6:.0f} MB, once)", total) as advance:
            header = _fetch(url, range(model.header_bytes), advance)
            body = _fetch(url, model.tensor_bytes, advance)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise PromovidError(f"{model.repository}: cannot download ({cause}). {REMEDY}") from error
    digest = hashlib.sha256(header)
    digest.update(body)
    if digest.hexdigest() != model.sha256:
        raise PromovidError(f"{model.repository}: the download has the wrong checksum. {REMEDY}")
    return _unpack(header, body, model.tensor_bytes.start - model.header_bytes)


def _fetch(url: str, span: range, advance: progress.Advance) -> bytearray:
    received = bytearray()
    for _ in range(1 + MAX_RESUMES):
        before = len(received)
        try:
            _append(received, url, span[before:], advance)
        except httpx2.TransportError:
            if len(received) == before:
                raise
        if len(received) == len(span):
            return received
    raise ConnectionError("the transfer keeps breaking off")


def _append(received: bytearray, url: str, span: range, advance: progress.Advance) -> None:
    headers = {"Range": f"bytes={span[0]}-{span[-1]}", "Accept-Encoding": "identity"}
    with get_session().stream(
        "GET", url, headers=headers, timeout=TIMEOUT, follow_redirects=True
    ) as response:
        if response.status_code != httpx2.codes.PARTIAL_CONTENT:
            raise ConnectionError(f"HTTP {response.status_code} in answer to a byte range")
        for chunk in response.iter_bytes():
            received += chunk
            advance(len(chunk))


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
