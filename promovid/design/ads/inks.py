"""The colours of a shot's decor, words and plates, each made to stand out from its ground."""

from dataclasses import dataclass
from functools import cached_property

from promovid.design.ads import colours
from promovid.design.ads.colours import distance, readable
from promovid.design.ads.decor import SOFT_FORMS, glow_in
from promovid.design.ads.drafts import Draft
from promovid.design.palette import Paints, contrast
from promovid.formats.layouts import Decor

# In OKLab. A plate stands this far from its ground, or less if it is as light as paper.
PLATE_DISTANCE, PAPER_DISTANCE, PAPER_CONTRAST = 0.25, 0.08, 1.1


@dataclass(frozen=True)
class Inks:
    draft: Draft
    paints: Paints

    @property
    def is_on_picture(self) -> bool:
        return self.draft.layout.picture == "full"

    def of(self, decor: Decor) -> str:
        colour: str = getattr(self.paints, decor.paint)
        if decor.form not in ("pattern", "ring") and self.draft.placed:
            lit = colours.glowing if decor.form == "glow" else colours.behind
            swatches = self.draft.placed[0].view.subject.swatches
            if colour == "#ffffff" and colours.loses(colour, swatches):  # it would turn grey
                colour = self.paints.emphasis
            colour = lit(colour, swatches)
        # As a solid colour it is quicker to draw.
        return colours.mixed(self.paints.ground, colour, decor.opacity)

    def words(self, paint: str) -> str:
        return readable(getattr(self.paints, paint), self._grounds)

    def plate(self, paint: str, *, over_decor: bool = False) -> str:
        """The scheme's own for it, or else its next colour that shows."""
        paints, decor = self.paints, self.draft.layout.decor
        own = paints.emphasis if paint == "emphasis" else paints.plate
        if self.is_on_picture:
            return own
        under = [*self._grounds, *(self.of(d) for d in decor if over_decor and d.form != "glow")]

        def clearance(colour: str) -> float:
            is_paper = contrast(colour, "#ffffff") < PAPER_CONTRAST
            least = PAPER_DISTANCE if is_paper else PLATE_DISTANCE
            return min(1, *(distance(colour, ground) / least for ground in under))

        return max(own, paints.plate, paints.emphasis, self.words("ink"), "#ffffff", key=clearance)

    def on(self, plate: str) -> str:
        """The scheme's own colour that reads best on a plate."""
        return readable(max(self.paints, key=lambda colour: contrast(colour, plate)), (plate,))

    @cached_property
    def _grounds(self) -> tuple[str, ...]:
        """Every colour that may lie under the words."""
        ground, soft = (
            self.paints.ground,
            [d for d in self.draft.layout.decor if d.form in SOFT_FORMS],
        )
        return ground, *(colours.mixed(ground, self.of(d), self._strength(d)) for d in soft)

    def _strength(self, decor: Decor) -> float:
        draft = self.draft
        if decor.form != "glow" or not (draft.placed and draft.block.rows):
            return 1
        return glow_in(draft.block.box, decor, draft.placed[0], draft.room)
