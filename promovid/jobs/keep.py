"""A storyboard or a plan that stands in for the planner's shots."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.files.drawn import BRAND_WORDS
from promovid.files.names import STORYBOARD_SUFFIXES
from promovid.formats.plan import Plan
from promovid.formats.plan_file import load_plan
from promovid.formats.preset import Request
from promovid.formats.settings import Kind, Settings
from promovid.formats.storyboard import Shot, Storyboard
from promovid.formats.storyboard_file import load_storyboard
from promovid.planning.target import Target


class Kept(NamedTuple):
    storyboard: Storyboard
    plan: Plan | None
    """The plan that it was read from, if one."""
    settings: Settings
    """Those that would be in force for it, had nothing been changed."""

    def holds_cuts(self, shots: Sequence[Shot], settings: Settings, target: Target) -> bool:
        """Whether the plan's cuts can stay. A seed moves them only if it changes no shot."""
        if self.plan is None:
            return False
        length = target if target.exact else replace(target, seconds=self.plan.duration)
        names = ["music_start", "bpm", "montage", *["seed"] * (shots == self.storyboard.shots)]
        names += ["uncut_music", "voice", "script"]
        if settings.has_voice and not (settings.script or isinstance(settings.voice, Path)):
            names += ["look", *BRAND_WORDS]  # which decide how long it speaks
            if [shot.words for shot in shots] != [shot.words for shot in self.storyboard.shots]:
                return False
        timings = [
            [
                file_digest(s.music) if isinstance(s.music, Path) else s.music,
                *(getattr(s, n, None) for n in names),
            ]
            for s in (settings, self.settings)
        ]
        return (
            (self.plan.fps, self.plan.frames) == (target.fps, length.frames(length.wanted))
            and [shot.seconds for shot in shots] == [shot.seconds for shot in self.storyboard.shots]
            and timings[0] == timings[1]
        )


def load_kept(
    path: Path, source: Path, kind: Kind, *, keeps_frame: bool
) -> tuple[Storyboard, Plan | None]:
    """With each file of `source` under the name that this job gives it."""
    from promovid.design.revision import storyboard_of

    @cache
    def named(file: Path | None) -> Path | None:
        if file and source.is_dir():
            real = file.parent.resolve() / file.name
            return (
                source / real.relative_to(source.resolve())
                if real.is_relative_to(source.resolve())
                else None
            )
        return (
            source if file and file.is_file() and file_digest(file) == file_digest(source) else None
        )

    def renamed(parts: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(part.model_copy(update=names(part)) for part in parts)

    def names(part: Any) -> dict[str, Any]:
        own = named(getattr(part, "source", None))
        beside = tuple(named(file) or file for file in getattr(part, "beside", ()))
        (wash,) = renamed([part.wash]) if getattr(part, "wash", None) else [None]
        found = {"source": own, "beside": beside, "wash": wash}
        return {key: value for key, value in found.items() if value}

    plan = None if path.suffix.lower() in STORYBOARD_SUFFIXES else load_plan(path)
    if plan:
        clips = (
            c.model_copy(update={"layers": renamed(c.layers), "sounds": renamed(c.sounds)})
            for c in plan.clips
        )
        plan = plan.model_copy(update={"clips": tuple(clips)})
    storyboard = (
        storyboard_of(plan, plan.notes.kind or kind, source, keeps_frame=keeps_frame)
        if plan
        else load_storyboard(path)
    )
    if storyboard.kind != kind:
        raise InputError(f"{path}: is of a {storyboard.kind}, and this job is a {kind}.")
    if not any(named(file) for shot in storyboard.shots for file in shot.pictures):
        raise InputError(
            f"{path}: has no shot of {source}. Give --keep a storyboard or a plan of it."
        )
    return replace(storyboard, shots=renamed(storyboard.shots)), plan


@contextmanager
def placing(request: Request[Settings], kept: Kept | None) -> Iterator[None]:
    """An error that names a setting of the storyboard, or its file, gets that setting's line."""
    try:
        yield
    except InputError as error:
        message, places = str(error), kept.storyboard.places if kept else {}
        stated = {
            n: v
            for n, v in request.own.given.items()
            if n in places and n not in request.options.given
        }
        blamed = [
            n for n, value in stated.items() if isinstance(value, Path) and str(value) in message
        ]
        blamed = [
            n for n in stated if re.search(rf"(^|--){n.replace('_', '[-_ ]')}\b(?!-)", message)
        ] or blamed
        if blamed and not re.match(r".*: line \d+: ", message):
            raise InputError(f"{places[blamed[0]]}: {message}") from None
        raise


@contextmanager
def blaming(shot: Shot) -> Iterator[None]:
    """An error in reading a shot's file gets the shot's line."""
    try:
        yield
    except InputError as error:
        raise (shot.error(str(error)) if shot.place else error) from None
