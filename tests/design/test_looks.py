"""What the designed looks do with a brand, an offer, a storyboard and a look of one's own."""

import numpy as np
import pytest
import yaml
from PIL import Image

import promovid
from promovid.design.palette import contrast
from promovid.render.compositor import pictures_at
from promovid.values import to_hex, to_rgb
from tests.commands import promovid as command
from tests.design.test_look_rules import LOOKS, box_of
from tests.planted_products import PRODUCT, SIDE, product_pixels, write_planted

OFFER = {"title": "Fern", "price": "$59", "old_price": "$84"}


@pytest.fixture(scope="module")
def bottle(tmp_path_factory):
    return write_planted(tmp_path_factory.mktemp("looks") / "bottle", "tall")


def plan_of(source, **settings):
    return promovid.make_plans(source, **settings)[0]


def said(clip):
    return list(clip.words)


def late(plan, number):
    return pictures_at(plan, [plan.cuts[1:][number] - 7], short_side=360)[0]


def storyboard(folder, *shots, **settings):
    path = folder / "story.yaml"
    path.write_text(yaml.safe_dump({"version": 1, "look": "bold", "shots": shots, **settings}))
    return path


def recoloured(photo, path, colour):
    pixels = np.array(Image.open(photo))
    pixels[np.abs(pixels.astype(int) - 255).max(axis=2) > 60] = colour
    Image.fromarray(pixels).save(path, quality=95)
    return str(path)


@pytest.mark.parametrize("look", LOOKS)
def test_one_photo_gives_a_full_ad_that_passes_the_strictest_platform(bottle, tmp_path, look):
    settings = {"look": look, "platform": "amazon-ads", "size": "1280x720"}
    plan = plan_of(bottle / "0.jpg", **settings)
    assert plan.duration >= 14 and len(plan.clips) >= 5
    (made,) = promovid.make_promo(bottle / "0.jpg", tmp_path, duration=6, **settings, **OFFER)
    assert command("check", made.files.video, "--platform", "amazon-ads").code == 0


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("colour", ["#3a1c71", "#f6e3dc"])
def test_the_brands_colour_is_in_the_video_exactly(bottle, look, colour):
    plan = plan_of(bottle, look=look, colour=colour, cta="Buy", points=["Light"], **OFFER)
    pictures = np.array([late(plan, number) for number in range(len(plan.clips))], int)
    assert (np.abs(pictures - to_rgb(colour)).max(axis=3) <= 3).sum() > 500


def test_colour_comes_from_the_product_and_not_from_its_table(tmp_path):
    red, green, blue = to_rgb(plan_of(write_planted(tmp_path / "a", "scene")).clips[0].background)
    assert green > max(red, blue) + 10


@pytest.mark.parametrize("look", LOOKS)
def test_a_white_product_never_stands_on_white(bottle, tmp_path, look):
    shape = Image.fromarray(product_pixels(np.array(Image.open(bottle / "0.jpg"))))
    white = Image.new("RGBA", (SIDE, SIDE), (252, 252, 252))
    white.putalpha(shape.convert("L"))
    white.save(tmp_path / "white.png")
    plan = plan_of(tmp_path / "white.png", look=look, duration=8)
    for number in range(len(plan.clips)):
        picture = late(plan, number)
        assert (picture.min(axis=2) > 235).mean() < 0.45, number


def test_the_offer_shows_early_and_at_the_end_and_is_never_contradicted(bottle):
    first, *_, last = plan_of(bottle, duration=3, **OFFER).clips
    assert "-29%" in said(first) and {"-29%", "$59", "$84"} <= {*said(last)}
    assert [text.text for text in last.texts if text.struck] == ["$84"]
    assert "FERN10" in said(plan_of(bottle, max_shots=2, title="Fern", code="FERN10").clips[0])
    stated = plan_of(bottle, look="sale", badge="30% off", **OFFER)
    assert said(stated.clips[0]) == ["Fern", "30% off"]
    assert not any("-29%" in said(clip) for clip in stated.clips)
    dated = plan_of(bottle, look="sale", badge="New for 2027", **OFFER)
    assert said(dated.clips[0]) == ["Fern", "-29%", "New for 2027"]


