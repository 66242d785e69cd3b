"""The rules that hold in every look, measured on rendered pixels."""

from itertools import product

import cv2
import numpy as np
import pytest

import promovid
from promovid.formats.platforms import find_platform, safe_area
from promovid.geometry import Box
from promovid.render.compositor import pictures_at
from tests.planted_products import KINDS, product_pixels, write_planted

LOOKS = ("bold", "editorial", "studio", "sale", "social")
FRAMES = {"9:16": "reels", "1:1": None, "16:9": None}
WORDS = {
    "absent": {},
    "short": {"title": "Fern", "points": ["Light"], "price": "$9", "cta": "Buy"},
    "long": {
        "title": "Fernleaf Insulated Trail Bottle",
        "hook": "Cold from sunrise to the summit",
        "points": ["Keeps drinks cold for a whole day on the hill", "Lifetime guarantee"],
        "price": "$1,249.00",
        "old_price": "$1,499.00",
        "code": "TRAIL2027",
        "cta": "Order yours today",
        "small_print": "While stocks last. One for each household.",
    },
    "German": {
        "title": "Thermosflasche Größe M",
        "points": ["Spülmaschinengeeignet", "Für die Übergangszeit"],
        "price": "39,99 €",
        "badge": "Neu",
        "cta": "Jetzt bestellen",
    },
}
SIDE = 432
# In each bundled font a capital is at least this high, in ems.
CAPITAL_EMS = 0.65


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    root = tmp_path_factory.mktemp("planted")
    return [write_planted(root / kind, kind) for kind in KINDS]


def luminance(pixels):
    levels = pixels / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def redrawn(plan, change, **more):
    clips = (
        clip.model_copy(update={"layers": tuple(filter(None, map(change, clip.layers)))} | more)
        for clip in plan.clips
    )
    return plan.model_copy(update={"clips": tuple(clips)})


def inked(colour, *, pictures=True):
    def change(layer):
        if layer.kind == "text" and layer.role:
            emphasis = layer.emphasis and layer.emphasis.model_copy(update={"colour": colour})
            return layer.model_copy(update={"colour": colour, "emphasis": emphasis})
        return layer if pictures or layer.kind != "picture" else None

    return change


class Shown:
    """One frame of each clip: the very first, and in the others a late one."""

    def __init__(self, plan):
        self.plan = plan
        self.frames = [0, *(end - 7 for end in plan.cuts[2:])]
        self.pictures = self._drawn(lambda layer: layer)
        self.products = list(
            map(product_pixels, self._drawn(self._picture_only, background="#000000"))
        )
        self.inks, self.whole_inks = self._inks(pictures=True), self._inks(pictures=False)

    @staticmethod
    def _picture_only(layer):
        return layer if layer.kind == "picture" else None

    def _drawn(self, change, **more):
        return pictures_at(redrawn(self.plan, change, **more), self.frames, short_side=SIDE)

    def _inks(self, pictures):
        light, dark = (self._drawn(inked(c, pictures=pictures)) for c in ("#ffffff", "#000000"))
        return [(a.astype(int) - b).mean(axis=2) / 255 for a, b in zip(light, dark, strict=True)]

    def texts(self):
        """Each text, with its clip's number and the part of the picture that it lies in."""
        for number, clip in enumerate(self.plan.clips):
            for text in (text for text in clip.texts if text.role):
                left, top, right, bottom = text.box.pixels(*self.inks[number].shape[::-1])
                yield number, text, np.s_[top:bottom, left:right]


def box_of(mask):
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(left, top, left + width, top + height)


def check_hero(shown, safe):
    for number in (0, -1):
        mask = shown.products[number]
        box, (height, width) = box_of(mask), mask.shape
        assert max(box.width, box.height) >= 0.6 * SIDE, f"clip {number}: {box} is small"
        x, y = box.centre
        assert safe.contains(Box.around(x / width, y / height, 0, 0)), f"clip {number}: unsafe"
        assert Box(1, 1, width - 1, height - 1).contains(box), "the frame cuts the product"


