"""Turn promovid/data/prompts.toml into prompts.npz with SigLIP's text tower.

Needs the `train` extra. Run from the project's root: python -m scripts.make_prompt_vectors
"""

import json
import tomllib
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from promovid.models.registry import SIGLIP

DATA = Path(__file__).parent.parent / "promovid" / "data"


def main() -> None:
    scales = tomllib.loads((DATA / "prompts.toml").read_text(encoding="utf-8"))
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tower = SiglipTextModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)

    @torch.no_grad()
    def embed(prompts: list[str]) -> np.ndarray:
        # SigLIP was trained on text padded to full length, and reads its last position.
        tokens = tokenizer(prompts, padding="max_length", max_length=64, return_tensors="pt")
        vectors = tower(input_ids=tokens["input_ids"]).pooler_output
        return torch.nn.functional.normalize(vectors).numpy().astype(np.float16)

    vectors = {
        f"{scale}.{end}": embed(prompts)
        for scale, ends in scales.items()
        for end, prompts in ends.items()
    }
    # `source` lets a test notice vectors that are older than the prompts.
    np.savez_compressed(DATA / "prompts.npz", source=json.dumps(scales), **vectors)


if __name__ == "__main__":
    main()
