"""Texts as SigLIP's vectors, which lie near those of the pictures that they describe."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.picture.perception import examples, unit
from promovid.arrays import Floats
from promovid.models import infer, prepare
from promovid.models.registry import SIGLIP_TEXT

if TYPE_CHECKING:
    from tokenizers import Tokenizer

VERSION = (2, SIGLIP_TEXT.version)
RIDGE = 0.3  # examples that are left out in turn fare alike from 0.05 to 0.5


@dataclass(frozen=True)
class _Wording:
    meaning: Floats


def text_meaning(text: str) -> Floats:
    """(768,) of unit length. The tower is loaded only for a text that it has never read."""

    def read() -> _Wording:
        tokens = np.array(_tokenizer().encode(text).ids, np.int64)
        return _Wording(unit(infer(SIGLIP_TEXT, tokens=tokens)[0][0]))

    return cached(_Wording, (text, VERSION), read).meaning


def claim_kind(meaning: Floats) -> str:
    """The kind under `claim` in prompts.toml that a selling point is most like."""
    weights, bias = _regression()
    return list(examples("claim"))[int(np.argmax(meaning @ weights + bias))]


@cache
def _regression() -> tuple[Floats, Floats]:
    """Ridge regression from the examples to their kinds, in its dual form."""
    kinds = list(examples("claim").values())
    labels = np.repeat(np.eye(len(kinds)), [len(own) for own in kinds], axis=0)
    centre, shares = np.concatenate(kinds).mean(axis=0), labels.mean(axis=0)
    known = np.concatenate(kinds) - centre
    weights = known.T @ np.linalg.solve(
        known @ known.T + RIDGE * np.eye(len(known)), labels - shares
    )
    return weights, shares - centre @ weights


@cache
def _tokenizer() -> Tokenizer:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(prepare(SIGLIP_TEXT)["tokenizer.json"]))
    # The tower was trained on texts that the end mark pads to full length.
    length = int(SIGLIP_TEXT.inputs["tokens"].shape[0])
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"))
    tokenizer.enable_truncation(length)
    return tokenizer
