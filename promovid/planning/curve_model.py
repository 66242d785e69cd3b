"""The file that `fit curve` writes."""

from typing import Literal

from promovid.files.validation import Strict
from promovid.planning.model_card import ModelCard
from promovid.planning.wundt import WundtCurve


class CurveModel(Strict):
    """A rating is predicted as offset + gain x the storyline's score. Planning needs the curve."""

    kind: Literal["curve"] = "curve"
    version: Literal[1] = 1
    card: ModelCard | None = None
    curve: WundtCurve
    offset: float = 0.0
    gain: float = 1.0
