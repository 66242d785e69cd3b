"""Where a voice is heard, by the Silero detector that faster-whisper ships."""

from collections.abc import Iterable, Iterator
from itertools import batched

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.analysis.speech.silero import CONTEXT, STEP, chances_of
from promovid.arrays import Flags, Floats
from promovid.models import infer
from promovid.models.registry import SILERO

VOICE_RATE = 16_000
STATE_SHAPE = (1, 1, 128)
# Four seconds are judged at a time, after a second in which the detector settles.
FRESH_STEPS, LEAD_STEPS = 128, 32
STRETCHES_AT_ONCE = 24
# The models miss a faint voice, so sound is brought to this RMS level, but by 40 dB at most.
LEVEL, FAINTEST_LEVEL = 0.1, 0.001


def voice_chances(samples: Floats) -> Floats:
    """For each whole `STEP` of mono samples at `VOICE_RATE`, the chance that a voice is in it."""
    steps = sliding_window_view(np.pad(samples, (CONTEXT, 0)), CONTEXT + STEP)[::STEP]
    state = np.zeros(STATE_SHAPE, np.float32)
    return np.ravel(infer(SILERO, input=steps.astype(np.float32), h=state, c=state)[0])


def fresh_chances(blocks: Iterable[Floats]) -> Floats:
    """`voice_chances` for a sound of any length and level, given in blocks.

    The detector starts afresh every few seconds, because music makes it deaf to the words after it.
    """
    chances = [np.zeros(0, np.float32)]
    for batch in batched(_stretches(blocks), STRETCHES_AT_ONCE, strict=False):
        padded = np.stack([np.pad(each, (0, len(batch[0]) - len(each))) for each in batch])
        rows = zip(chances_of(padded), batch, strict=True)
        chances += [row[LEAD_STEPS : len(each) // STEP] for row, each in rows]
    return np.concatenate(chances)


def _stretches(blocks: Iterable[Floats]) -> Iterator[Floats]:
    lead, length = LEAD_STEPS * STEP, FRESH_STEPS * STEP
    held = np.zeros(lead, np.float32)
    for block in blocks:
        held = np.concatenate([held, block], dtype=np.float32)
        while len(held) >= lead + length:
            yield levelled(held[: lead + length])
            held = held[length:]
    yield levelled(np.pad(held, (0, -len(held) % STEP)))


def levelled(samples: Floats) -> Floats:
    return samples * (LEVEL / max(float(samples.std()), FAINTEST_LEVEL))


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The first index of each run of true values, and the index after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
