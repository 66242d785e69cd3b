"""Where YAML's syntax would silently take part of what a person typed as words."""

import re
from functools import cached_property
from itertools import pairwise

import yaml

from promovid import limits
from promovid.files.drawn import DRAWN, DRAWN_LISTS, PRICES, splits_number, splits_phrase

_PROPERTIES = re.compile(r"(?:[&!]\S*\s*)*")
_STANDARD_TAG = re.compile(r"!!(str|int|float|bool|null|seq|map|python/tuple)")
# The escapes that nobody means in a title or a path: a bell, a tab, a form feed and so on.
_CONTROL_ESCAPES = set("0abtvfreNLP")
_PATH = re.compile(r'"[A-Za-z]:\\.*|.*\.[A-Za-z]\w{1,3}"')
# No title ends on these words, and a number sign often follows them.
_BEFORE_NUMBER_SIGN = re.compile(
    r"\b(the|our|your|an|with|press|dial|item|style|part|order|ref|sku|lot|serial|catalog(ue)?)$",
    re.I,
)
_MEASURE = re.compile(r"(v[\d.]+|\d+(st|nd|rd|th|s|%|:\d+)|\d{4}-\d\d-\d\d)[,.:]?")  # not a code
_BULLET = re.compile(r"\n\s*[-*\u2022\u2013]")
_NEW_ENTRY = re.compile(r"- |[\w .-]+: ")


