from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from promovid.analysis.film.shots import SourceShot
from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.items import Item, analyse_file
from promovid.planning.promo.casting import Choices, cast_items
from promovid.planning.promo.strays import LOGO, SIZE_GUIDE, STRAY
from tests.simulated_products import simulated

DRESS = Path(__file__).parents[3] / "sample_assets" / "dress"
UNPINNED = Choices(None, None, (), {}, {})
AXES = np.eye(768, dtype=np.float32)
STUDIO = {"backdrop": Backdrop((255,) * 3, (False,) * 4), "person": 0}


def shown(name, thing, likeness=1.0, **changes):
    """A simulated photo, with this cosine to a perfect photo of a numbered thing."""
    item, _ = simulated(np.random.default_rng(list(name.encode())), name)
    meaning = likeness * AXES[thing] + (1 - likeness**2) ** 0.5 * AXES[-1]
    return Item(item.source, replace(item.features, **{**STUDIO, **changes}, meaning=meaning))


def folder(things):
    return [shown(f"{number}.jpg", int(thing)) for number, thing in enumerate(things)]


def left_out(items, choices=UNPINNED, title=None):
    dropped = cast_items(items, choices, title).dropped
    return [item for item in items if dropped.get(item) == STRAY]


@pytest.mark.parametrize(
    ("things", "out"),
    [
        ("1001", ""),
        ("0", ""),
        ("01", ""),
        ("00123", ""),
        ("010", "1"),
        ("1110000", "012"),
        ("0012", "23"),
    ],
)
def test_the_product_is_what_most_files_show(things, out):
    assert "".join(item.source.stem for item in left_out(folder(things))) == out


@pytest.mark.parametrize(
    ("likeness", "changes", "is_own"),
    [
        (0.78, {}, True),
        (0.71, {}, False),
        (0.71, {"person": 1}, True),
        (0.71, {"backdrop": None}, True),
        (0.65, {"backdrop": None}, False),
        (0.65, {"detail": 1}, True),
        (0.55, {"detail": 1}, False),
    ],
)
def test_less_likeness_is_asked_of_worn_views_scenes_and_details(likeness, changes, is_own):
    other = shown("other.jpg", 0, likeness, **changes)
    assert left_out([*folder("000"), other]) == ([] if is_own else [other])


@pytest.mark.parametrize(
    ("things", "match", "out"),
    [("01", 0.12, "1"), ("0111", 0.12, "123"), ("01", 0.05, ""), ("01111", 0.12, "0")],
)
def test_a_title_that_names_the_product_decides_unless_the_majority_is_plain(things, match, out):
    found = left_out(folder(things), title=lambda: match * AXES[0])
    assert "".join(item.source.stem for item in found) == out


@pytest.mark.parametrize("pin", ["first", "last", "required", "focus"])
def test_a_pinned_stray_stays(pin):
    *own, stray = folder("0001")
    value = {"required": (stray,), "focus": {stray.source: (0.5, 0.5)}}.get(pin, stray)
    cast = cast_items([*own, stray], replace(UNPINNED, **{pin: value}))
    assert stray in cast.items
    assert cast.notices == []


def test_only_photos_can_rule_out_part_of_a_clip():
    def window(name, thing, start):
        return shown(name, thing, window=SourceShot(start, start + 3))

    clips = [window("a.mp4", 0, 0), window("a.mp4", 1, 3), window("b.mp4", 0, 0)]
    clips.append(window("c.mp4", 2, 0))
    assert left_out(clips[:2]) == []
    assert left_out(clips) == [clips[3]]
    assert cast_items([*folder("0"), *clips], UNPINNED).notices == [
        "Left out as a picture of something else: a.mp4 (3.0 to 6.0 s), c.mp4. "
        "To use a file anyway, name it with --include."
    ]


def reasons(paths):
    cast = cast_items([item for path in paths for item in analyse_file(path)], UNPINNED)
    return {item.source.name: why for item, why in cast.dropped.items()}


def test_a_logo_is_known_by_its_look_unless_there_is_nothing_else(tmp_path):
    logo = Image.new("RGB", (900, 600), "white")
    ImageDraw.Draw(logo).regular_polygon((450, 200, 120), 6, fill="navy")
    ImageDraw.Draw(logo).text((450, 430), "NORTH", "navy", anchor="mm", font_size=150)
    logo.save(path := tmp_path / "IMG_0007.png")
    assert reasons([DRESS / "01_front.jpg", path]) == {path.name: LOGO}
    assert reasons([path]) == {}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("jacket", {"lifestyle.mp4": STRAY}),
        ("gym_bag", {"25ffa37c.jpg": SIZE_GUIDE}),
        ("gnss_kit", {}),
    ],
)
def test_real_listings_lose_only_what_is_not_the_product(shared_media, name, expected):
    assert reasons(sorted((shared_media / "products" / name).iterdir())) == expected
