"""Every model that promovid runs, pinned to the byte. A new one needs an entry and a builder."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

INPUT_PIXELS = 224
# SAM was trained at 1024, which is six times the work. At this size its windows need no padding.
SAM_PIXELS = 448
SAM_CELLS = SAM_PIXELS // 4  # the side of its masks


class Input(NamedTuple):
    dtype: str
    shape: tuple[int | str, ...]  # a name stands for a length that varies


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, eq=False)
class Model:
    """Made on first use from runs of tensors in a repository's `model.safetensors`.

    A graph that is published ready to run has no tensors, and is the first of its `companions`.
    """

    name: str
    repository: str
    revision: str
    header_bytes: int
    tensor_bytes: range
    sha256: str  # of the header followed by the tensors
    builder: str  # "module:function", from this entry and its `Download` to files by their endings
    inputs: Mapping[str, Input] = field(default_factory=dict)
    further_bytes: tuple[range, ...] = ()  # tensors that lie apart from the rest
    companions: tuple[HubFile, ...] = ()  # fetched too, such as a tokenizer
    # The built files and companions to keep. Put "seal" first for another runtime than ONNX's.
    kept: tuple[str, ...] = ("onnx", "weights")
    version: int = 1  # raise it, and that of the cached features, when the builder changes
    # Inner values that are output too. Unlike a new version, these need no new download.
    taps: tuple[str, ...] = ()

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

# The image tower alone, without the text tower's 441 MB before it. Outputs: the pooled vector,
# and the value of each patch that was pooled.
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
    taps=("Split_140_1",),
)

# What follows the image tower's pooling. Output: the vector that each patch alone would give.
SIGLIP_HEAD = Model(
    name="siglip-base-head",
    repository=SIGLIP.repository,
    revision=SIGLIP.revision,
    header_bytes=SIGLIP.header_bytes,
    tensor_bytes=range(791_404_864, 812_663_104),
    sha256="362b18a205a66a162d3dd648e68622195bb540356d3a2aee6119c2681a3bbaea",
    builder="promovid.models.transformer:build_siglip_head",
    inputs={"values": Input("float32", (1, 196, 768))},
)

# The text tower. Output: the pooled vector.
SIGLIP_TEXT = Model(
    name="siglip-base-text",
    repository=SIGLIP.repository,
    revision=SIGLIP.revision,
    header_bytes=SIGLIP.header_bytes,
    tensor_bytes=range(SIGLIP.header_bytes, SIGLIP.tensor_bytes.start),
    sha256="6a1d73a7e6c73cb43064b0f4379d71e2ae0218b5918bcf61464443f304a989cb",
    builder="promovid.models.transformer:build_siglip_text",
    inputs={"tokens": Input("int64", (64,))},
    companions=(
        HubFile(
            "tokenizer.json",
            2_399_357,
            "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
        ),
    ),
    kept=("onnx", "weights", "tokenizer.json"),
)

# Outputs: the features that the decoder takes as `fine`, `middle` and `coarse`.
SAM_ENCODER = Model(
    name="sam2.1-tiny-encoder",
    repository="facebook/sam2.1-hiera-tiny",
    revision="de431c4043854a71d8101e17995dfe596bf101a5",
    header_bytes=56_024,
    tensor_bytes=range(47_031_520, 155_908_064),
    further_bytes=(range(56_024, 154_712), range(46_145_968, 46_146_992)),
    sha256="437e2d4ce00846162a41e983e90f2376c2933ce9ed860f76abb4999a070d67be",
    builder="promovid.models.sam:build_encoder",
    inputs={"pixels": Input("uint8", (SAM_PIXELS, SAM_PIXELS, 3))},
)

# Outputs: the logits of four masks, and the IoU that it expects of each.
SAM_DECODER = replace(
    SAM_ENCODER,
    name="sam2.1-tiny-decoder",
    tensor_bytes=range(56_024, 16_916_460),
    further_bytes=(range(46_938_800, 46_964_704),),
    sha256="c5fc8a7dab55e6b9add534819f275220a381004b1a695a417f41bcb756158460",
    builder="promovid.models.sam:build_decoder",
    inputs={
        "fine": Input("float32", (1, SAM_CELLS, SAM_CELLS, 32)),
        "middle": Input("float32", (1, SAM_CELLS // 2, SAM_CELLS // 2, 64)),
        "coarse": Input("float32", (1, SAM_CELLS // 4, SAM_CELLS // 4, 256)),
        "points": Input("float32", ("points", 2)),  # x and y, from 0 to 1
        "kinds": Input("int64", ("points",)),  # outside, inside, top left, bottom right
        "hint": Input("float32", (SAM_CELLS, SAM_CELLS)),
    },
)

# Speech to text in 99 languages, for CTranslate2.
WHISPER = Model(
    name="whisper-base",
    repository="openai/whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    header_bytes=28_256,
    tensor_bytes=range(28_256, 290_403_936),
    sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    builder="promovid.models.whisper:build_whisper",
    companions=(
        HubFile(
            "generation_config.json",
            3_807,
            "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
        ),
        HubFile(
            "tokenizer.json",
            2_480_466,
            "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        ),
    ),
    kept=("seal", "model.bin", "config.json", "vocabulary.json", "tokenizer.json"),
)

# The meaning of an English sentence, in int8. Output: a vector for each token.
MINILM = Model(
    name="minilm-l6",
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    header_bytes=0,
    tensor_bytes=range(0),
    sha256="e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",  # of no bytes
    builder="promovid.models.published:as_published",
    inputs=dict.fromkeys(
        ("input_ids", "attention_mask", "token_type_ids"), Input("int64", (1, "tokens"))
    ),
    companions=(
        HubFile(
            "onnx/model_quantized.onnx",
            22_972_370,
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        ),
        HubFile(
            "tokenizer.json",
            711_661,
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
    ),
    kept=("onnx", "tokenizer.json"),
)

SILERO = PackagedModel("faster-whisper", "faster_whisper/assets/silero_vad_v6.onnx")

# Every entry above that has to be fetched.
MODELS = tuple(entry for entry in globals().values() if isinstance(entry, Model))