class MisreadError(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(message)
        self.line = line_of(node)


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


class Proofreader:
    """Compares nodes with the text that they came from. Its checks raise `MisreadError`."""

    def __init__(self, text: str) -> None:
        self._text = text

    def check_node(self, node: yaml.Node) -> None:
        """What is a mistake under any key."""
        for mark in self._marks(node):
            if mark.startswith("!") and not _STANDARD_TAG.fullmatch(mark):
                raise self._unquoted(node, f"takes '{mark}' for a tag")
        if isinstance(node, yaml.MappingNode):
            self._check_commas(node, [part for pair in node.value for part in pair])
        if not isinstance(node, yaml.ScalarNode):
            return
        if node.style in ("'", '"'):
            self._check_quotes(node)
        elif node.style and not node.value:
            raise self._unquoted(node, f"takes '{node.style}' for the start of a block of lines")
        elif not node.style and re.match(r"\s*#[^\W_]", self._after(node)):
            # People put a space after a comment's #. This is a colour, a rank or a hashtag.
            raise self._commented(node, "put a space after the #")
        elif not node.value:
            self._check_anchor(node)

    def check_setting(self, key: str, node: yaml.Node) -> None:
        """What is a mistake in words that are drawn, though it is fine in a list of numbers."""
        name = re.sub(r"[\s_-]+", "_", key.strip().lower())
        if name not in DRAWN:
            return
        texts = [node]
        if name in (*DRAWN_LISTS, "script") and isinstance(node, yaml.SequenceNode):
            texts = node.value
            self._check_commas(node, texts)
        elif name == "captions" and isinstance(node, yaml.MappingNode):
            texts = [words for file, words in node.value if file.value != "<<"]
        elif name in DRAWN_LISTS and self._is_on_own_lines(node):
            raise MisreadError(node, "YAML joins these lines into one. Start each with '- '.")
        elif name == "captions":
            return  # the settings say what it should be
        for text in texts:
            self._check_words(text, is_price=name in PRICES)

    def _check_words(self, node: yaml.Node, *, is_price: bool) -> None:
        if not isinstance(node, yaml.ScalarNode):
            kind = "a list" if isinstance(node, yaml.SequenceNode) else "a key and its value"
            raise self._unquoted(node, f"takes these words for {kind}")
        self._check_anchor(node)
        if node.style:
            return
        if _BULLET.search(self._typed(node)):
            raise MisreadError(
                node, "YAML joins the next line to this one. Indent a list's '- ' lines alike."
            )
        is_whole = is_price and re.search(r"\d", node.value)
        if not is_whole and _may_go_on(node.value, self._after(node)):
            raise self._commented(node, "put it on a line of its own")

    def _check_anchor(self, node: yaml.Node) -> None:
        for mark in self._marks(node):
            if mark.startswith("&") and mark[1:] not in self._aliases:
                raise self._unquoted(node, f"takes '{mark}' for an anchor")

    def _check_quotes(self, node: yaml.ScalarNode) -> None:
        typed = self._typed(node)
        escapes = set(re.findall(r"\\(.)", typed.replace(r"\r\n", ""))) if node.style == '"' else ()
        for letter in sorted(escapes):
            if letter in _CONTROL_ESCAPES or (letter == "n" and _PATH.fullmatch(typed)):
                raise MisreadError(
                    node,
                    f"between double quotes, YAML takes \\{letter} for a control character. "
                    "Use single quotes, or double each backslash.",
                )
        column = node.start_mark.column
        for line in typed.split("\n")[1:]:
            if _NEW_ENTRY.match(line.lstrip()) and len(line) - len(line.lstrip()) < column:
                raise self._unquoted(node, f"takes {node.style} for a quote that ends lines later")

    def _check_commas(self, node: yaml.CollectionNode, parts: list[yaml.Node]) -> None:
        if not node.flow_style:
            return
        plain = [part for part in parts if isinstance(part, yaml.ScalarNode) and not part.style]
        if joined := next(filter(self._is_on_own_lines, plain), None):
            raise MisreadError(joined, "YAML joins these lines into one. End each with a comma.")
        for left, right in pairwise(plain):
            start, end = left.start_mark.index, right.end_mark.index
            between = self._text[left.end_mark.index : right.start_mark.index]
            if between.strip() != ",":
                continue
            rest = self._text[right.start_mark.index : node.end_mark.index]
            is_keyed = self._after(right).lstrip().startswith(":")
            if not is_keyed and (
                isinstance(node, yaml.MappingNode)
                or splits_phrase(left.value, rest[: limits.MAX_TEXT_CHARACTERS])
                or _is_one_figure(left.value, between, right.value)
            ):
                raise MisreadError(
                    left,
                    f"YAML ends a text at the comma in '{self._text[start:end]}'. "
                    "Put each text in quotes.",
                )

    def _is_on_own_lines(self, node: yaml.Node) -> bool:
        before = self._text[node.start_mark.index - node.start_mark.column : node.start_mark.index]
        is_plain = isinstance(node, yaml.ScalarNode) and not node.style
        return is_plain and not before.strip() and "\n" in self._typed(node)

    @cached_property
    def _aliases(self) -> set[str]:
        tokens = yaml.scan(self._text, yaml.BaseLoader)
        return {token.value for token in tokens if isinstance(token, yaml.AliasToken)}

    def _typed(self, node: yaml.Node) -> str:
        return self._text[node.start_mark.index : node.end_mark.index]

    def _marks(self, node: yaml.Node) -> list[str]:
        """The node's anchor and tag."""
        found = _PROPERTIES.match(self._text, node.start_mark.index, node.end_mark.index)
        return found[0].split() if found else []

    def _after(self, node: yaml.Node) -> str:
        end = node.end_mark.index
        return self._text[end : end + limits.MAX_TEXT_CHARACTERS].partition("\n")[0].rstrip()

    def _commented(self, node: yaml.Node, remedy: str) -> MisreadError:
        after = self._after(node)
        return MisreadError(
            node,
            f"YAML takes '{after.strip()}' for a comment. Write {_quoted(node.value + after)} "
            f"in quotes or, if it is a comment, {remedy}.",
        )

    def _unquoted(self, node: yaml.Node, reading: str) -> MisreadError:
        typed = self._typed(node)[: limits.MAX_TEXT_CHARACTERS].partition("\n")[0]
        return MisreadError(node, f"YAML {reading}. Write {_quoted(typed)} in quotes.")


def _may_go_on(words: str, after: str) -> bool:
    """Whether what YAML takes for a comment could be the rest of the words, as in Model # 5.

    Comments are prose, and are often set off by two spaces. A number sign has a code after it.
    """
    found = re.fullmatch(r"( +)#\s*((\S+).*)", after)
    if not found:
        return False
    gap, comment, first = found.groups()
    has_digits = bool(re.search(r"\d", first) and not _MEASURE.fullmatch(first))
    is_code = has_digits or (len(comment) == 1 and comment.isalpha())
    if len(gap) > 1:
        return is_code and comment == first
    return is_code or bool(_BEFORE_NUMBER_SIGN.search(words)) or splits_phrase(words, comment)


def _is_one_figure(left: str, comma: str, right: str) -> bool:
    """As in 'Save $1,200', 'Sizes 8, 10' or 'May 5, 2027', but not in the countdown '3, 2, 1'."""
    is_bare = right.isdigit() and not left.isdigit()
    return splits_number(left, right) and (comma == "," or is_bare)


def _quoted(words: str) -> str:
    words = words.strip()
    if '"' in words or "\\" in words:
        return "'{}'".format(words.replace("'", "''"))
    return f'"{words}"'
