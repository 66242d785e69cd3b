"""How well each line would serve as a trailer's premise, its stakes or its close."""

from collections.abc import Sequence

import numpy as np

from promovid.cue import Cue
from promovid.planning.trailer.dialogue import Candidate
from promovid.planning.trailer.rules import Bounds


def appraised(lines: Sequence[Cue], bounds: Bounds) -> list[Candidate]:
    texts = sorted({line.text for line in lines})
    found = []
    for line in lines:
        words, place = min(len(line.text.split()) / 10, 1), line.start / bounds.story_end
        meaning = (np.arange(len(texts)) == texts.index(line.text)).astype(np.float32)
        merits = {"premise": words - place, "stakes": words, "closing": place - words}
        found.append(Candidate(line, merits, meaning))  # type: ignore[arg-type]
    return found
