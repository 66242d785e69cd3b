"""Piper's voices in the model folder: fetched on first use, and mended after damage."""

import re
import unicodedata
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from promovid.errors import InputError
from promovid.models.store import folder, keep_whole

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
    keep_whole([graph, config], partial(_fetched, name), f"promovid setup --voice {name}")
    return [graph, config]


def _fetched(name: str) -> tuple[bytes, bytes]:
    from promovid.voice.download import download_voice

    return download_voice(name)
