"""The attention models that come with promovid."""

from pathlib import Path
from typing import Literal

from promovid.planning.attention import AttentionModel
from promovid.training.model_file import load_model

SHIPPED = Path(__file__).parent.parent / "data" / "models"


def load_attention(choice: Path | Literal["regression", "nearest"]) -> AttentionModel:
    path = choice if isinstance(choice, Path) else SHIPPED / f"attention-{choice}.json"
    return load_model(AttentionModel, path)
