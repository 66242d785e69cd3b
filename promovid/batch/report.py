"""The two files that tell of a whole run: the JSON Lines report and the gallery."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from promovid.batch.state import State
from promovid.batch.task import Result
from promovid.export.gallery import SIGNATURE, Tile, gallery_page
from promovid.files.atomic import publish
from promovid.jobs.guard import Guard

_REPORT_LINE = re.compile(rb'\{"name": ".*", "status": "\w+", "source": ')


@dataclass(frozen=True)
class Summaries:
    report: Path
    gallery: Path

    def check(self, *, force: bool, catalogue: Path) -> None:
        """Refuse, before any work, to replace a file that no batch wrote."""
        paths = [self.report, self.gallery]
        owned = [path for path in paths if path.is_file() and _is_summary(path.read_bytes())]
        Guard([catalogue], owned=owned, force=force).check_names(paths)

    def write(self, results: Sequence[Result], state: State, title: str) -> None:
        lines = "".join(
            f"{json.dumps(vars(result), default=PurePath.as_posix)}\n" for result in results
        )
        page = gallery_page(title, [_card(result, state) for result in results])
        with state.workspace(f".{self.report.stem}") as workspace:
            for path, text in ((self.report, lines), (self.gallery, page)):
                staged = workspace / path.name
                staged.write_text(text, encoding="utf-8", errors="replace")
                publish(staged, path, replace=True)


def name_summaries(output: Path, shard: tuple[int, int] | None) -> Summaries:
    part = f"-{shard[0]}-of-{shard[1]}" if shard else ""
    return Summaries(output / f"report{part}.jsonl", output / f"gallery{part}.html")


def _is_summary(content: bytes) -> bool:
    return not content or SIGNATURE.encode() in content or bool(_REPORT_LINE.match(content))


def _card(result: Result, state: State) -> Tile:
    videos = {
        name: state.thumbnail(name).relative_to(state.output).as_posix()
        for name in result.outputs
        if name.endswith(".mp4")
    }
    cause = [result.cause] if result.cause and result.status == "failed" else []
    return Tile(result.name, result.status, videos, [*cause, *result.notices])
