"""Write promovid/data/music/NAME.opus for each score."""

from pathlib import Path

import av
import numpy as np

from . import songs
from .instruments import RATE

FOLDER = Path(__file__).parents[2] / "promovid" / "data" / "music"
BIT_RATE = 80_000  # Keeps the longest bed under 700 kB.


def write_opus(path, audio):
    with av.open(path, "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libopus", rate=RATE, options={"vbr": "constrained"})
        stream.codec_context.bit_rate = BIT_RATE
        samples = np.ascontiguousarray(audio, np.float32)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))


if __name__ == "__main__":
    for compose in (songs.bright, songs.warm, songs.drive, songs.calm):
        target = FOLDER / f"{compose.__name__}.opus"
        write_opus(target, compose())
        print(target)
