"""From what a command is given to its production: a folder, a film, or a storyboard of either."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from promovid import progress
from promovid.errors import InputError, not_found
from promovid.files.names import FOLDER_FILES, STORYBOARD_SUFFIXES
from promovid.formats.preset import Request, folder_file, gather
from promovid.formats.settings import Kind, PromoSettings, Settings, TrailerSettings
from promovid.formats.storyboard import Storyboard
from promovid.formats.storyboard_file import load_storyboard
from promovid.jobs.keep import Kept, load_kept, placing
from promovid.media.stills import is_still
from promovid.values import PRESETS

if TYPE_CHECKING:
    from promovid.jobs.production import Production

SourceKind = Literal[Kind, "plan", "storyboard"]


def kind_of(source: Path) -> SourceKind:
    """A folder or a photo makes a promo. JSON is a plan, YAML a storyboard, and all else a film."""
    if not source.exists():
        raise not_found(source, "file or folder")
    if source.is_file() and source.suffix.lower() in (".json", *STORYBOARD_SUFFIXES):
        return "plan" if source.suffix.lower() == ".json" else "storyboard"
    return "promo" if source.is_dir() or is_still(source) else "trailer"


def open_production(
    source: Path,
    kind: SourceKind,
    options: Mapping[str, Any],
    *,
    only: Sequence[Path] = (),
    shared: Sequence[Path] = (),
    expected: Kind | None = None,
) -> Production[Any]:
    """`only` narrows a folder to some of its files: a promo's footage, or a trailer's one film.

    `shared` are the promovid.yaml files above a batch's job.
    """
    if kind == "plan":
        raise InputError(
            f"{source}: is a plan already. Give its folder or film, and --keep with it."
        )
    path, storyboard, plan, read = source, None, None, [source]
    if kind == "storyboard":
        storyboard, shared = load_storyboard(path), ()
        kind, (source, only) = storyboard.kind, _subject(storyboard, path)
        if expected not in (None, kind):
            raise InputError(f"{path}: is of a {kind}, and this job is a {expected}.")
        if options.get("keep"):
            raise InputError(f"{path}: is a storyboard, and kept already. Leave --keep out.")
        _notice_unread_folder(source, path)
    else:
        request = gather(source, kind, options, shared=shared)
        _notice_unread(source, request)
        source = only[0] if only and kind == "trailer" else source
        if keep := request.settings.keep:
            storyboard, plan = load_kept(
                keep, source, kind, keeps_frame=not request.options.platform
            )
            read = [*request.files, keep]
            # Files that name `keep` go on applying, beneath what is kept.
            shared = (
                shared
                if request.options.keep
                else [p for p in request.files if p.parent != PRESETS]
            )
    kept = None
    if storyboard:
        request = gather(source, kind, options, shared=shared, kept=storyboard.settings)
        request = replace(request, files=(*read, *request.files))
        kept = Kept(storyboard, plan, gather(source, kind, {}, kept=storyboard.settings).settings)
    with placing(request, kept):
        if kind == "promo":
            from promovid.jobs.promo import PromoProduction

            return PromoProduction(source, cast("Request[PromoSettings]", request), kept, only)
        from promovid.jobs.trailer import TrailerProduction

        return TrailerProduction(source, cast("Request[TrailerSettings]", request), kept)


def _subject(storyboard: Storyboard, path: Path) -> tuple[Path, Sequence[Path]]:
    """The folder or the film. Without one, the shots' own files stand for it."""
    files = list(dict.fromkeys(file for shot in storyboard.shots for file in shot.pictures))
    if storyboard.source:
        return storyboard.source, ()
    if not files:
        raise InputError(f"{path}: shows no photo or video. Give a shot a 'source'.")
    if storyboard.kind == "trailer":
        return min(files, key=is_still), ()
    files = [file.absolute() for file in files]
    return Path(os.path.commonpath([file.parent for file in files])), files


def _notice_unread(source: Path, request: Request[Settings]) -> None:
    for name in ("bpm", "music_start") if request.options.music == "none" else ():
        if name in request.options.model_fields_set:
            progress.notice(f"{name} has no effect without music.")
    beside = [source.with_name(name) for name in FOLDER_FILES] if source.is_file() else []
    for path in beside:
        if path.is_file() and not any(path.samefile(read) for read in request.files):
            progress.notice(f"{path}: is not read for one file. To use it, add --preset {path}.")


def _notice_unread_folder(folder: Path, path: Path) -> None:
    """A storyboard holds its own settings, so that deleting one from it takes effect."""
    file = folder_file(folder) if folder.is_dir() else None
    if file and file.stat().st_mtime > path.stat().st_mtime:
        progress.notice(
            f"{file}: is newer than {path.name}, which holds its own settings. It is not read."
        )