def check_type(shown, safe):
    for number, text, part in shown.texts():
        where = f"clip {number}: {text.text}"
        ink = shown.whole_inks[number][part] > 0.5
        heights = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:, cv2.CC_STAT_HEIGHT]
        is_headline = number == 0 and text.size == max(
            t.size for t in shown.plan.clips[0].texts if t.role
        )
        least = 0.1 if is_headline else 0.02 if text.role == "small_print" else 0.045
        assert heights.max() + 1 >= least * CAPITAL_EMS * SIDE, f"{where}: small type"
        assert safe.contains(text.box, slack=0.003), f"{where}: outside the safe area"


def check_contrast(shown):
    for number, text, part in shown.texts():
        ink, light = shown.inks[number][part], luminance(shown.pictures[number][part])
        near = cv2.dilate((ink > 0.5).astype(np.uint8), np.ones((5, 5))) > 0
        ground = light[near & (ink < 0.01) & ~shown.products[number][part]]
        solid = light[ink > 0.99]
        for own in np.percentile(solid, [10, 90]) if solid.size else ():
            pairs = np.sort([np.full_like(ground, own), ground], axis=0) + 0.05
            assert np.percentile(pairs[1] / pairs[0], 15) >= 4.5, f"clip {number}: {text.text}"


def check_clearance(shown):
    for number, text, part in shown.texts():
        where = f"clip {number}: {text.text}"
        seen, whole = shown.inks[number][part] > 0.5, shown.whole_inks[number][part] > 0.5
        assert not (shown.inks[number][part] > 0.9)[shown.products[number][part]].any(), where
        assert seen.sum() >= 0.85 * whole.sum(), f"{where}: hidden"
        count, letters = cv2.connectedComponents(whole.astype(np.uint8))
        large = np.bincount(letters.ravel(), minlength=count)[1:] > 30
        assert np.bincount(letters[seen], minlength=count)[1:][large].all(), f"{where}: a letter"


def check_motion(plan):
    """Every shot moves, and the frame as a whole never flashes more than three times a second."""
    pictures = pictures_at(plan, list(range(0, plan.frames, 2)), short_side=48)
    for start, end in zip(plan.cuts, plan.cuts[1:], strict=False):
        own = np.array(pictures[start // 2 + 3 : end // 2 - 3], float)
        assert np.abs(own - own[:1]).max() > 20, f"nothing moves from frame {start}"
    steps = np.diff([luminance(picture).mean() for picture in pictures])
    jumps = np.flatnonzero(np.abs(steps) > 0.1)
    turns = jumps[1:][np.diff(np.sign(steps[jumps])) != 0]
    assert (turns[6:] - turns[:-6] > plan.fps / 2).all()


@pytest.mark.parametrize(("look", "aspect", "words"), list(product(LOOKS, FRAMES, WORDS)))
def test_rules_hold_on_the_pixels(planted, look, aspect, words):
    turn = LOOKS.index(look) + list(FRAMES).index(aspect) + list(WORDS).index(words)
    platform = FRAMES[aspect]
    (plan,) = promovid.make_plans(
        planted[turn % len(planted)],
        look=look,
        aspect=aspect,
        platform=platform,
        duration=12,
        **WORDS[words],
    )
    safe = safe_area(platform and find_platform(platform), plan.width / plan.height)
    shown = Shown(plan)
    said = {text.text for _, text, _ in shown.texts()}
    for given in WORDS[words].values():
        assert said >= set(given if isinstance(given, list) else [given])
    check_hero(shown, safe)
    check_type(shown, safe)
    check_contrast(shown)
    check_clearance(shown)
    assert plan.clips[-1].frames < 0.4 * plan.frames
    assert all(p.fill != "blur" for clip in plan.clips for p in clip.pictures)
    if words == "short":
        check_motion(plan)
