"""What in a product's folder does not show the product: graphics, and pictures of other things."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from promovid.analysis.picture.items import Item
from promovid.analysis.picture.perception import chance, grade
from promovid.analysis.picture.sample import TEXT_PANEL as TEXT_PANEL
from promovid.arrays import Flags, Floats

ReadTitle = Callable[[], Floats]  # the title's vector, which may cost loading a model

STRAY = "a picture of something else"
GRAPHICS = PANEL, LOGO, SIZE_GUIDE = "a label, chart or other text panel", "a logo", "a size guide"
LIKELY, SURE = 0.5, 0.7
# A model on white, as size guides show one, reaches 0.65.
CHART = 0.75
# Cosines in SigLIP. Whole views of one product are this alike, and two products seldom are.
SAME_PRODUCT = 0.75
# Less is asked where only one of two is worn or in a scene, and less again of a detail or a kit.
SAME_IN_OTHER_SETTING, SAME_IN_PART = 0.68, 0.63
# A title that says what the thing is comes this near to it, and this much nearer than to another.
# One that is only a name, such as "Ridge 22", does not.
NAMES_IT, TITLE_LEAD = 0.08, 0.04
# A group with this many times the files of the next is the product, whatever the title says.
PLAIN_MAJORITY = 4
# More different things than this are a collection, of which a title singles out none.
MAX_TITLED_GROUPS = 3
# A graphic's two main colours cover this much of it. A figure against a sunset is no graphic.
FLAT_SHARE, FLAT_LEVELS = 0.4, 16


def find_graphics(items: Sequence[Item]) -> dict[Item, str]:
    """Logos, scale figures and panels of text, each with what it is; none if that is all."""
    found = {item: kind for item in items if (kind := _graphic(item))}
    others = [item for item in items if item not in found]
    if not others:
        return {}
    meanings = _meanings(others)

    def is_own(item: Item, kind: str) -> bool:
        if _is_screen(item):
            return any(chance(meaning, "device") > LIKELY for meaning in meanings)
        return kind == LOGO and (meanings @ item.features.meaning).max() >= SAME_PRODUCT

    return {item: kind for item, kind in found.items() if not is_own(item, kind)}


def find_strays(items: Sequence[Item], title: ReadTitle | None = None) -> list[Item]:
    """The items of other things than the product; none where that cannot be told."""
    items = [item for item in items if not _is_screen(item)]
    if len({item.source for item in items}) < 2:
        return []
    meanings = _meanings(items)
    likeness = meanings @ meanings.T
    groups = _join(_components(likeness >= SAME_PRODUCT), likeness, items)
    product = _product(groups, items, title) if len(groups) > 1 else None
    if product is None:
        return []
    strays = [item for item, is_own in zip(items, product, strict=True) if not is_own]
    if all(item.features.window for item in items):  # no photo says what the product looks like
        own = {item.source for item in set(items) - set(strays)}
        return [item for item in strays if item.source not in own]
    return strays


def setting(item: Item) -> int:
    """One number for each of: alone or worn, on a plain backdrop or in a scene."""
    return 2 * (item.features.person > LIKELY) + (item.features.backdrop is None)


def _graphic(item: Item) -> str | None:
    features = item.features
    if features.text >= TEXT_PANEL:
        return PANEL
    if not _is_flat(item):
        return None
    if grade(features.meaning, "logo") > LIKELY:
        return LOGO
    is_scale = chance(features.meaning, "figure") > LIKELY
    return SIZE_GUIDE if is_scale or grade(features.meaning, "chart") > CHART else None


def _is_flat(item: Item) -> bool:
    levels = item.features.thumbnail.reshape(-1, 3) // FLAT_LEVELS
    counts = np.bincount(np.ravel_multi_index(levels.T, (256 // FLAT_LEVELS,) * 3), minlength=2)
    return bool(np.sort(counts)[-2:].sum() > FLAT_SHARE * len(levels))


def _is_screen(item: Item) -> bool:
    return item.features.text >= TEXT_PANEL and grade(item.features.meaning, "screen") > SURE


def _meanings(items: Sequence[Item]) -> Floats:
    return np.array([item.features.meaning for item in items])


def _components(linked: Flags) -> list[Flags]:
    groups, left = [], np.ones(len(linked), bool)
    while left.any():
        group = new = np.arange(len(left)) == left.argmax()
        while (new := linked[new].any(axis=0) & ~group).any():
            group = group | new
        groups.append(group)
        left &= ~group
    return groups


def _join(groups: list[Flags], likeness: Floats, items: Sequence[Item]) -> list[Flags]:
    """Larger groups take in those that may be the same thing seen otherwise.

    What joins on this weaker evidence does not vouch for anything else.
    """
    each = [item.features for item in items]
    is_part = np.array([f.detail > LIKELY or grade(f.meaning, "kit") > SURE for f in each])
    settings = np.array([setting(item) for item in items])
    # Two scenes may differ in everything but the product.
    differ = (settings[:, None] != settings) | [f.backdrop is None for f in each]
    is_akin = (differ & (likeness >= SAME_IN_OTHER_SETTING)) | (
        is_part & (likeness >= SAME_IN_PART)
    )
    members, left, joined = np.array(groups), np.ones(len(items), bool), []
    for core in sorted(groups, key=lambda g: (-_files(g, items), is_part[g].all())):
        if (core & left).any():
            near = is_akin[core].any(axis=0) & left | core
            joined.append(np.asarray(members[members[:, near].any(axis=1)].any(axis=0)))
            left &= ~joined[-1]
    return joined


def _product(groups: list[Flags], items: Sequence[Item], title: ReadTitle | None) -> Flags | None:
    """The group that the title names, or else the one that has half of the files and no equal."""
    *_, second, largest = sorted(groups, key=lambda group: _files(group, items))
    most, rival = _files(largest, items), _files(second, items)
    if title and len(groups) <= MAX_TITLED_GROUPS and most < PLAIN_MAJORITY * rival:
        matches = _meanings(items) @ title()
        named = next(group for group in groups if group[matches.argmax()])
        if matches.max() >= max(NAMES_IT, matches[~named].max() + TITLE_LEAD):
            return named
    return largest if most > rival and 2 * most >= len({item.source for item in items}) else None


def _files(group: Flags, items: Sequence[Item]) -> int:
    return len({item.source for item in compress(items, group)})
