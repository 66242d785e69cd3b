"""Running commands in this process, and reading what they render."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import av
import numpy as np

from promovid.cli import run


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def promovid(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run([str(argument) for argument in arguments])
    return Result(code, out.getvalue(), err.getvalue())


def write_plan(path, clips, **more):
    """A plan as a person would write it, with the clips end to end."""
    starts = np.cumsum([0] + [clip["frames"] for clip in clips]).tolist()
    placed = [{**clip, "start_frame": at} for clip, at in zip(clips, starts, strict=False)]
    plan = {"version": 1, "fps": 25, "width": 320, "height": 180, "clips": placed, **more}
    path.write_text(json.dumps(plan, default=str))
    return path


def render(folder, clips, **more):
    """Render a hand-written plan. Gives its RGB frames and its left channel, at 48 kHz."""
    plan, video = write_plan(folder / "plan.json", clips, **more), folder / "out.mp4"
    result = promovid("render", plan, "-o", video, "--force", "--quality", "high")
    assert result.code == 0, result.err
    with av.open(str(video)) as mp4:
        exact = {"interpolation": "BICUBIC", "threads": 1}
        frames = [f.reformat(format="rgb48le", **exact).to_ndarray() for f in mp4.decode(video=0)]
    with av.open(str(video)) as mp4:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in mp4.decode(audio=0)])
    return [(frame >> 8).astype(np.uint8) for frame in frames], sound
