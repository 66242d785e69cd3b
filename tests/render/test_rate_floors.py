"""A plain or quiet video still has the bit rates that Amazon asks for."""

import av
import numpy as np
import pytest

from promovid.render.video import render_plan
from tests.generated_plans import clip, plan_of


def rendered(folder, **plan):
    render_plan(plan_of(clip(50, background="teal"), fps=25, **plan), folder / "out.mp4")
    with av.open(str(folder / "out.mp4")) as mp4:
        picture_rate, sound_rate = (stream.codec_context.bit_rate for stream in mp4.streams)
        return picture_rate, sound_rate, np.hstack([f.to_ndarray() for f in mp4.decode(audio=0)])


@pytest.mark.parametrize("music", [None, {"source": "builtin:calm"}])
def test_an_ad_has_the_rates_of_online_video_and_sounds_the_same(tmp_path, music):
    picture_rate, sound_rate, heard = rendered(tmp_path, platform="amazon-ads", music=music)
    assert 4000e3 <= picture_rate <= 4400e3
    assert 192e3 <= sound_rate <= 210e3
    np.testing.assert_array_equal(heard, rendered(tmp_path, music=music)[2])
