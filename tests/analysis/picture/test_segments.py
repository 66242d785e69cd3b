from pathlib import Path

import numpy as np
import pytest

from promovid.analysis.picture.masks import overlap
from promovid.analysis.picture.segments import Segmenter
from promovid.geometry import Box


def test_sam_agrees_with_its_reference_implementation():
    with np.load(Path(__file__).parents[2] / "data" / "reference_outputs.npz") as stored:
        picture, logits, ious = stored["pictures"][0], stored["sam_logits"], stored["sam_ious"]
    segmenter, point = Segmenter(picture.repeat(2, 0).repeat(2, 1)), np.array([[0.5, 0.7]])
    answers = segmenter.ask(point), segmenter.ask(point, Box(0.2, 0.1, 0.8, 0.9), logits[0, 2])
    # The reference leaves out the first mask of four. Rounding sways those that it doubts.
    ours = np.array([answer[1:] for answer in answers])[sure := ious > 0.5]
    assert len(ours) == 5
    for segment, expected, iou in zip(ours, logits[sure], ious[sure], strict=True):
        assert segment.expected_iou == pytest.approx(float(iou), abs=0.06)
        assert overlap(segment.mask, expected > 0) > 0.97
