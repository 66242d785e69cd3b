from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from promovid.planning.rhythm.montage import Timeline
from promovid.planning.rhythm.passage import Passage
from promovid.planning.trailer.slots import Slotting, card_fixtures

BEAT = 12


@pytest.mark.parametrize("seed", range(20))
def test_recut_slots_still_tile_the_timeline_on_its_beats(seed):
    rng = np.random.default_rng(seed)
    cuts = (0, *(BEAT * np.cumsum(rng.choice([2, 4, 8], 20))).tolist())
    timeline = Timeline(
        Passage(0, cuts[-1], Fraction(24)), cuts, (0.5,) * 20, tuple(range(0, cuts[-1], BEAT)), ()
    )
    layout = Slotting(timeline, Fraction(24), max_title_frames=50)
    cards = card_fixtures(["x" * rng.integers(3, 50) for _ in range(3)])
    assert all(layout.reserve(card) for card in cards)
    assert layout.suit([60] * 60)
    slots = layout.finished()
    assert slots[0].start_frame == 0 and 0 < cuts[-1] - slots[-1].end_frame <= 50
    assert all(a.end_frame == b.start_frame for a, b in pairwise(slots))
    assert not any(a.fixture and b.fixture for a, b in pairwise(slots))
    assert all(slot.frames % BEAT == 0 < slot.frames for slot in slots)
    assert [slot.fixture for slot in slots if slot.fixture] == cards
    assert all(
        s.frames >= 24 * s.fixture.seconds[0] if s.fixture else s.frames <= 60 for s in slots
    )
    assert not layout.suit([60] * 5)
