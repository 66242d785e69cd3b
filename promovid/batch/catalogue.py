"""A sheet or a folder becomes jobs. A fault of the sheet raises; a row's fault stays with it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from promovid.batch.clashes import check_names_differ
from promovid.batch.sources import Sources
from promovid.batch.task import Entry
from promovid.errors import InputError, did_you_mean
from promovid.files.names import folded, system_fault
from promovid.files.table import MissingColumn, Row, read_table
from promovid.formats.preset import find_preset, parse_settings
from promovid.formats.settings import SPELLINGS, EitherSettings
from promovid.values import builtin_presets

COLUMNS = ("source", "name", "preset", *EitherSettings.model_fields)
LISTS = {
    name for name, field in EitherSettings.model_fields.items() if isinstance(field.default, tuple)
}
# A workbook may show these rounded.
FIGURES = (
    *("duration", "fps", "music_start", "bpm", "target_seconds", "shot_seconds", "motion"),
    *("opening_shot_seconds", "climax_shot_seconds", "spoiler_guard"),
)
MAPPINGS = ("focus", "captions")
# File systems allow 255, and a platform, an aspect and a variant may be added.
MAX_NAME_BYTES = 200
SHOP_HEADINGS = (
    ("Shopify", {"handle", "title"}),
    ("Shopify", {"url_handle", "title"}),
    ("WooCommerce", {"sku", "regular_price"}),
    ("Google Merchant", {"id", "image_link"}),
)


def read_catalogue(path: Path, sources: Sources, options: Mapping[str, Any]) -> list[Entry]:
    """`options` apply to every job, under its row's own. But `encoding` is the sheet's."""
    presets = set(builtin_presets())
    typed = _Layer(options, Path.cwd(), presets)
    if path.is_dir():
        given = typed.options()
        entries = [
            Entry(s.name, s.path, None, given, shared=sources.shared(s.path))
            for s in sources.of_folder()
        ]
    else:
        common = _Layer({**options, "encoding": None}, Path.cwd(), presets)
        base = path.parent.resolve()
        entries = [
            e
            for row in _rows(path, typed.settings.encoding)
            for e in _entries(row, base, sources, common, presets)
        ]
    if not entries:
        wanted = "a subfolder for each product" if path.is_dir() else "a row for each product"
        raise InputError(f"{path}: lists nothing to render. Give it {wanted}.")
    check_names_differ(path, entries)
    return [replace(e, fault=fault) if (fault := _name_fault(e.name)) else e for e in entries]


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"--shard {text}: write K/N, with K from 1 to N, such as 2/8.")
    return int(found[1]), int(found[2])


def shard_of(name: str, count: int) -> int:
    """From 1. It depends on the name alone, so that no job moves when rows come and go."""
    digest = hashlib.sha256(folded(name).encode(errors="surrogateescape")).digest()
    return int.from_bytes(digest[:8]) % count + 1


class _Layer:
    """Typed settings and a preset, with paths from `folder`."""

    def __init__(self, values: Mapping[str, Any], folder: Path, presets: set[str]) -> None:
        self.settings = parse_settings(values, None, folder=folder, origin="")
        name = str(values.get("preset") or "")
        self.preset: str | Path | None = name.strip().lower() or None
        if self.preset and self.preset not in presets:
            self.preset = find_preset(name, folder)

    def options(self, later: "_Layer | None" = None) -> dict[str, Any]:
        settings = self.settings.overlaid(later.settings) if later else self.settings
        given = {name: getattr(settings, name) for name in sorted(settings.model_fields_set)}
        return {**given, "preset": (later and later.preset) or self.preset}


def _rows(path: Path, encoding: str | None) -> list[Row]:
    try:
        rows = read_table(path, required=("source",), aliases=SPELLINGS, encoding=encoding)
    except MissingColumn as error:
        for shop, headings in SHOP_HEADINGS:
            if headings <= set(error.names):
                raise InputError(
                    f"{path}: is a {shop} export, which 'batch' cannot read, and 'promovid import' "
                    "is not in this version yet. Save each product's photos in a folder, and name "
                    "that in a column 'source'."
                ) from error
        raise
    for column in rows[0].cells if rows else ():
        if column not in COLUMNS and not column.startswith("#"):
            hint = did_you_mean(column, COLUMNS)
            raise InputError(
                f"{path}: unknown column '{column}'. {hint + ' ' if hint.endswith('?') else ''}"
                "To keep a column of your own, start its heading with #."
            )
    return rows


def _entries(
    row: Row, base: Path, sources: Sources, common: _Layer, presets: set[str]
) -> Iterator[Entry]:
    name = re.sub(r"\.mp4$", "", row.get("name"), flags=re.IGNORECASE)
    cell = row.get("source")
    try:
        if not cell:
            raise InputError("'source' is empty. Fill it in, or delete the row.")
        found = {source: sources.shared(source.path) for source in sources.of_cell(cell)}
    except InputError as error:
        yield Entry(name or f"line-{row.line}", base / cell, row.line, {}, fault=str(error))
        return
    try:
        options, fault = common.options(_Layer(_values(row), base, presets)), None
    except InputError as error:
        options, fault = {}, str(error)
    for source, shared in found.items():
        own = f"{name}-{source.name}" if name and len(found) > 1 else name or source.name
        yield Entry(
            own,
            source.path,
            row.line,
            options,
            source.only,
            fault,
            source.pattern,
            bool(name),
            shared,
        )


def _values(row: Row) -> dict[str, Any]:
    return {
        column: _value(column, row.unrounded(column) if column in FIGURES else cell)
        for column, cell in row.cells.items()
        if cell and column not in ("source", "name") and not column.startswith("#")
    }


def _value(column: str, cell: str) -> Any:
    if column not in LISTS and column not in MAPPINGS:
        return cell
    parts = [part.strip() for part in cell.split("|") if part.strip()]
    if column in LISTS:
        return parts
    if any("=" not in part for part in parts):
        raise InputError(f"{column}: write FILE=VALUE, with | between several, not '{cell[:40]}'.")
    return {file.strip(): value.strip() for file, value in (p.split("=", 1) for p in parts)}


def _name_fault(name: str) -> str | None:
    if re.search(r"^\.|^[A-Za-z]:|[/\\\x00-\x1f\x7f]", name):
        return (
            f"the name '{name}' is not a plain file name. "
            "Leave out slashes, line breaks, a drive and a leading dot."
        )
    if len(name.encode(errors="surrogateescape")) > MAX_NAME_BYTES:
        return f"the name is longer than {MAX_NAME_BYTES} bytes. Shorten it."
    return system_fault(name)
