from types import SimpleNamespace

import numpy as np
import pytest

from promovid.analysis.film import focus


@pytest.mark.parametrize("side", [1, -1])
def test_the_empty_side_of_a_wide_figure_loses_its_weight(monkeypatch, side):
    def perceive(crops):
        return [SimpleNamespace(character=float(crop.any()), person=0) for crop in crops]

    monkeypatch.setattr(focus, "perceive", perceive)
    picture = np.zeros((90, 160, 3), np.uint8)
    picture[:, 80:120] = 255  # the face, over columns 8 to 11
    columns = np.zeros(16)
    columns[4:13] = [1.2, 1.2, 1.2, 1.2, 1.2, 1, 1, 1, 1]
    factors = focus._people(picture[:, ::side], columns[::side])[::side]
    assert factors[4] < 0.1 * factors[8:12].min()
