"""A film's title among the names that discs, cameras, editors and encoders give its file."""

import re
from pathlib import PurePath

SMALL_WORDS = ("a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to")
DISC_FOLDERS = ("video_ts", "bdmv", "stream")

# What follows the name in the file of a disc rip.
_RELEASE_WORDS = re.compile(
    r"( -)?[ (\[]+(\d{3,4}[pi]|[48]k|uhd|hdr\d*|blu-?ray|b[dr]rip|dvd(rip)?|web-?(dl|rip)|hdtv"
    r"|remux|[xh] ?26[45]|hevc|xvid|prores)\b.*",
    re.I,
)
# What follows it on a disc, in MakeMKV's files, in an editor's exports and in a media library.
_TRAILING_MARKS = re.compile(
    r"([ -]+(t\d\d|dis[ck] ?\d|(?<= )d\d|cd ?\d|side [ab]|16x9|4x3|(?-i:WS|PAL)|ntsc"
    r"|v\d+( final)?|final v\d+)"
    r"| *[\[{]((imdb|tmdb|edition)[^\]}]*|(?=[a-z_-]*\d)[\w-]{8,11})[\]}])+$",
    re.I,
)
_EDITION = (
    r"(?i: (proper|repack|extended|unrated|uncut|limited|internal|remastered|imax|multi|complete"
    r"|theatrical|director'?s|cut|edition|(true)?french|german|dl))*"
)
_YEAR = r"[(\[](19|20)\d\d[)\]]"
_ENDING = re.compile(r"\.(mkv|mp4|m4v|mov|avi|wmv|webm|m2ts|vob|mxf|mpe?g|prproj)$", re.I)
_SITE = r"(https?://|www\.)[^\s\]]+|\b[\w-]+\.(?-i:com|org|net|mx|cc|info|COM|ORG|MX)\b(?!\.)"
_SITE_OR_GROUP = re.compile(
    rf"^\[[^\]]*\] *(?=[^\s(\[])|^({_SITE}) +[-|] +| +[-|] +({_SITE})$| *\[({_SITE})\]", re.I
)
_CREDIT = re.compile(
    rf"{_SITE}|^(encoded|ripped|uploaded|converted) (by|with)\b|.*\b(made|created) with \w+$"
    r"|^(this video is about|lavf\d|iso media|handbrake|ffmpeg|rarbg|yify|yts\b)",
    re.I,
)
# Names that a program gives by default, with words set apart by single spaces.
_DEFAULT_NAME = re.compile(
    r"(untitled|unnamed|unknown|no (title|name)|new|my|sans titre|ohne titel|unbenannt|sin título)"
    r"( (project|movie|video|sequence|timeline|design|disc|dvd|volume))?( \d{1,2})?"
    r"|my great (dvd|movie)|(\w+ )?dvd recorder.*|final( cut)? v\d+|(wondershare )?filmora"
    r"|powerpoint presentation|presentation ?\d|cd ?rom"
    r"|(sequence|séquence|sequenz|secuencia|timeline|comp|project|title|track|clip|video|movie"
    r"|chapter|output|export|render|dis[ck]) ?\(?t?(\d|0\d+|1\d)\)?( copy)?( \d+)?"
    r"|title|output|export|main (title|movie|feature)|(core media )?video ?handler"
    r"|(dvd|bd|blu ?ray)( ?(video|volume|rom|disc|recorder))?( \d+)?|bdmv|video ts"
    r"|logical volume id|vts \d\d( \d)?( pgc \d+)?|[a-z]\d t\d\d|0\d{4}|\d{8} ?\d{4,}.*"
    r"|(img|vid|mvi|mov|dsc[fn]?|dji|pxl|gopr|g[hxp]|mah|wp|win|trim) ?\d{4,}.*"
    r"|[cp]\d{4,7}|[a-z]\d{3} ?c\d{3}.*|\d{4} \d\d \d\d \d\d \d\d.*|[0-9a-f]{8}( ?[0-9a-f]{4}){4,}"
    r"|(screen ?recording|whatsapp video|screencast( from)?) \d.*",
    re.I,
)
# As a tag these say nothing, though a file that is so named has nothing better to offer.
_BARE_TAGS = ("video", "movie", "film", "feature", "default", "stream", "null", "none", "n/a")


