"""The one place that decides whether a command may write a path."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from promovid.errors import InputError, PromovidError
from promovid.files.atomic import already_exists
from promovid.files.names import system_fault
from promovid.jobs.outputs import SUBTITLES, VIDEO_SUFFIXES

if TYPE_CHECKING:
    from promovid.formats.plan import Plan


@dataclass(frozen=True)
class Guard:
    """What a job knows of the files around it. Only `owned` and `force` let one be replaced."""

    inputs: Collection[Path] = ()
    """The files that the job reads."""
    left_out: Collection[Path] = ()
    """Files that it was given and does not use. They are inputs too, unless promovid made them."""
    typed: Collection[Path] = ()
    """Outputs whose whole name the user gave. Other names may meet an original by accident."""
    owned: Collection[Path] = ()
    """Files that this same job wrote before, and that nobody has changed."""
    force: bool = False

    def check_names(self, paths: Sequence[Path]) -> None:
        """Refuse, before any work, outputs that would destroy a file or cannot be written."""
        in_the_way = [path for path in paths if os.path.lexists(path)]
        for path in in_the_way:
            self._spare_sources(path)
        if not self.force and (foreign := [p for p in in_the_way if p not in self.owned]):
            raise already_exists(foreign)
        for path in paths:
            if fault := system_fault(path.name):
                raise InputError(fault)
            folder = next(parent for parent in path.absolute().parents if parent.exists())
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise PromovidError(
                    f"{path}: cannot write in {folder}. Choose another output with -o."
                )

    def check(self, paths: Sequence[Path], plan: Plan | None = None) -> None:
        """As `check_names`, and spare what has been rated, unless `plan` is that same video."""
        self.check_names(paths)
        for path in paths:
            if path.exists():
                _spare_rated(path, plan)

    def _spare_sources(self, path: Path) -> None:
        if path.is_dir():
            raise InputError(f"{path}: is a folder. Give a file name.")
        if _is_among(path, self.inputs) or (_is_among(path, self.left_out) and not _is_ours(path)):
            raise InputError(f"{path}: is also an input. Choose another output with -o.")
        if path in self.typed or path in self.owned:
            return
        folders = {source.absolute().parent for source in (*self.inputs, *self.left_out)}
        folders |= {folder.parent for folder in folders}  # `shoe.jpg` lies beside the folder `shoe`
        if _is_among(path.parent, folders) and _is_original(path):
            sort = "subtitle file" if path.suffix == SUBTITLES else "photo or video"
            raise InputError(
                f"{path}: is your own {sort}, beside this job's inputs. "
                "Choose another output with -o."
            )


def _spare_rated(path: Path, plan: Plan | None) -> None:
    from promovid.jobs.ratings_sheet import find_ratings

    for rating in find_ratings(path):
        if not (plan and rating.stands_for(plan)):
            raise InputError(
                f"{path}: has a result in {rating.sheet.name}, which would then stand for another "
                "video. Give -o a new folder, or clear that row."
            )


def _is_among(path: Path, others: Collection[Path]) -> bool:
    """By identity, since links and letter case give one file many names."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _is_ours(path: Path) -> bool:
    from promovid.media.provenance import is_own_output  # an unchanged batch needs no decoders

    return is_own_output(path)


def _is_original(path: Path) -> bool:
    from promovid.media.container import open_container
    from promovid.media.stills import is_still

    if path.suffix == SUBTITLES:  # which has no room for a mark of ours
        videos = (path.with_suffix(suffix) for suffix in VIDEO_SUFFIXES)
        return not any(video.is_file() and _is_ours(video) for video in videos)
    try:
        if not is_still(path):
            open_container(path).close()
    except InputError:
        return False
    return not _is_ours(path)
