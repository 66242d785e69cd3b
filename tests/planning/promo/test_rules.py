"""The planner and design keep their rules on simulated listings of every shape."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.items import Item
from promovid.design.framing import find_crops
from promovid.design.palette import Palette
from promovid.design.pictures import BLEED, close_up
from promovid.errors import InputError
from promovid.formats.look import load_look
from promovid.geometry import WHOLE, Box
from promovid.planning.promo.sights import Spot
from tests.simulated_products import (
    WORDS,
    asked,
    frames_off_beat,
    in_colours,
    listing,
    music,
    promo,
    proposals,
    simulated,
    subject_in,
)
from tests.tiny_product import words as shown_words


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    photos=st.integers(1, 9),
    clips=st.lists(st.floats(0.8, 7), max_size=3),
    frame=st.sampled_from(
        [{"aspect": a} for a in ("9:16", "4:5", "3:4", "1:1", "16:9")]
        + [{"platform": p} for p in ("reels", "tiktok", "amazon-ads", "etsy")]
    ),
    preset=st.sampled_from(["default", "shoes", "home"]),
    words=st.sampled_from([{}, WORDS]),
    duration=st.sampled_from([None, 6, 11.5]),
)
def test_every_plan_keeps_the_rules(seed, photos, clips, frame, preset, words, duration):
    subjects = listing(seed, photos, clips)
    plan = promo(subjects, preset=preset, duration=duration, **frame, **words)
    _, target = asked(preset=preset, duration=duration, **frame)
    by_path = {item.source: item for item in subjects}
    assert target.min_seconds <= plan.duration <= target.max_seconds
    fps = float(plan.fps)
    assert duration is None or plan.frames == round(duration * fps)
    assert shown_words(plan) == (
        {*WORDS["points"], "Meadow dress", "49", "Buy"} if words else set()
    )
    used = defaultdict(list)
    assert frames_off_beat(plan) <= 0.53
    for index, clip in enumerate(plan.clips):
        item, picture = by_path[clip.source], clip.pictures[0]
        if window := item.features.window:
            before, after = plan.handles(index)
            span = clip.source_start - before / fps, clip.source_start + (clip.frames + after) / fps
            assert window.start - 1e-3 <= span[0] and span[1] <= window.end + 1e-3
            used[item].append(span)
        assert not (picture.fill == "blur" and target.platform and target.platform.bars_banned)
        crops = [crop for crop in (picture.crop, picture.crop_end) if crop]
        for crop in crops:
            product = subjects[item].box
            assert item.features.backdrop or WHOLE.contains(crop)
            if not clip.close_up:
                assert crop.contains(product, slack=BLEED / 10)
            on_screen = product.relative_to(crop).intersection(WHOLE).within(picture.box)
            for text in clip.texts:
                assert target.safe_area.contains(text.box)
                assert text.box.intersection(on_screen).area == 0
    assert all(len(spans) == 1 for spans in used.values())


@pytest.mark.parametrize("clips", [[3.0], [0.9], [5.0, 1.2], [4.0] * 6, [1.2] * 9, [7.5, 7.5]])
@pytest.mark.parametrize("words", [{}, WORDS])
def test_clips_alone_make_a_promo_without_a_loop(clips, words):
    plan = promo(listing(0, 0, clips), **words)
    assert len({clip.source for clip in plan.clips}) == len(plan.clips)
    assert min(0.55 * sum(clips), 12) <= plan.duration <= sum(clips)


@pytest.mark.parametrize(
    ("clips", "duration"), [([0.8] * 24, 15), ([4.0] * 4, 15), ([5.0] * 3, 15)]
)
def test_clips_that_are_long_enough_fill_a_duration(clips, duration):
    plan = promo(listing(0, 0, clips), duration=duration)
    assert plan.frames == 30 * duration
    assert all(0.5 * 30 <= clip.frames <= 30 * clips[0] for clip in plan.clips)


@pytest.mark.parametrize(("points", "duration"), [(["word " * 14] * 3, None), (["Soft"] * 4, 9)])
def test_each_point_gets_a_shot_and_time_to_be_read(points, duration):
    plan = promo(listing(5, 9), points=points, duration=duration)
    said = [(t.text, t.frames or c.frames - t.start_frame) for c in plan.clips for t in c.texts]
    assert len([clip for clip in plan.clips if clip.texts]) == len(points)
    assert all(frames / 30 > 0.4 + len(text) / 30 for text, frames in said)


def test_few_photos_share_a_long_duration_evenly():
    plan = promo(listing(6, 2), duration=35)
    held = [clip.frames for clip in plan.clips[1:]]
    assert max(held) < 1.3 * min(held)


def test_a_focus_point_on_the_product_leaves_it_whole():
    subjects = listing(7, 12)
    item = next(item for item in subjects if item.features.backdrop)
    box, name = subjects[item].box, item.source.name
    plan = promo(subjects, first=name, focus={name: (box.left, box.bottom)})
    assert plan.clips[0].pictures[0].crop.contains(box) and plan.clips[0].pictures[
        0
    ].crop_end.contains(box)


def test_too_little_footage_for_a_duration_is_an_error():
    with pytest.raises(InputError, match="too little footage"):
        promo(listing(0, 0, [3.0]), duration=10)


def test_pins_and_captions_are_obeyed():
    options = {"first": "7.jpg", "last": "3", "include": "11.jpg", "captions": {"5.jpg": "Lined"}}
    plan = promo(listing(1, 20), **options)
    names = [clip.source.name for clip in plan.clips]
    assert (names[0], names[-1]) == ("7.jpg", "3.jpg") and "11.jpg" in names
    assert (
        shown_words(plan) == {"Lined"} == {t.text for t in plan.clips[names.index("5.jpg")].texts}
    )


def test_a_focus_point_wins_over_the_product_found():
    subjects = listing(2, 3)
    plan = promo(subjects, first="0.jpg", focus={"0.jpg": "0.95, 0.9"})
    point = Box.around(0.95, 0.9, 0, 0)
    assert plan.clips[0].pictures[0].crop.contains(point) and (
        plan.clips[0].pictures[0].crop_end or WHOLE
    ).contains(point)


def test_variants_differ_and_repeat():
    def variants(**options):
        return [found.shots for found in proposals(listing(3, 8), variants=4, **options)]

    found = variants()
    assert len({shots[0].source for shots in found}) == 4
    assert len({tuple(shot.source for shot in shots[1:]) for shots in found}) == 4
    assert found == variants() != variants(seed=1)


def test_the_shots_are_the_same_for_every_shape():
    found = [proposals(listing(8, 4), aspect=aspect, **WORDS) for aspect in ("9:16", "1:1", "16:9")]
    assert found[0] == found[1] == found[2]


def test_the_paper_preset_is_eight_items_of_a_second_and_a_half():
    plan = promo(listing(4, 14), preset="paper")
    assert [clip.frames for clip in plan.clips] == [45] * 8
    assert len({clip.source for clip in plan.clips}) == 8
    topics = [clip.topic for clip in plan.clips]
    assert topics == sorted(topics)


@pytest.mark.parametrize(("height", "shows_head"), [(0.3, True), (0.4, True), (0.85, False)])
def test_a_loose_close_up_of_a_model_keeps_the_head(height, shows_head):
    figure = Box(0.35, 0.05, 0.65, 0.95)
    item, _ = simulated(np.random.default_rng(0), "model.jpg")
    backdrop = Backdrop((255, 255, 255), (False,) * 4)
    item = Item(
        item.source, replace(item.features, width=800, height=800, person=1, backdrop=backdrop)
    )
    spot, size = Spot(item, (0.5, height)), (1080, 1080)
    crop = find_crops(close_up(spot, subject_in(figure), size, 0.7), size).settled
    assert crop.contains(Box.around(*spot.point, 0, 0))
    assert (crop.top <= figure.top) == shows_head


@pytest.mark.parametrize("points", range(1, 7))
@pytest.mark.parametrize("duration", [4, 6, 10])
def test_more_points_than_slots_all_show(duration, points):
    said = [f"Point {number}" for number in range(points)]
    plan = promo(listing(1, 5), preset="home", duration=duration, title="Pot", points=said)
    assert set(said) <= shown_words(plan)
    assert plan.duration == duration


@pytest.mark.parametrize("duration", [2, 3, 5, 6])
def test_a_short_promo_never_cuts_from_a_photo_to_itself(duration):
    plan = promo(listing(1, 5), preset="home", duration=duration, **WORDS)
    assert plan.clips[0].source != plan.clips[1].source


def test_a_logo_gets_a_plate_where_any_of_its_colours_would_be_lost():
    logo = Path("logo.png")
    palette = Palette(
        load_look("plain")[0].colours, "#401828", None, {logo: ("#000000", "#e04020")}
    )
    assert palette.logo_plate(logo, "#401828") == "#ffffff"
    assert palette.logo_plate(logo, "#ffffff") is None


def test_colours_swap_in_place_on_beats_under_one_move(monkeypatch):
    subjects = in_colours(listing(3, 7), 4, monkeypatch)
    plan = promo(subjects, duration=15)
    ((index, clip),) = [(n, c) for n, c in enumerate(plan.clips) if c.scene == "colourways"]
    assert [p.source for p in clip.pictures] == [item.source for item in subjects][:4]
    shown = [plan.shown_frames(index, picture) for picture in clip.pictures]
    before, after = plan.handles(index)
    assert [frame for frames in shown for frame in frames] == [*range(-before, clip.frames + after)]
    for frames, (one, other) in zip(shown[1:], pairwise(clip.pictures), strict=True):
        time = plan.music.start + plan.seconds(plan.cuts[index] + frames.start)
        assert np.abs(music().beats - time).min() < 0.02
        assert one.box == other.box and one.crop != other.crop
        assert one.crop_end == pytest.approx(other.crop, abs=0.003)
