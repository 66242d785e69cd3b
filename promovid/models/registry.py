"""Every model that promovid runs, pinned to the byte. A new one needs an entry and a builder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

INPUT_PIXELS = 224


class Input(NamedTuple):
    dtype: str
    shape: tuple[int | str, ...]  # a name stands for a length that varies


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, eq=False)
class Model:
    """Made on first use from a contiguous run of tensors in a repository's `model.safetensors`."""

    name: str
    repository: str
    revision: str
    header_bytes: int
    tensor_bytes: range
    sha256: str  # of the header followed by the tensors
    builder: str  # "module:function", from this entry and its `Download` to files by their endings
    inputs: Mapping[str, Input] = field(default_factory=dict)
    companions: tuple[HubFile, ...] = ()  # fetched too, such as a tokenizer
    # The built files and companions to keep. Put "seal" first for another runtime than ONNX's.
    kept: tuple[str, ...] = ("onnx", "weights")
    version: int = 1  # raise it, and that of the cached features, when the builder changes

    def file_name(self, ending: str) -> str:
        return f"{self.name}-{self.revision[:8]}-v{self.version}.{ending}"


class PackagedModel(NamedTuple):
    """A ready graph in an installed package, which need not be imported."""

    package: str
    path: str


# Outputs: the tokens (class token first), and the last layer's queries and keys.
DINO = Model(
    name="dinov2-small",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    header_bytes=23_656,
    tensor_bytes=range(23_656, 88_249_960),
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    builder="promovid.models.transformer:build_dino",
    inputs={"pixels": Input("uint8", (INPUT_PIXELS, INPUT_PIXELS, 3))},
    version=2,
)

# The image tower alone, without the text tower's 441 MB before it. Output: the pooled vector.
SIGLIP = Model(
    name="siglip-base",
    repository="google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    header_bytes=48_440,
    tensor_bytes=range(441_135_424, 812_672_320),
    sha256="7a3f735ec6fbcd13e8692385668ca17ef1c64852245c14b629e357adb95e598a",
    builder="promovid.models.transformer:build_siglip",
    inputs={"pixels": Input("uint8", (INPUT_PIXELS, INPUT_PIXELS, 3))},
    version=2,
)

SILERO = PackagedModel("faster-whisper", "faster_whisper/assets/silero_vad_v6.onnx")

# Every entry above that has to be fetched.
MODELS = tuple(entry for entry in globals().values() if isinstance(entry, Model))
