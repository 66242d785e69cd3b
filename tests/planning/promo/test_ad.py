"""An ad's shots and their lengths, and where selling points go, on simulated listings."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.items import Item
from promovid.analysis.picture.perception import examples
from promovid.design.product import ProductStager
from promovid.design.scenes import book
from promovid.design.timing import Timer
from promovid.formats.look import load_look
from promovid.geometry import Box
from promovid.planning.promo.claims import Placement
from promovid.planning.promo.points import reworded
from promovid.planning.rhythm.pacing import reading_seconds
from tests.simulated_products import (
    asked,
    in_colours,
    listing,
    music,
    proposals,
    simulated,
    subject_in,
    unit,
)

BRAND = {"title": "Meadow dress", "price": "$59", "cta": "Shop now"}
POINTS = ["Two deep pockets", "Soft organic cotton", "Made in Porto"]
PRODUCT = Box(0.2, 0.1, 0.8, 0.9)
PARTS = [(0.3, 0.2), (0.7, 0.45), (0.35, 0.8)]


def photo(name, side=2400, *, doubt=None, cut_sides=(False,) * 4, box=PRODUCT, **features):
    """On white, and as good as any other unless it is changed."""
    rng = np.random.default_rng(list(name.encode()))
    item, _ = simulated(rng, name)
    usual = {"width": side, "height": side, "aesthetics": 0.5, "arousal": 0.5}
    usual["meaning"] = np.zeros(768)
    usual["backdrop"] = Backdrop((255, 255, 255), cut_sides)
    details = tuple(Box.around(*part, 0, 0) for part in PARTS)
    subject = subject_in(box, details, tuple(unit(rng.normal(size=384)) for _ in PARTS), doubt)
    item = Item(item.source, replace(item.features, **usual | features))
    return {item: replace(subject, cut_sides=cut_sides)}


def photos(count):
    return {item: subject for n in range(count) for item, subject in photo(f"{n}.jpg").items()}


def ad(subjects, **options):
    (proposal,) = proposals(subjects, is_designed=True, **options)
    return proposal.shots


def timed_ad(subjects, shots, **options):
    settings, target = asked(**options)
    files = {item.source: item for item in subjects}
    durations = {i.source: i.features.window.end for i in subjects if i.features.window}
    items = {shot: files[shot.source] for shot in shots}
    stager = ProductStager(items, subjects, {}, durations, settings, files)
    brand = {name: getattr(settings, name) for name in BRAND}
    bookings = book(shots, "promo", load_look("plain")[0], brand)
    timing = Timer(music(), settings, target, stager, is_designed=True).time(bookings)
    return timing.bookings, timing.notices


def seconds(bookings):
    return [booking.frames / 30 for booking in bookings]


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    count=st.integers(1, 12),
    clips=st.lists(st.floats(0.8, 7), max_size=2),
    preset=st.sampled_from(["default", "shoes", "home"]),
    points=st.integers(0, 3),
    offer=st.sampled_from([{}, BRAND, BRAND | {"old_price": "$84", "code": "TEN"}]),
    duration=st.sampled_from([None, 10, 15, 30]),
)
def test_every_ad_keeps_the_rules(seed, count, clips, preset, points, offer, duration):
    subjects, options = (
        listing(seed, count, clips),
        {"preset": preset, "duration": duration} | offer,
    )
    shots = ad(subjects, points=POINTS[:points], **options)
    bookings, notices = timed_ad(subjects, shots, **options)
    lengths, scenes = seconds(bookings), [booking.scene_name for booking in bookings]
    assert (notices, len(bookings)) == ([], len(shots))
    assert sum(lengths) == pytest.approx(duration or {"home": 18}.get(preset, 14.5), abs=1.7)
    assert (scenes[0], scenes[-1]) == ("hook", "end card")
    assert 1.3 < lengths[0] < 3.6 and 1.6 < lengths[-1] <= min(sum(lengths) / 3 + 0.01, 3.6)
    assert max(lengths) < 4
    assert sorted(text for shot in shots for text in shot.text) == sorted(POINTS[:points])
    for shot, length in zip(shots, lengths, strict=True):
        assert not shot.text or (shot.scene is None and length > 0.6 * reading_seconds(shot.text))
    assert "offer" not in scenes[2:] and scenes.count("grid") <= 1
    assert duration == 10 or (scenes[1] == "offer") == ("code" in offer)
    assert scenes[1] != "grid" or len(scenes) <= 4
    windows = [shot.source for shot in shots if shot.start is not None]
    assert len(windows) == len(set(windows))


@pytest.mark.parametrize("points", [[], POINTS[:2]])
def test_one_photo_gives_a_full_ad_of_whole_views_and_close_ups_in_turn(points):
    subjects = photos(1)
    shots = ad(subjects, points=points, **BRAND)
    bookings, _ = timed_ad(subjects, shots, **BRAND)
    assert 6 <= len(shots) <= 9 and sum(seconds(bookings)) == pytest.approx(15, abs=1.1)
    assert [shot.scene for shot in shots].count("grid") == 1
    assert len({shot.focus for shot in shots if shot.scene == "detail"}) >= 2 - bool(points)
    assert all(a.scene_name != b.scene_name for a, b in pairwise(bookings))


def test_a_long_ad_never_shows_the_same_view_twice_running():
    figure = Box(0.35, 0.05, 0.65, 0.95)
    for subjects in (
        photos(1),
        photo("a.jpg", 800, box=figure) | photo("back.jpg", 800, box=figure),
    ):
        shots = ad(subjects, duration=30)[1:-1]
        assert len(shots) >= 8
        assert all(len({(s.source, s.scene, s.focus) for s in two}) == 2 for two in pairwise(shots))


@pytest.mark.parametrize("is_unseen", [True, False])
def test_only_what_cannot_be_seen_moves_from_a_worn_view_to_a_close_up(is_unseen):
    placements = [Placement(point, is_unseen=is_unseen) for point in POINTS]
    shots = ad(photos(1), points=POINTS, placements=placements)
    scenes = {shot.text[0]: shot.scene for shot in shots if shot.text}
    assert [scenes[point] == "detail" for point in POINTS] == [False, is_unseen, is_unseen]


def test_two_points_on_one_photo_get_a_shot_each_and_no_filler():
    subjects = photos(3)
    placements = [Placement(point, [*subjects][1]) for point in POINTS]
    shots = ad(subjects, points=POINTS, placements=placements)
    assert [shot.text for shot in shots if shot.text] == [(point,) for point in POINTS]
    assert sum(not (shot.text or shot.beside) for shot in shots[1:-1]) <= 1


def test_small_photos_get_no_close_ups():
    figure = Box(0.35, 0.05, 0.65, 0.95)
    for count in (1, 3):
        subjects = {
            i: s for n in range(count) for i, s in photo(f"{n}.jpg", 800, box=figure).items()
        }
        assert "detail" not in {shot.scene for shot in ad(subjects)}


def test_six_seconds_keep_the_hook_every_point_and_the_end_card():
    subjects, options = photos(6), {"duration": 6, "old_price": "$84"} | BRAND
    (proposal,) = proposals(subjects, is_designed=True, points=POINTS, **options)
    assert [shot.text for shot in proposal.shots] == [(), (*POINTS[::2],), (POINTS[1],), ()]
    assert 1.3 < seconds(timed_ad(subjects, proposal.shots, **options)[0])[-1] <= 2


def test_an_ad_without_a_fixed_length_grows_for_its_points():
    subjects, points = photos(4), [f"{point} and more besides" for point in POINTS * 3]
    bookings, notices = timed_ad(subjects, ad(subjects, points=points))
    assert (sum(bool(b.shot.text) for b in bookings), notices) == (9, [])
    assert sum(seconds(bookings)) > 25


@pytest.mark.parametrize(
    "other",
    [
        photo("a_back.jpg", aesthetics=0.9),
        photo("kit-contents.jpg", aesthetics=0.9),
        photo("a.jpg", aesthetics=0.9, meaning=examples("back")["high"][0]),
        photo("a.jpg", aesthetics=0.9, meaning=examples("kit")["high"][0]),
        photo("a.jpg", aesthetics=0.9, detail=0.9),
        photo("a.jpg", aesthetics=0.7, cut_sides=(True, False, False, False)),
        photo("a.jpg", aesthetics=0.7, doubt="it has a ragged edge"),
        photo("a.jpg", 500, aesthetics=0.51),
    ],
)
def test_the_hook_is_the_best_whole_view(other):
    assert ad(other | photo("z.jpg"))[0].source.name == "z.jpg"


@pytest.mark.parametrize(("aesthetics", "last"), [(0.48, "b.jpg"), (0.05, "a.jpg")])
def test_the_end_card_takes_another_view_if_one_is_nearly_as_good(aesthetics, last):
    shots = ad(photo("a.jpg") | photo("b.jpg", aesthetics=aesthetics))
    assert (shots[0].source.name, shots[-1].source.name) == ("a.jpg", last)


def test_the_offer_is_on_a_cut_out_and_the_grid_shows_photos_not_seen_elsewhere():
    subjects = {i: replace(s, doubt="it is ragged") for i, s in photos(30).items()} | photo("z.jpg")
    shots = ad(subjects, first="3.jpg", badge="New", **BRAND)
    assert (shots[1].scene, shots[1].source.name) == ("offer", "z.jpg")
    (grid,) = [shot for shot in shots if shot.scene == "grid"]
    assert len({*grid.pictures} - {shot.source for shot in shots if shot is not grid}) == 4


def test_variants_of_an_ad_open_on_different_shots():
    found = proposals(photos(200), is_designed=True, variants=3, points=POINTS, **BRAND)
    assert len({proposal.shots[0].source for proposal in found}) == 3
    assert all(6 <= len(proposal.shots) <= 8 for proposal in found)


@pytest.mark.parametrize("clips", [[3.0], [4.0] * 6, [1.2] * 9])
def test_clips_alone_make_an_ad_without_a_loop(clips):
    subjects, options = listing(0, 0, clips), BRAND | {"badge": "New"}
    shots = ad(subjects, points=POINTS[:1], **options)
    bookings, _ = timed_ad(subjects, shots, **options)
    assert len({shot.source for shot in shots}) == len(shots) == len(bookings)
    assert [shot.scene for shot in shots[1:2]] in ([], ["offer"])
    assert [text for shot in shots for text in shot.text] == POINTS[:1]
    assert min(0.55 * sum(clips), 12) <= sum(seconds(bookings)) <= sum(clips)


@pytest.mark.parametrize("is_designed", [False, True])
def test_each_point_goes_on_the_picture_that_shows_it(is_designed, monkeypatch):
    subjects = photos(7) | photo("cuff.jpg", detail=0.9, aesthetics=0.1) | photo("small.jpg", 500)
    subjects = in_colours(subjects, 3, monkeypatch)
    *_, one, other, cuff, small = subjects
    placements = [
        Placement("Cuffs", cuff),
        *(Placement(f"Zip {n}", one, PARTS[n], is_pinpointed=True) for n in range(3)),
        Placement("Logo", other, (0.5, 0.5)),
        Placement("Seam", small, (0.5, 0.5)),
        Placement("Three colours", is_about_colours=True),
        Placement("Warm"),
    ]
    points = [placement.text for placement in placements]
    (proposal,) = proposals(subjects, is_designed=is_designed, placements=placements, points=points)
    shots = {text: shot for shot in proposal.shots for text in shot.text}
    found = {text: (shot.source, shot.scene, shot.focus) for text, shot in shots.items()}
    assert [found[text] for text in points[:6]] == [
        (cuff.source, None, None),
        (one.source, "callout", PARTS[0]),
        (one.source, "callout", PARTS[1]),
        (one.source, "detail", PARTS[2]),
        (other.source, "detail", (0.5, 0.5)),
        (small.source, None, None),
    ]
    assert shots["Three colours"].pictures == tuple(item.source for item in subjects)[:3]
    assert [shot.scene for shot in proposal.shots].count("colourways") == 1
    assert shots["Warm"].scene is None and shots["Warm"].source != cuff.source
    assert proposal.shots[1] is shots["Cuffs"]


def test_kept_shots_take_new_points_on_their_own_pictures():
    subjects = photos(5) | photo("cuff.jpg", detail=0.9)
    by_path = {item.source: item for item in subjects}
    first, zipped, plain, near, last, cuff = subjects
    old = ad(subjects)[0]
    shots = [
        old.changed(source=first.source),
        old.changed(source=cuff.source, text=("Old",)),
        old.changed(source=near.source, scene="detail", focus=PARTS[0]),
        old.changed(source=plain.source, scene="callout", focus=PARTS[0], text=("Older",)),
        old.changed(source=zipped.source, seconds=3),
        old.changed(source=last.source),
    ]

    def place(points, items, subjects):
        return [
            Placement(points[0], zipped, PARTS[1], is_pinpointed=True),
            *map(Placement, points[1:]),
        ]

    items = {shot: by_path[shot.source] for shot in shots}
    new = reworded(shots, ["Zip", "Warm", "Light"], items, subjects, place, 1080)
    assert [(s.source, s.seconds) for s in new] == [(s.source, s.seconds) for s in shots]
    assert [(s.text, s.scene, s.focus) for s in new[1:-1]] == [
        ((), None, None),
        (("Light",), None, None),
        (("Warm",), None, None),
        (("Zip",), "callout", PARTS[1]),
    ]


def test_a_booking_knows_its_beats_and_which_are_strong():
    subjects = photos(5)
    bookings, _ = timed_ad(
        subjects, ad(subjects), music_start=round(float(music().bar_starts[2]), 3)
    )
    beat = 30 * 60 / music().tempo
    for booking in bookings:
        numbers = (booking.start_frame + np.array(booking.beats)) / beat
        assert numbers == pytest.approx(round(numbers[0]) + np.arange(len(numbers)), abs=0.1)
        # The beat ends with the music's close, on the end card.
        assert len(numbers) == round(booking.frames / beat) or booking is bookings[-1]
        strong = [
            frame for frame, n in zip(booking.beats, numbers, strict=True) if round(n) % 2 == 0
        ]
        assert list(booking.strong_beats) == strong
