"""Plans on disk: they survive saving and moving, and agree with their schema and their page."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import promovid
from promovid.errors import InputError
from promovid.formats.plan_file import load_plan, plan_digest, plan_text, revalidated
from promovid.media.fonts import BUNDLED
from promovid.render.compositor import pictures_at
from promovid.render.sources import check_sources
from tests.conftest import ROOT
from tests.generated_plans import Files, clip, picture, plan_of, plans, shape, text
from tests.generated_video import scene, write_video

PAGE = (ROOT / "docs/plan-format.md").read_text(encoding="utf-8")
SCHEMA = json.loads((ROOT / "docs/plan.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
NAMES = ("a b.jpg", "sub/é 裙.png", "~a.jpg", "builtin:x", 'q"\n.jpg', "\udce9.jpg", "back\\s.png")


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def save_plan(plan, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text(plan_text(plan, path.parent), encoding="utf-8")
    return path


def moved(node, old, new):
    if isinstance(node, dict):
        return {key: moved(value, old, new) for key, value in node.items()}
    if isinstance(node, tuple | list):
        return [moved(value, old, new) for value in node]
    return new / node.relative_to(old) if isinstance(node, Path) else node


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(data=st.data())
def test_any_plan_survives_saving_loading_and_moving(tmp_path, data):
    old, new = tmp_path / "old", Path(tempfile.mkdtemp(dir=tmp_path)) / "new"
    paths = [old / name for name in NAMES]
    plan = data.draw(plans(Files(paths, paths, paths), words=st.text(max_size=20)))
    save_plan(plan, old / "plan.json")
    assert load_plan(old / "plan.json") == plan == revalidated(plan)
    VALIDATOR.validate(read(old / "plan.json"))

    old.rename(new)
    loaded = load_plan(new / "plan.json")
    assert moved(loaded.model_dump(), new, new) == moved(plan.model_dump(), old, new)
    save_plan(loaded, new / "again.json")
    assert (new / "again.json").read_bytes() == (new / "plan.json").read_bytes()


def test_the_fixed_keys_are_enough_and_the_picture_is_fitted_whole(tmp_path):
    Image.new("RGB", (50, 50), "white").save(tmp_path / "square.png")
    clips = [
        {"frames": 6, "layers": [{"kind": "picture", "source": "square.png", "source_start": 0}]},
        {"frames": 2, "layers": []},
        {"frames": 2, "layers": [{"kind": "text", "text": "Hi"}]},
    ]
    document = {"version": 2, "fps": "30/1", "width": 64, "height": 32, "music": None}
    document["clips"] = clips
    (tmp_path / "plan.json").write_text(json.dumps(document))
    plan = load_plan(tmp_path / "plan.json")
    first, last, card = pictures_at(plan, [0, 5, 6])
    wanted = np.zeros((32, 64), bool)
    wanted[:, 16:48] = True
    assert np.array_equal(first[..., 1] > 128, wanted)
    assert np.array_equal(first, last)
    assert card.max() == 0
    save_plan(plan, tmp_path / "saved.json")
    assert read(tmp_path / "saved.json") == document


def test_given_settings_are_kept_and_their_missing_files_stop_nothing(tmp_path):
    stated = {"seed": 0, "aspect": "9:16", "preset": "../gone.yaml", "logo": "../gone.png"}
    document = json.loads(plan_text(plan_of(clip(1)), tmp_path))
    (tmp_path / "a").mkdir()
    path = tmp_path / "a/plan.json"
    path.write_text(json.dumps(document | {"notes": {"kind": "promo", "settings": stated}}))
    plan = revalidated(load_plan(path))
    assert check_sources(plan) == 0
    written = read(save_plan(plan, tmp_path / "plan.json"))["notes"]["settings"]
    assert written == stated | {"preset": "gone.yaml", "logo": "gone.png"}


def test_brand_files_are_found_again_when_the_plan_has_moved(tmp_path, monkeypatch):
    track, logo, font = (tmp_path / name for name in ("a.mp3", "logo.png", "brand.otf"))
    for path in (track, logo, font):
        path.touch()
    elsewhere = tmp_path / "gone" / BUNDLED["bold"].name
    monkeypatch.setattr("promovid.media.fonts._installed", lambda weight: [BUNDLED["bold"]])
    layers = picture(logo, logo=True), text("a", font=font), text("b", font=elsewhere)
    prints = [{"source": p, "digest": "0", "place": str(p)} for p in (track, logo, font, elsewhere)]
    plan = plan_of(clip(1, *layers), music={"source": track}, fingerprints=prints)
    path = save_plan(plan, tmp_path / "out/plan.json")
    (tmp_path / "out/deeper").mkdir()
    found = load_plan(path.rename(tmp_path / "out/deeper/plan.json"))
    assert found.sources() == [logo, font, BUNDLED["bold"], track]
    assert [known.source for known in found.fingerprints] == [track, logo, font]


def digest(first="a/1.jpg", second="b/1.jpg", *, remarks=None, sound=None, prints="ab", **more):
    sounds = [{"source": "a.wav", **(sound or {})}]
    known = [{"source": f"{name}/1.jpg", "digest": name} for name in prints]
    clips = clip(5, picture(first), sounds=sounds, **remarks or {}), clip(5, picture(second))
    return plan_digest(plan_of(*clips, fingerprints=known, **more))


def test_a_digest_covers_only_what_is_drawn_or_heard():
    remarks = {"scene": "hook", "topic": 1, "close_up": (0, 0, 1, 1), "loss": 1, "why": "pinned"}
    unseen = {"remarks": remarks, "sound": {"text": "Hi"}, "notes": {"score": 1}, "prints": "cba"}
    assert digest(**unseen) == digest()
    others = [
        digest("b/1.jpg", "a/1.jpg"),
        digest(sound={"role": "speech"}),
        digest(remarks={"fade_in": 1}),
        digest(prints="a"),
    ]
    assert len({digest(), *others}) == 5


def changed(plan, layer=None, shot=None, **changes):
    (first,) = plan.clips
    layers = (first.layers[0].model_copy(update=layer),)
    first = first.model_copy(update={"layers": layers} | (shot or {}))
    return plan.model_copy(update={"clips": (first,)} | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"width": 33}, "width: should be even"),
        ({"texts": []}, "unknown key 'texts'"),
        ({"clips": [{"frames": 1, "layers": [3]}]}, "clips[0].layers[0]: should be a valid"),
        ({"music": ["a.mp3"]}, "music: should be a valid dictionary"),
        ({"shot": {"fade_in": 6}}, "clips[0] is shorter than its transitions or fades"),
        ({"layer": {"crop": (1, 0, 0, 1)}}, "crop: should be [left, top, right, bottom]"),
        ({"layer": {"source": "https://example.com/a.jpg"}}, "is a URL"),
        ({"layer": {"colour": "red"}}, "unknown key 'colour'"),
    ],
)
def test_a_plan_changed_into_a_wrong_one_is_refused(changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        revalidated(changed(plan_of(clip(5, picture("a.jpg"))), **changes))


def test_a_valid_change_in_plain_data_is_taken_in():
    before = plan_of(clip(5, picture("a.jpg")))
    after = changed(before, {"source": "b.jpg"}, {"sounds": [{"source": "a.wav"}]}, fps=25)
    assert revalidated(after) == plan_of(
        clip(5, picture("b.jpg"), sounds=[{"source": "a.wav"}]), fps=25
    )


def test_the_schema_is_current(tmp_path):
    path = tmp_path / "schema.json"
    subprocess.run([sys.executable, "-m", "scripts.write_plan_schema", path], cwd=ROOT, check=True)
    assert read(path) == SCHEMA, "run: python scripts/write_plan_schema.py"


def test_the_schema_refuses_a_misspelt_key():
    document = json.loads(plan_text(plan_of(clip(1, shape("red"))), ROOT))
    assert VALIDATOR.is_valid(document)
    document["clips"][0]["layers"][0]["color"] = "red"
    assert not VALIDATOR.is_valid(document)


def test_the_page_has_every_key():
    objects = (SCHEMA, *SCHEMA["$defs"].values())
    keys = {key for schema in objects for key in schema.get("properties", ())}
    rows = re.findall(r"^\| (`.*?) \|", PAGE.split("## Version 1")[0], re.MULTILINE)
    assert keys == set(re.findall(r"`(.+?)`", " ".join(rows)))


def test_the_pages_example_renders(tmp_path):
    (tmp_path / "sample_assets").symlink_to(ROOT / "sample_assets")
    (tmp_path / "plan.json").write_text(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    VALIDATOR.validate(read(tmp_path / "plan.json"))
    plan = load_plan(tmp_path / "plan.json")
    check_sources(plan)
    pictures = pictures_at(plan, [cut - 10 for cut in plan.cuts[1:]], short_side=90)
    assert all(frame.std() > 10 for frame in pictures)


@pytest.mark.parametrize("kind", ["promo", "trailer"])
def test_the_planners_plans_meet_the_schema(tmp_path, kind):
    if kind == "promo":
        source = tmp_path
        for photo in sorted((ROOT / "sample_assets/dress").glob("*.jpg"))[2:5]:
            shutil.copy(photo, source)
    else:
        pictures = [frame for seed in range(8) for frame in scene(seed, 60)]
        source = write_video(tmp_path / "film.mp4", pictures)
    logo = ROOT / "sample_assets/logo.png"
    (plan,) = promovid.make_plans(
        source, music="builtin:drive", duration=6, title="Name", logo=logo
    )
    save_plan(plan, tmp_path / "plan.json")
    VALIDATOR.validate(read(tmp_path / "plan.json"))
    assert load_plan(tmp_path / "plan.json").notes.kind == kind


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 3, "clips": [], "new": 1}', "is a version 3 plan. Upgrade promovid"),
        ('{"shots": []}', "is not a plan: it has no 'clips'."),
        ("[]", "is not a plan"),
        ('{"clips": [],\n}', "line 1, column 13 is not valid JSON"),
        ('{"clips": [], "clips": []}', "'clips' is given twice."),
        ('{"clips": []}', "version: is missing."),
    ],
)
def test_a_file_that_is_no_plan_says_why(tmp_path, content, message):
    (tmp_path / "p.json").write_text(content)
    with pytest.raises(InputError, match=re.escape(f"p.json: {message}")):
        load_plan(tmp_path / "p.json")
