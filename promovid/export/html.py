"""Self-contained pages. Whatever is not `Markup` is text, and is escaped on its way in."""

import base64
import html
import io
import re
from collections.abc import Iterable
from typing import Any

from PIL import Image

from promovid.arrays import Pixels

VOID_ELEMENTS = frozenset({"img", "meta", "br", "source", "link"})
JPEG_QUALITY = 80
# No script runs and nothing is fetched from a network, whatever a name holds.
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; "
    "img-src 'self' file: data:; media-src 'self' file:"
)
STYLE = """
:root { color-scheme: light; --ink: #1c2330; --muted: #5d6675; --line: #e2e5ea; --accent: #1764ab; }
* { box-sizing: border-box; }
body { margin: 0; background: #f5f6f8; color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; }
main { max-width: 1200px; margin: auto; padding: 36px 24px 56px; }
h1 { margin: 0 0 12px; font-size: 32px; line-height: 1.15; letter-spacing: -.02em; }
h2 { margin: 40px 0 6px; font-size: 20px; letter-spacing: -.01em; }
h3 { margin: 0; font-size: 15px; }
p { margin: 0; }
a { color: var(--accent); }
.muted { color: var(--muted); }
.small { font-size: 13px; }
.facts { display: flex; flex-wrap: wrap; gap: 8px; margin: 0; padding: 0; list-style: none; }
.facts li, .tag { padding: 3px 11px; border-radius: 99px; background: #e6e9ee; font-size: 13px; }
.tag { display: inline-block; font-weight: 600; }
.good { background: #dcf3e3; color: #14602e; }
.bad { background: #fde3e1; color: #9c1f14; }
.grid { display: grid; gap: 16px; margin-top: 14px;
  grid-template-columns: repeat(auto-fill, minmax(var(--card, 210px), 1fr)); }
.card, .panel { background: white; border: 1px solid var(--line); border-radius: 12px;
  overflow: hidden; break-inside: avoid; }
.panel { margin-top: 14px; padding: 16px; }
.card img, .card video { display: block; width: 100%; background: #11151c; }
.body { display: grid; gap: 5px; padding: 11px 13px 13px; justify-items: start; }
@media print { body { background: white; } main { padding: 0; } }
"""


class Markup(str):
    """HTML that is safe to insert as it is."""


def legible(text: object) -> str:
    """A file's name may hold control characters, or bytes that are not UTF-8."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(text))


def escape(content: object) -> Markup:
    """Text is escaped, markup is kept, an iterable is joined, and None is nothing."""
    if isinstance(content, Markup):
        return content
    if isinstance(content, Iterable) and not isinstance(content, str):
        return Markup("".join(map(escape, content)))
    return Markup("" if content is None else html.escape(legible(content)))


def tag(name: str, /, *children: object, **attributes: Any) -> Markup:
    """`class_` is class and `aria_label` is aria-label. True is a bare attribute; None is none."""
    opening = name
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += " " + key.rstrip("_").replace("_", "-")
            opening += "" if value is True else f'="{escape(str(value))}"'
    closing = "" if name in VOID_ELEMENTS else f"{escape(children)}</{name}>"
    return Markup(f"<{opening}>{closing}")


def facts(*items: object) -> Markup:
    return tag("ul", (tag("li", item) for item in items if item), class_="facts")


def jpeg_url(picture: Pixels) -> str:
    """An sRGB picture as a `src` that needs no other file."""
    jpeg = io.BytesIO()
    Image.fromarray(picture).save(jpeg, "JPEG", quality=JPEG_QUALITY)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()


def page(title: str, *body: object, style: str = "") -> str:
    """A whole document under the heading `title`. `style` is CSS, and never a user's text."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(STYLE + style)),
    )
    main = tag("main", tag("h1", title), body)
    return f"<!doctype html>\n{tag('html', head, tag('body', main), lang='en')}\n"
