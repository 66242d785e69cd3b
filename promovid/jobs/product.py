"""Reading a product folder: what is footage, and its features."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path

from promovid import cores, progress
from promovid.analysis.picture.items import Item, analyse_file
from promovid.analysis.picture.patches import read_patches
from promovid.analysis.picture.wording import text_meaning
from promovid.errors import InputError, not_found
from promovid.files.digest import file_digest
from promovid.files.names import matches
from promovid.formats.plan import EXCLUDED
from promovid.formats.settings import PromoSettings
from promovid.jobs.models import with_taste
from promovid.jobs.unreadable import skip_or_refuse
from promovid.media.folder import ORIGINAL_OF, OWN_OUTPUT, VIDEOS, Listing, list_files, list_folder
from promovid.media.logos import is_logo
from promovid.media.naming import edited_versions
from promovid.media.provenance import (
    is_live_photo_clip,
    is_lone_cutout,
    is_own_output,
    is_sound_only,
)
from promovid.planning.promo import claims
from promovid.planning.promo.planner import Product

place_claims: claims.PlaceClaims = partial(
    claims.place_claims, read_text=text_meaning, read_patches=read_patches
)

# Each worker holds one decoded photo, and the models keep several cores busy by themselves.
MAX_WORKERS = 4


def list_product(
    source: Path,
    settings: PromoSettings,
    only: Sequence[Path] = (),
    *,
    optional: Collection[str] = (),
) -> Listing:
    """A folder's footage and tracks. One picture stands for a folder that holds only it.

    `optional` are the names in `exclude` that need not match a file.
    """
    if not source.exists():
        raise not_found(source, "file or folder")
    if not source.is_dir():
        return Listing([source])
    listing = list_files(only) if only else list_folder(source)
    _exclude(listing, source, settings, optional)
    if unread := next((path for path in listing.settings_files if path.parent != source), None):
        raise InputError(
            f"{unread}: would not be read, though its folder's photos would. Move it up to "
            f"{source}, exclude its folder or, for several products, use 'promovid batch'."
        )
    sounds = [path for path in listing.pictures if _is_clip(path) and is_sound_only(path)]
    listing.pictures = [path for path in listing.pictures if path not in sounds]
    repeated = _copies([*listing.tracks, *sounds])
    listing.tracks = [path for path in (*listing.tracks, *sounds) if path not in repeated]
    _pass_over(listing, source, settings)
    if not listing.pictures:
        others = f" (passed over: {', '.join(sorted(set(listing.passed_over.values())))})"
        raise InputError(
            f"{source}: has no photos or clips{others if listing.passed_over else ''}. "
            "Give a folder of JPEG, PNG, HEIC, WebP or video files."
        )
    return listing


def read_product(source: Path, listing: Listing, settings: PromoSettings) -> Product:
    passed_over = dict(listing.passed_over)

    def analyse(path: Path) -> list[Item]:
        try:
            return analyse_file(path)
        except InputError as error:
            if path == source:
                raise
            skip_or_refuse(error, settings)
            passed_over[path] = "unreadable"
            return []

    items: list[Item] = []
    with worker_pool() as pool, progress.task("Analysing", len(listing.pictures)) as advance:
        for found in pool.map(analyse, listing.pictures):
            items += found
            advance(1)
    if not items:
        raise InputError(f"{source}: none of its photos or clips can be read. Copy them again.")
    folder = source if source.is_dir() else source.parent
    # A title alone is not worth fetching the text tower for.
    title = partial(text_meaning, settings.title) if settings.title and settings.points else None
    return Product(folder, with_taste(items, settings), dict(sorted(passed_over.items())), title)


@contextmanager
def worker_pool() -> Iterator[ThreadPoolExecutor]:
    """Threads whose queued work is dropped at once when the job fails or is interrupted."""
    pool = ThreadPoolExecutor(min(cores.available(), MAX_WORKERS))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _exclude(
    listing: Listing, folder: Path, settings: PromoSettings, optional: Collection[str]
) -> None:
    files = [*listing.media, *listing.settings_files]
    excluded: set[Path] = set()
    for name in settings.exclude:
        if found := {path for path in files if matches(name, path, folder)}:
            excluded |= found
        elif name in optional:
            progress.notice(f"{folder}: has no file '{name}' to exclude.")
        else:
            raise InputError(f"{folder}: has no file '{name}' to exclude. Check the name.")
    # Copies in the same folder, and the original of an edit, show the same thing.
    twins = (_copies(listing.pictures) if excluded else {}).items()
    for twin, file in (*twins, *_edits(listing.pictures).items()):
        is_twin_of_excluded = file in excluded and twin.parent == file.parent
        if is_twin_of_excluded and not any(matches(n, twin, folder) for n in _named(settings)):
            excluded.add(twin)
    pictures = [*listing.pictures, *listing.passed_over]
    listing.passed_over |= {path: EXCLUDED for path in pictures if path in excluded}
    for paths in (listing.pictures, listing.tracks, listing.settings_files):
        paths[:] = [path for path in paths if path not in excluded]


def _pass_over(listing: Listing, folder: Path, settings: PromoSettings) -> None:
    """Take out of `pictures` what is not footage, unless the user has named it."""
    pins, named = _pins(settings), _named(settings)

    def leave(reasons: Mapping[Path, str | None], unless: list[str]) -> None:
        for path, why in reasons.items():
            if why and not any(matches(name, path, folder) for name in unless):
                listing.passed_over[path] = why
        listing.pictures = [path for path in listing.pictures if path not in listing.passed_over]

    every = [*listing.pictures, *listing.passed_over]
    photos = {path.with_suffix(""): path for path in reversed(every) if not _is_clip(path)}
    own = [p for p in listing.pictures if is_own_output(p) and not is_lone_cutout(p, every)]
    leave(dict.fromkeys(own, OWN_OUTPUT), pins)
    leave({p: _not_footage(p, folder, photos, settings) for p in listing.pictures}, pins)
    leave({p: ORIGINAL_OF + edit.name for p, edit in _edits(listing.pictures).items()}, named)
    leave({p: f"a copy of {first.name}" for p, first in _copies(listing.pictures).items()}, named)


def _pins(settings: PromoSettings) -> list[str]:
    return [*filter(None, [settings.first, settings.last]), *settings.include]


def _named(settings: PromoSettings) -> list[str]:
    return [*_pins(settings), *settings.captions, *settings.focus]


def _edits(paths: list[Path]) -> dict[Path, Path]:
    clips, photos = filter(_is_clip, paths), filterfalse(_is_clip, paths)
    return edited_versions(clips) | edited_versions(photos)


def _copies(paths: list[Path]) -> dict[Path, Path]:
    """Each file that repeats another, and that other: the one with the shortest path."""
    sizes = {path: path.stat().st_size for path in paths if path.is_file()}
    counts = Counter(sizes.values())
    originals: dict[str, Path] = {}
    copies = {}
    for path in sorted(sizes, key=lambda path: len(str(path))):
        with suppress(InputError):  # reading it will say what is wrong
            if counts[sizes[path]] > 1 and originals.setdefault(file_digest(path), path) != path:
                copies[path] = originals[file_digest(path)]
    return copies


def _is_clip(path: Path) -> bool:
    return path.suffix.lower() in VIDEOS


def _not_footage(
    path: Path, folder: Path, photos: dict[Path, Path], settings: PromoSettings
) -> str | None:
    if is_logo(path, folder) or _is_one_of(path, [settings.logo]):
        return "a logo"
    if _is_one_of(path, [settings.music]):
        return "the music"
    photo = photos.get(path.with_suffix(""))
    if photo and _is_clip(path) and is_live_photo_clip(path):
        return f"the moving part of the Live Photo {photo.name}"
    return None


def _is_one_of(path: Path, others: Sequence[Path | str | None]) -> bool:
    files = [other for other in others if isinstance(other, Path) and other.is_file()]
    return path.is_file() and any(
        other.stat().st_size == path.stat().st_size and file_digest(other) == file_digest(path)
        for other in files
    )
