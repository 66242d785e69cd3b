"""Sentences as unit vectors, which are near each other where the sentences say the same."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from promovid import progress
from promovid.analysis.cache import cached
from promovid.arrays import Floats
from promovid.models import infer, prepare
from promovid.models.registry import MINILM

VERSION = 1
MAX_TOKENS = 128  # what the model was trained on
SPELLING_WIDTH = 2048
# These make up a quarter of English dialogue, and are rare in other languages.
ENGLISH_WORDS = re.compile(
    r"\b(the|you|your|and|it|that|this|what|where|why|how|they|she|with|have|are|not|our|of|at"
    r"|his|him|there|from|would|be|just|know|get|go|come|now|\w+n['\u2019]t|i['\u2019]m)\b"
)
ENGLISH_SHARE = 0.1


@dataclass(frozen=True)
class _Meanings:
    vectors: Floats


def is_english(texts: Sequence[str]) -> bool:
    text = " ".join(texts).casefold()
    return len(ENGLISH_WORDS.findall(text)) > ENGLISH_SHARE * len(text.split())


def meanings(texts: Sequence[str]) -> Floats:
    """A row for each English text, by MiniLM (Reimers and Gurevych 2019; Wang et al. 2020)."""
    key = VERSION, MINILM.revision, list(texts)
    return cached(_Meanings, key, lambda: _embed(texts)).vectors


def spellings(texts: Sequence[str]) -> Floats:
    """For any language: rows that are near where texts share runs of letters."""
    counts = np.zeros((len(texts), SPELLING_WIDTH), np.float32)
    for row, text in zip(counts, texts, strict=True):
        letters = f" {' '.join(re.findall(r'\w+', text.casefold()))} "
        # A Chinese character says as much as several letters do.
        run = 2 if len(letters.encode()) > 2 * len(letters) else 4
        for at in range(max(len(letters) - run + 1, 1)):
            row[zlib.crc32(letters[at : at + run].encode()) % SPELLING_WIDTH] = 1
    return _unit(counts)


def _embed(texts: Sequence[str]) -> _Meanings:
    """One at a time, since in int8 a text's vector would depend on the others of its batch."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(prepare(MINILM)["tokenizer.json"]))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    rows = []
    with progress.task("Reading the lines", len(texts)) as advance:
        for text in texts:
            ids = np.array([tokenizer.encode(text).ids], np.int64)
            (tokens,) = infer(
                MINILM, input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=0 * ids
            )
            rows.append(tokens[0].mean(axis=0))
            advance(1)
    return _Meanings(_unit(np.array(rows)))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
