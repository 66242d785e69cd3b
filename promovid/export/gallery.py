"""One page on which to review a batch: every video, and first what failed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from promovid.export.html import Markup, facts, page, tag

# By which a later batch knows that it may replace the page.
SIGNATURE = "<!-- A gallery by promovid batch -->"
# Chromium refuses a page more than 1,000 players. Past this, a picture links to its video.
MAX_PLAYERS = 500
TONES = {"failed": "bad", "pending": "", "rendered": "good", "unchanged": ""}
STYLE = ".card video, .card img { aspect-ratio: 4 / 5; object-fit: contain; }"


class Tile(NamedTuple):
    name: str
    status: str
    videos: dict[str, str]
    """Each video with its thumbnail, both relative to the page."""
    remarks: list[str]


def gallery_page(title: str, cards: Sequence[Tile]) -> str:
    counts = Counter(card.status for card in cards)
    plays = sum(len(card.videos) for card in cards) <= MAX_PLAYERS
    failed = [_failure(card) for card in cards if card.status == "failed"]
    shown = [
        _tile(card, video, plays=plays)
        for card in cards
        if card.status != "failed"
        for video in card.videos or [None]
    ]
    return page(
        title,
        Markup(SIGNATURE),
        facts(*(f"{counts[status]} {status}" for status in TONES if counts[status])),
        failed,
        tag("div", shown, class_="grid"),
        style=STYLE,
    )


def _failure(card: Tile) -> Markup:
    return tag("section", _body(card), class_="panel", style="padding: 0")


def _tile(card: Tile, video: str | None, *, plays: bool) -> Markup:
    if video is None:
        return tag("article", _body(card), class_="card")
    url, still = _url(video), _url(card.videos[video])
    picture = (
        tag("video", src=url, poster=still, controls=True, preload="none")
        if plays
        else tag("a", tag("img", src=still, alt=video, loading="lazy"), href=url)
    )
    link = tag("a", video, href=url, class_="small")
    return tag("article", picture, _body(card, link), class_="card")


def _body(card: Tile, link: Markup | None = None) -> Markup:
    status = tag("span", card.status, class_=f"tag {TONES[card.status]}")
    remarks = [tag("p", remark, class_="muted small") for remark in card.remarks]
    return tag("div", tag("h3", card.name), status, link, remarks, class_="body")


def _url(path: str) -> str:
    return quote(path, errors="surrogateescape")
