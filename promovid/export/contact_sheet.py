"""A picture of each shot of a video, in one image."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from promovid.analysis.film.shots import SourceShot
from promovid.files.atomic import write_output
from promovid.media.fonts import BUNDLED
from promovid.media.provenance import photo_signature
from promovid.media.video import Video

TILE_PIXELS, CAPTION_PIXELS, GAP_PIXELS = 240, 22, 4
MIN_COLUMNS = 6
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def write_contact_sheet(
    source: Path, shots: Sequence[SourceShot], path: Path, *, replace: bool
) -> None:
    font = ImageFont.truetype(BUNDLED["regular"], 13)
    columns = max(min(len(shots), max(MIN_COLUMNS, round(math.sqrt(len(shots) / 2)))), 1)
    with Video(source) as video:
        size = video.size_within(TILE_PIXELS)
        across, down = size[0] + GAP_PIXELS, size[1] + CAPTION_PIXELS
        sheet = Image.new("RGB", (columns * across, max(math.ceil(len(shots) / columns), 1) * down))
        for index, shot in enumerate(shots):
            x, y = index % columns * across + GAP_PIXELS // 2, index // columns * down
            if frame := next(video.frames((shot.start + shot.end) / 2), None):
                sheet.paste(Image.fromarray(video.convert.rgb(frame.image, size)), (x, y))
            caption = f"{index + 1}   {shot.start:.2f} - {shot.end:.2f}"
            ImageDraw.Draw(sheet).text((x, y + size[1] + 2), caption, "white", font)
    with write_output(path, replace=replace) as partial:
        sheet.save(partial, FORMATS[path.suffix.lower()], **photo_signature())
