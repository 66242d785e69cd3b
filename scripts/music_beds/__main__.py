"""Write the named tracks and effects, or all of them, under promovid/data/.

The first editions (bright.opus and so on) are never written: stored plans depend on their bytes.
"""

import argparse
from pathlib import Path

import av
import numpy as np

from . import beds, effects, trailers
from .instruments import RATE

DATA = Path(__file__).parents[2] / "promovid" / "data"
# Name: folder, composer and bit rate. The rates keep every file under 750 kB.
PIECES = {
    "bright-2": ("music", beds.bright, 80_000),
    "calm-2": ("music", beds.calm, 80_000),
    "drive-2": ("music", beds.drive, 80_000),
    "warm-2": ("music", beds.warm, 80_000),
    "epic": ("music", trailers.epic, 72_000),
    "elegy": ("music", trailers.elegy, 72_000),
    "hit": ("effects", effects.hit, 128_000),
    "riser": ("effects", effects.riser, 128_000),
    "whoosh": ("effects", effects.whoosh, 128_000),
    "tick": ("effects", effects.tick, 128_000),
}


def write_opus(path, audio, bit_rate):
    with av.open(path, "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libopus", rate=RATE, options={"vbr": "constrained"})
        stream.codec_context.bit_rate = bit_rate
        samples = np.ascontiguousarray(audio, np.float32)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=PIECES, metavar="NAME", help="%(choices)s")
    for name in parser.parse_args().names or PIECES:
        folder, compose, bit_rate = PIECES[name]
        target = DATA / folder / f"{name}.opus"
        write_opus(target, compose(), bit_rate)
        print(target)


if __name__ == "__main__":
    main()
