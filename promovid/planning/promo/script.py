"""Which words go on which shot, and how long they take to read."""

from collections.abc import Sequence
from dataclasses import replace

from promovid.formats.settings import Settings
from promovid.planning.promo.choices import Choices
from promovid.planning.promo.schedule import Booking
from promovid.planning.promo.words import Line, lines

# Time to find the words, then to read them.
GLANCE_SECONDS, LETTERS_PER_SECOND, MAX_READING_SECONDS = 0.7, 22, 6.0


def reading_seconds(said: Sequence[Line]) -> float:
    letters = sum(len(line.text) for line in said)
    return min(GLANCE_SECONDS + letters / LETTERS_PER_SECOND, MAX_READING_SECONDS) if said else 0


def opening_lines(settings: Settings) -> tuple[Line, ...]:
    return lines("title", [settings.title])


def closing_lines(settings: Settings) -> tuple[Line, ...]:
    return opening_lines(settings) + lines("price", [settings.price]) + lines("cta", [settings.cta])


def middle_lines(settings: Settings, choices: Choices) -> tuple[Line, ...]:
    """Those that each want a shot of their own."""
    captions = [
        text for item, text in choices.captions.items() if item not in (choices.first, choices.last)
    ]
    return lines("point", settings.points) + lines("caption", captions)


def with_words(bookings: list[Booking], settings: Settings, choices: Choices) -> list[Booking]:
    """The title opens, the points spread over the middle, and the offer closes."""
    captions = dict(choices.captions)
    said = [
        lines("caption", [None if booking.take.spots else captions.pop(booking.take.item, None)])
        for booking in bookings
    ]
    middle = [i for i, b in enumerate(bookings[1:-1], 1) if b.role != "colourway"]
    free = [index for index in middle if not said[index]] or middle or [0]
    points = lines("point", settings.points)
    for number, point in enumerate(points):
        said[free[number * len(free) // len(points)]] += (point,)
    if len(said) > 1:
        said[0] = opening_lines(settings) + said[0]
    ending = closing_lines(settings)
    titles = len(opening_lines(settings))
    said[-1] = ending[:titles] + said[-1] + ending[titles:]
    return [replace(booking, lines=own) for booking, own in zip(bookings, said, strict=True)]
