"""A voice's files from the hub, checked against the repository's catalogue, which is pinned."""

import difflib
import hashlib
import json
from collections.abc import Collection
from typing import NamedTuple

from promovid import progress
from promovid.errors import InputError
from promovid.models.download import fetch, fetching, wrong_checksum
from promovid.voice.store import REPOSITORY, REVISION, folded

# How alike two names must be for one to be a slip. All share a language's and a quality's letters.
MIN_LIKENESS = 0.8


class File(NamedTuple):
    path: str
    size: int
    md5: str
    """The only digest that the catalogue gives."""


CATALOGUE = File("voices.json", 264_273, "aaf1e66e5446ce1f4808db873e884f65")


def download_voice(name: str) -> tuple[bytes, bytes]:
    """The graph and the configuration."""
    voices = json.loads(_verified(CATALOGUE, name, lambda amount: None))
    key = _find(name, voices)
    files = [
        File(path, facts["size_bytes"], facts["md5_digest"])
        for path, facts in sorted(voices[key]["files"].items())
        if path.endswith((".onnx", ".onnx.json"))
    ]
    total = sum(file.size for file in files)
    with progress.task(f"Fetching {key} ({total / 1e6:.0f} MB, once)", total) as advance:
        graph, config = (_verified(file, key, advance) for file in files)
    return graph, config


def _find(name: str, voices: Collection[str]) -> str:
    keys, wanted = {folded(key): key for key in voices}, folded(name)
    if wanted in keys:
        return keys[wanted]
    language = wanted.partition("_")[0] + "_"
    same_speaker = [key for key in keys if key.split("-")[1] == wanted.split("-")[1]]
    likeness = 0 if same_speaker else MIN_LIKENESS
    if near := difflib.get_close_matches(wanted, same_speaker or keys, n=1, cutoff=likeness):
        advice = f"Did you mean '{keys[near[0]]}'?"
    elif kin := [key for key in voices if key.startswith(language)]:
        advice = f"Choose from: {', '.join(kin)}."
    else:
        languages = sorted({key.partition("-")[0] for key in voices})
        advice = f"There are voices for: {', '.join(languages)}."
    raise InputError(f"{name}: no such voice. {advice}")


def _verified(file: File, name: str, advance: progress.Advance) -> bytes:
    command = f"promovid setup --voice {name}"
    with fetching(name, command):
        content = fetch(REPOSITORY, REVISION, file.path, range(file.size), advance)
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != file.md5:
        raise wrong_checksum(name, command)
    return bytes(content)
