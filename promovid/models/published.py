"""The builder for a graph that needs no building."""

from promovid.models.download import Download
from promovid.models.registry import Model


def as_published(model: Model, download: Download) -> dict[str, bytes]:
    return {"onnx": bytes(download.companions[model.companions[0].name])}
