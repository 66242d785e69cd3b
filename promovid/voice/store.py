"""Piper's voices in the model folder: fetched on first use, and mended after damage."""

import re
import unicodedata
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from promovid import progress
from promovid.errors import InputError, PromovidError
from promovid.files.atomic import PARTIAL_SUFFIX, atomic_write
from promovid.models.store import _is_whole, _seal, folder

REPOSITORY = "rhasspy/piper-voices"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
EXAMPLE = "en_US-kristin-medium"
# No dot and no slash fits, so a name is safe as a file's.
_NAME = re.compile(r"[a-z]{2,3}_[a-z]{2}-\w{1,40}-(?:x_low|low|medium|high)")


def check_voice(name: str) -> None:
    """Refuse what can be refused without the network."""
    if not _NAME.fullmatch(folded(name)):
        raise InputError(
            f"voice: {name!r} is not a voice's name. Give its language, speaker and quality, "
            f"as in {EXAMPLE}."
        )
    if not find_spec("piper_tts"):
        raise InputError(
            f"{name}: a synthetic voice needs Piper. "
            'Install it from your clone of promovid: pip install ".[voice]"'
        )


def folded(name: str) -> str:
    """The one form of all the ways to type a name."""
    return unicodedata.normalize("NFC", name.lower())


def prepare_voice(name: str) -> list[Path]:
    """The voice's graph and configuration. Once they are whole, this needs no network."""
    check_voice(name)
    # A folder of their own, so that no job waits for a voice that it does not use.
    graph = folder() / "voices" / f"{folded(name)}-{REVISION[:8]}.onnx"
    config = graph.with_suffix(".json")
    if not _is_whole(graph, config):
        with _lock(graph, name):
            if not _is_whole(graph, config):  # else another process fetched it meanwhile
                _make(name, graph, config)
    return [graph, config]


def _lock(graph: Path, name: str) -> AbstractContextManager[object]:
    from filelock import FileLock

    try:
        graph.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(graph.parent / ".lock").acquire()
    except OSError as error:
        raise PromovidError(
            f"{graph}: is missing or damaged, and its folder cannot be written ({error.strerror}). "
            f"Run `promovid setup --voice {name}` as its owner, or set PROMOVID_MODELS to another "
            "folder."
        ) from error


def _make(name: str, graph: Path, config: Path) -> None:
    from promovid.voice.download import download_voice

    if graph.exists():
        progress.notice(f"{graph}: is damaged, so it is being fetched again.")
    weights, settings = download_voice(name)
    for abandoned in graph.parent.glob(f".*{PARTIAL_SUFFIX}"):  # by a writer that was killed
        abandoned.unlink(missing_ok=True)
    with atomic_write(config) as partial:
        partial.write_bytes(settings)
    with atomic_write(graph) as partial:
        partial.write_bytes(weights + _seal(weights, [config]))
