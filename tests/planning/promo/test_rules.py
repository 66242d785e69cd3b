"""The planner keeps its rules on simulated listings of every shape."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.film.shots import SourceShot
from promovid.analysis.music.features import describe_music
from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.items import Item, ItemFeatures, Subject
from promovid.errors import InputError
from promovid.formats.preset import gather
from promovid.geometry import WHOLE, Box
from promovid.lettering import count_lines
from promovid.planning.promo.casting import Cast, cast_items
from promovid.planning.promo.choices import read_choices
from promovid.planning.promo.framing import find_room
from promovid.planning.promo.palette import LIGHT
from promovid.planning.promo.pictures import BLEED, close_up
from promovid.planning.promo.planner import plan_variants
from promovid.planning.promo.stock import Stock
from promovid.planning.promo.supply import Brief
from promovid.planning.promo.words import Mark
from promovid.planning.target import targets
from promovid.planning.topics import find_topics
from promovid.planning.wundt import PRIOR
from tests.generated_music import band

FOLDER = Path("listing")
SIZES = [(800, 800), (3000, 2000), (1200, 1600), (400, 300), (1920, 1080), (700, 2400)]
WORDS = {"title": "Meadow dress", "points": ["Soft", "Two pockets"], "price": "49", "cta": "Buy"}


@cache
def music():
    return describe_music(band(40, bpm=112).samples)


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def simulated(rng, name, *, seconds=None):
    width, height = SIZES[rng.integers(len(SIZES))]
    box = Box(*rng.uniform(0.02, 0.4, 2), *rng.uniform(0.6, 0.98, 2))
    is_studio = rng.random() < 0.5
    features = ItemFeatures(
        width=width,
        height=height,
        content=WHOLE,
        window=SourceShot(1.0, 1.0 + seconds) if seconds else None,
        best_time=1 + rng.random() * (seconds or 0),
        aesthetics=rng.random(),
        arousal=rng.random(),
        condition=1.0,
        motion=0.0,
        text=0.0,
        detail=0.0,
        person=rng.random(),
        embedding=unit(rng.normal(size=384)),
        meaning=unit(rng.normal(size=768)),
        thumbnail=rng.integers(0, 255, (64, 64, 3), np.uint8),
        backdrop=Backdrop((250, 250, 250), box, (False,) * 4) if is_studio else None,
        is_cutout=False,
    )
    count = 0 if seconds else rng.integers(4)
    points = tuple(Box.around(*rng.uniform(0.2, 0.8, 2), 0, 0).within(box) for _ in range(count))
    textures = tuple(unit(rng.normal(size=384)) for _ in points)
    return Item(FOLDER / name, features), Subject(box, points, textures)


def listing(seed, photos, clips=()):
    rng = np.random.default_rng(seed)
    stills = [simulated(rng, f"{n}.jpg") for n in range(photos)]
    return dict(stills + [simulated(rng, f"{n}.mp4", seconds=s) for n, s in enumerate(clips)])


def plans(subjects, **options):
    request = gather(FOLDER, "promo", options)
    (target,) = targets(request, size=(1080, 1920), fps=Fraction(30))
    items = list(subjects)
    choices = read_choices(items, FOLDER, request.settings)
    stock = Stock(subjects, find_topics(items, 3), choices, target)
    cast, counter = cast_items(items, choices), partial(count_lines, font=None)
    brief = Brief(cast, stock, choices, music(), request.settings, PRIOR, None, counter)
    return plan_variants(brief, track=Path("music.wav"), everything=items), target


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
    (plan,), target = plans(subjects, preset=preset, duration=duration, **frame, **words)
    by_path = {item.source: item for item in subjects}
    assert target.min_seconds <= plan.duration <= target.max_seconds
    fps = float(plan.fps)
    assert duration is None or plan.frames == round(duration * fps)
    assert {text.text for text in plan.texts} == (
        {*WORDS["points"], "Meadow dress", "49", "Buy"} if words else set()
    )
    used = defaultdict(list)
    for index, clip in enumerate(plan.clips):
        item = by_path[clip.source]
        if index:
            cut = plan.music.start + clip.start_frame / fps
            assert np.abs(music().beats - cut).min() <= 0.5 / fps + 1e-3
        if window := item.features.window:
            before, after = plan.handles(index)
            span = clip.source_start - before / fps, clip.source_start + (clip.frames + after) / fps
            assert window.start - 1e-3 <= span[0] and span[1] <= window.end + 1e-3
            used[item].append(span)
        assert not (clip.fill == "blur" and target.platform and target.platform.bars_banned)
        crops = [crop for crop in (clip.crop, clip.crop_end) if crop]
        texts = [t for t in plan.texts if clip.start_frame <= t.start_frame < clip.end_frame]
        for crop in crops:
            product = subjects[item].box
            assert item.features.backdrop or WHOLE.contains(crop)
            if clip.role != "close-up":
                assert crop.contains(product, slack=BLEED / 10)
            on_screen = product.relative_to(crop).intersection(WHOLE).within(clip.box)
            for text in texts:
                assert target.safe_area.contains(text.box)
                assert text.box.intersection(on_screen).area == 0
    assert all(len(spans) == 1 for spans in used.values())


@pytest.mark.parametrize("clips", [[3.0], [0.9], [5.0, 1.2], [4.0] * 6, [1.2] * 9, [7.5, 7.5]])
@pytest.mark.parametrize("words", [{}, WORDS])
def test_clips_alone_make_a_promo_without_a_loop(clips, words):
    (plan,), _ = plans(listing(0, 0, clips), **words)
    assert len({clip.source for clip in plan.clips}) == len(plan.clips)
    assert min(0.55 * sum(clips), 12) <= plan.duration <= sum(clips)


@pytest.mark.parametrize(
    ("clips", "duration"), [([0.8] * 24, 15), ([4.0] * 4, 15), ([5.0] * 3, 15)]
)
def test_clips_that_are_long_enough_fill_a_duration(clips, duration):
    (plan,), _ = plans(listing(0, 0, clips), duration=duration)
    assert plan.frames == 30 * duration
    assert all(0.5 * 30 <= clip.frames <= 30 * clips[0] for clip in plan.clips)


@pytest.mark.parametrize(("points", "duration"), [(["word " * 14] * 3, None), (["Soft"] * 4, 9)])
def test_each_point_gets_a_shot_and_time_to_be_read(points, duration):
    (plan,), _ = plans(listing(5, 9), points=points, duration=duration)
    assert len({text.start_frame for text in plan.texts}) == len(points)
    assert all(text.frames / 30 > 0.4 + len(text.text) / 30 for text in plan.texts)


def test_few_photos_share_a_long_duration_evenly():
    (plan,), _ = plans(listing(6, 2), duration=35)
    held = [clip.frames for clip in plan.clips[1:]]
    assert max(held) < 1.3 * min(held)


def test_a_focus_point_on_the_product_leaves_it_whole():
    subjects = listing(7, 12)
    item = next(item for item in subjects if item.features.backdrop)
    box, name = subjects[item].box, item.source.name
    (plan,), _ = plans(subjects, first=name, focus={name: (box.left, box.bottom)})
    assert plan.clips[0].crop.contains(box) and plan.clips[0].crop_end.contains(box)


def test_too_little_footage_for_a_duration_is_an_error():
    with pytest.raises(InputError, match="too little footage"):
        plans(listing(0, 0, [3.0]), duration=10)


def test_pins_and_captions_are_obeyed():
    options = {"first": "7.jpg", "last": "3", "include": "11.jpg", "captions": {"5.jpg": "Lined"}}
    (plan,), _ = plans(listing(1, 20), **options)
    names = [clip.source.name for clip in plan.clips]
    assert (names[0], names[-1]) == ("7.jpg", "3.jpg") and "11.jpg" in names
    (caption,) = plan.texts
    captioned = plan.clips[names.index("5.jpg")]
    assert captioned.start_frame <= caption.start_frame < caption.end_frame <= captioned.end_frame


def test_a_focus_point_wins_over_the_product_found():
    subjects = listing(2, 3)
    (plan,), _ = plans(subjects, first="0.jpg", focus={"0.jpg": "0.95, 0.9"})
    point = Box.around(0.95, 0.9, 0, 0)
    assert plan.clips[0].crop.contains(point) and (plan.clips[0].crop_end or WHOLE).contains(point)


def test_variants_differ_are_ranked_and_repeat():
    found, _ = plans(listing(3, 8), variants=4)
    assert len({plan.clips[0].source for plan in found}) == 4
    assert len({tuple(clip.source for clip in plan.clips[1:]) for plan in found}) == 4
    assert len({plan.music.start for plan in found}) > 1
    assert all(a.notes.score >= b.notes.score for a, b in pairwise(found))
    assert (
        found == plans(listing(3, 8), variants=4)[0] != plans(listing(3, 8), variants=4, seed=1)[0]
    )


def test_the_paper_preset_is_eight_items_of_a_second_and_a_half():
    (plan,), _ = plans(listing(4, 14), preset="paper")
    assert [clip.frames for clip in plan.clips] == [45] * 8
    assert len({clip.source for clip in plan.clips}) == 8
    topics = [clip.topic for clip in plan.clips]
    assert topics == sorted(topics)


@pytest.mark.parametrize(("height", "shows_head"), [(0.3, True), (0.4, True), (0.85, False)])
def test_a_loose_close_up_of_a_model_keeps_the_head(height, shows_head):
    figure = Box(0.35, 0.05, 0.65, 0.95)
    item, _ = simulated(np.random.default_rng(0), "model.jpg")
    backdrop = Backdrop((255, 255, 255), figure, (False,) * 4)
    item = Item(
        item.source, replace(item.features, width=800, height=800, person=1, backdrop=backdrop)
    )
    point, size = Box.around(0.5, height, 0, 0), (1080, 1080)
    crop = find_room(close_up(item, Subject(figure, (), ()), point, size, 0.7), size).settled
    assert crop.contains(point)
    assert (crop.top <= figure.top) == shows_head


@pytest.mark.parametrize("points", range(1, 7))
@pytest.mark.parametrize("duration", [4, 6, 10])
def test_more_points_than_slots_all_show(duration, points):
    said = [f"Point {number}" for number in range(points)]
    (plan,), _ = plans(listing(1, 5), preset="home", duration=duration, title="Pot", points=said)
    assert set(said) <= {text.text for text in plan.texts}
    assert plan.duration == duration


@pytest.mark.parametrize("duration", [2, 3, 5, 6])
def test_a_short_promo_never_cuts_from_a_photo_to_itself(duration):
    (plan,), _ = plans(listing(1, 5), preset="home", duration=duration, **WORDS)
    assert plan.clips[0].source != plan.clips[1].source


def test_a_logo_gets_a_plate_where_any_of_its_colours_would_be_lost():
    mark = Mark(Path("logo.png"), ("#000000", "#e04020"))
    assert mark.plate_on("#401828") == LIGHT
    assert mark.plate_on("#ffffff") is None


@pytest.mark.parametrize("points", [0, 6])
def test_a_colour_run_is_quick_and_no_colour_is_a_flash(monkeypatch, points):
    subjects = listing(3, 7)
    leader, *others = list(subjects)[:4]

    def cast(items, choices):
        return Cast([item for item in items if item not in others], {leader: [leader, *others]})

    monkeypatch.setitem(globals(), "cast_items", cast)
    (plan,), _ = plans(subjects, duration=15, points=["Padded sleeve for a laptop"] * points)
    run = [clip.frames for clip in plan.clips if clip.role == "colourway"]
    assert min(clip.frames for clip in plan.clips) >= 10
    assert points or (len(run) > 1 and max(run) < plan.clips[0].frames)
