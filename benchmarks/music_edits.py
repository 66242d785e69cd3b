"""Edit tracks to several lengths, and measure each join in the sound that is mixed.

python -m benchmarks.music_edits TRACK...
"""

import argparse
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal

from promovid.analysis.music.features import MusicFeatures, analyse_music
from promovid.design.music import scored
from promovid.design.scenes import Booking
from promovid.design.timing import Timing
from promovid.formats.look import Scene
from promovid.formats.plan import Clip, Plan
from promovid.formats.storyboard import Shot
from promovid.media.audio import RATE, mono_blocks
from promovid.planning.rhythm.choice import Aim, Playing, choose_passage
from promovid.planning.rhythm.montage import timeline_of
from promovid.planning.rhythm.pacing import title_seconds
from promovid.planning.rhythm.passage import Length, Passage
from promovid.render.mix import mix

FPS, LENGTHS = Fraction(30), (6, 15, 30, 60, 90)
# The measures share no code with the editor, and use other windows and bands.
CHANGE_SECONDS, BAND_EDGES_HZ = 0.25, np.geomspace(60, 12_000, 33)
SLIP_SECONDS, MAX_SLIP_SECONDS, STEP = 2.0, 0.06, RATE // 1000


class Edit(NamedTuple):
    passage: Passage
    samples: np.ndarray
    slips: list[float]
    """For each join, in seconds."""
    changes: list[float]
    """For each join, as the share of the track's own bar lines that change less."""


def edit(path: Path, track: np.ndarray, seconds: float, kind: str) -> Edit:
    music, title = analyse_music(path), title_seconds(seconds, has_cta=False)
    aim = Aim.of_promo(seconds) if kind == "promo" else Aim.of_trailer(title, title)
    passage = choose_passage(music, Length(FPS, seconds, True), aim, Playing(), "bars")
    with mix(plan_of(path, music, passage)) as mixed:
        samples = mixed[0 : len(mixed)].mean(axis=0)
    own = np.array([change(track, line) for line in music.bar_starts[1:]])
    slips, origin = [], passage.start
    for jump in passage.jumps:
        slips.append(slip(track, origin + jump.at, jump.to))
        origin = jump.to - jump.at
    changes = [float(np.mean(own < change(samples, jump.at))) for jump in passage.jumps]
    return Edit(passage, samples, slips, changes)


def plan_of(path: Path, music: MusicFeatures, passage: Passage) -> Plan:
    shot = Booking(Shot(card=""), "card", Scene(), (), frames=passage.frames)
    timing = Timing([shot], timeline_of(music, passage, [0, passage.frames]), [None], [])
    played, clip = scored(path, music, timing, None, {}), Clip(frames=passage.frames)
    return Plan(version=2, fps=FPS, width=16, height=16, music=played, clips=(clip,))


def around(samples: np.ndarray, time: float, reach: float) -> np.ndarray:
    places = round(time * RATE) + np.arange(-round(reach * RATE), round(reach * RATE))
    return samples.take(places, mode="clip")


def change(samples: np.ndarray, time: float) -> float:
    """The RMS difference in dB between the bands before and after a time."""
    hertz, power = signal.welch(
        around(samples, time, CHANGE_SECONDS).reshape(2, -1), RATE, nperseg=4096
    )
    bands = np.add.reduceat(power, np.searchsorted(hertz, BAND_EDGES_HZ), axis=1)
    before, after = 10 * np.log10(bands + bands.max() * 1e-6 + 1e-20)
    return float(np.sqrt(np.mean((after - before) ** 2)))


def slip(track: np.ndarray, left: float, entered: float) -> float:
    """The shift at which the attacks round the two places of a join agree best."""
    curves = []
    for time in (left, entered):
        part = around(track, time, SLIP_SECONDS)
        spectra = np.abs(signal.stft(part, nperseg=1024, noverlap=1024 - STEP)[2][:200])
        level = np.log1p(100 * spectra / spectra.max())
        rise = np.maximum(level[:, 10:] - level[:, :-10], 0).sum(axis=0)
        curves.append((rise - rise.mean()) * np.hanning(len(rise)))
    lags = signal.correlation_lags(*map(len, curves)) * STEP / RATE
    near = np.abs(lags) <= MAX_SLIP_SECONDS
    return float(abs(lags[near][signal.correlate(*curves)[near].argmax()]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tracks", type=Path, nargs="+")
    print("| Track | As | Exact | Own ending | Joins | Worst slip, ms | Worst change |")
    print("|---" * 7 + "|")
    for path in parser.parse_args().tracks:
        track = np.concatenate(list(mono_blocks(path, rate=RATE)))
        for kind in ("promo", "trailer"):
            edits = [edit(path, track, seconds, kind) for seconds in LENGTHS]
            exact = sum(len(e.samples) == s * RATE for e, s in zip(edits, LENGTHS, strict=True))
            own = sum(bool(e.passage.close and e.passage.close.is_own) for e in edits)
            slips, changes = ([x for e in edits for x in e[n]] for n in (2, 3))
            worst = f"{1000 * max(slips, default=0):.0f} | {max(changes, default=0):.0%}"
            print(f"| {path.stem} | {kind} | {exact} | {own} | {len(slips)} | {worst} |")


if __name__ == "__main__":
    main()
