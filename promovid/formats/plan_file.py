"""Plans on disk: JSON that reads well, with paths relative to the file."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from promovid.errors import InputError
from promovid.files.documents import read_json
from promovid.files.validation import validated
from promovid.formats.layers import BOX_DECIMALS, BaseLayer
from promovid.formats.plan import VERSION, Plan
from promovid.media.fonts import installed_namesake

FIXED_KEYS: dict[str, dict[str, Any]] = {
    "picture": {"source": None, "source_start": 0},
    "text": {"text": None},
    "shape": {},
}
REMARKS = dict.fromkeys(("scene", "topic", "focus", "close_up", "loss", "why"), True)
UNSEEN: Any = {
    "notes": True,
    "fingerprints": True,
    "clips": {
        "__all__": {
            **REMARKS,
            "layers": {"__all__": {"role", "motion"}},
            "sounds": {"__all__": {"text", "words"}},
        }
    },
}
LONG_ESCAPES = {r"\b": r"\u0008", r"\f": r"\u000c"}


def load_plan(path: Path | str) -> Plan:
    path = Path(path)
    document = read_json(path)
    if not isinstance(document, dict) or "clips" not in document:
        raise InputError(
            f"{path}: is not a plan: it has no 'clips'. Make one with 'promovid plan'."
        )
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path}: is a version {version} plan. Upgrade promovid to open it.")
    document.pop("$schema", None)
    if version == 1:
        from promovid.formats.upgrade import upgraded

        return _refound(upgraded(document, path))
    return _refound(validated(Plan, document, origin=path, context=path.parent))


def revalidated(plan: Plan) -> Plan:
    """The plan, checked afresh, since `model_copy` takes any change on trust."""
    return validated(Plan, _given(plan, {}), origin="the plan")


def plan_text(plan: Plan, folder: Path) -> str:
    return _layout(plan_document(plan, folder), "") + "\n"


def plan_digest(plan: Plan) -> str:
    """The same for all plans of one video, wherever its files lie and whatever the notes say."""
    digests = {known.source: known.digest for known in plan.fingerprints}

    def essence(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: essence(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return [essence(value) for value in node]
        if isinstance(node, int | float):
            return round(float(node), BOX_DECIMALS) + 0.0
        return [node.name, digests.get(node)] if isinstance(node, Path) else str(node)

    seen = essence(plan.model_dump(exclude=UNSEEN, exclude_defaults=True))
    if said := [sound.text for sound, _, _ in plan.timed_sounds() if sound.voice]:
        seen["said"] = said
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:32]


def plan_document(plan: Plan, folder: Path) -> dict[str, Any]:
    """The plan as JSON data for a file in `folder`, without defaults but for the fixed keys."""
    document = plan.model_dump(mode="json", exclude_defaults=True, context=folder)
    head = {key: document.pop(key) for key in ("version", "fps", "width", "height")}
    music = document.pop("music", None)
    for clip, written in zip(plan.clips, document["clips"], strict=True):
        layers = zip(clip.layers, written.get("layers", ()), strict=True)
        written["layers"] = [{"kind": a.kind, **FIXED_KEYS[a.kind], **b} for a, b in layers]
    return {**head, "music": music and {"source": None, "start": 0, **music}, **document}


def _refound(plan: Plan) -> Plan:
    """A plan moves with its pictures, but not always with its music, its logo and its fonts."""
    moved = {
        known.source: Path(known.place)
        for known in plan.fingerprints
        if known.place and not known.source.exists() and Path(known.place).is_file()
    }
    fonts = {text.font for clip in plan.clips for text in clip.texts if text.font} - set(moved)
    # Another machine keeps its fonts elsewhere, and may have another edition of them.
    namesakes = {f: found for f in fonts if not f.exists() and (found := installed_namesake(f))}
    if not moved and not namesakes:
        return plan
    prints = [known for known in plan.fingerprints if known.source not in namesakes]
    plan = plan.model_copy(update={"fingerprints": prints})
    return Plan.model_validate(_given(plan, moved | namesakes))


def _given(node: Any, moved: dict[Path, Path]) -> Any:
    """Plain data with all that was given to each model, known to it or not, and paths moved."""
    if isinstance(node, BaseModel):
        given = node.model_fields_set | ({"kind"} if isinstance(node, BaseLayer) else set())
        node = {key: value for key, value in vars(node).items() if key in given}
    if isinstance(node, dict):
        return {key: _given(value, moved) for key, value in node.items()}
    if type(node) in (list, tuple):  # a box or an aspect stays what it is
        return type(node)(_given(value, moved) for value in node)
    return moved.get(node, node) if isinstance(node, Path) else node


def _layout(node: Any, indent: str) -> str:
    """Indented JSON in which a box stays on one line."""
    inner = indent + "  "
    if isinstance(node, dict) and node:
        lines = [f"{inner}{json.dumps(key)}: {_layout(v, inner)}" for key, v in node.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(node, list) and node and isinstance(node[0], dict):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in node) + f"\n{indent}]"
    # A file name that is not UTF-8 survives only as escapes.
    text = json.dumps(node, ensure_ascii=isinstance(node, str) and not node.isprintable())
    # Written so, these cannot be taken for a backslash that someone forgot to double.
    return re.sub(r"\\.", lambda escape: LONG_ESCAPES.get(escape[0], escape[0]), text)
