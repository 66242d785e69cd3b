"""Plans on disk: they survive saving and moving, and agree with their schema and their page."""

import json
import re
import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

import av
import jsonschema
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from promovid import InputError, load_plan, make_plans, make_video, save_plan
from promovid.formats.plan_file import plan_schema
from promovid.media.fonts import BUNDLED
from promovid.render.compositor import pictures_at
from tests.generated_plans import Files, plans, write_files
from tests.generated_video import scene, write_video

ROOT = Path(__file__).parent.parent
FROZEN = ROOT / "tests/data/plan-v1.json"
"""Never edited: it stands for the version 1 plans that users have saved."""
PAGE = (ROOT / "docs/plan-format.md").read_text(encoding="utf-8")
SCHEMA = json.loads((ROOT / "docs/plan.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
NAMES = ("a b.jpg", "sub/é 裙.png", "~a.jpg", "builtin:x", 'q"\n.jpg', "\udce9.jpg", "back\\s.png")


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def pairs(node):
    """Every key and value of a document, at any depth."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield key, value
        if isinstance(value, dict | list):
            yield from pairs(value)


def moved(node, old, new):
    if isinstance(node, dict):
        return {key: moved(value, old, new) for key, value in node.items()}
    if isinstance(node, tuple | list):
        return [moved(value, old, new) for value in node]
    return new / node.relative_to(old) if isinstance(node, Path) else node


@settings(max_examples=50, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(data=st.data())
def test_any_plan_survives_saving_loading_and_moving(tmp_path, data):
    old, new = tmp_path / "old", Path(tempfile.mkdtemp(dir=tmp_path)) / "new"
    paths = [old / name for name in NAMES]
    plan = data.draw(plans(Files(paths, paths, paths), words=st.text(max_size=20)))
    save_plan(plan, old / "plan.json")
    assert load_plan(old / "plan.json") == plan
    VALIDATOR.validate(read(old / "plan.json"))

    old.rename(new)
    loaded = load_plan(new / "plan.json")
    assert moved(loaded.model_dump(), new, new) == moved(plan.model_dump(), old, new)
    save_plan(loaded, new / "again.json")
    assert (new / "again.json").read_bytes() == (new / "plan.json").read_bytes()


def test_the_fixed_keys_are_enough_and_the_picture_is_fitted_whole(tmp_path):
    Image.new("RGB", (50, 50), "white").save(tmp_path / "square.png")
    clips = [
        {"source": "square.png", "source_start": 0, "start_frame": 0, "frames": 6},
        {"source": None, "source_start": 0, "start_frame": 6, "frames": 2},
    ]
    document = {"version": 1, "fps": "30/1", "width": 64, "height": 32, "music": None}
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


def test_a_version_1_plan_keeps_its_meaning(tmp_path):
    write_files(tmp_path)
    shutil.copy(BUNDLED["regular"], tmp_path / "font.otf")
    plan = load_plan(shutil.copy(FROZEN, tmp_path))
    VALIDATOR.validate(read(FROZEN))
    assert (plan.fps, plan.frames) == (Fraction(30000, 1001), 30)
    loaded = list(pairs(plan.model_dump(mode="json", context=tmp_path)))
    for key, value in pairs(read(FROZEN)):
        assert key == "$schema" or isinstance(value, dict | list) or (key, value) in loaded
    with av.open(make_video(plan, tmp_path / "old.mp4").files.video) as mp4:
        assert sum(1 for _ in mp4.decode(video=0)) == 30


def test_the_schema_is_current():
    current = json.loads(json.dumps(plan_schema()))
    assert current == SCHEMA, "run: python scripts/write_plan_schema.py"


def test_the_schema_refuses_a_misspelt_key():
    document = read(FROZEN)
    document["clips"][0]["fade_inn"] = 3
    assert not VALIDATOR.is_valid(document)


def test_the_page_and_the_frozen_plan_have_every_key():
    objects = (SCHEMA, *SCHEMA["$defs"].values())
    keys = {key for schema in objects for key in schema.get("properties", ())}
    rows = re.findall(r"^\| (`.*?) \|", PAGE, re.MULTILINE)
    assert keys == set(re.findall(r"`(.+?)`", " ".join(rows)))
    assert keys - {"place"} <= {key for key, _ in pairs(read(FROZEN))}


def test_the_pages_example_renders(tmp_path):
    (tmp_path / "sample_assets").symlink_to(ROOT / "sample_assets")
    (tmp_path / "plan.json").write_text(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    VALIDATOR.validate(read(tmp_path / "plan.json"))
    plan = load_plan(tmp_path / "plan.json")
    pictures = pictures_at(plan, [clip.end_frame - 10 for clip in plan.clips], short_side=90)
    assert all(picture.std() > 10 for picture in pictures)


@pytest.mark.parametrize("kind", ["promo", "trailer"])
def test_the_planners_plans_meet_the_schema(tmp_path, kind):
    if kind == "promo":
        source = tmp_path
        for photo in sorted((ROOT / "sample_assets/dress").glob("*.jpg"))[2:5]:
            shutil.copy(photo, source)
    else:
        pictures = [picture for seed in range(8) for picture in scene(seed, 60)]
        source = write_video(tmp_path / "film.mp4", pictures)
    logo = ROOT / "sample_assets/logo.png"
    (plan,) = make_plans(source, music="builtin:drive", duration=6, title="Name", logo=logo)
    save_plan(plan, tmp_path / "plan.json")
    VALIDATOR.validate(read(tmp_path / "plan.json"))
    assert load_plan(tmp_path / "plan.json").notes.kind == kind


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "clips": [], "new": 1}', "is a version 2 plan. Upgrade promovid"),
        ('{"shots": []}', "is not a plan: it has no 'clips'."),
        ("[]", "is not a plan"),
        ('{"clips": [],\n}', "line 2, column 1 is not valid JSON"),
        ('{"clips": [], "clips": []}', "'clips' is given twice."),
        ('{"clips": []}', "version: is missing."),
    ],
)
def test_a_file_that_is_no_plan_says_why(tmp_path, text, message):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(InputError, match=re.escape(f"p.json: {message}")):
        load_plan(tmp_path / "p.json")
