"""What a job's files are called."""

import os
from dataclasses import dataclass
from pathlib import Path

from promovid.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".m4v")
SUBTITLES = ".srt"


@dataclass(frozen=True)
class Files:
    """The files of one video. Those that were not asked for are None."""

    video: Path | None = None
    plan: Path | None = None
    poster: Path | None = None
    subtitles: Path | None = None
    """Known only once the video is planned, since it needs speech."""

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.video, self.plan, self.poster, self.subtitles) if path]


def stems_of(name: str, labels: list[str], variants: int) -> list[str]:
    numbers = [f"v{n + 1}" for n in range(variants)] if variants > 1 else [""]
    return ["-".join(filter(None, (name, label, number))) for label in labels for number in numbers]


def name_files(
    stems: list[str],
    output: Path | str | None,
    *,
    renders: bool,
    save_plan: Path | str | None,
    plans_beside: bool,
    poster: bool,
) -> list[Files]:
    """`output` and `save_plan` name a file for one stem, and a folder for several."""
    if not renders:
        return [Files(plan=path) for path in _paths(stems, output, (".json",), "-o")]
    videos = _paths(stems, output, VIDEO_SUFFIXES, "-o")
    plans: list[Path | None] = [v.with_suffix(".json") if plans_beside else None for v in videos]
    if save_plan is not None:
        plans = [*_paths(stems, save_plan, (".json",), "--save-plan")]
    return [
        Files(video, plan, video.with_suffix(".jpg") if poster else None)
        for video, plan in zip(videos, plans, strict=True)
    ]


def _paths(
    stems: list[str], given: Path | str | None, suffixes: tuple[str, ...], option: str
) -> list[Path]:
    path = Path(given or "")
    is_folder = path.is_dir() or str(given).endswith(("/", os.sep))
    if path.suffix.lower() in suffixes and not is_folder:
        if len(stems) > 1:
            raise InputError(f"{path}: this job makes {len(stems)} files. Give {option} a folder.")
        return [path]
    if path.is_file() or (len(stems) == 1 and path.suffix[1:2].isalpha() and not is_folder):
        raise InputError(f"{path}: give {option} a name that ends in {suffixes[0]}, or a folder.")
    return [path / f"{stem}{suffixes[0]}" for stem in stems]
