"""Whatever a valid plan asks for, the file has exactly its frames, and they come in any order."""

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from promovid.media.audio import RATE
from promovid.render.compositor import pictures_at
from promovid.render.video import render_plan
from tests.generated_plans import clip, picture, plan_of, plans, write_files

# AAC pads its last packet, and has one of priming.
SOUND_SLACK_SAMPLES = 2 * 1024


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("files"))


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(data=st.data())
def test_any_valid_plan_renders_to_exactly_its_frames(files, tmp_path, data):
    plan = data.draw(plans(files))
    render_plan(plan, tmp_path / "any.mp4")
    with av.open(tmp_path / "any.mp4") as mp4:
        frames = [(f.pts * f.time_base, f.width, f.height) for f in mp4.decode(video=0)]
    assert frames == [(n / plan.fps, plan.width, plan.height) for n in range(plan.frames)]
    with av.open(tmp_path / "any.mp4") as mp4:
        samples = sum(frame.samples for frame in mp4.decode(audio=0))
    assert abs(samples - plan.duration * RATE) <= SOUND_SLACK_SAMPLES


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(data=st.data())
def test_frames_in_any_order_are_those_drawn_in_order(files, data):
    plan = data.draw(plans(files))
    order = data.draw(st.permutations(range(plan.frames)))
    in_order = np.array(pictures_at(plan, list(range(plan.frames))))
    assert np.array_equal(pictures_at(plan, order), in_order[order])


def test_content_thinner_than_a_pixel_at_the_far_edge_is_drawn(files):
    thin = {"content": [0.998, 0.998, 1, 1], "crop": [0, 0, 1, 1], "backdrop": "white"}
    layer = picture(files.stills[0], fill="blend", **thin)
    (frame,) = pictures_at(plan_of(clip(1, layer), size=(32, 32)), [0])
    assert frame[0, 0].min() > 250
