import numpy as np

from promovid.analysis.speech import survey
from tests.tiny_product import SAMPLES


def test_a_film_that_is_read_in_parts_keeps_its_times(monkeypatch):
    whole = survey._survey(SAMPLES / "film.mp4", None)
    monkeypatch.setattr(survey, "PART_STEPS", 640)
    parts = survey._survey(SAMPLES / "film.mp4", None)
    assert abs(len(parts.chances) - len(whole.chances)) <= 1
    assert np.percentile(abs(parts.levels_db[:2800] - whole.levels_db[:2800]), 99) < 0.5
