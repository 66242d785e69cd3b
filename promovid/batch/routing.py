"""Which of a batch's options go to which of its jobs."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from promovid.batch.task import Entry
from promovid.errors import InputError
from promovid.files.names import STORYBOARD_SUFFIXES
from promovid.formats.preset import asked_kind, fitting, kind_of_preset, stacked
from promovid.formats.settings import SETTINGS, EitherSettings, Kind, kinds_with
from promovid.media.folder import PHOTOS, VIDEOS

Listed = tuple[Entry, EitherSettings]
"""A job, and the settings of its row."""
_OTHER: dict[Kind, Kind] = {"promo": "trailer", "trailer": "promo"}


def with_options(listed: Sequence[Listed], options: EitherSettings) -> list[Entry]:
    """Each job with the options that fit its kind, under its row's own settings."""
    router = _Router(options)
    router.check_shared(listed)
    fits: dict[Kind | None, EitherSettings] = {kind: router.fit(kind) for kind in SETTINGS}
    kinds: list[Kind | None] = [None] * len(listed)
    if any(fit.given != options.given for fit in fits.values()):
        kinds = [router.kind(*each) for each in listed]
    if len(present := {kind for kind in kinds if kind}) == 1:
        # Among jobs of one kind, whatever is to be included or excluded is meant for them.
        (kind,) = present
        if unfit := options.given.keys() - {*fits.pop(kind).given, "include", "exclude"}:
            raise _unfit(f"--{min(unfit).replace('_', '-')}", _OTHER[kind], "Leave it out.")
    return [
        replace(entry, options=_under(fits.get(kind, options), row).given)
        for (entry, row), kind in zip(listed, kinds, strict=True)
    ]


class _Router:
    def __init__(self, options: EitherSettings) -> None:
        self._options, self._preset_kind = options, cache(self._kind_of_preset)

    def fit(self, kind: Kind) -> EitherSettings:
        options = self._options
        if self._stated(options) not in (None, kind):
            options = options.without("preset", "kind")
        return EitherSettings.model_construct(**fitting(options.given, kind))

    def kind(self, entry: Entry, row: EitherSettings) -> Kind | None:
        """None for a plan, and for a job that will fail, and say why, by itself."""
        source, suffix = entry.source, entry.source.suffix.lower()
        with suppress(InputError):
            if entry.fault or (suffix == ".json" and source.is_file()):
                return None
            if source.is_dir():
                return self._kind_of_folder(entry, row)
            if suffix in STORYBOARD_SUFFIXES:
                from promovid.formats.storyboard_file import load_storyboard

                return load_storyboard(source).kind
            is_promo = suffix in PHOTOS or (row.kind or self._options.kind) == "promo"
            return "promo" if is_promo else "trailer"
        return None

    def check_shared(self, listed: Sequence[Listed]) -> None:
        """A promovid.yaml that does not say which job it is for must fit the jobs below it."""
        for path in dict.fromkeys(path for entry, _ in listed for path in entry.shared):
            try:
                settings = stacked([path])
            except InputError:
                continue  # each of its jobs says so
            for name in () if self._stated(settings) else settings.given:
                wanted, *others = kinds_with(name)
                kinds = (self.kind(*each) for each in listed if path in each[0].shared)
                if not others and all(kind == _OTHER[wanted] for kind in kinds):
                    raise _unfit(f"{path}: {name}", wanted, f"Remove it, or add 'kind: {wanted}'.")

    def _kind_of_folder(self, entry: Entry, row: EitherSettings) -> Kind:
        """Reading each product's promovid.yaml would slow a batch that has nothing to do."""
        if entry.only or (self._stated(row) or self._stated(self._options)) == "promo":
            return "promo"
        names = (name for _, _, names in os.walk(entry.source) for name in names)
        if not any(name.lower().endswith(tuple(VIDEOS)) for name in names):
            return "promo"
        return asked_kind(entry.source, self._options.overlaid(row).given, shared=entry.shared)

    def _stated(self, settings: EitherSettings) -> Kind | None:
        return settings.kind or self._preset_kind(settings.preset or "default")

    def _kind_of_preset(self, preset: Path | str) -> Kind | None:
        with suppress(InputError):
            return kind_of_preset(preset, Path(), self._options.encoding)
        return None


def _under(options: EitherSettings, row: EitherSettings) -> EitherSettings:
    if row.music and not options.music:  # --music-start is then meant for every row's track
        options = options.model_copy(update={"music": row.music})
    return options.overlaid(row)


def _unfit(what: str, kind: Kind, remedy: str) -> InputError:
    return InputError(f"{what}: is for {kind}s, but the jobs are all {_OTHER[kind]}s. {remedy}")
