"""From what a command is given to its production: a folder, a film, or a storyboard of either."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from promovid import progress
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.files.names import FOLDER_FILES
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.preset import Request, folder_file, gather
from promovid.formats.settings import Kind, Settings
from promovid.formats.storyboard import Storyboard
from promovid.formats.storyboard_file import SUFFIXES, load_storyboard
from promovid.media.stills import is_still
from promovid.values import PRESETS

if TYPE_CHECKING:
    from promovid.jobs.production import Kept, Production

SourceKind = Literal[Kind, "plan", "storyboard"]


def kind_of(source: Path) -> SourceKind:
    """A folder or a photo makes a promo. JSON is a plan, YAML a storyboard, and all else a film."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder. Check the path.")
    if source.is_file() and source.suffix.lower() in (".json", *SUFFIXES):
        return "plan" if source.suffix.lower() == ".json" else "storyboard"
    return "promo" if source.is_dir() or is_still(source) else "trailer"


def open_production(
    source: Path,
    kind: Kind | Literal["storyboard"],
    options: Mapping[str, Any],
    *,
    only: Sequence[Path] = (),
    shared: Sequence[Path] = (),
    expected: Kind | None = None,
) -> "Production[Any]":
    """`only` narrows a folder to some of its files: a promo's footage, or a trailer's one film.

    `shared` are the promovid.yaml files above a batch's job.
    """
    from promovid.jobs.production import Kept

    storyboard, plan, read = None, None, [source]
    if kind == "storyboard":
        storyboard = load_storyboard(source)
        kind = _checked_kind(source, storyboard.kind, expected)
        if options.get("keep"):
            raise InputError(f"{source}: is a storyboard, and kept already. Leave --keep out.")
        path, (source, only) = source, _subject(storyboard, source)
        _notice_unread_folder(source, storyboard, path)
    else:
        request = gather(source, kind, options, shared=shared)
        _notice_unread(source, request)
        read = list(request.files)
        source = only[0] if only and kind == "trailer" else source
        if keep := request.settings.keep:
            storyboard, plan = _kept(keep, source, kind)
            # Files that name `keep` go on applying, beneath what is kept.
            shared = shared if request.options.keep else [p for p in read if p.parent != PRESETS]
            read.append(keep)
    kept = None
    if storyboard:
        storyboard, plan = (
            _renamed(storyboard, plan, source) if kind == "trailer" else (storyboard, plan)
        )
        request = gather(source, kind, options, shared=shared, kept=storyboard.settings)
        request = replace(request, files=tuple(dict.fromkeys([*read, *request.files])))
        kept = Kept(storyboard, gather(source, kind, {}, kept=storyboard.settings).settings, plan)
    return _production(source, kind, request, kept, only)


def _production(
    source: Path, kind: Kind, request: Request[Any], kept: "Kept | None", only: Sequence[Path]
) -> "Production[Any]":
    if kind == "promo":
        from promovid.jobs.promo import PromoProduction

        return PromoProduction(source, request, kept, only)
    from promovid.jobs.trailer import TrailerProduction

    return TrailerProduction(source, request, kept)


def _checked_kind(path: Path, found: Kind, expected: Kind | None) -> Kind:
    if expected not in (None, found):
        raise InputError(f"{path}: is of a {found}, and this job is a {expected}.")
    return found


def _subject(storyboard: Storyboard, path: Path) -> tuple[Path, Sequence[Path]]:
    """The folder or the film. Without one, the shots' own files stand for it."""
    files = list(dict.fromkeys(shot.source.absolute() for shot in storyboard.shots if shot.source))
    if storyboard.source:
        return storyboard.source, ()
    if not files:
        raise InputError(f"{path}: shows no photo or video. Give a shot a 'source'.")
    if storyboard.kind == "trailer":
        return next(
            (s.source for s in storyboard.shots if s.source and not is_still(s.source)), files[0]
        ), ()
    return Path(os.path.commonpath([file.parent for file in files])), files


def _kept(path: Path, source: Path, kind: Kind) -> tuple[Storyboard, Plan | None]:
    from promovid.design.revision import storyboard_of

    if kind_of(path) == "storyboard":
        storyboard, plan = load_storyboard(path), None
        _checked_kind(path, storyboard.kind, kind)
    else:
        plan = load_plan(path)
        _checked_kind(path, plan.notes.kind or kind, kind)
        storyboard = storyboard_of(plan, kind, source)
    files = {shot.source for shot in storyboard.shots if shot.source and shot.source.is_file()}
    if not any(_is_of(file, source) for file in files):
        raise InputError(
            f"{path}: has no shot of {source}. Give --keep a storyboard or a plan of it."
        )
    return storyboard, plan


def _is_of(file: Path, source: Path) -> bool:
    if source.is_dir():
        return (file.parent.resolve() / file.name).is_relative_to(
            source.resolve()
        ) or file.absolute().is_relative_to(source.absolute())
    return file == source or (file.is_file() and file_digest(file) == file_digest(source))


def _renamed(
    storyboard: Storyboard, plan: Plan | None, film: Path
) -> tuple[Storyboard, Plan | None]:
    """Naming the film as this job does."""
    same = {
        file for file in {shot.source for shot in storyboard.shots} if file and _is_of(file, film)
    }

    def renamed(parts: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(
            p.model_copy(update={"source": film}) if getattr(p, "source", None) in same else p
            for p in parts
        )

    if plan:
        clips = (
            c.model_copy(update={"layers": renamed(c.layers), "sounds": renamed(c.sounds)})
            for c in plan.clips
        )
        plan = plan.model_copy(update={"clips": tuple(clips)})
    return replace(storyboard, shots=renamed(storyboard.shots)), plan


def _notice_unread(source: Path, request: Request[Settings]) -> None:
    for name in ("bpm", "music_start") if request.options.music == "none" else ():
        if name in request.options.model_fields_set:
            progress.notice(f"{name} has no effect without music.")
    beside = [source.with_name(name) for name in FOLDER_FILES] if source.is_file() else []
    for path in beside:
        if path.is_file() and not any(path.samefile(read) for read in request.files):
            progress.notice(f"{path}: is not read for one file. To use it, add --preset {path}.")


def _notice_unread_folder(folder: Path, storyboard: Storyboard, path: Path) -> None:
    """A storyboard holds its own settings, so that deleting one from it takes effect."""
    file = folder_file(folder) if folder.is_dir() else None
    if file and file.stat().st_mtime > path.stat().st_mtime:
        progress.notice(
            f"{file}: is newer than {path.name}, which holds its own settings. It is not read."
        )
