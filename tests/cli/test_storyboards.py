"""A promo's storyboard and look, from the command line to the pixels."""

from pathlib import Path

import numpy as np
import pytest
import yaml

from promovid import load_plan, make_plans
from promovid.design.palette import contrast
from promovid.formats.plan_file import plan_digest
from promovid.render.compositor import pictures_at
from promovid.values import to_hex
from tests.commands import promovid
from tests.tiny_product import SAMPLES, words, write_product

SMALL = ("--size", "180x320", "--duration", "8")
SETTINGS = "preset: shoes\ntitle: Lamp\nprice: $9\npoints: [Warm, Bright]\ncaptions: {3.jpg: Brass}"


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_product(Path("lamp"), 0, 1, 2, 3, 4, settings=SETTINGS)


def storyboard(*options):
    result = promovid("plan", "lamp", "-o", "out/story.yaml", "-f", *SMALL, *options)
    assert result.code == 0, result.err
    return yaml.safe_load(Path("out/story.yaml").read_bytes())


def sources(plan):
    return [clip.source.name for clip in plan.clips]


@pytest.mark.parametrize("source", ["lamp", SAMPLES / "dress", "lamp/1.jpg"])
def test_an_unedited_storyboard_renders_the_very_same_file(source):
    options = (*SMALL, "--preset", SAMPLES / "brand.yaml", "--seed", "2", "-q")
    assert promovid("plan", source, "-o", "out/story.yaml", *options).code == 0
    assert promovid("render", source, "-o", "direct.mp4", *options).code == 0
    assert promovid("render", "out/story.yaml").code == 0
    assert Path("story.mp4").read_bytes() == Path("direct.mp4").read_bytes()


def test_one_storyboard_serves_every_frame_and_each_variant_has_its_own():
    options = ("--aspect", "9:16", "--aspect", "16:9", "--variants", "2", "--json")
    direct = promovid("plan", "lamp", *options).json["plans"]
    assert len(promovid("plan", "lamp", "-o", "s.yaml", *options).json["storyboards"]) == 2
    for variant in range(2):
        plans = promovid("plan", f"s-v{variant + 1}.yaml", "--json").json["plans"]
        for plan, expected in zip(plans, direct[variant::2], strict=True):
            assert [c["layers"] for c in plan["clips"]] == [c["layers"] for c in expected["clips"]]
            assert (plan["music"], plan["notes"]["score"]) == (
                expected["music"],
                expected["notes"]["score"],
            )


