"""What a plan refuses, and what it works out."""

from fractions import Fraction
from pathlib import Path

import pytest

from promovid.errors import InputError
from tests.generated_plans import clip, picture, plan_of, shape, text

DISSOLVE = {"kind": "dissolve", "frames": 8}
VOICE = {"source": "voice.wav"}


def plan(first=None, second=None, layer=None, photo=None, **changes):
    layer = layer or picture("a.jpg") | (photo or {})
    clips = clip(10, layer) | (first or {}), clip(20) | (second or {})
    return plan_of(*clips, size=(64, 32), **changes)


def passages(*times):
    return {"source": "a.mp3", "passages": [{"at": at, "start": 0} for at in times]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"widht": 64}, "unknown key 'widht'. Did you mean 'width'?"),
        ({"width": 65}, "width: should be even, as H.264 needs, not 65."),
        ({"height": 5000}, "height: should be less than or equal to 4096, not '5000'."),
        ({"fps": "fast"}, "fps: 'fast' is not a frame rate. Write 30, 29.97 or 30000/1001."),
        ({"fps": 500}, "fps: should be from 1 to 120, not '500'."),
        ({"music": {"start": 1}}, "music.source: is missing."),
        ({"music": {"source": "builtin:clam"}}, "music.source: there is no bundled track 'clam'."),
        ({"music": passages(0.6, 0.5)}, "music.passages: each 'at' should follow the last"),
        ({"music": passages(1)}, "music.passages: each 'at' should follow the last"),
        ({"clips": []}, "clips: Tuple should have at least 1 item"),
        ({"first": {"frames": 0}}, "clips[0].frames: should be greater than or equal to 1"),
        ({"first": {"frames": 9.5}}, "clips[0].frames: should be a valid integer"),
        ({"first": {"background": "bleu"}}, "clips[0].background: 'bleu' is not a colour."),
        ({"first": {"loss": float("nan")}}, "clips[0].loss: should be a finite number"),
        ({"first": {"transition": DISSOLVE}}, "clips[0] has a transition, but no clip comes"),
        ({"first": {"fade_in": 6, "fade_out": 5}}, "clips[0] is shorter than its transitions or"),
        ({"second": {"transition": DISSOLVE | {"frames": 22}}}, "clips[0] is shorter than its"),
        ({"second": {"frames": 54_000}}, "the video would be longer than 1800 s."),
        ({"first": {"layers": [shape("red")] * 1001}}, "clips[0] shows too many layers at once."),
        ({"photo": {"start_frame": 10}}, "clips[0].layers[0] lies outside its clip"),
        ({"photo": {"start_frame": -5, "frames": 5}}, "clips[0].layers[0] lies outside its clip"),
        ({"first": {"sounds": [VOICE | {"start_frame": 10}]}}, "clips[0].sounds[0] would never"),
        ({"second": {"sounds": [VOICE | {"start_frame": 20, "frames": 5}]}}, "clips[1].sounds[0]"),
        ({"notes": {"settings": {}}}, "notes.settings: need 'kind' beside them"),
        ({"notes": {"kind": "trailer", "settings": {"price": "9"}}}, "notes.settings: price: is"),
    ],
)
def test_a_fault_is_named_with_its_place(changes, message):
    with pytest.raises(InputError) as error:
        plan(**changes)
    assert str(error.value).startswith(f"p.json: {message}")


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ({"source": "a.jpg"}, "needs a 'kind', which is 'picture', 'text' or 'shape'"),
        ({"kind": "photo"}, "needs a 'kind'"),
        (picture("a.jpg", source_start=-1), "source_start: should be greater than or equal"),
        (picture("https://example.com/a.jpg"), "source: 'https://"),
        (picture("a.jpg", content=[0, 0, 1.5, 1]), "content: should be fractions from 0 to 1."),
        (picture("a.jpg", content=[0.9995, 0, 1.0008, 1]), "content: should be [left, top, right"),
        (picture("a.jpg", box=[0, 0, 64, 36]), "box: should be fractions of the frame, from -3 to"),
        (picture("a.jpg", box=[-2, -2, 3, 3]), "at most 16 times its area"),
        (picture("a.jpg", easing="back"), "a camera cannot overshoot"),
        (picture("a.jpg", path=[{"frame": 2, "crop": [0, 0, 1, 1]}] * 2), "should follow the last"),
        (shape("red", line=[[0, 0]]), "a line needs two points"),
        (picture("a.jpg", crop=[0, 0, 640, 360]), "crop: should be [left, top, right, bot"),
        (picture("a.jpg", crop=[0.8, 0, 0.2, 1]), "crop: should be [left, top, right, bot"),
        (picture("a.jpg", plate="red"), "'plate' is only for a logo"),
        (picture("a.jpg", logo=True, crop=[0, 0, 1, 1]), "'crop' is not for a logo"),
        (picture("a.jpg", confined=True), "only a text or a logo has room in its box"),
        (shape("red", mask={"form": "ellipse", "radius": 0.1}), "an ellipse has no corners"),
        (shape("red", shadow={"blur": 0.2}), "the shadow reaches over half the frame"),
        (text("Hi", keys=[{"frame": 1e300}]), "keys[0].frame: should be less than or equal"),
        (text("Hi", start_frame=-(10**400)), "start_frame: should be greater than or equal"),
        (text("Hi", source="a.jpg"), "unknown key 'source'"),
    ],
)
def test_a_layer_refuses_what_it_could_not_draw(layer, message):
    with pytest.raises(InputError) as error:
        plan(layer=layer)
    assert str(error.value).startswith("p.json: clips[0].layers[0]") and message in str(error.value)


@pytest.mark.parametrize("more", [{}, {"shadow": {}}])
def test_a_layer_counts_with_what_lies_beyond_the_frame(more):
    plan_of(clip(1, *[shape("red", **more)] * 40), size=(1080, 1920))
    with pytest.raises(InputError, match="too many layers at once"):
        plan_of(clip(1, *[shape("red", box=[-1, -1, 3, 3], **more)] * 40), size=(1080, 1920))


def test_layers_that_follow_each_other_are_not_too_many():
    lines = [text("Hi", start_frame=n, frames=1) for n in range(1100)]
    assert len(plan_of(clip(1100, *lines)).clips[0].texts) == 1100


@pytest.mark.parametrize("fps", ["29.97", 29.97, "30000/1001"])
def test_an_ntsc_rate_is_exact_however_it_is_written(fps):
    assert plan(fps=fps).fps == Fraction(30000, 1001)
    assert plan(fps=fps).duration == 1.001


def test_a_transition_reaches_into_both_clips():
    joined = plan(second={"transition": DISSOLVE})
    assert (joined.cuts, joined.handles(0), joined.handles(1)) == ([0, 10, 30], (0, 4), (4, 0))


def test_sources_are_the_files_that_rendering_reads():
    layers = [picture("b.mp4", matte="m.png"), picture("a.jpg"), text("Hi", font="font.otf")]
    found = plan(
        second={"layers": layers, "sounds": [VOICE]},
        music={"source": "song.mp3", "passages": [{"at": 0.5, "start": 0, "source": "more.mp3"}]},
        notes={"dropped": [{"source": "spare.jpg", "why": "blurred"}]},
    ).sources()
    names = ("a.jpg", "b.mp4", "m.png", "font.otf", "voice.wav", "song.mp3", "more.mp3")
    assert found == list(map(Path, names))
