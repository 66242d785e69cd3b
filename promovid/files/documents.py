"""YAML and JSON as people write them."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from promovid import limits
from promovid.errors import InputError
from promovid.files.text import UNICODE_ONLY, read_text
from promovid.files.yaml_words import MisreadError, Proofreader, line_of

# Text pasted from a web page has no-break spaces where YAML needs plain ones.
_LINE_START = re.compile(r"^[ \xa0]*(-[ \xa0]+)?([\w. -]+:[ \xa0]+)?", re.M)
# YAML allows a tab after the indentation, but PyYAML does not.
_INNER_TABS = re.compile(r"(?<=\S)[ \t]*\t|^[ \t]+(?=#|$)", re.M)
# As in "C:\new\a.jpg" or "red\blue", whose backslash JSON would take for a control character.
_LOST_BACKSLASH = re.compile(r'"[A-Z]:\\[bfnrt][^"]*\.\w{2,4}"|\w\\[bf][a-z]+')


class YamlMapping(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[str | tuple[str, int], int] = {}
        """The line of each key, and of each entry of a list under its key and its index."""


def read_json(path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                raise InputError(f"{path}: '{key}' is given twice. Keep one.")
            mapping[key] = value
        return mapping

    text = read_text(path)
    if lost := _LOST_BACKSLASH.search(text):
        raise InputError(
            f"{path}: in {lost[0][:60]}, JSON takes a backslash for a control character. "
            "Double each backslash."
        )
    try:
        document = json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        remedy = " Double each backslash." if "escape" in error.msg else ""
        raise InputError(
            f"{path}: line {error.lineno}, column {error.colno} is not valid JSON ({error.msg})."
            + remedy
        ) from error
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        raise InputError(f"{path}: is not valid JSON ({error}).") from error
    level = [document]
    for _ in range(limits.MAX_NESTING):
        level = [v for n in level if isinstance(n, dict | list) for v in _children(n)]
    if level:
        raise _too_deep(path)
    return document


def read_yaml(
    path: Path, *, encoding: str | None = UNICODE_ONLY, has_words: bool = True
) -> YamlMapping:
    """A mapping whose scalars all stay text, for a model to type.

    YAML's own typing would read `9:16` as 556, `19.90` as 19.9 and `No` as false. Without
    `has_words`, keys such as `title` are not taken to hold words that are drawn.
    """
    text = _plainly_spaced(read_text(path, encoding=encoding, max_bytes=limits.MAX_YAML_BYTES))
    tree = _YamlTree(path, Proofreader(text), has_words)
    try:
        roots = yaml.compose_all(text, _Loader)
        documents = [document for root in roots if (document := tree.value(root, 0))]
    except MisreadError as error:
        raise InputError(f"{path}: line {error.line}: {error}") from None
    except yaml.MarkedYAMLError as error:
        raise _not_yaml(path, error) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{path}: line {line} has the control character U+{error.character:04X}. Delete it."
        ) from error
    except RecursionError:
        raise _too_deep(path) from None
    if len(documents) > 1 or not all(isinstance(document, dict) for document in documents):
        raise InputError(f"{path}: should be one set of 'key: value' lines.")
    return documents[0] if documents else YamlMapping()


def _plainly_spaced(text: str) -> str:
    text = _INNER_TABS.sub(lambda tabs: "  " if text.startswith("#", tabs.end()) else " ", text)
    return _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), text)


def _not_yaml(path: Path, error: yaml.MarkedYAMLError) -> InputError:
    # An open quote or bracket is at fault where it starts; a block starts long before its fault.
    is_block = "parsing a block" in (error.context or "")
    mark = error.problem_mark if is_block else error.context_mark or error.problem_mark
    remedy = "Indent with spaces, and put text that has a colon or starts with a symbol in quotes."
    if "escape" in (error.problem or ""):
        remedy = "Put text that has a backslash in single quotes."
    elif "flow" in (error.context or ""):
        remedy = "Close the bracket, and put each text that has punctuation in quotes."
    return InputError(
        f"{path}: line {mark.line + 1 if mark else 1} is not valid YAML ({error.problem}). {remedy}"
    )


class _Loader(yaml.BaseLoader):
    """YAML allows a question mark inside words between brackets, but PyYAML ends them there."""

    def scan_plain(self) -> Any:
        peek: Any = super().peek
        vars(self)["peek"] = lambda index=0: peek(index).replace("?", "x")
        try:
            return super().scan_plain()
        finally:
            del vars(self)["peek"]


class _YamlTree:
    MAX_NODES = 100_000  # aliases can make a small file expand without end

    def __init__(self, path: Path, proofreader: Proofreader, has_words: bool) -> None:
        self._path, self._proofreader, self._has_words = path, proofreader, has_words
        self._nodes = 0

    def value(self, node: yaml.Node, depth: int) -> Any:
        self._nodes += 1
        if depth > limits.MAX_NESTING or self._nodes > self.MAX_NODES:
            raise _too_deep(self._path)
        self._proofreader.check_node(node)
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return self._mapping(node, depth)

    def _mapping(self, node: yaml.Node, depth: int) -> YamlMapping:
        mapping = YamlMapping()
        for key, item in node.value:
            name = str(self.value(key, depth + 1))
            if name in mapping:
                raise MisreadError(key, f"'{name}' is given twice. Keep one.")
            mapping[name], mapping.lines[name] = self.value(item, depth + 1), line_of(key)
            if isinstance(item, yaml.SequenceNode):
                mapping.lines |= {(name, n): line_of(entry) for n, entry in enumerate(item.value)}
            if self._has_words:
                self._proofreader.check_setting(name, item)
        merged = mapping.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, YamlMapping):
                raise MisreadError(node, "'<<' should be given a set of 'key: value' lines.")
            mapping.update(other | mapping)
            mapping.lines = other.lines | mapping.lines
        return mapping


def _scalar(node: yaml.ScalarNode) -> str | None:
    if not node.style and node.value in ("", "~", "null"):
        return None
    # Programs write an emoji as two escapes, which PyYAML leaves apart.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _children(node: dict[str, Any] | list[Any]) -> Any:
    return node.values() if isinstance(node, dict) else node


def _too_deep(path: Path) -> InputError:
    return InputError(
        f"{path}: is nested more than {limits.MAX_NESTING} deep, or repeats itself without end."
    )
