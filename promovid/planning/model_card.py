"""What every model file says about itself."""

from promovid.files.validation import Strict


class HeldOutScore(Strict):
    """How one method predicted rows that it was not fitted on."""

    method: str
    error: float
    """Root mean square, in the unit that the card names."""
    spearman: float | None = None
    """None for a constant, which ranks nothing."""
    interval: tuple[float, float] | None = None
    """95% of Spearman, by a bootstrap over the groups that were held out."""
    beaten: bool | None = None
    """Of a baseline: whether the model's error is lower by more than chance."""


class ModelCard(Strict):
    data: str
    credit: str | None = None
    rows: int
    groups: int
    unit: str
    held_out: tuple[HeldOutScore, ...]
    """The model first, then its baselines."""
    gain: bool
    """Whether every baseline is beaten."""
