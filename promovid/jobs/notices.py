"""Telling a user of settings that had no effect, and of pictures that will look soft."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from promovid import progress
from promovid.analysis.picture.items import Item
from promovid.formats.plan import Plan
from promovid.formats.settings import Settings
from promovid.planning.promo.framing import MAX_WHOLE_ENLARGEMENT
from promovid.render.camera import Camera

# A camera move may take a picture this far past the planner's limit.
ENLARGEMENT_SLACK = 1.15
# On a plain backdrop a thumbnail keeps to the limit, and then spans less of the frame than this.
MIN_FRAME_SHARE = 0.75


def notice_unused_backdrop(settings: Settings, items: Sequence[Item]) -> None:
    if settings.backdrop and not any(item.features.is_cutout for item in items):
        progress.notice(
            "backdrop has no effect: it is the colour behind transparent pictures, and none of "
            "these is transparent. Give cut-outs as PNG files."
        )


def notice_enlargements(plans: Iterable[Plan], items: Sequence[Item]) -> None:
    sizes = {item.source: (item.features.width, item.features.height) for item in items}
    soft: dict[Path, float] = {}
    for plan in plans:
        least_side = MIN_FRAME_SHARE * min(plan.width, plan.height) / MAX_WHOLE_ENLARGEMENT
        for layer in (layer for clip in plan.clips for layer in clip.pictures):
            if layer.source in sizes:
                size, box = sizes[layer.source], layer.box
                pixels = round(box.width * plan.width), round(box.height * plan.height)
                times = pixels[0] / (Camera.of(layer, size, pixels).tightest_width * size[0])
                if times > ENLARGEMENT_SLACK * MAX_WHOLE_ENLARGEMENT or max(size) < least_side:
                    soft[layer.source] = max(soft.get(layer.source, 0), times)
    for source, times in soft.items():
        width, height = sizes[source]
        progress.notice(
            f"{source}: has only {width}x{height} pixels, so it is enlarged about {times:.0f} "
            "times and will look soft. Give a larger copy if you have one."
        )
