"""What a plan refuses, and what it works out."""

from fractions import Fraction
from pathlib import Path

import pytest

from promovid.errors import InputError
from promovid.files.validation import validated
from promovid.formats.plan import Plan

DISSOLVE = {"kind": "dissolve", "frames": 8}
WORDS = {"text": "Hi", "start_frame": 0, "frames": 5, "box": [0, 0, 1, 1]}


def plan(first=None, second=None, **changes):
    clips = [
        {"source": "a.jpg", "start_frame": 0, "frames": 10, **(first or {})},
        {"source": None, "start_frame": 10, "frames": 20, **(second or {})},
    ]
    document = {"version": 1, "fps": "30/1", "width": 64, "height": 32, "clips": clips}
    return validated(Plan, document | changes, origin="p.json")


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
        ({"clips": []}, "clips: Tuple should have at least 1 item"),
        ({"first": {"frames": 0}}, "clips[0].frames: should be greater than or equal to 1"),
        ({"first": {"frames": 9.5}}, "clips[0].frames: should be a valid integer"),
        ({"first": {"source_start": -1}}, "clips[0].source_start: should be greater than or equal"),
        ({"first": {"source": "https://example.com/a.jpg"}}, "clips[0].source: 'https://"),
        ({"first": {"box": [0, 0, 1.5, 1]}}, "clips[0].box: should be fractions from 0 to 1."),
        ({"first": {"box": [0.9995, 0, 1.0008, 1]}}, "clips[0].box: should be [left, top, right"),
        ({"first": {"crop": [0, 0, 640, 360]}}, "clips[0].crop: should be [left, top, right, bot"),
        ({"first": {"crop": [0.8, 0, 0.2, 1]}}, "clips[0].crop: should be [left, top, right, bot"),
        ({"first": {"background": "bleu"}}, "clips[0].background: 'bleu' is not a colour."),
        ({"first": {"loss": float("nan")}}, "clips[0].loss: should be a finite number"),
        ({"first": {"transition": DISSOLVE}}, "clips[0] has a transition, but no clip comes"),
        ({"first": {"fade_in": 6, "fade_out": 5}}, "clips[0] is shorter than its transitions or"),
        ({"second": {"transition": DISSOLVE | {"frames": 22}}}, "clips[0] is shorter than its"),
        (
            {"second": {"start_frame": 11}},
            "clips[1] starts at frame 11, which leaves a gap or an overlap. Start it at 10.",
        ),
        ({"second": {"frames": 54_000}}, "the video would be longer than 1800 s."),
        ({"texts": [WORDS | {"start_frame": 30}]}, "texts[0] starts after the video's last frame."),
    ],
)
def test_a_fault_is_named_with_its_place(changes, message):
    with pytest.raises(InputError) as error:
        plan(**changes)
    assert str(error.value).startswith(f"p.json: {message}")


@pytest.mark.parametrize("fps", ["29.97", 29.97, "30000/1001"])
def test_an_ntsc_rate_is_exact_however_it_is_written(fps):
    assert plan(fps=fps).fps == Fraction(30000, 1001)
    assert plan(fps=fps).duration == 1.001


def test_a_transition_reaches_into_both_clips():
    joined = plan(second={"transition": DISSOLVE})
    assert (joined.frames, joined.handles(0), joined.handles(1)) == (30, (0, 4), (4, 0))


def test_sources_are_the_files_that_rendering_reads():
    found = plan(
        second={"layers": [{"source": "b.mp4"}, {"source": "a.jpg"}]},
        logos=[{"source": "logo.png", "start_frame": 0, "frames": 5, "box": [0, 0, 1, 1]}],
        sounds=[{"source": "voice.wav", "start_frame": 0, "frames": 5}],
        music={"source": "song.mp3"},
        font="font.otf",
        notes={"dropped": [{"source": "spare.jpg", "why": "blurred"}]},
    ).sources()
    names = ("a.jpg", "b.mp4", "logo.png", "voice.wav", "song.mp3", "font.otf")
    assert found == list(map(Path, names))
