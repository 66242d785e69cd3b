"""Music that stops dead, and rings on as it would in a hall."""

import numpy as np

from promovid.arrays import Floats
from promovid.formats.plan import Stop
from promovid.media.audio import RATE
from promovid.media.spool import BLOCK_LENGTH, Spool

# The music sinks over the first before a stop, and is back in the second.
CUT_SECONDS, RETURN_SECONDS = 0.06, 0.012
# The last of the music that the hall takes up, and the level at which it starts to ring.
STRUCK_SECONDS, RING_GAIN = 0.35, 0.6
# A hall returns little of the deepest bass, and loses its treble first.
LOW_HZ, HIGH_HZ = 90, 3500


def stop_music(music: Spool, stop: Stop) -> None:
    end = min(round(stop.until * RATE), len(music)) if stop.until else len(music)
    at = min(round(stop.at * RATE), end)
    first = max(at - round(CUT_SECONDS * RATE), 0)
    last = min(end + round(RETURN_SECONDS * RATE), len(music))
    ring = _ring(music[max(at - round(STRUCK_SECONDS * RATE), 0) : at], stop.ring, at - first)
    for position in range(first, last, BLOCK_LENGTH):
        block = music[position : min(position + BLOCK_LENGTH, last)]
        places = np.arange(position, position + block.shape[1])
        turn = (
            np.pi
            / 2
            * np.interp(places, [first, at, end, end + RETURN_SECONDS * RATE], [0, 1, 1, 0])
        )
        echo = ring.take(places - first, axis=1, mode="clip")
        music.write(position, (block * np.cos(turn) + echo * np.sin(turn)).astype(np.float32))


def _ring(struck: Floats, seconds: float, lead: int) -> Floats:
    """From `lead` samples before the end of `struck`. Its last sample is silent."""
    count = round(seconds * RATE)
    if not (count and struck.size):
        return np.zeros((2, 1))
    # The legacy generator's stream is the same in every release of NumPy.
    response = np.random.RandomState(0).standard_normal((2, count)) * np.logspace(0, -3, count)
    response *= RING_GAIN / np.linalg.norm(response[0])
    size = 1 << (struck.shape[1] + count).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    colour = hertz / np.hypot(hertz, LOW_HZ) / np.hypot(1, hertz / HIGH_HZ)
    eased = struck * np.hanning(struck.shape[1]) ** 0.25
    wet = np.fft.irfft(np.fft.rfft(eased, size) * np.fft.rfft(response, size) * colour)
    return np.pad(wet[:, struck.shape[1] - lead : struck.shape[1] + count], ((0, 0), (0, 1)))