def film_title(tag: str | None, stem: str, folder: str = "") -> str:
    """The title tag, else the file's name, else its folder's. Empty if none names a film."""
    tag = (tag or "").strip()
    tagged = title_in_name(tag) if tag == stem or is_file_name(tag) else title_in_tag(tag)
    named = title_in_name(stem) or title_in_name(folder)
    return (named or tagged) if is_makeshift(tag, stem) else (tagged or named)


def title_in_tag(tag: str) -> str:
    """As it was typed, but for a site's name and a disc's number."""
    title = re.sub(r"[ :-]+dis[ck] ?\d$", "", _without_sites(tag), flags=re.I)
    return "" if _is_default(title) or title.lower() in _BARE_TAGS else title


def title_in_name(name: str) -> str:
    """Without the marks of a file name or a volume label."""
    name = _ENDING.sub("", _SITE_OR_GROUP.sub("", name))
    name = re.sub(r"^\S+ - (?=(\w+\.){3}\S+$)", "", name)  # a group, before its release's name
    spaced = name.replace("_", " ") if re.search("[ _]", name) else name.replace(".", " ")
    spaced = spaced if " " in spaced or not spaced.islower() else spaced.replace("-", " ")
    released = _RELEASE_WORDS.sub("", spaced)
    # A bare year is part of the title (Blade Runner 2049) unless release words follow it.
    year = rf" +[(\[]?(19|20)\d\d[)\]]?{_EDITION}$" if released != spaced else rf" *{_YEAR}$"
    plain, is_dated = re.subn(year, "", _TRAILING_MARKS.sub("", released))
    words = plain.split() or name.split()
    if not is_dated and (_is_default(name) or _is_default(plain)):  # Unknown (2011) is a film
        return ""
    if not plain.islower() and not _is_label(name):
        return " ".join(words)
    return " ".join(_capitalised(word.lower(), first=not n) for n, word in enumerate(words))


def folder_title(film: PurePath) -> str:
    """The name of the folder that holds a disc, or that has a year as in a media library."""
    folder = next((p for p in film.parents if p.name.lower() not in DISC_FOLDERS), film.parent)
    return folder.name if folder != film.parent or re.search(_YEAR, folder.name) else ""


def is_file_name(tag: str) -> bool:
    is_joined = " " not in tag and bool(re.search(r"_|\w\w\.\w+\.\w\w", tag))
    is_release = _RELEASE_WORDS.search(re.sub("[._]", " ", tag))
    return bool(is_joined or is_release or _ENDING.search(tag))


def is_makeshift(tag: str, stem: str) -> bool:
    """Whether a tag is worth less than the file's name: a label is cut short and has no case."""
    if stem.lower() in _BARE_TAGS:
        return False
    is_curated = bool(re.search(_YEAR, stem))
    words = re.split(r"[\W_]", stem.upper())
    is_run_together = tag in "".join(words) and tag not in words
    is_weak = is_file_name(tag) or tag.isupper()
    is_foreign = tag.isalpha() and tag.isupper() and " " in stem and tag not in words  # SONY
    return _is_label(tag) or is_foreign or is_run_together or (is_curated and is_weak)


def _without_sites(tag: str) -> str:
    """A tag may start with a bracket of its own, as [REC] 2 does."""
    return _SITE_OR_GROUP.sub("", tag) if re.search(_SITE, tag, re.I) else tag


def _is_label(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z\d]+(_+[A-Za-z\d]+)+", name)) and name.replace("x", "").isupper()


def _is_default(name: str) -> bool:
    spaced = " ".join(re.split(r"[\s_.-]+", name)).strip()
    return bool(_DEFAULT_NAME.fullmatch(spaced) or _CREDIT.match(name))


def _capitalised(word: str, *, first: bool) -> str:
    if re.fullmatch("i{2,3}|iv|vi{1,3}|ix", word):
        return word.upper()
    return word if word in SMALL_WORDS and not first else word.capitalize()
