"""A sheet or a folder becomes jobs. A fault of the sheet raises; a row's fault stays with it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from promovid.batch.clashes import check_names_differ
from promovid.batch.routing import Listed, with_options
from promovid.batch.sources import Sources
from promovid.batch.task import Entry
from promovid.errors import InputError, did_you_mean
from promovid.files.names import folded, system_fault
from promovid.files.table import MissingColumn, Row, read_table
from promovid.formats.offers import Offer, offers
from promovid.formats.preset import parse_settings
from promovid.formats.settings import SPELLINGS, EitherSettings

# File systems allow 255, and a platform, an aspect and a variant may be added.
MAX_NAME_BYTES = 200
SHOP_HEADINGS = (
    ("Shopify", {"handle", "title"}),
    ("Shopify", {"url_handle", "title"}),
    ("WooCommerce", {"sku", "regular_price"}),
    ("Google Merchant", {"id", "image_link"}),
)
_UNSET = EitherSettings.model_construct()


def read_catalogue(path: Path, sources: Sources, options: Mapping[str, Any]) -> list[Entry]:
    """`options` apply to the jobs that they fit, under a row's own. `encoding` is the sheet's."""
    typed = parse_settings(options, None, folder=Path.cwd(), origin="")
    if path.is_dir():
        listed = [
            (Entry(s.name, s.path, None, {}, shared=sources.shared(s.path)), _UNSET)
            for s in sources.of_folder()
        ]
    else:
        base = path.parent.resolve()
        listed = [job for row in _rows(path, typed.encoding) for job in _jobs(row, base, sources)]
        typed = typed.without("encoding")
    entries = with_options(listed, typed)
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
    known = ("source", "name", *EitherSettings.model_fields)
    for column in rows[0].cells if rows else ():
        if column not in known and not column.startswith("#"):
            hint = did_you_mean(column, known)
            raise InputError(
                f"{path}: unknown column '{column}'. {hint + ' ' if hint.endswith('?') else ''}"
                "To keep a column of your own, start its heading with #."
            )
    return rows


def _jobs(row: Row, base: Path, sources: Sources) -> Iterator[Listed]:
    name = re.sub(r"\.mp4$", "", row.get("name"), flags=re.IGNORECASE)
    cell = row.get("source")
    try:
        if not cell:
            raise InputError("'source' is empty. Fill it in, or delete the row.")
        found = {source: sources.shared(source.path) for source in sources.of_cell(cell)}
    except InputError as error:
        yield Entry(name or f"line-{row.line}", base / cell, row.line, {}, fault=str(error)), _UNSET
        return
    try:
        settings, fault = parse_settings(_values(row), None, folder=base, origin=""), None
    except InputError as error:
        settings, fault = _UNSET, str(error)
    for source, shared in found.items():
        own = f"{name}-{source.name}" if name and len(found) > 1 else name or source.name
        details = source.only, fault, source.pattern, bool(name), shared
        yield Entry(own, source.path, row.line, {}, *details), settings


def _values(row: Row) -> dict[str, Any]:
    offered = offers("promo") | offers("trailer")
    return {
        column: _value(row, column, offered[column])
        for column, cell in row.cells.items()
        if cell and column in offered
    }


def _value(row: Row, column: str, offer: Offer) -> str | list[str]:
    if offer.repeats or column == "script":
        return [part.strip() for part in row.get(column).split("|") if part.strip()]
    return row.unrounded(column) if offer.is_figure else row.get(column)  # a workbook may round it


def _name_fault(name: str) -> str | None:
    if re.search(r"^\.|^[A-Za-z]:|[/\\\x00-\x1f\x7f]", name):
        return (
            f"the name '{name}' is not a plain file name. "
            "Leave out slashes, line breaks, a drive and a leading dot."
        )
    if len(name.encode(errors="surrogateescape")) > MAX_NAME_BYTES:
        return f"the name is longer than {MAX_NAME_BYTES} bytes. Shorten it."
    return system_fault(name)
