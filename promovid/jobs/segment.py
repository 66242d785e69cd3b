"""A video's shots, a track's beats and montage points, or the lines spoken in either."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack, overload

from promovid.analysis.film.shots import Shots, find_shots
from promovid.analysis.speech.transcript import Transcript, transcribe
from promovid.errors import InputError
from promovid.formats.keywords import SegmentOptions
from promovid.formats.preset import gather
from promovid.formats.settings import check_use
from promovid.media.container import moving_streams, open_container
from promovid.media.stills import is_photograph
from promovid.media.video import Video


@dataclass(frozen=True)
class Rhythm:
    """Times are seconds. `tempo` is None for music without a pulse."""

    duration: float
    tempo: float | None
    beats: list[float]
    bars: list[float]
    montage_points: list[float]


@overload
def segment(
    source: Path | str, *, speech: Literal[True], audio_track: str | int | None = None
) -> Transcript: ...
@overload
def segment(
    source: Path | str, *, speech: Literal[False] = False, **settings: Unpack[SegmentOptions]
) -> Shots | Rhythm: ...
def segment(
    source: Path | str,
    *,
    speech: bool = False,
    audio_track: str | int | None = None,
    **settings: Unpack[SegmentOptions],
) -> Shots | Rhythm | Transcript:
    """With `speech`, the lines spoken on `audio_track`. The other settings are for music."""
    path = Path(source)
    if speech:
        check_use(settings, "segment --speech")
        return _speech(path, None if audio_track is None else str(audio_track))
    if audio_track is not None:
        raise InputError("audio_track: is only for 'promovid segment --speech'. Leave it out.")
    if path.is_dir() or is_photograph(path):
        raise InputError(f"{path}: has no shots or beats. Give a video or a music track.")
    with open_container(path) as container:
        has_picture = bool(moving_streams(container))
    check_use(settings, "segment VIDEO" if has_picture else "segment")
    if not has_picture:
        return _rhythm(path, settings)
    with Video(path, threads=1) as video:
        duration = video.duration  # tells of a file that breaks off, even if its shots are cached
    return find_shots(path) if duration else Shots(0, ())


def _speech(path: Path, track: str | None) -> Transcript:
    if path.is_dir() or is_photograph(path):
        raise InputError(f"{path}: has no sound. Give a video or a sound file.")
    return Transcript(transcribe(path, track=track))


def _rhythm(path: Path, options: SegmentOptions) -> Rhythm:
    from promovid.analysis.music.features import analyse_music
    from promovid.planning.rhythm.montage import montage_points

    settings = gather(path, "promo", options).settings
    music = analyse_music(path, bpm=settings.bpm)
    points = montage_points(music, shot_seconds=settings.shot_seconds, montage=settings.montage)
    beats, bars, cuts = (
        times.round(4).tolist() for times in (music.beats, music.bar_starts, points)
    )
    return Rhythm(
        round(music.duration, 4), music.tempo and round(music.tempo, 2), beats, bars, cuts
    )
