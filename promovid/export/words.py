"""Users' words on their way into timelines and storyboards."""

from promovid.export.html import legible
from promovid.formats.plan import Clip, Plan, Text


def one_line(text: object) -> str:
    """A line break would start an event in an EDL, and XML forbids control characters."""
    return legible(" ".join(str(text).split()))


def texts_over(plan: Plan, clip: Clip) -> list[Text]:
    return [
        text
        for text in plan.texts
        if text.start_frame < clip.end_frame and text.end_frame > clip.start_frame
    ]