@pytest.mark.parametrize("look", LOOKS)
def test_a_sticker_stands_out_from_what_is_under_it(bottle, look):
    plan = plan_of(bottle, look=look, colour="#111111", **OFFER)
    for number, clip in enumerate(plan.clips):
        badge = next((text for text in clip.texts if text.role == "saving"), None)
        if badge and number:
            shown = late(plan, number)
            left, top, _, _ = badge.box.pixels(*shown.shape[1::-1])
            plate = to_hex(shown[top + 2, left + 2])
            assert contrast(plate, badge.colour) > 4.4 and plate != clip.background


def test_a_callout_rings_its_focus(bottle, tmp_path):
    photo = str(bottle / "0.jpg")
    shots = [{"source": photo, "scene": "callout", "focus": [0.5, 0.75], "text": "A wide base"}]
    plan = plan_of(storyboard(tmp_path, {"source": photo}, *shots, {"source": photo}))
    ring = plan.clips[1].layers[-1].box.centre
    bare = plan.clips[1].changed(layers=plan.clips[1].pictures[:1])
    shown = product_pixels(late(plan.changed(clips=(plan.clips[0], bare, plan.clips[2])), 1))
    body = box_of(shown)
    down = (ring[1] * len(shown) - body.top) / body.height
    assert down == pytest.approx((0.75 - 0.08) / 0.84, abs=0.03)
    assert ring[0] * shown.shape[1] == pytest.approx(body.centre[0], abs=6)


@pytest.mark.parametrize("layout", ["row", "swap"])
@pytest.mark.parametrize("is_last", [False, True])
def test_every_colour_is_seen(bottle, tmp_path, layout, is_last):
    colours = [(200, 30, 40), (30, 60, 200)]
    photo = str(bottle / "0.jpg")
    beside = [recoloured(photo, tmp_path / f"{c[0]}.jpg", c) for c in colours]
    look = {"extends": "bold", "scenes": {"promo": {"colourways": {"layouts": layout}}}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(look))
    shots = [{"source": photo}, {"source": photo, "scene": "colourways", "beside": beside}]
    plan = plan_of(storyboard(tmp_path, *shots, *shots[: not is_last], look="mine.yaml"))
    frames = list(range(plan.cuts[1], plan.cuts[2], 5))
    pictures = np.array(pictures_at(plan, frames, short_side=108), int)
    for colour in (PRODUCT, *colours):
        assert (np.abs(pictures - colour).max(axis=3) < 12).mean(axis=(1, 2)).max() > 0.04


def test_shots_without_a_picture_have_every_scene(bottle, tmp_path):
    cards = [{"card": "Hello", "scene": name} for name in ("callout", "grid", "colourways")]
    plan = plan_of(storyboard(tmp_path, {"source": str(bottle / "0.jpg")}, *cards, {"card": "Bye"}))
    assert [said(clip) for clip in plan.clips[1:]] == [["Hello"]] * 3 + [["Bye"]]


@pytest.mark.parametrize("change", [{"look": "studio"}, {"transition": "dissolve"}])
def test_a_kept_plan_takes_a_new_look_or_transition(bottle, tmp_path, change):
    promovid.save_plan(first := plan_of(bottle, **OFFER), tmp_path / "a.json")
    kept = plan_of(bottle, keep=tmp_path / "a.json", **change)
    assert kept.cuts == first.cuts
    kinds = {clip.transition.kind for clip in kept.clips if clip.transition}
    if "look" in change:
        assert contrast(kept.clips[0].background, "#000000") < 1.2
    else:
        assert kinds <= {"dissolve"} and "whip" in {c.transition.kind for c in first.clips[1:2]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tones: {mian: {chroma: 0.1}}", "nothing uses the tone 'mian'. Did you mean 'main'?"),
        ("layouts: {postr: {tilt: 0}}", "no layout 'postr' to change. Did you mean 'poster'?"),
        ("layouts: {poster: {schemes: drak}}", "has no scheme 'drak'. Did you mean 'dark'?"),
        ("scenes: {promo: {hook: {rows: [{shows: cta, box: [0, 0, 1, 1]}]}}}", "Remove 'box'"),
    ],
)
def test_a_mistake_in_a_look_is_named(bottle, tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(f"extends: bold\n{text}\n")
    result = command("plan", bottle, "--look", tmp_path / "mine.yaml", "--json")
    assert result.code == 2 and message in " ".join(result.err.split())
