"""Which track a job is cut to."""

from collections.abc import Sequence
from pathlib import Path

from promovid.analysis.music import Music, analyse_music
from promovid.errors import InputError
from promovid.settings import Settings


def music_path(settings: Settings, tracks: Sequence[Path] = ()) -> Path | None:
    """`music`, else the one track among the product's files, else the preset's."""
    if settings.music is not None:
        return settings.music if isinstance(settings.music, Path) else None
    if len(tracks) > 1:
        names = ", ".join(track.name for track in tracks[:4])
        raise InputError(f"{tracks[0].parent}: has several tracks ({names}). Choose with --music.")
    return tracks[0] if tracks else settings.default_music


def choose_music(settings: Settings, tracks: Sequence[Path] = ()) -> tuple[Path, Music] | None:
    path = music_path(settings, tracks)
    return (path, analyse_music(path, bpm=settings.bpm)) if path else None
