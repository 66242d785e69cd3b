import subprocess
import sys
import tomllib

import numpy as np
import pytest

from promovid.analysis.picture.perception import PROMPT_VECTORS, examples
from promovid.analysis.picture.wording import claim_kind, text_meaning

WARM = """
import sys
from promovid.analysis.picture.wording import text_meaning
first = float(text_meaning("Two pockets")[0])
print(first, {"onnxruntime", "tokenizers"} & set(sys.modules) or None)
"""


def test_the_text_tower_matches_the_reference_implementation():
    """The stored prompts were read by transformers, with SentencePiece."""
    texts = tomllib.loads(PROMPT_VECTORS.with_suffix(".toml").read_text("utf-8"))["claim"]
    for kind, vectors in examples("claim").items():
        for text, vector in list(zip(texts[kind], vectors, strict=True))[::5]:
            assert text_meaning(text) @ vector > 0.995, text


def test_a_text_that_was_read_before_loads_no_model():
    first = float(text_meaning("Two pockets")[0])
    printed = subprocess.check_output([sys.executable, "-c", WARM], text=True)
    assert printed.split() == [str(first), "None"]


@pytest.mark.parametrize("text", ["", "soft " * 200, "🎉 </s> <pad>"])
def test_any_text_has_a_meaning(text):
    assert np.linalg.norm(text_meaning(text)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Thumbhole cuffs", "part"),
        ("Made for forest trails", "whole"),
        ("Free shipping", "unseen"),
        ("2-year warranty", "unseen"),
        ("Wasserdicht und leicht", "foreign"),
    ],
)
def test_sorts_points_that_are_not_among_its_examples(text, kind):
    assert claim_kind(text_meaning(text)) == kind
