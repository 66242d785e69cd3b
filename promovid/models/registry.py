"""Which published weights promovid uses, pinned to the byte. Both are under Apache-2.0."""

from dataclasses import dataclass

INPUT_PIXELS = 224


@dataclass(frozen=True)
class Model:
    """A contiguous run of tensors in a repository's `model.safetensors`."""

    name: str
    repository: str
    revision: str
    header_bytes: int
    tensor_bytes: range
    sha256: str  # of the header followed by the tensors


DINO = Model(
    name="dinov2-small",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    header_bytes=23_656,
    tensor_bytes=range(23_656, 88_249_960),
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)

# The image tower alone: the text tower, which fills the first 441 MB, is never fetched.
SIGLIP = Model(
    name="siglip-base",
    repository="google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    header_bytes=48_440,
    tensor_bytes=range(441_135_424, 812_672_320),
    sha256="7a3f735ec6fbcd13e8692385668ca17ef1c64852245c14b629e357adb95e598a",
)

MODELS = (DINO, SIGLIP)
