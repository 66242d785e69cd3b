"""Which track a job is cut to."""

from collections.abc import Sequence
from pathlib import Path

from promovid import progress
from promovid.errors import InputError
from promovid.formats.settings import Settings
from promovid.jobs.unreadable import skip_or_refuse
from promovid.values import builtin_music, builtin_name


def music_path(settings: Settings, tracks: Sequence[Path] = ()) -> Path | None:
    """`music`, else the one piece of music among the product's files, else the preset's."""
    if settings.music is not None:
        return _latest(settings.music) if isinstance(settings.music, Path) else None
    voice = settings.voice.resolve() if isinstance(settings.voice, Path) else None
    music = [track for track in tracks if track.resolve() != voice and _is_music(track, settings)]
    if len(music) > 1:
        names = ", ".join(track.name for track in music[:4])
        raise InputError(f"{music[0].parent}: has several tracks ({names}). Choose with --music.")
    if not music:
        return settings.default_music and _latest(settings.default_music)
    progress.notice(f"{music[0]}: is used as the music. Give --music for another track, or none.")
    return music[0]


def _latest(track: Path) -> Path:
    """A bundled track's edition with an ending. Its first stays for the plans that name it."""
    return builtin_music().get(f"{track.stem}-2", track) if builtin_name(track) else track


def _is_music(track: Path, settings: Settings) -> bool:
    from promovid.analysis.speech.content import content_of

    try:
        content = content_of(track)
    except InputError as error:
        skip_or_refuse(error, settings)
        return False
    if content != "music":
        progress.notice(
            f"{track}: sounds like {content}, so it is not used as the music. "
            "To use it anyway, name it with --music."
        )
    return content == "music"
