"""How long words and titles need, and how long a promo lasts. Planners and design both ask."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from promovid.analysis.music.features import MusicFeatures
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import COLOURWAYS, END_CARD, GRID, HOOK, MOST_BESIDE, OFFER
from promovid.planning.rhythm.choice import Playing
from promovid.planning.rhythm.montage import Timeline, promo_timeline
from promovid.planning.rhythm.passage import Length

# Time to find the words, then to read them.
GLANCE_SECONDS, LETTERS_A_SECOND, MAX_READING_SECONDS = 0.75, 20, 6.0
# With less than this share of their reading time, words pass too quickly.
HURRIED_SHARE = 0.65
MIN_SHOT_SECONDS, MIN_PROMO_SECONDS = 0.5, 4.0
# With few shots each is held this much longer than the preset's pace; then the video ends sooner.
LONGEST_HOLD = 1.4
# A short video quickens a slow preset, so as to show about this many shots.
MIN_SHOTS = 3.5
# Details take less time to see than overviews: a late shot's length as a share of an early one's.
QUICKENING = 0.6
END_CARD_SECONDS, CLOSING_SECONDS = 3.0, 2.0
TITLE_SECONDS, CTA_SECONDS = 3.2, 0.8
# Without --duration, a video of clips alone uses this share of them, so that cuts can find beats.
FOOTAGE_SHARE = 0.85
MAX_COLOURS = 1 + MOST_BESIDE[COLOURWAYS]
# A beat or two for each colour.
COLOUR_SECONDS = 0.7
# An ad's words take this long to come in. However few they are, they need a bar or so to sink in.
ENTRANCE_SECONDS, MIN_WORDS_SECONDS = 0.3, 2.0
# A shot whose layers make an entrance needs three beats or so, however quick the preset.
MIN_AD_PACE = 1.4
# An ad grows before its shots have less than the first share of the time that they would like. If
# it may not grow, it leaves a selling point out before they have less than the second.
BRISK_AD_SHARE, TIGHTEST_AD_SHARE = 0.85, 0.7
# The least and the most seconds of the scenes that do not follow the preset's pace, and the
# settings whose words decide between them.
AD_SCENES = {
    HOOK: (2.0, 2.75, ()),
    OFFER: (2.0, 3.0, ("price", "old_price", "badge", "code")),
    GRID: (2.25, 2.25, ()),
    END_CARD: (2.75, 3.0, ("title", "price", "cta")),
}
MAX_END_CARD_SHARE = 1 / 3
# An ad's shots last up to about this long before one is added that has nothing new to show.
LINGERING_SECONDS = 3.0


def reading_seconds(texts: Iterable[str | None]) -> float:
    letters = sum(len(text) for text in texts if text and text.strip())
    return letters and min(GLANCE_SECONDS + letters / LETTERS_A_SECOND, MAX_READING_SECONDS)


def title_seconds(seconds: float, *, has_cta: bool) -> float:
    """For the title card of a trailer of that length."""
    return min(TITLE_SECONDS + CTA_SECONDS * has_cta, max(seconds / 5, 1))


def closing_seconds(settings: PromoSettings) -> float:
    reading = reading_seconds([settings.title, settings.price, settings.cta])
    if reading or settings.logo:
        return max(END_CARD_SECONDS, reading)
    return 0 if settings.storyline == "paper" else CLOSING_SECONDS


def longest_hold(settings: PromoSettings) -> float:
    return settings.shot_seconds * (1 if settings.storyline == "paper" else LONGEST_HOLD)


def pace(settings: PromoSettings, seconds: float) -> float:
    """The usual length of a shot, in a promo of so many seconds."""
    return min(settings.shot_seconds, max(seconds / MIN_SHOTS, MIN_SHOT_SECONDS))


def ad_pace(settings: PromoSettings, seconds: float) -> float:
    return max(pace(settings, seconds), min(MIN_AD_PACE, seconds / MIN_SHOTS))


def seeing_seconds(pictures: int) -> float:
    """What a shot of several photos needs for each to be seen."""
    return COLOUR_SECONDS * pictures if pictures > 1 else 0


def ad_seconds(
    scene: str | None,
    words: Iterable[str | None],
    pictures: int,
    settings: PromoSettings,
    seconds: float,
) -> float:
    """How long a shot with these `words` of its own would like to last, in an ad of `seconds`."""
    reading = reading_seconds(words)
    if scene not in AD_SCENES:
        entering = reading and max(reading + ENTRANCE_SECONDS, MIN_WORDS_SECONDS)
        return max(ad_pace(settings, seconds), entering, seeing_seconds(pictures))
    least, most, names = AD_SCENES[scene]
    said = [getattr(settings, name) for name in names]
    said = [settings.hook or settings.title] if scene == HOOK else said
    own = min(max(least, reading_seconds(said)), most, MAX_END_CARD_SHARE * seconds)
    return max(own, reading) if scene == GRID else own + reading


def ad_timeline(music: MusicFeatures | None, length: Length, settings: PromoSettings) -> Timeline:
    """A strong passage, in which an ad's scenes will set the cuts."""
    return promo_timeline(
        music,
        length,
        shot_seconds=length.seconds,
        max_slots=1,
        montage=settings.montage,
        playing=Playing.of(settings),
    )


@dataclass(frozen=True)
class Load:
    """What a promo has to show, in seconds."""

    needed: float
    """By its words, its pins and its wishes."""
    holds: Sequence[float]
    """For each slot, the longest that it stays worth seeing."""
    footage: float
    """Infinite if there is a photo."""
    has_points: bool
    closing: float

    def length(self, asked: Length, settings: PromoSettings) -> Length:
        """What was asked; less if shots are few, and more if words are many."""
        if asked.exact:
            return asked
        held = sum(self.holds)
        if settings.storyline != "paper":
            held = max(held + max(self.closing - self.holds[-1], 0), MIN_PROMO_SECONDS)
        most = self.footage * (FOOTAGE_SHARE if len(self.holds) > 1 else 1)
        seconds = min(max(min(asked.seconds, held), self.needed), most, asked.max_seconds)
        seconds = max(seconds, asked.min_seconds)
        return replace(
            asked,
            seconds=seconds,
            exact=seconds < MIN_PROMO_SECONDS and math.isfinite(self.footage),
            max_seconds=min(asked.max_seconds, max(self.footage, asked.min_seconds)),
        )

    def timeline(
        self, music: MusicFeatures | None, length: Length, settings: PromoSettings, slots: range
    ) -> Timeline:
        is_paper = settings.storyline == "paper"
        return promo_timeline(
            music,
            length,
            shot_seconds=settings.shot_seconds if is_paper else pace(settings, length.seconds),
            quickening=1 if self.has_points or is_paper else QUICKENING,
            min_slots=slots[0],
            max_slots=slots[-1],
            closing_seconds=min(self.closing, length.seconds / 3),
            montage=settings.montage,
            playing=Playing.of(settings),
        )
