"""Plans on disk: JSON that reads well, with paths relative to the file."""

import json
from pathlib import Path
from typing import Any

from promovid.errors import InputError
from promovid.files.atomic import write_text
from promovid.files.documents import read_json
from promovid.files.validation import validated
from promovid.plan import VERSION, Plan

CLIP_KEYS = ("source", "source_start", "start_frame", "frames")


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
    return validated(Plan, document, origin=path, context=path.parent)


def save_plan(plan: Plan, path: Path | str) -> None:
    path = Path(path)
    write_text(path, _layout(plan_document(plan, path.parent), "") + "\n")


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


def _layout(node: Any, indent: str) -> str:
    """Indented JSON in which a box stays on one line."""
    inner = indent + "  "
    if isinstance(node, dict) and node:
        lines = [f"{inner}{json.dumps(key)}: {_layout(v, inner)}" for key, v in node.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(node, list) and node and isinstance(node[0], dict):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in node) + f"\n{indent}]"
    # A file name that is not UTF-8 survives only as escapes.
    return json.dumps(node, ensure_ascii=isinstance(node, str) and not node.isprintable())
