"""The fitted models that a job's settings name."""

import dataclasses
from pathlib import Path

from promovid import progress
from promovid.analysis.picture.items import Item
from promovid.errors import InputError
from promovid.formats.settings import PromoSettings
from promovid.planning.curve_model import CurveModel
from promovid.planning.model_card import ModelCard
from promovid.planning.taste import TasteModel, apply_taste
from promovid.planning.wundt import PRIOR, WundtCurve
from promovid.training.model_file import load_model


def load_curve(settings: PromoSettings) -> WundtCurve:
    if settings.curve is None:
        return PRIOR
    model = load_model(CurveModel, settings.curve)
    _notice_no_gain(settings.curve, model.card)
    return model.curve


def with_taste(items: list[Item], settings: PromoSettings) -> list[Item]:
    """`items` with the scores of the shop's own heads."""
    scales: dict[str, Path] = {}
    for path in dict.fromkeys(settings.taste):
        head = load_model(TasteModel, path)
        if scales.setdefault(head.scale, path) != path:
            raise InputError(
                f"{path}: scores {head.scale}, as {scales[head.scale]} does. Name one."
            )
        _notice_no_gain(path, head.card)
        items = [dataclasses.replace(i, features=apply_taste(i.features, head)) for i in items]
    return items


def _notice_no_gain(path: Path, card: ModelCard | None) -> None:
    if card and not card.gain:
        progress.notice(f"{path}: this model did not beat its baselines when it was fitted.")
