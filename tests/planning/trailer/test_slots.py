from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from promovid.cue import Cue
from promovid.formats.settings import TrailerSettings
from promovid.planning.rhythm.montage import Timeline
from promovid.planning.rhythm.passage import Passage
from promovid.planning.trailer.fixtures import card_fixtures, quotation
from promovid.planning.trailer.slots import Slotting
from promovid.planning.trailer.speakers import line_fixture

BEAT, FPS = 12, Fraction(24)


def slotting(rng, flurry_share=0):
    cuts = (0, *(BEAT * np.cumsum(rng.choice([2, 4, 8], 20))).tolist())
    flurry = cuts[round(19 * (1 - flurry_share))]
    beats = tuple(range(0, cuts[-1], BEAT))
    timeline = Timeline(Passage(0, cuts[-1], FPS), cuts, (0.5,) * 20, beats, (), flurry)
    return Slotting(timeline, FPS, max_ending_frames=50), timeline


@pytest.mark.parametrize("seed", range(10))
def test_recut_slots_still_tile_the_timeline_on_its_beats(seed):
    layout, timeline = slotting(rng := np.random.default_rng(seed))
    cards = card_fixtures(TrailerSettings(cards=["x" * rng.integers(3, 50) for _ in range(3)]))
    assert all(layout.reserve(card) for card in cards)
    assert layout.suit([60] * 60)
    slots = layout.finished("establishing")
    assert slots[0].start_frame == 0 and 0 < timeline.cuts[-1] - slots[-1].end_frame <= 50
    assert all(a.end_frame == b.start_frame for a, b in pairwise(slots))
    assert not any(a.fixture and b.fixture for a, b in pairwise(slots))
    assert all(slot.frames % BEAT == 0 < slot.frames for slot in slots)
    assert [slot.fixture for slot in slots if slot.fixture] == cards
    assert all(
        s.frames >= 24 * s.fixture.seconds[0] if s.fixture else s.frames <= 60 for s in slots
    )
    assert not layout.suit([60] * 5)


@pytest.mark.parametrize("seed", range(10))
def test_lines_keep_their_order_and_clear_of_each_other_the_cards_and_the_flurry(seed):
    layout, timeline = slotting(rng := np.random.default_rng(seed), flurry_share=0.2)
    assert layout.reserve(*card_fixtures(TrailerSettings(cards=["SOON"])))
    cues = [Cue(10 * n, 10 * n + rng.uniform(1, 5), "Go.") for n in range(5)]
    placed = [c for n, c in enumerate(cues) if layout.reserve(line_fixture(c, None, (n + 0.5) / 5))]
    slots = [slot for slot in layout.finished("establishing") if slot.fixture]
    assert [slot.fixture.cue for slot in slots if slot.is_open] == placed and len(placed) >= 4
    ends = [
        s.start_frame + 24 * (cue.end - cue.start) if (cue := s.fixture.cue) else s.end_frame
        for s in slots
    ]
    starts = [*(slot.start_frame for slot in slots[1:]), timeline.flurry]
    assert all(end <= start + 5 for end, start in zip(ends, starts, strict=True))


@pytest.mark.parametrize(
    ("typed", "words", "source"),
    [
        ("A triumph -- The Post", "A triumph", "The Post"),
        ("Big, bold - and funny\u2014Screen Weekly", "Big, bold - and funny", "Screen Weekly"),
        ("Edge-of-the-seat - Jean-Luc B.", "Edge-of-the-seat", "Jean-Luc B."),
        ("Jaw-dropping", "Jaw-dropping", None),
    ],
)
def test_a_quotation_is_parted_from_its_source_at_the_last_dash(typed, words, source):
    assert (quotation(typed).card, quotation(typed).by) == (words, source)
