"""Turn promovid/data/prompts.toml into prompts.npz with SigLIP's text tower.

Run from the project's root: python -m scripts.make_prompt_vectors
"""

import json
import tomllib

import numpy as np

from promovid.analysis.picture.perception import PROMPT_VECTORS
from promovid.analysis.picture.wording import text_meaning


def main() -> None:
    scales = tomllib.loads(PROMPT_VECTORS.with_suffix(".toml").read_text(encoding="utf-8"))
    with np.load(PROMPT_VECTORS) as stored:
        old, old_scales = dict(stored), json.loads(str(stored["source"]))
    # The tower's sums differ a little between machines, so a scale that is unchanged is kept.
    vectors = {
        f"{scale}.{end}": old[f"{scale}.{end}"]
        if old_scales.get(scale) == ends
        else np.array([text_meaning(prompt) for prompt in prompts], np.float16)
        for scale, ends in scales.items()
        for end, prompts in ends.items()
    }
    # `source` also lets a test notice vectors that are older than the prompts.
    np.savez_compressed(PROMPT_VECTORS, source=json.dumps(scales), **vectors)


if __name__ == "__main__":
    main()
