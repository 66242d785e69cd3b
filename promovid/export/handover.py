"""All that goes beside a timeline: rendered cards and overlays, stems, and subtitles."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import av

from promovid import progress
from promovid.export.media import Media, describe
from promovid.export.picture_tracks import Movie, PictureTracks
from promovid.export.sound_tracks import source_tracks, whole_track
from promovid.export.subtitles import srt_text
from promovid.export.tracks import Track, Tracks, one_line
from promovid.formats.plan import Plan
from promovid.media.audio import RATE, Audio
from promovid.render.movies import write_movie
from promovid.render.stems import stems, write_wav
from promovid.render.video import COLLECT_EVERY_FRAMES

# Many editing programs cannot read Opus, which the bundled sounds are, so it is copied as WAV.
# A longer track would take over 250 MB.
OPUS, MAX_COPY_SECONDS = ".opus", 900
COPIES = "sources"


@dataclass(frozen=True)
class MediaFolder:
    """Files are written in `workshop`, and the timeline names them as they will be in `home`.

    Their names start with `prefix`, since programs find a moved file by its name.
    """

    home: Path
    workshop: Path
    prefix: str

    def place(self, name: str) -> Path:
        return self.home / f"{self.prefix}-{name}"

    def draft_of(self, path: Path) -> Path:
        draft = self.workshop / path.relative_to(self.home)
        draft.parent.mkdir(exist_ok=True)
        return draft


def hand_over(plan: Plan, name: str, folder: MediaFolder, *, is_flat: bool) -> Tracks:
    """Write the files, and give the tracks. A flat timeline plays one of each kind."""
    media = cache(partial(describe, plan=plan))
    picture = PictureTracks(plan, media, folder.place, is_flat=is_flat)
    sound = _write_sound(plan, folder, media, is_flat=is_flat)
    _write_movies(plan, picture.movies, folder)
    if subtitles := srt_text(plan):
        path = folder.draft_of(folder.home / f"{folder.prefix}.srt")
        path.write_text(subtitles, encoding="utf-8", newline="")
    return Tracks(one_line(name), plan, picture.tracks, sound)


def _write_movies(plan: Plan, movies: list[Movie], folder: MediaFolder) -> None:
    total, drawn = sum(movie.media.frames for movie in movies), count(1)
    with (progress.task if movies else progress.silent)("Drawing cards", total) as advance:

        def counted(movie: Movie) -> Iterator[av.VideoFrame]:
            for frame in movie.frames():
                yield frame
                advance(1)
                if next(drawn) % COLLECT_EVERY_FRAMES == 0:
                    gc.collect()

        for movie in movies:
            write_movie(folder.draft_of(movie.media.path), plan, counted(movie), movie.codec)


def _write_sound(
    plan: Plan, folder: MediaFolder, media: Callable[[Path], Media], *, is_flat: bool
) -> list[Track]:
    if not (plan.music or plan.timed_sounds()):
        return []
    copies: dict[Path, Media] = {}

    def readable(path: Path) -> Media:
        if path not in copies:
            number = 1 + sum(file.is_rendered for file in copies.values())
            copies[path] = _readable(media(path), folder, number)
        return copies[path]

    with stems(plan) as mixed:
        played = {"mix": mixed.mix} if is_flat else mixed.parts
        for name, samples in (mixed.parts | played).items():
            write_wav(folder.draft_of(folder.place(f"{name}.wav")), samples.blocks())
        tracks = [whole_track(name, folder.place(f"{name}.wav"), plan) for name in played]
        return tracks + source_tracks(plan, mixed, media if is_flat else readable)


def _readable(media: Media, folder: MediaFolder, number: int) -> Media:
    if media.path.suffix.lower() != OPUS:
        return media
    if media.channels != 2 or media.frames > MAX_COPY_SECONDS * media.rate:
        progress.notice(
            f"{media.path}: is Opus, which many editors cannot read. To mix it anew, relink a "
            "WAV copy."
        )
        return media
    # The number keeps apart tracks of one name from different folders.
    path = folder.home / COPIES / f"{folder.prefix}-{number}-{media.path.stem}.wav"
    with Audio(media.path) as sound:
        write_wav(folder.draft_of(path), sound.stretch(0, round(media.frames / media.rate * RATE)))
    return replace(media, path=path, is_rendered=True)
