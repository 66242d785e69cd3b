"""Which passage of a track a video plays."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from promovid.analysis.music.features import MusicFeatures
from promovid.errors import InputError
from promovid.formats.settings import Settings
from promovid.planning.rhythm import uncut
from promovid.planning.rhythm.edits import edits
from promovid.planning.rhythm.merit import Merit, build_up, flaws, strength
from promovid.planning.rhythm.passage import Length, Passage
from promovid.span import Span

# Two takes differ clearly when their starts are this share of their length apart.
DISTINCT_SHARE = 1 / 3
# A promo's final chord falls on its end card: this long before the end, and within this share.
PROMO_TAIL_SECONDS, PROMO_TAIL_SHARE = (1.2, 2.4), 0.28
# No merit makes up for cuts that cost this much more than the cleanest, which saves weighing them.
HOPELESS_COST = 1.0


class Playing(NamedTuple):
    """What the user has said of the music."""

    start: float | None = None
    rank: int = 0
    """Picks the next best passages, for variants."""
    is_uncut: bool = False

    @classmethod
    def of(cls, settings: Settings, variant: int = 0) -> Playing:
        return cls(settings.music_start, settings.seed + variant, settings.uncut_music)


class Aim(NamedTuple):
    """What a kind of video wants of its music."""

    merit: Merit
    tail: Span
    """The least and the most seconds after the final chord."""

    @classmethod
    def of_promo(cls, seconds: float) -> Aim:
        least, most = (min(tail, PROMO_TAIL_SHARE * seconds) for tail in PROMO_TAIL_SECONDS)
        return cls(strength, (least, most))

    @classmethod
    def of_trailer(cls, title_seconds: float, tail: float) -> Aim:
        return cls(partial(build_up, title_seconds=title_seconds), (tail, tail))


def choose_passage(
    music: MusicFeatures | None, length: Length, aim: Aim, playing: Playing, end_on: uncut.EndOn
) -> Passage:
    """The passage of highest merit, or a next best that differs clearly from the better."""
    if music is None:
        return Passage(0.0, length.frames(length.wanted), length.fps)
    start = playing.start
    if start is not None and not 0 <= start < music.duration:
        raise InputError(
            f"{music.name}: lasts {music.duration:.1f} s, so it cannot start at {start:g} s. "
            "Give a --music-start inside it."
        )
    bound = length if end_on else replace(length, seconds=length.wanted, exact=True)
    found = {} if playing.is_uncut else edits(music, bound, aim.tail, start)
    found = found or uncut.stretches(music, length, end_on, start)
    return _ranked(music, found, length, aim.merit, playing.rank)


def suiting_passage(
    music: MusicFeatures,
    length: Length,
    aim: Aim,
    playing: Playing,
    suits: Callable[[Passage], bool],
) -> Passage | None:
    """As `choose_passage`, among those of just this length that an edit `suits`, if any."""
    exact = replace(length, exact=True)
    found = {} if playing.is_uncut else edits(music, exact, aim.tail, playing.start)
    found = _hopeful(found) or uncut.whole_stretches(music, length, playing.start)
    found = {passage: cost for passage, cost in found.items() if suits(passage)}
    return _ranked(music, found, length, aim.merit, playing.rank) if found else None


def caveat(
    music: MusicFeatures | None, length: Length, passage: Passage, music_start: float | None
) -> str | None:
    """What the music has cost a video, if anything."""
    if music is None:
        return None
    faults = ["is silent, so the cuts do not follow it"] if music.silent else []
    if uncut.is_cut_short(music, length, passage, music_start):
        faults.append(
            f"is too short for {length.wanted:g} s, "
            f"so the video ends with it after {passage.seconds:.1f} s"
        )
    return f"{music.name}: {', and '.join(faults)}." if faults else None


def _hopeful(found: dict[Passage, float]) -> dict[Passage, float]:
    limit = min((cost for p, cost in found.items() if p.close), default=0) + HOPELESS_COST
    return {passage: cost for passage, cost in found.items() if cost < limit or not passage.close}


def _ranked(
    music: MusicFeatures, found: dict[Passage, float], length: Length, merit: Merit, rank: int
) -> Passage:
    def loss(passage: Passage) -> float:
        heard = passage.heard(music)
        lost = found[passage] + flaws(heard, passage, length.wanted, music.duration)
        return lost - merit(heard, passage)

    distinct = _distinct(sorted(_hopeful(found), key=loss), rank + 1)
    return distinct[rank % len(distinct)]


def _distinct(passages: Iterable[Passage], most: int) -> list[Passage]:
    distinct: list[Passage] = []
    for passage in passages:
        if all(abs(passage.start - t.start) >= DISTINCT_SHARE * t.seconds for t in distinct):
            distinct.append(passage)
        if len(distinct) == most:
            break
    return distinct
