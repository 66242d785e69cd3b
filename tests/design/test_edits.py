"""Any edit of a promo's storyboard, on simulated listings, gives a plan that keeps the edit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.errors import InputError
from promovid.formats.plan_file import revalidated
from promovid.formats.storyboard import Shot
from tests.simulated_products import (
    WORDS,
    asked,
    designed,
    frames_off_beat,
    listing,
    music,
    proposals,
)

FRAMES = [{"aspect": aspect} for aspect in ("9:16", "4:5", "1:1", "16:9")]
FRAMES += [{"platform": name} for name in ("reels", "amazon-ads", "etsy")]
BRAND = {name: WORDS[name] for name in ("title", "price", "cta")}


def photos(subjects, **changes):
    return [Shot(source=item.source).changed(**changes) for item in subjects]


def said(clip):
    return [text.text for text in clip.texts]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    count=st.integers(2, 9),
    clips=st.lists(st.floats(1.2, 7), max_size=2),
    frame=st.sampled_from(FRAMES),
    duration=st.sampled_from([None, 10, 14.5]),
    data=st.data(),
)
def test_words_stay_with_their_shots_in_any_order(seed, count, clips, frame, duration, data):
    subjects = listing(seed, count, clips)
    (proposal,) = proposals(subjects, **WORDS)
    shots = data.draw(st.permutations([*proposal.shots, Shot(card="New in")]))
    shots = [
        shot.changed(text=(f"Shot {number}",)) if data.draw(st.booleans()) else shot
        for number, shot in enumerate(shots)
    ]
    plan, _ = designed(subjects, shots, duration=duration, **frame, **BRAND)
    _, target = asked(duration=duration, **frame)

    assert revalidated(plan) == plan
    assert target.min_seconds <= plan.duration <= target.max_seconds
    assert duration is None or plan.frames == round(duration * plan.fps)
    assert frames_off_beat(plan) <= 0.53
    assert [clip.source for clip in plan.clips] == [shot.source for shot in shots]
    for clip, shot in zip(plan.clips, shots, strict=True):
        own = [words for words in said(clip) if words not in BRAND.values()]
        assert own == [*filter(None, [shot.card]), *shot.text]
        for text in clip.texts:
            assert target.safe_area.contains(text.box)
            assert 0 <= text.start_frame < text.start_frame + (text.frames or 1) <= clip.frames
    assert "Meadow dress" in said(next(clip for clip in plan.clips if clip.source))
    assert set(BRAND.values()) <= set(said(plan.clips[-1]))


@pytest.mark.parametrize("duration", [None, 15])
@pytest.mark.parametrize("seconds", [0.6, 3, 5.5])
@pytest.mark.parametrize("place", [0, 2, 6])
def test_a_held_shot_ends_on_the_beat_nearest_its_wish(place, seconds, duration):
    subjects = listing(1, 7)
    shots = photos(subjects)
    shots[place] = shots[place].changed(seconds=seconds)
    plan, _ = designed(subjects, shots, duration=duration, **BRAND)
    assert abs(plan.seconds(plan.clips[place].frames) - seconds) <= 30 / music().tempo + 1 / 30
    assert frames_off_beat(plan) <= 0.53


def test_wishes_for_every_shot_set_the_length():
    subjects = listing(1, 3)
    plan, _ = designed(subjects, photos(subjects, seconds=1.1))
    assert [clip.frames for clip in plan.clips] == pytest.approx([32] * 3, abs=1)


def test_a_dropped_photo_is_no_companion_either():
    for seed in range(20):
        subjects = listing(seed, 6)
        shots = photos(subjects)[:3]
        plan, _ = designed(subjects, shots)
        assert set(plan.sources()[:-1]) == {shot.source for shot in shots}


def test_a_length_too_short_for_every_shot_keeps_those_with_words():
    subjects = listing(2, 20)
    shots = photos(subjects)
    shots[7] = shots[7].changed(text=("Soft",))
    plan, notices = designed(subjects, shots, duration=4)
    shown = [clip.source for clip in plan.clips]
    assert shown == [shot.source for shot in shots if shot.source in shown]
    assert {shots[0].source, shots[7].source, shots[-1].source} <= set(shown)
    assert min(clip.frames for clip in plan.clips) >= 8
    assert all(
        (shot.name in "".join(notices).replace("1" + shot.name, "")) != (shot.source in shown)
        for shot in shots
    )
    with pytest.raises(InputError, match="20 shots that have words"):
        designed(subjects, photos(subjects, text=("Soft",)), duration=2)


def test_a_clip_starts_where_it_is_told():
    subjects = listing(2, 3, [7])
    shots = photos(subjects)
    shots.insert(1, shots.pop().changed(start=3.25))
    plan, _ = designed(subjects, shots)
    assert plan.clips[1].source_start == 3.25


def test_a_named_scene_takes_the_title_and_an_end_without_a_place_is_told():
    subjects = listing(1, 3)
    first, second, last = photos(subjects)
    shots = [first, second.changed(scene="hook"), last.changed(scene="claim")]
    plan, notices = designed(subjects, shots, **BRAND)
    assert [said(clip) for clip in plan.clips] == [[], ["Meadow dress"], []]
    assert "The price is not shown" in "".join(notices)
