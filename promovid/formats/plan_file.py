"""Plans on disk: JSON that reads well, with paths relative to the file."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from promovid.errors import InputError
from promovid.files.documents import read_json
from promovid.files.validation import validated
from promovid.formats.plan import BOX_DECIMALS, VERSION, Plan
from promovid.media.fonts import installed_namesake

CLIP_KEYS = ("source", "source_start", "start_frame", "frames")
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
    return _refound(validated(Plan, document, origin=path, context=path.parent))


def plan_text(plan: Plan, folder: Path) -> str:
    return _layout(plan_document(plan, folder), "") + "\n"


def plan_digest(plan: Plan) -> str:
    """The same for all plans of one video, wherever its files lie and whatever the notes say."""

    def essence(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: essence(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return [essence(value) for value in node]
        if isinstance(node, int | float):
            return round(float(node), BOX_DECIMALS) + 0.0
        return node.name if isinstance(node, Path) else str(node)

    seen = essence(
        plan.model_dump(
            exclude={"notes": True, "fingerprints": {"__all__": {"place"}}}, exclude_defaults=True
        )
    )
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:32]


def plan_document(plan: Plan, folder: Path) -> dict[str, Any]:
    """The plan as JSON data for a file in `folder`, without defaults but for the fixed keys."""
    document = plan.model_dump(mode="json", exclude_defaults=True, context=folder)
    head = {key: document.pop(key) for key in ("version", "fps", "width", "height")}
    music = document.pop("music", None)
    document["clips"] = [{**dict.fromkeys(CLIP_KEYS, 0), **clip} for clip in document["clips"]]
    return {**head, "music": music and {"source": None, "start": 0, **music}, **document}


def plan_schema() -> dict[str, Any]:
    schema = Plan.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _refound(plan: Plan) -> Plan:
    """A plan moves with its pictures, but not always with its music, its logo and its font."""
    moved = {
        known.source: Path(known.place)
        for known in plan.fingerprints
        if known.place and not known.source.exists() and Path(known.place).is_file()
    }
    font = plan.font and moved.get(plan.font, plan.font)
    if font and not font.exists():  # another machine keeps its fonts elsewhere
        font = installed_namesake(font) or font

    def relinked(part: Any) -> Any:
        is_moved = part and part.source in moved
        return part.model_copy(update={"source": moved[part.source]}) if is_moved else part

    logos, prints = tuple(map(relinked, plan.logos)), tuple(map(relinked, plan.fingerprints))
    music = relinked(plan.music)
    return plan.model_copy(
        update={"font": font, "music": music, "logos": logos, "fingerprints": prints}
    )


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