def test_swapped_and_held_shots_keep_words_that_can_be_read():
    story = storyboard("--size", "360x640", "--duration", "12")
    shots = story["shots"]
    worded = next(number for number, shot in enumerate(shots) if "text" in shot)
    shots[worded], shots[0] = shots[0], shots[worded]
    shots[2]["seconds"] = 3
    Path("out/story.yaml").write_text(yaml.safe_dump(story))
    (plan,) = make_plans("out/story.yaml")
    assert sources(plan) == [Path(shot["source"]).name for shot in shots]
    assert {text.text for text in plan.clips[0].texts} >= {"Lamp", shots[0]["text"]}
    assert plan.seconds(plan.clips[2].frames) == pytest.approx(3, abs=0.3)
    for clip, cut in zip(plan.clips, plan.cuts, strict=False):
        (picture,) = pictures_at(plan, [cut + clip.frames * 2 // 3])
        for text in (text for text in clip.texts if text.role):
            left, top, right, bottom = text.box.pixels(plan.width, plan.height)
            pixels = picture[top:bottom, left:right].reshape(-1, 3)
            by_level = pixels[np.argsort(pixels.sum(axis=1))]
            assert contrast(to_hex(by_level[20]), to_hex(by_level[-20])) > 3


def test_a_setting_deleted_from_a_storyboard_is_gone_and_an_option_wins():
    story = storyboard()
    del story["price"]
    Path("out/story.yaml").write_text(yaml.safe_dump(story))
    (plan,) = make_plans("out/story.yaml", title="Light", platform="youtube", aspect="16:9")
    assert words(plan) == {"Light", "Warm", "Bright", "Brass"}
    assert (plan.width, plan.platform) == (1920, "youtube")


@pytest.mark.parametrize("kept", ["out/story.yaml", "first.json"])
def test_keep_replaces_only_an_excluded_photo(kept):
    storyboard()
    assert promovid("plan", "lamp", "-o", "first.json", *SMALL).code == 0
    first = load_plan("first.json")
    struck = next(
        clip.source.name for clip in first.clips[1:-1] if clip.texts and clip.source.name != "3.jpg"
    )
    (second,) = make_plans("lamp", keep=kept, exclude=[struck])
    assert struck not in [path.name for path in second.sources()]
    assert [
        name
        for name in zip(sources(first), sources(second), strict=True)
        if name[0] not in (struck, name[1])
    ] == []
    assert [[t.text for t in c.texts] for c in second.clips] == [
        [t.text for t in c.texts] for c in first.clips
    ]
    assert (second.width, second.frames, second.music.source) == (180, 240, first.music.source)


def test_keep_rewords_a_plan_that_was_edited_and_gives_it_a_platforms_frame():
    assert promovid("plan", "lamp", "-o", "first.json").code == 0
    Path("first.json").write_text(
        Path("first.json").read_text().replace('"text": "$9"', '"text": "$12"')
    )
    assert words(make_plans("lamp", keep="first.json", aspect="1:1")[0]) == {
        "Lamp",
        "$12",
        "Warm",
        "Bright",
        "Brass",
    }
    (plan,) = make_plans("lamp", keep="first.json", price="$15", points="New", platform="youtube")
    assert (words(plan), plan.width) == ({"Lamp", "$15", "New", "Brass"}, 1920)
    digests = {plan_digest(plan) for plan in make_plans("lamp", keep="first.json", variants=3)}
    assert len(digests) == 3


def test_an_option_that_changes_nothing_is_named():
    storyboard()
    assert "max_shots has no effect" in promovid("plan", "out/story.yaml", "--max-shots", "3").err


def test_include_adds_a_photo_to_a_storyboard():
    Path("story.yaml").write_text("source: lamp\nshots: [lamp/1.jpg, lamp/2.jpg]")
    assert sources(make_plans("story.yaml", include="5.jpg")[0]) == ["1.jpg", "5.jpg", "2.jpg"]


def test_a_storyboard_is_never_written_over_unasked_nor_over_its_own_source():
    storyboard()
    before = Path("out/story.yaml").read_bytes()
    assert promovid("plan", "lamp", "-o", "out/story.yaml").code == 2
    assert promovid("plan", "out/story.yaml", "-o", "out/story.yaml", "--force").code == 2
    assert promovid("plan", "lamp", "-o", "lamp/promovid.yaml", "--force").code == 2
    assert Path("out/story.yaml").read_bytes() == before


def test_a_look_file_changes_the_design_and_adds_a_scene():
    Path("mine.yaml").write_text(
        "styles: {hook: {size: 0.15}, price: {button: true}}\n"
        "scenes: {promo: {deal: {rows: [{shows: price, box: [0.1, 0.1, 0.9, 0.3]}]}}}"
    )
    Path("story.yaml").write_text(
        "look: mine.yaml\ntitle: Lamp\nprice: $9\n"
        "shots: [lamp/1.jpg, {source: lamp/2.jpg, scene: deal}, lamp/3.jpg]"
    )
    hook, offer, _ = make_plans("story.yaml")[0].clips
    assert (hook.texts[0].size, offer.scene, offer.texts[0].text) == (0.15, "deal", "$9")
    assert offer.texts[0].plate and hook.texts[0].keys
    result = promovid("plan", "story.yaml", "--look", "plain")
    assert "no scene 'deal'" in result.err


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ("styles: {title: {sise: 0.1}}", "Did you mean 'size'?"),
        ("styles: {title: {enter: rice}}", "Did you mean 'rise'?"),
        ("styles: {titel: {size: 0.1}}", "Did you mean 'title'?"),
        ("styles: {title: {font: lamp/1.jpg}}", "is not a font file"),
        ("extends: mine.yaml", "leads back"),
        ("extends: fancy", "no look 'fancy'"),
    ],
)
def test_a_mistake_in_a_look_is_named(look, message):
    Path("mine.yaml").write_text(look)
    result = promovid("plan", "lamp", "--look", "mine.yaml")
    assert result.code == 2 and "mine.yaml" in result.err and message in result.err
