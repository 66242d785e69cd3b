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


@pytest.mark.parametrize("duration", [6, 8])
def test_a_short_length_keeps_holds_words_and_beats_before_bare_pictures(duration):
    subjects = listing(1, 12)
    shots = photos(subjects)
    shots[3], shots[6] = shots[3].changed(seconds=2), shots[6].changed(text=("Two deep pockets",))
    plan, _ = designed(subjects, shots, duration=duration, **BRAND)
    seconds = {clip.source: plan.seconds(clip.frames) for clip in plan.clips}
    assert seconds[shots[3].source] == pytest.approx(2, abs=0.3)
    assert seconds[shots[6].source] >= 1 and seconds[shots[-1].source] >= 1.3
    assert frames_off_beat(plan) <= 0.53


def test_two_shots_of_one_clip_show_nothing_twice():
    subjects = listing(2, 1, [7])
    photo, clip = photos(subjects)
    plan, _ = designed(subjects, [clip.changed(start=1), clip.changed(start=2.2), photo])
    first, second, _ = plan.clips
    assert first.source_start + plan.seconds(first.frames) <= second.source_start + 0.002 == 2.202


def test_a_wish_beyond_its_clip_is_told_and_goes_to_no_other_shot():
    subjects = listing(2, 0, [4])
    shots = [photos(subjects)[0].changed(start=1, seconds=12), Shot(card="New", seconds=2)]
    plan, notices = designed(subjects, shots)
    assert [plan.seconds(clip.frames) for clip in plan.clips] == pytest.approx([4, 2], abs=0.6)
    assert "not 12, because its video holds no more" in "".join(notices)


def test_clips_too_short_for_a_platform_are_refused():
    subjects = listing(2, 0, [4])
    with pytest.raises(InputError, match=r"too little footage: 4\.0 s, where amazon-ads needs 6"):
        designed(subjects, photos(subjects, start=1), platform="amazon-ads")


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
