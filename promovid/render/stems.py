"""A plan's mix in three parts, each at its final gain, so that they add up to it."""

import wave
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promovid.arrays import Floats
from promovid.formats.plan import Plan
from promovid.media.audio import RATE
from promovid.media.loudness import decibels
from promovid.media.spool import BLOCK_LENGTH, Spool
from promovid.render.master import apply_gains, master
from promovid.render.mix import lay_sounds, silence

STEM_OF_ROLE = {"music": "music", "speech": "speech", "film": "effects", "effect": "effects"}
STEMS = tuple(dict.fromkeys(STEM_OF_ROLE.values()))
SAMPLE_BYTES = 3
FULL_SCALE = 1 << (8 * SAMPLE_BYTES - 1)


@dataclass(frozen=True)
class Stems:
    parts: dict[str, Spool]
    mix: Spool
    master_db: float
    """The gain of the whole, where the limiter is not at work."""
    sounds_db: list[float]
    """For each of the plan's timed sounds, the gain that brought it to its level."""


@contextmanager
def stems(plan: Plan) -> Iterator[Stems]:
    """The limiter listens to the mix, and lowers every part alike."""
    with ExitStack() as spools:
        parts = {name: spools.enter_context(silence(plan)) for name in STEMS}
        sounds_db = lay_sounds(plan, lambda role: parts[STEM_OF_ROLE[role]])
        total = spools.enter_context(Spool(2))
        total.extend(together.sum(axis=0) for _, together in _side_by_side(parts))
        gains = master(total)
        for part in parts.values():
            apply_gains(part, gains)
        for position, together in _side_by_side(parts):
            for part, block in zip(parts.values(), within_full_scale(together), strict=True):
                part.write(position, block)
        yield Stems(parts, total, decibels(float(gains.max())), sounds_db)


def within_full_scale(parts: Floats) -> Floats:
    """Shape (parts, channels, samples), with the same sum.

    A part may pass full scale where another cancels it. A file would clip that peak, so the
    excess goes to the part that cancels.
    """
    kept = parts.clip(-1, 1)
    excess = (parts - kept).sum(axis=0)
    roomiest = (np.sign(excess) * kept).argmin(axis=0)
    is_roomiest = np.arange(len(parts))[:, None, None] == roomiest
    return np.asarray(kept + is_roomiest * excess, np.float32)


def write_wav(path: Path, blocks: Iterable[Floats]) -> None:
    """Stereo, 48 kHz, 24 bits."""
    with path.open("wb") as file, wave.open(file, "wb") as wav:
        wav.setparams((2, SAMPLE_BYTES, RATE, 0, "NONE", ""))
        for block in blocks:
            levels = np.rint(block.T * FULL_SCALE).clip(-FULL_SCALE, FULL_SCALE - 1)
            quads = levels.astype("<i4", order="C").view(np.uint8).reshape(-1, 4)
            wav.writeframesraw(quads[:, :SAMPLE_BYTES].tobytes())


def _side_by_side(parts: dict[str, Spool]) -> Iterator[tuple[int, Floats]]:
    for position in range(0, len(parts[STEMS[0]]), BLOCK_LENGTH):
        span = slice(position, position + BLOCK_LENGTH)
        yield position, np.stack([part[span] for part in parts.values()])
