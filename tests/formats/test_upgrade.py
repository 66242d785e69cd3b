"""Version 1 plans open whole, and look and sound as they did.

tests/data/released holds what users have stored, and is never edited.
"""

import json
import shutil

import av
import numpy as np
import pytest

from promovid.errors import InputError
from promovid.formats.plan_file import load_plan, plan_text, revalidated
from promovid.media.fonts import BUNDLED
from promovid.render.canvas import Canvas
from promovid.render.compositor import pictures_at
from promovid.render.mix import mix
from promovid.render.sources import check_sources
from promovid.render.video import render_plan
from scripts.make_released_plans import FOLDER, SAMPLE_STEP
from tests.generated_plans import write_files
from tests.measure import decoded

NAMES = ["promo", "trailer", "example", "by-hand"]
WORDS = {"text": "Hi", "start_frame": 0, "frames": 5, "box": [0, 0, 1, 1]}


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def opened(folder, document):
    (folder / "p.json").write_text(json.dumps(document))
    return load_plan(folder / "p.json")


def short(first=None, second=None, **changes):
    clips = [
        {"source": "a.jpg", "start_frame": 0, "frames": 10, **(first or {})},
        {"source": None, "start_frame": 10, "frames": 20, **(second or {})},
    ]
    return {"version": 1, "fps": 30, "width": 64, "height": 32, "clips": clips} | changes


def values(node):
    """Every key with a plain value, at any depth."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield from values(value) if isinstance(value, dict | list) else [(key, value)]


@pytest.mark.parametrize("name", NAMES)
def test_every_frame_is_as_the_release_drew_it(name):
    plan = load_plan(FOLDER / f"{name}.json")
    check_sources(plan)
    then = Canvas(plan.width, plan.height)
    with av.open(FOLDER / f"{name}.mp4") as mp4:
        frames = pictures_at(plan, list(range(plan.frames)))
        for number, (now, old) in enumerate(zip(frames, mp4.decode(video=0), strict=True)):
            then.data[...] = old.to_ndarray()
            assert np.abs(now.astype(int) - then.rgb()).mean() < 2, number


@pytest.mark.parametrize("name", NAMES)
def test_the_sound_is_as_the_release_mixed_it(name):
    with mix(load_plan(FOLDER / f"{name}.json")) as samples:
        now = samples[:][:, ::SAMPLE_STEP]
    assert np.abs(now - np.load(FOLDER / f"{name}.npy")).max() < 0.005


@pytest.mark.parametrize("name", NAMES)
def test_it_is_saved_as_the_same_plan_in_version_2(tmp_path, name):
    plan = load_plan(FOLDER / f"{name}.json")
    written = json.loads(plan_text(plan, tmp_path))
    assert written["version"] == 2 and revalidated(plan) == plan
    assert json.loads(plan_text(opened(tmp_path, written), tmp_path)) == written


def test_no_value_is_lost(tmp_path):
    write_files(tmp_path)
    shutil.copy(BUNDLED["regular"], tmp_path / "font.otf")
    document = json.loads((FOLDER.parent / "every-key.json").read_text(encoding="utf-8"))
    document["notes"]["kind"] = "trailer"
    plan = opened(tmp_path, document)
    lost = set(values(document)) - set(values(plan.model_dump(mode="json", context=tmp_path)))
    translated = {"$schema", "version", "start_frame", "role", "enter", "leave", "shadow"}
    assert {key for key, _ in lost - {("source", None)}} == translated
    render_plan(plan, tmp_path / "old.mp4")
    assert len(decoded(tmp_path / "old.mp4")) == 30


def test_a_promos_roles_become_scenes(tmp_path):
    scenes = [clip.scene for clip in load_plan(FOLDER / "promo.json").clips]
    assert scenes == ["hook", *["claim"] * (len(scenes) - 2), "end card"]
    near = {"role": "close-up", "crop": [0.1, 0.2, 0.3, 0.4]}
    first, second = opened(tmp_path, short(near, {"role": "colourway"})).clips
    assert (first.scene, list(first.close_up)) == ("detail", near["crop"])
    assert (second.scene, second.close_up, second.layers) == ("colourways", None, ())


def test_a_trailers_lines_become_speech_under_which_the_mixer_ducks():
    plan, before = load_plan(FOLDER / "trailer.json"), stored("trailer")
    scenes = [c["role"] if c["source"] is None else "film" for c in before["clips"]]
    assert [clip.scene for clip in plan.clips] == scenes
    said = [(c.why, s.text) for c in plan.clips for s in c.sounds if s.role == "speech"]
    lines = ("Did you see that? A star fell!", "I caught it. It is fading.")
    assert said == [(f"says: {line}", line) for line in lines]
    assert before["music"]["gain_db"] and (plan.music.gain_db, plan.music.duck_db) == ((), -12)
    assert plan.notes.settings.given == before["notes"]["settings"]


def test_edited_ducking_is_kept_and_not_doubled(tmp_path):
    document = stored("trailer")
    document["music"]["gain_db"][1][1] = -20
    plan = opened(tmp_path, document)
    assert list(map(list, plan.music.gain_db)) == document["music"]["gain_db"]
    assert plan.ducking() == ()


def test_an_overlay_is_split_and_floats_only_where_it_meets_a_transition(tmp_path):
    texts = [WORDS, WORDS | {"start_frame": 7, "frames": 10**30}]
    joined = short(second={"transition": {"kind": "slide", "frames": 4}}, texts=texts)
    for document, floats in ((joined, True), (short(texts=texts), False)):
        clips = opened(tmp_path, document).clips
        found = [[(text.start_frame, text.floating) for text in clip.texts] for clip in clips]
        assert found == [[(0, False), (7, floats)], [(-3, floats)]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"txts": []}, "unknown key 'txts'. Did you mean 'texts'?"),
        ({"clips": 3}, "clips: should be a valid tuple"),
        ({"music": {"start": 1}}, "music.source: is missing."),
        ({"notes": []}, "notes: should be a valid dictionary"),
        ({"notes": {"kind": ["promo"]}}, "notes.kind: should be 'promo' or 'trailer'"),
        ({"first": {"frames": "ten"}}, "clips[0].frames: should be a valid integer"),
        ({"first": {"source": "https://example.com/a.jpg"}}, "clips[0].source: 'https://"),
        ({"first": {"layers": [{}]}}, "clips[0].layers[0].source: is missing."),
        ({"first": {"fade_in": 11}}, "clips[0] is shorter than its transitions or fades."),
        ({"second": {"frames": 10**400}}, "the video would be longer than"),
        (
            {"second": {"start_frame": 11}},
            "clips[1] starts at frame 11, which leaves a gap or an overlap. Start it at 10.",
        ),
        ({"texts": [WORDS | {"start_frame": 30}]}, "texts[0] starts after the video's last frame."),
        ({"texts": [WORDS | {"enter": "fly"}]}, "texts[0].enter: should be 'none', 'fade' or"),
        (
            {
                "clips": [{"source": None, "start_frame": n, "frames": 1} for n in range(400)],
                "texts": [WORDS | {"frames": 400}] * 400,
            },
            "has too many texts, logos and sounds",
        ),
    ],
)
def test_a_fault_is_named_as_the_file_has_it(tmp_path, changes, message):
    with pytest.raises(InputError) as error:
        opened(tmp_path, short(**changes))
    assert str(error.value).startswith(f"{tmp_path / 'p.json'}: {message}")
