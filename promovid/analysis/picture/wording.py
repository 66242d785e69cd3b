"""Texts as SigLIP's vectors, which lie near those of the pictures that they describe."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.picture.perception import unit
from promovid.arrays import Floats
from promovid.models import infer, prepare
from promovid.models.registry import SIGLIP_TEXT

if TYPE_CHECKING:
    from tokenizers import Tokenizer

VERSION = (1, SIGLIP_TEXT.version)


@dataclass(frozen=True)
class Wording:
    meaning: Floats  # (768,) of unit length
    pieces: int  # that the tower's English vocabulary needs to spell it


def read_wording(text: str) -> Wording:
    def read() -> Wording:
        encoded = _tokenizer().encode(text)
        meaning = infer(SIGLIP_TEXT, tokens=np.array(encoded.ids, np.int64))[0][0]
        return Wording(unit(meaning), encoded.special_tokens_mask.count(0))

    return cached(Wording, (text, VERSION), read)


@cache
def _tokenizer() -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(prepare(SIGLIP_TEXT)["tokenizer.json"]))
    # The tower was trained on texts that the end mark pads to full length.
    (length,) = SIGLIP_TEXT.inputs["tokens"].shape
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"))
    tokenizer.enable_truncation(length)
    return tokenizer
