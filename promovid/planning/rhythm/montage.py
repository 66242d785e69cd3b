"""A video's slots, from its music (Xu et al. 2015, section 2.2: cuts fall on salient points)."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats
from promovid.planning.ranks import ranks
from promovid.planning.rhythm.choice import Aim, Playing, choose_passage
from promovid.planning.rhythm.cuts import MIN_SLOT_SECONDS, Pace, choose_cuts, cut_points
from promovid.planning.rhythm.flurry import with_flurry
from promovid.planning.rhythm.passage import Length, Passage
from promovid.planning.rhythm.uncut import EndOn

Montage = Literal["beats", "peaks", "even"]

# Viewers of a feed decide within this time whether to stay.
HOOK_SECONDS = 3.0
# An end card may shrink to this share of its length if that puts its cut on a better beat.
CLOSING_SLACK = 0.8
# A promo quickens between these shares of its length. Its early shots grow by this share of the
# change, and its late ones shrink by the rest, which about keeps their mean.
QUICKENING_SPAN, EARLY_SHARE = (0.45, 0.7), 0.35
# Energy that varies less than this is steady, and is not stretched to look like a build.
STEADY_ENERGY = 0.15
# This share of a trailer is held at the opening pace, and as much at the climax's.
PLATEAU_SHARE = 0.15
# Elapsed time counts a little more than energy, so that even music that fades out ends fast.
CLOCK_WEIGHT = 1.25
# Shots that deviate by less than this share of the range of paces feel all alike.
MIN_SPREAD_SHARE = 0.3
# This share of a flurry's shots are more than the slower ones that it replaces.
ADDED_BY_FLURRY = 0.55
FREELY = Playing()
CONTRASTS = (1.0, 1.2, 1.4, 1.7)


@dataclass(frozen=True)
class Timeline:
    """Frames count from the start of the video; each is rounded from its absolute time."""

    passage: Passage
    cuts: tuple[int, ...]  # rising from 0 to the video's length
    energy: tuple[float, ...]  # of each slot, 0 to 1 within this passage; near 0.5 if it is steady
    beats: tuple[int, ...]  # the accents if there is no pulse; empty without sound
    bars: tuple[int, ...]
    flurry: int | None = None  # where a trailer's quick cuts start

    @property
    def slots(self) -> list[tuple[int, int]]:
        """The start frame and the length in frames of each slot."""
        return [(start, end - start) for start, end in pairwise(self.cuts)]


def promo_timeline(
    music: MusicFeatures | None,
    length: Length,
    *,
    shot_seconds: float,
    quickening: float = 1,
    min_slots: int = 1,
    max_slots: int | None = None,
    closing_seconds: float = 0,
    montage: Montage = "beats",
    playing: Playing = FREELY,
) -> Timeline:
    """Slots of about `shot_seconds` over a strong passage.

    The length bends to whole bars, unless it is exact. `quickening` is a late shot's length as a
    share of an early one's.
    """
    end_on: EndOn = None if montage == "even" else "bars"
    passage = choose_passage(music, length, Aim.of_promo(length.wanted), playing, end_on)
    if montage == "even" or music is None or music.silent:
        shot_seconds = min(shot_seconds, passage.seconds / min_slots)
        cuts = _even_cuts(passage, shot_seconds, max_slots, closing_seconds, HOOK_SECONDS)
    else:
        end = passage.seconds - closing_seconds
        early = shot_seconds * quickening**-EARLY_SHARE
        late = early * quickening
        turn = (*(share * end for share in QUICKENING_SPAN), end - 0.2, end)
        pace = Pace(
            shot_seconds=lambda at: np.interp(at, turn, (early, late, late, early)),
            min_slots=min_slots,
            max_slots=max_slots,
            max_first_seconds=HOOK_SECONDS,
            min_last_seconds=CLOSING_SLACK * closing_seconds,
        )
        cuts = _musical_cuts(music, passage, pace, montage)
    return timeline_of(music, passage, cuts)


def trailer_timeline(
    music: MusicFeatures | None,
    length: Length,
    *,
    opening_shot_seconds: float,
    climax_shot_seconds: float,
    title_seconds: float,
    flurry: float = 0,
    max_slots: int | None = None,
    montage: Montage = "beats",
    playing: Playing = FREELY,
) -> Timeline:
    """Slots that quicken with the passage that builds best, then one for the title.

    The title comes with the music's close. Without sound the pace still quickens.
    `flurry` is the share of the shots that should be quick ones.
    """
    aim = Aim.of_trailer(title_seconds, min(title_seconds, length.wanted / 2))
    passage = choose_passage(music, length, aim, playing, None if montage == "even" else "bars")
    title_seconds = min(title_seconds, passage.seconds / 2)
    if passage.close:
        title_seconds = passage.seconds - passage.close.at
    if montage == "even":
        shot_seconds = (opening_shot_seconds + climax_shot_seconds) / 2
        cuts = _even_cuts(passage, shot_seconds, max_slots, title_seconds, math.inf)
    else:
        times, drive = _drive(
            music and passage.heard(music), passage.start, passage.seconds - title_seconds
        )
        lengths = opening_shot_seconds + (climax_shot_seconds - opening_shot_seconds) * drive
        pace = Pace(
            shot_seconds=lambda at: np.interp(at, times, lengths),
            max_slots=max_slots and max_slots - round(ADDED_BY_FLURRY * flurry * max_slots),
            min_last_seconds=CLOSING_SLACK * title_seconds,
            title_seconds=title_seconds,
        )
        cuts = _varied_cuts(music, passage, pace, montage, lengths)
        if flurry and len(cuts) > 2:
            beats, most = timeline_of(music, passage, cuts).beats, max_slots and max_slots - 1
            fps = float(passage.fps)
            body, start = with_flurry(cuts[:-1], beats, share=flurry, most=most, fps=fps)
            return replace(timeline_of(music, passage, [*body, cuts[-1]]), flurry=start)
    return timeline_of(music, passage, cuts)


def montage_points(
    music: MusicFeatures, *, shot_seconds: float = 1.8, montage: Montage = "beats"
) -> Floats:
    """Where to cut over the whole track, in seconds. Silence has no such points."""
    if montage == "even":
        return np.arange(0, music.duration, shot_seconds)[1:]
    milliseconds = Passage(0.0, max(round(music.duration * 1000), 1), Fraction(1000))
    points = cut_points(music, milliseconds, on_beats=montage == "beats")
    pace = Pace(shot_seconds=partial(np.full_like, fill_value=shot_seconds))
    times = points.times[choose_cuts(points, pace)[1:-1]]
    heard = music.beats if montage == "beats" and music.tempo else music.peaks
    return times[np.isin(times, heard)]


def _musical_cuts(
    music: MusicFeatures | None, passage: Passage, pace: Pace, montage: Montage
) -> list[int]:
    music, title = music and passage.heard(music), list[int]()
    if pace.title_seconds and passage.close_frame and pace.max_slots != 1:
        most = pace.max_slots and pace.max_slots - 1
        pace = replace(pace, title_seconds=0, min_last_seconds=0, max_slots=most)
        passage, title = replace(passage, frames=passage.close_frame), [passage.frames]
    points = cut_points(music, passage, on_beats=montage == "beats")
    return [*(int(frame) for frame in points.frames[choose_cuts(points, pace)]), *title]


def _varied_cuts(
    music: MusicFeatures | None, passage: Passage, pace: Pace, montage: Montage, lengths: Floats
) -> list[int]:
    """Cuts whose shots differ about as much as `lengths` do.

    At some tempi both ends of the range round inwards to whole bars, so it is widened until not.
    """
    middle = float(np.sqrt(lengths.max() * lengths.min()))

    def widened(at: Floats, contrast: float) -> Floats:
        return middle * (pace.shot_seconds(at) / middle) ** contrast

    tried = []
    for contrast in CONTRASTS:
        wider = replace(pace, shot_seconds=partial(widened, contrast=contrast))
        tried.append(cuts := _musical_cuts(music, passage, wider, montage))
        shots = np.diff(cuts[:-1]) / float(passage.fps)
        if len(shots) and shots.std() >= MIN_SPREAD_SHARE * np.ptp(lengths):
            return cuts
    return tried[0]


def _even_cuts(
    passage: Passage,
    shot_seconds: float,
    max_slots: int | None,
    last_seconds: float,
    max_first_seconds: float,
) -> list[int]:
    """Equal slots, except that the last is at least, and the first under, its stated length."""
    fps, total = passage.fps, passage.frames
    shortest = math.ceil(MIN_SLOT_SECONDS * fps)
    count = max(round(passage.seconds / shot_seconds), 2 if last_seconds else 1)
    count = max(count, 1 + (passage.seconds >= max_first_seconds))
    count = min(count, max_slots or count, total // shortest)
    if count <= 1:
        return [0, total]
    last = max(round(total / count), min(round(last_seconds * fps), total - shortest))
    body = total - last
    count = max(min(count - 1, body // shortest), 1)
    cuts = np.linspace(0, body, count + 1)
    if round(cuts[1]) / fps >= max_first_seconds:
        first = math.ceil(max_first_seconds * fps) - 1
        cuts = np.r_[0, np.linspace(max(first, 1), body, count)]
    return [*(round(cut) for cut in cuts), total]


def _drive(music: MusicFeatures | None, start: float, seconds: float) -> tuple[Floats, Floats]:
    """Times, and how far each is from the opening (0) to the climax (1).

    Only the order of energy plus elapsed time matters, so that steady music still gets
    both a slow opening and a fast climax.
    """
    times = np.linspace(0, seconds, math.ceil(2 * seconds) + 2)
    energy = _relative_energy(music, [(start + time - 1.5, start + time + 1.5) for time in times])
    order = ranks(energy + CLOCK_WEIGHT * times / seconds)
    return times, np.clip((order - PLATEAU_SHARE) / (1 - 2 * PLATEAU_SHARE), 0, 1)


def _relative_energy(music: MusicFeatures | None, spans: list[tuple[float, float]]) -> Floats:
    energy = np.array([music.energy_between(*span) if music else 0.0 for span in spans])
    middle = (energy.max() + energy.min()) / 2
    relative: Floats = np.clip(0.5 + (energy - middle) / max(np.ptp(energy), STEADY_ENERGY), 0, 1)
    return relative


def timeline_of(music: MusicFeatures | None, passage: Passage, cuts: list[int]) -> Timeline:
    times = [passage.start + float(cut / passage.fps) for cut in cuts]
    beats: Floats = np.empty(0)
    bars: Floats = np.empty(0)
    if music := music and passage.heard(music):
        beats, bars = music.beats if music.tempo else music.peaks, music.bar_starts
    return Timeline(
        passage=passage,
        cuts=tuple(cuts),
        energy=tuple(_relative_energy(music, list(pairwise(times))).tolist()),
        beats=frames_of(beats, passage),
        bars=frames_of(bars, passage),
    )


def frames_of(times: Floats, passage: Passage) -> tuple[int, ...]:
    frames = np.unique(np.round((times - passage.start) * float(passage.fps)).astype(int))
    return tuple(frames[(frames >= 0) & (frames <= passage.frames)].tolist())
