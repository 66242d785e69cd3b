"""Rebuild every model in promovid/data.

Needs the `train` extra. Run from the project's root: python -m scripts.rebuild_models GAZE_FOLDER
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import get_args

from promovid.jobs.fit import fit_attention
from promovid.training.attention import Source
from promovid.training.shipped import SHIPPED

DOCS = Path(__file__).parent.parent / "docs"
CREDIT = (
    "Xu, Jiang, Sun, Ye and Wang, 'Learning to detect video saliency with HEVC features', "
    "IEEE Transactions on Image Processing 26(1), 2017"
)


def rebuild_attention(gaze: Path) -> None:
    for source in get_args(Source):
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, f"attention-{source}.json")
            fit = fit_attention(gaze, output, source=source, credit=CREDIT)
            shutil.copy(fit.model, SHIPPED)
            if source == "regression":
                shutil.copy(fit.plot, DOCS)
        result = fit.card.held_out[0]
        print(f"{output.name}: held-out Spearman {result.spearman:.2f}, error {result.error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gaze", type=Path, help="the data of Xu et al. 2017, as `fit` reads it")
    parser.add_argument("--attention-only", action="store_true", help="leave the prompts' vectors")
    options = parser.parse_args()
    if not options.attention_only:
        from scripts import make_prompt_vectors

        make_prompt_vectors.main()
    rebuild_attention(options.gaze)


if __name__ == "__main__":
    main()
