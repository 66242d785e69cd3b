"""An offer's words, and shots of several photos, through every kind of file."""

from pathlib import Path

import pytest
import yaml

from promovid import load_plan, make_plans
from promovid.design.revision import storyboard_of
from promovid.formats.plan_file import plan_digest
from promovid.formats.storyboard_file import load_storyboard
from tests.commands import promovid
from tests.tiny_product import words, write_product

OFFER = {"hook": "No", "price": "19.90", "old_price": "29.90", "badge": "1e3", "code": "007"}
OFFER["small_print"] = "1.10"
SMALL = ("--size", "90x160", "--fps", "10")
STORY = """\
source: lamp
title: Lamp
price: $59
old_price: $84
size: 180x320
shots:
  - lamp/1.jpg
  - {source: lamp/1.jpg, scene: offer}
  - {source: lamp/1.jpg, scene: callout, focus: [0.5, 0.4], text: Brass}
  - {source: lamp/2.jpg, scene: detail, focus: [0.5, 0.5]}
  - {source: lamp/3.jpg, beside: [lamp/4.jpg, lamp/2.jpg]}
  - {source: lamp/1.jpg, beside: [lamp/5.jpg, other.jpg], scene: colourways, text: Three colours}
  - lamp/1.jpg
"""


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_product(Path("lamp"), 0, 1, 2, 3, 4, 5)
    Path("lamp/6.jpg").rename("other.jpg")
    Path("story.yaml").write_text(STORY)


def told(shots):
    return [(shot.pictures, shot.scene, shot.focus, shot.text) for shot in shots]


def shown(clip):
    return [*dict.fromkeys(picture.source.name for picture in clip.pictures)]


def test_an_offer_stays_as_typed_from_a_folders_file_to_each_variants_storyboard():
    lines = (f"{name.replace('_', ' ')}: {text}\n" for name, text in OFFER.items())
    Path("lamp/promovid.yaml").write_text("".join(lines) + "accent: gold\nlook: sale")
    assert promovid("plan", "lamp", "-o", "s.yaml", "--variants", "2", *SMALL).code == 0
    for name in ("s-v1.yaml", "s-v2.yaml"):
        story = yaml.safe_load(Path(name).read_bytes())
        assert story.items() >= (OFFER | {"accent": "#ffd700"}).items()
        assert story["shots"][1]["scene"] == "offer"
    for plan in make_plans("s-v2.yaml", variants=2):
        assert words(plan) >= {*OFFER.values()}


@pytest.mark.usefixtures("batch_in_process")
def test_a_catalogue_has_the_offers_columns_and_notices_a_changed_photo_beside():
    Path("story.yaml").write_text(STORY.replace("180x320", "90x160"))
    row = ",".join(OFFER.values())
    Path("c.csv").write_text(f"source,variants,{','.join(OFFER)}\nlamp,2,{row}\nstory.yaml,,{row}")
    options = (
        "c.csv",
        "-o",
        "out",
        "--look",
        "sale",
        "--duration",
        "6",
        "--quality",
        "draft",
        *SMALL,
    )
    assert promovid("batch", *options).code == 0
    for name in ("lamp-v1", "lamp-v2"):
        assert words(load_plan(f"out/{name}.json")) >= {*OFFER.values()}
    Path("other.jpg").write_bytes(Path("lamp/2.jpg").read_bytes())
    assert "1 rendered, 1 unchanged" in promovid("batch", *options).out


def test_a_platform_that_bans_offers_gets_no_shot_of_one_and_others_do():
    Path("lamp/promovid.yaml").write_text("price: $59\nold_price: $84\ntitle: Lamp\nlook: sale")
    banned, free = make_plans("lamp", platform=["amazon-listing", "youtube"])
    (kept,) = make_plans("story.yaml", platform="amazon-listing", look="sale", aspect="16:9")
    assert words(banned) == {"Lamp"} and words(kept) == {"Lamp", "Brass", "Three colours"}
    assert "offer" not in {clip.scene for clip in (*banned.clips, *kept.clips)}
    assert free.clips[1].scene == "offer"


@pytest.mark.parametrize("look", ["plain", "bold", "editorial", "studio", "sale", "social"])
def test_a_plan_is_read_back_as_its_storyboard_and_keeps_its_layers_in_order(look):
    assert promovid("plan", "story.yaml", "--look", look, "-o", "first.json").code == 0
    first = load_plan("first.json")
    read = storyboard_of(first, "promo", Path("lamp"), keeps_frame=True)
    assert told(read.shots) == told(load_storyboard(Path("story.yaml")).shots)
    assert read.settings.font is read.settings.hook is read.settings.badge is None
    (same,) = make_plans("lamp", keep="first.json")
    assert plan_digest(same) == plan_digest(first)
    (kept,) = make_plans("lamp", keep="first.json", price="$42")
    (anew,) = make_plans("story.yaml", look=look, price="$42")
    assert [clip.layers for clip in kept.clips] == [clip.layers for clip in anew.clips]


def test_plain_shows_a_grid_as_panes_that_share_the_frame():
    grid = make_plans("story.yaml", look="plain")[0].clips[4]
    assert shown(grid) == ["3.jpg", "4.jpg", "2.jpg"]
    boxes = [picture.box for picture in grid.pictures]
    assert 0.97 < sum(box.area for box in boxes) < 1
    assert all(a.intersection(b).area == 0 for a in boxes for b in boxes if a is not b)


@pytest.mark.parametrize(
    ("excluded", "left"),
    [(["4.jpg"], ["3.jpg", "2.jpg"]), (["3.jpg"], ["4.jpg", "2.jpg"])],
)
def test_an_excluded_photo_leaves_its_grid(excluded, left):
    (plan,) = make_plans("story.yaml", exclude=excluded, look="plain")
    assert (plan.clips[4].scene, shown(plan.clips[4])) == ("grid", left)
    assert not {path.name for path in plan.sources()} & {*excluded}


def test_words_outlive_an_excluded_photo_but_a_callouts_line_does_not():
    (plan,) = make_plans("story.yaml", exclude="1.jpg", look="plain")
    assert [clip.scene for clip in plan.clips[:3]] == ["hook", "offer", "claim"]
    assert (plan.clips[2].focus, plan.clips[2].texts[0].text) == (None, "Brass")
    assert shown(plan.clips[5]) == ["5.jpg", "other.jpg"]


def test_a_photo_beside_is_fingerprinted_and_never_written_over():
    (plan,) = make_plans("story.yaml", look="plain")
    assert "other.jpg" in {fingerprint.source.name for fingerprint in plan.fingerprints}
    before = Path("other.jpg").read_bytes()
    assert promovid("render", "story.yaml", "-o", "other.mp4", "--poster", "--force").code == 2
    assert Path("other.jpg").read_bytes() == before
